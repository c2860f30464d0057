package template

import (
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/python"
)

// literal is the source of a string in one pair of quotes.
type literal struct {
	start, end int // of its body
	body       string
	prefix     string // in lower case, such as rb
	quote      string
}

const longestLiteral = 400

var literalStart = regexp.MustCompile(`^([a-zA-Z]{0,2})("""|'''|"|')`)

func (s site) literalOf(n *python.Node) (literal, bool) {
	if !n.Is(python.JoinedStr) && (!n.Is(python.Constant) || s.scope.kindOf(n) != text) {
		return literal{}, false
	}
	source := s.Source(n)
	match := literalStart.FindStringSubmatch(source)
	if match == nil || len(source) < len(match[0])+len(match[2]) || len(source) > longestLiteral {
		return literal{}, false
	}
	start, end := n.Start+len(match[0]), n.End-len(match[2])
	return literal{start, end, s.Text[start:end], strings.ToLower(match[1]), match[2]}, true
}

// spell writes a value as it would be in this literal.
func (l literal) spell(value string) string {
	if strings.Contains(l.prefix, "r") {
		return value
	}
	return escaped(value, l.quote[:1])
}

func (l literal) with(body string) Splice { return replacing(l.start, l.end, body) }

var separators = []string{" ", "", ",", ", ", "\n", "-", "_", ".", "/", ":", "\r", "\t", "\r\n", ";", "="}

func changeString(s site, n *python.Node) {
	const idea = "change a string"
	if s.isBlamedNone(n) {
		s := s.with(is("string/for-blamed-none"), s.expected(n).fit(text))
		for i, other := range separators {
			s.replace(n, atom(s.literal(other)), idea, position(float64(1+i)))
		}
		for _, other := range s.otherStrings(n, "") {
			s.replace(n, atom(s.literal(other.text)), idea, other.features)
		}
	}
	l, ok := s.literalOf(n)
	if !ok || !s.promising() {
		return
	}
	s.followDifferences(l)
	for _, wanted := range s.clues.Expected {
		if wanted.Message != "" && n.Enclosing(python.Raise) != nil {
			s.offer("use the expected message", l.with(l.spell(wanted.Message)), is("string/message"))
		}
	}
	if n.Is(python.JoinedStr) || s.isPattern(n) {
		return
	}
	value := n.Attr("value")
	if !slices.ContainsFunc([]byte(value), python.IsWordByte) && len(l.body) <= 4 {
		for i, other := range separators {
			inTest := when(other != "" && slices.Contains(s.clues.Characters(), other), "string/separator-in-test")
			s.offer("use another separator", l.with(l.spell(other)), is("string/separator"), position(float64(1+i)), inTest)
		}
	}
	if !strings.Contains(l.body, `\`) {
		for _, other := range []string{strings.ToLower(l.body), strings.ToUpper(l.body), strings.TrimSpace(l.body), l.body + " "} {
			s.offer(idea, l.with(other), is("string/case-or-space"))
		}
	}
	for _, other := range s.otherStrings(n, value) {
		s.offer(idea, l.with(l.spell(other.text)), is("string/other"), other.features,
			when(s.clues.Lack(value) || s.clues.Lack(other.text), "string/in-error"))
	}
	if symbolOf(n.Parent) == "in" || symbolOf(n.Parent) == "not in" || strings.HasSuffix(n.Parent.LastName(), "strip") || isResult(n) {
		for _, character := range s.clues.Characters() {
			if !strings.Contains(value, character) && len(value) > 1 {
				s.offer("allow one more character", insert(l.end, l.spell(character)), is("string/character"))
			}
		}
	}
}

// followDifferences makes the changes to a literal that would turn what a test got into what it expected.
func (s site) followDifferences(l literal) {
	const idea = "make a string what the test expects"
	for _, d := range s.clues.Differences {
		got, want := l.spell(d.Got), l.spell(d.Want)
		if got == "" {
			for at := range len(l.body) + 1 {
				edge := at == 0 || at == len(l.body)
				if edge || len(want) <= 2 || python.IsWordByte(l.body[at-1]) != python.IsWordByte(l.body[at]) {
					s.offer(idea, insert(l.start+at, want), is("string/inserted"), when(edge, "string/at-edge"))
				}
			}
			continue
		}
		count := strings.Count(l.body, got)
		for at, seen := 0, 0; seen < min(count, mostItems); seen++ {
			at += strings.Index(l.body[at:], got)
			s.offer(idea, replacing(l.start+at, l.start+at+len(got), want),
				is("string/replaced"), when(got == l.body, "string/whole"), position(float64(count-1)))
			at += len(got)
		}
		if count > 1 {
			s.offer(idea, l.with(strings.ReplaceAll(l.body, got, want)), is("string/replaced-throughout"))
		}
	}
}

// replaceText adds a step that replaces, or strips, the character that a test trips over.
func replaceText(s site, n *python.Node) {
	if !s.isWrappable(n) || !isResult(n) && n.LastName() != "replace" {
		return
	}
	s = s.with(s.expected(n).fit(text), when(n.LastName() == "replace", "replace/chained"))
	for _, d := range s.clues.Differences {
		if len(d.Got) == 0 || len(d.Got) > 2 || len(d.Want) > 6 || python.IsWordByte(d.Got[0]) {
			continue
		}
		got := s.literal(d.Got)
		s.replace(n, s.term(n).then(".replace("+got+", "+s.literal(d.Want)+")"), "replace a character")
		if d.Want == "" {
			s.replace(n, s.term(n).then(".rstrip("+got+")"), "strip a character")
			s.replace(n, s.term(n).then(".strip("+got+")"), "strip a character", is("replace/both-ends"))
		}
	}
}

// otherStrings are the literals of the module and of the tests that may have been meant for a value.
func (s site) otherStrings(n *python.Node, value string) []term {
	var others []term
	add := func(other string, origin ...features) {
		if len(other) > longestReused || other == value {
			return
		}
		others = append(others, term{text: other}.with(origin...))
		if closeness := max(python.TextSimilarity(value, other), python.NameSimilarity(value, other)); closeness >= 0.5 {
			others = append(others, term{text: other}.with(is("string/alike"), likeness(closeness)))
		}
	}
	for _, other := range s.texts {
		if max(other.Line-n.Line, n.Line-other.Line) < 25 {
			add(other.Attr("value"), is("string/nearby"), distance(other.Line-n.Line))
		} else if len(s.texts) < 300 || s.clues.Lack(value) {
			add(other.Attr("value"), is("string/in-file"))
		}
	}
	for _, other := range slices.Concat(s.clues.Strings, s.clues.Missing, python.Alternatives(python.OppositeWords, value)) {
		if n.Parent.Is(python.Compare) && python.TextSimilarity(value, other) < 0.5 { // that would branch on the test's own input
			continue
		}
		add(other, is("string/from-test"))
	}
	return s.project.likeliest(others, 12)
}

// rewrite is a piece of a string and what is often meant instead.
type rewrite struct {
	piece   *regexp.Regexp
	instead []string
}

func rewriting(piece string, instead ...string) rewrite {
	return rewrite{regexp.MustCompile(piece), instead}
}

func (s site) applyRewrites(l literal, rewrites []rewrite, idea string) {
	for _, r := range rewrites {
		variant := s.variant(r.piece.String())
		if !s.wants(variant) {
			continue
		}
		for _, match := range r.piece.FindAllStringSubmatchIndex(l.body, 2*mostItems) {
			for _, instead := range r.instead {
				code := string(r.piece.ExpandString(nil, instead, l.body, match))
				s.offer(idea, replacing(l.start+match[0], l.start+match[1], code), variant)
			}
		}
	}
}
