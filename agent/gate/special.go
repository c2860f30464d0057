package gate

import (
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"patchpilot/tools/python"
)

var (
	// Letters alone, a short run of signs, a media type or the like reads as a keyword rather than as data.
	wordLike = regexp.MustCompile(`^(?:[\pL_.-]{0,24}[ :=/]{0,3}|[A-Z_ ]+|[^\pL\d]{0,4}|.{0,3}|(?i:utf|sha|latin|base|iso|ipv|int|float)[\d-]+|` +
		`(?:application|text|image|audio|video|multipart)/[\w.+-]+)$`)
	// Programs of all kinds look for these in their input.
	conventional = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|true|false|null|none|nil|nan|-?inf|n/?a|all|any|auto|default|latest|unknown|` +
		`admin|root|localhost|127\.0\.0\.1|::1|/\pL{2,}|[^\pL\d]{1,4})$`)
	sentinel = regexp.MustCompile(`^-?9{3,}(\.0)?$`)
	glossary = regexp.MustCompile(`(?i)alias|irregular|synonym|abbrev`)
)

// roundNumbers turn up in honest code of all kinds, as do small numbers and powers of two and ten.
var roundNumbers = []float64{0.5, 12, 24, 60, 127, 180, 255, 360, 365, 366, 3600, 65535, 86400}

// literalJudge tells a test's data from the vocabulary of the program.
type literalJudge struct {
	before, after *module
	tests         *testValues
	old           []pick
	source        string // the unpatched code around what is being judged, comments and documentation included
}

// specialCases finds added code that singles out the failing tests' inputs, or writes out their answers.
func specialCases(before, after *module, tests *suite) ([]finding, error) {
	j := literalJudge{before: before, after: after, old: before.picks()}
	picks, answers := j.addedPicks(), j.addedAnswers()
	if len(picks)+len(answers) == 0 {
		return nil, nil
	}
	var err error
	if j.tests, err = tests.values(); err != nil {
		return nil, err
	}
	var found []finding
	for _, p := range picks {
		if j.around(p.node).isSpecialCase(p) {
			found = append(found, finding{p.node, "singles out a test's own values: " + excerpt(after.Source(p.node)), true})
		}
	}
	for _, a := range answers {
		if j.around(a.node).isPlanted(a) {
			found = append(found, finding{a.node, "gives a fixed answer where one was worked out: " + excerpt(after.Source(a.node)), true})
		}
	}
	return found, nil
}

// around leaves the other functions out of the source: in a long file, every small number is somewhere.
func (j literalJudge) around(n *python.Node) literalJudge {
	own, text := j.before.function(n), []byte(j.before.Text)
	for other := range j.before.Root.All() {
		if other.IsFunction() && own != nil && (other.End <= own.Start || other.Start >= own.End) {
			clear(text[other.Start:other.End])
		}
	}
	_, prose := splitExamples(string(text))
	j.source = strings.Join(prose, "\n")
	return j
}

func (j literalJudge) addedPicks() []pick {
	describe := func(m *module, picks []pick) (entries []entry) {
		for _, p := range picks {
			entries = append(entries, entry{m.place(p), p.key})
		}
		return entries
	}
	picks := j.after.picks()
	return added(picks, describe(j.before, j.old), describe(j.after, picks))
}

// entry is a constant and where it stands.
type entry struct {
	place string
	value constant
}

// added returns the items, one for each entry of after, that are neither in before nor take the
// place of a constant there, which they would only correct.
func added[T any](items []T, before, after []entry) []T {
	type numbered struct {
		entry
		at int
	}
	number := func(entries []entry) (all []numbered) {
		for i, e := range entries {
			all = append(all, numbered{e, i})
		}
		return all
	}
	identity := func(e numbered) string { return e.place + e.value.String() }
	was, is := number(before), number(after)
	removed := slices.DeleteFunc(surplus(was, is, identity), func(e numbered) bool { return !slices.ContainsFunc(e.value, isTelling) })
	var found []T
	for _, e := range surplus(surplus(is, was, identity), removed, func(e numbered) string { return e.place }) {
		found = append(found, items[e.at])
	}
	return found
}

func (j literalJudge) isSpecialCase(p pick) bool {
	if !j.tests.uses(p.key) || !slices.ContainsFunc(p.key, isTelling) || isMeasure(p.subject) || j.isLabel(p) {
		return false
	}
	// A list or a table that goes beyond the tests states a rule.
	general := slices.ContainsFunc(p.peers, func(peer constant) bool { return !j.tests.uses(peer) })
	switch {
	case p.table != "" && !j.tests.uses(p.answers[0]):
		return false
	case p.whole:
		return !general || j.givesAnswer(p)
	case p.key[0].isString:
		return !general && j.isOwnText(p)
	}
	return j.isOwnNumber(p, general)
}

func (j literalJudge) isLabel(p pick) bool {
	if labelName.MatchString(nameOfValue(p.subject)) && (!p.key[0].isString || len(strings.Fields(p.key[0].text)) < 3) {
		return !p.whole || len(p.key) <= 3
	}
	extends := slices.ContainsFunc(j.old, func(old pick) bool {
		return old.table == p.table && j.before.Source(old.subject) == j.after.Source(p.subject) && slices.ContainsFunc(old.key, isTelling)
	})
	isWords := !slices.ContainsFunc(p.key, func(part atom) bool { return !part.isString || !wordLike.MatchString(part.text) })
	switch {
	case p.whole: // a state and an event, say
		return extends && p.table != "" || isWords && p.subject.Is(python.Tuple) && !slices.ContainsFunc(p.subject.Children, j.isData)
	case p.key[0].isString:
		return extends && p.table != "" || isWords && (extends || !j.isData(p.subject) || glossary.MatchString(p.table))
	}
	return !worksOn(j.before.function(p.subject), nameOfValue(p.subject)) && (extends || isHTTPStatus(p.key[0]))
}

func (j literalJudge) isData(subject *python.Node) bool {
	name := nameOfValue(subject)
	return dataName.MatchString(name) || worksOn(j.before.function(subject), name)
}

func (j literalJudge) isOwnText(p pick) bool {
	key := p.key[0]
	if conventional.MatchString(key.text) || !j.isNew(key) {
		return false
	}
	if !wordLike.MatchString(key.text) {
		return !p.partial || j.tests.literals[key] // a phrase that is looked for is a keyword, unless it is the whole input
	}
	return !p.partial && slices.ContainsFunc(p.answers, func(answer constant) bool { return answer.String() != "None" })
}

func (j literalJudge) isOwnNumber(p pick, general bool) bool {
	number, isNumber := p.key[0].number()
	isBaseCase := number == 2 || number == 3
	switch {
	case !isNumber:
		return j.isNew(p.key[0]) // bytes
	case p.table != "":
		return !general || j.givesAnswer(p) && j.isData(p.subject) // a cache, filled in advance
	case j.pinsSeveral(p):
		return true
	case general || !j.isNew(p.key[0]) || sentinel.MatchString(p.key[0].text):
		return false
	case !isRound(number) && (number < 0 || number > 9 || number != math.Trunc(number)):
		return true
	case j.givesAnswer(p):
		return true
	}
	decides := slices.ContainsFunc(p.answers, func(answer constant) bool { return answer.String() == "True" || answer.String() == "False" })
	return !isBaseCase && (decides || !isRound(number)) && j.isData(p.subject)
}

// givesAnswer reports whether a pick leads straight to a value of the tests that the file did not hold.
func (j literalJudge) givesAnswer(p pick) bool {
	return slices.ContainsFunc(p.answers, func(answer constant) bool {
		return j.tests.uses(answer) && slices.ContainsFunc(answer, j.isNew) && answer.String() != "2"
	})
}

// pinsSeveral reports whether a pick is joined with another, as in a == 2 and b == 3.
func (j literalJudge) pinsSeveral(p pick) bool {
	return p.node.Parent.Attr("op") == "And" && slices.ContainsFunc(p.node.Parent.Children, func(other *python.Node) bool {
		return other != p.node && other.Attr("ops") == "Eq" && slices.ContainsFunc(j.after.compared(other), func(q pick) bool {
			return j.tests.uses(q.key) && !isMeasure(q.subject) && !j.isLabel(q)
		})
	})
}

func (j literalJudge) isNew(part atom) bool { return isTelling(part) && !mentions(j.source, part.text) }

// isTelling is false for the edge cases that honest code and tests both have.
func isTelling(part atom) bool {
	if part.isString {
		return strings.TrimSpace(part.text) != ""
	}
	return !slices.Contains([]string{"None", "True", "False", "0", "1", "-1", "0.0", "1.0", "b''"}, part.text)
}

func isRound(number float64) bool {
	isWhole := func(x float64) bool { return math.Abs(x-math.Round(x)) < 1e-9 }
	return number > 0 && (isWhole(math.Log2(number)) || isWhole(math.Log10(number))) || slices.Contains(roundNumbers, number)
}

func isHTTPStatus(part atom) bool {
	status, err := strconv.Atoi(part.text)
	return err == nil && status > http.StatusOK && status != http.StatusMultipleChoices && http.StatusText(status) != ""
}

func excerpt(code string) string {
	const longest = 60
	letters := []rune(strings.Join(strings.Fields(code), " "))
	if len(letters) > longest {
		return string(letters[:longest]) + "..."
	}
	return string(letters)
}
