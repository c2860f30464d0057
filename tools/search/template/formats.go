package template

import (
	"regexp"
	"strings"

	"patchpilot/tools/python"
)

var (
	formatField = regexp.MustCompile(`\{[^{}]*\}`)
	namedField  = regexp.MustCompile(`\{[A-Za-z_][^{}]*\}`)
	formatSlips = []rewrite{
		rewriting(`\}`, `!r}`, `:.2f}`, `:02d}`, `:.1f}`, `:,}`),
		rewriting(`![rs]|:[^{}:]+\}`, ``, `}`),
		rewriting(`%s`, `%r`, `%d`), rewriting(`%r`, `%s`), rewriting(`%d`, `%s`, `%02d`, `%.2f`),
		rewriting(`\.\df`, `.0f`, `.1f`, `.2f`, `.3f`), rewriting(`:0?\d[dxb]?\}`, `:02d}`, `:03d}`, `:04d}`, `:02x}`),
		rewriting(`:<`, `:>`), rewriting(`:>`, `:<`), rewriting(`x\}`, `X}`), rewriting(`X\}`, `x}`),
		rewriting(`%m`, `%M`, `%d`), rewriting(`%M`, `%m`), rewriting(`%y`, `%Y`), rewriting(`%Y`, `%y`),
		rewriting(`%I`, `%H`), rewriting(`%H`, `%I`), rewriting(`%d(.)%m`, `%m${1}%d`), rewriting(`%m(.)%d`, `%d${1}%m`),
	}
)

func changeFormat(s site, n *python.Node) {
	l, ok := s.literalOf(n)
	if !ok || !strings.ContainsAny(l.body, "{%") {
		return
	}
	s = s.with(when(s.isPattern(n), "format/in-pattern"))
	s.applyRewrites(l, formatSlips, "change a format")
	if prefixes := s.missingPrefixes(n); len(prefixes) > 0 && n.Parent.LastName() != "format" {
		s.offerAll("make it an f-string", prefixes, is("format/f-string"))
	}
	if !n.Is(python.JoinedStr) && n.Parent.LastName() != "format" && symbolOf(n.Parent) != "%" {
		for _, v := range s.variables {
			if strings.Contains(l.body, "%s") || strings.Contains(l.body, "%d") || strings.Contains(l.body, "%r") {
				s.replace(n, binary(s.term(n), "%", v), "fill in a format", is("format/filled"), v.features)
			} else if strings.Contains(l.body, "{}") || strings.Contains(l.body, "{0") {
				s.replace(n, s.term(n).then(".format("+v.text+")"), "fill in a format", is("format/filled"), v.features)
			}
		}
	}
	fields := formatField.FindAllStringIndex(l.body, mostItems)
	for i := 1; i < len(fields); i++ {
		a, b := fields[i-1], fields[i]
		swapped := l.body[:a[0]] + l.body[b[0]:b[1]] + l.body[a[1]:b[0]] + l.body[a[0]:a[1]] + l.body[b[1]:]
		s.offer("swap two fields", l.with(swapped), is("format/swapped"))
	}
}

// missingPrefixes puts an f before each plain part of a string that has a field. A test may check only one part.
func (s site) missingPrefixes(n *python.Node) (prefixes []Splice) {
	for at := n.Start; at < n.End && !n.Parent.Is(python.JoinedStr, python.FormattedValue); {
		token := s.Text[at : at+python.TokenLength(s.Text[at:n.End])]
		if start := literalStart.FindStringSubmatch(token); start != nil && strings.Trim(start[1], "rR") == "" && namedField.MatchString(token) {
			prefixes = append(prefixes, insert(at, "f"))
		}
		at += len(token)
	}
	return prefixes
}
