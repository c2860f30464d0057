package template

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

// idiom is a test that the project makes somewhere.
type idiom struct {
	text  string
	names []string // that it reads, attributes aside
	count int
}

const mostIdiomBytes = 2 << 20

var (
	conditionLine = regexp.MustCompile(`(?m)^[ \t]+(?:(?:if|elif|while) (.+):|(?:and|or) (.+)|(.+) (?:and|or))[ \t]*$`)
	connective    = regexp.MustCompile(` (?:and|or) `)
)

// idioms lists the tests that the project's files make, by the names in them. They are read as text, since
// to parse every file would cost more than they give.
func (p *Project) idioms() map[string][]*idiom {
	if p.idiomsByName != nil {
		return p.idiomsByName
	}
	counts, read := map[string]int{}, 0
	for _, source := range p.sources {
		if read += len(source); read > mostIdiomBytes {
			break
		}
		for _, match := range conditionLine.FindAllStringSubmatch(source, -1) {
			for _, part := range connective.Split(match[1]+match[2]+match[3], -1) {
				counts[strings.TrimPrefix(strings.TrimSpace(part), "not ")]++
			}
		}
	}
	p.idiomsByName = map[string][]*idiom{}
	for _, text := range slices.Sorted(maps.Keys(counts)) {
		found := &idiom{text: text, names: namesRead(text), count: counts[text]}
		for _, name := range found.names {
			p.idiomsByName[name] = append(p.idiomsByName[name], found)
		}
	}
	return p.idiomsByName
}

// namesRead returns nothing for a name alone, or for a piece of a longer expression.
func namesRead(code string) (names []string) {
	depth, previous := 0, ""
	for _, at := range python.Tokens(code) {
		token := code[at[0]:at[1]]
		if depth += python.Nesting(token); depth < 0 || token == ":=" {
			return nil
		}
		if name, _, _ := strings.Cut(token, "."); python.IsName(name) && previous != "." {
			names = appendNew(names, name)
		}
		previous = token
	}
	if depth != 0 || python.IsName(code) || len(code) > longestReused || strings.Contains(code, "#") {
		return nil
	}
	return names
}

// idiomaticTests are those that other functions make of this one's variables, either way round.
func (s site) idiomaticTests(n *python.Node) []term {
	var found []term
	if s.function() == nil {
		return nil
	}
	inReach := func(name string) bool {
		return s.knows(name) || name == "self" || slices.ContainsFunc(s.variables, func(v term) bool { return v.text == name })
	}
	for _, v := range s.variables {
		if s.scope.variable(v.text) == nil || !s.promising(is("test/idiom")) {
			continue
		}
		for _, known := range s.project.idioms()[v.text] {
			if lo.EveryBy(known.names, inReach) && !strings.Contains(s.Source(s.function()), known.text) {
				found = append(found, term{text: known.text, binds: bindCompare}.with(
					is("test/idiom"), rank.Log("test/idiom-uses", float64(min(known.count, mostItems))), when(!mentions(n, v.text), "subject/elsewhere")))
			}
		}
	}
	found = s.project.likeliest(found, 24)
	for _, test := range slices.Clone(found) {
		found = append(found, negated(test).with(test.features))
	}
	return found
}

var comparisonWord = regexp.MustCompile(`^([\w.]+) (is not|not in|is|in|==|!=) `)

// negated writes the opposite of a test as a person would.
func negated(test term) term {
	match := comparisonWord.FindStringSubmatch(test.text)
	if match == nil {
		return not(test)
	}
	opposite := lo.ValueOr(opposites, match[2], "is")
	return term{text: match[1] + " " + opposite + " " + test.text[len(match[0]):], binds: bindCompare}
}
