package template

import (
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/python"
)

var (
	patternFunctions = strings.Fields("compile match fullmatch search sub subn split findall finditer")
	patternLook      = regexp.MustCompile(`\\[dwsb]|\[.+\][*+?{]|\(\?`)
	alternatives     = regexp.MustCompile(`\w+(?:\|\w+)+`)
	characterClass   = regexp.MustCompile(`\[\^?(?:\\.|[^\]\\])+\]`)

	patternSlips = []rewrite{
		rewriting(`\+`, `*`, ``, `+?`), rewriting(`\*`, `+`, `*?`, `?`),
		rewriting(`([^(\\])\?`, `${1}`, `${1}*`),
		rewriting(`(\\[dwsDWS]|[\])])([^*+?{]|$)`, `${1}+${2}`, `${1}?${2}`, `${1}*${2}`),
		rewriting(`(^|[^\\])([ ,:/_-]|\\\.)([^*+?{]|$)`, `${1}${2}?${3}`, `${1}${2}+${3}`),
		rewriting(`^\^|\$$|\\b`, ``), rewriting(`^([^^])`, `^${1}`, `\b${1}`), rewriting(`([^$])$`, `${1}$$`, `${1}\b`),
		rewriting(`\$$`, `\Z`), rewriting(`(^|[^\\])\.([^*+]|$)`, `${1}\.${2}`),
		rewriting(`\\d`, `\w`, `\D`), rewriting(`\\w`, `\d`, `\W`, `\S`, `[\w-]`), rewriting(`\\s`, `\S`, ` `),
		rewriting(`\\D`, `\d`), rewriting(`\\W`, `\w`), rewriting(`\\S`, `\s`), rewriting(` `, `\s+`, `\s*`, `\s`),
		rewriting(`A-Z`, `a-z`, `A-Za-z`, `A-Z0-9`), rewriting(`a-z`, `A-Z`, `a-zA-Z`, `a-z0-9`),
		rewriting(`1-9`, `0-9`), rewriting(`0-9`, `1-9`, ``), rewriting(`a-f`, `a-fA-F`), rewriting(`A-F`, `A-Fa-f`),
		rewriting(`\[\^`, `[`), rewriting(`\[([^^])`, `[^${1}`),
		rewriting(`\(\?:`, `(`), rewriting(`\(([^?])`, `(?:${1}`),
		rewriting(`\(\?(<?)=`, `(?${1}!`), rewriting(`\(\?(<?)!`, `(?${1}=`),
		rewriting(`\{(\d+)\}`, `{1,${1}}`, `{${1},}`, `+`), rewriting(`\{(\d+),\d*\}`, `{${1}}`, `{${1},}`),
		rewriting(`\{\d+`, `{1`, `{2`, `{3`, `{4`), rewriting(`,\d+\}`, `,2}`, `,3}`, `,4}`, `,5}`),
	}
)

// isPattern reports whether a string is a regular expression.
func (s site) isPattern(n *python.Node) bool {
	given := n.Parent.Is(python.Call) && n.Parent.Child("args") == n && slices.Contains(patternFunctions, n.Parent.LastName()) &&
		n.Parent.Child("func").Child("value").Attr("id") == "re"
	return given || patternLook.MatchString(n.Attr("value"))
}

func changePattern(s site, n *python.Node) {
	const idea = "change a regular expression"
	l, ok := s.literalOf(n)
	if !ok || !s.isPattern(n) || !s.promising() {
		return
	}
	if l.prefix == "" && strings.Contains(l.body, `\b`) {
		s.offer("make it a raw string", insert(n.Start, "r"), is("pattern/raw"))
	}
	s.applyRewrites(l, patternSlips, idea)
	classes := characterClass.FindAllStringIndex(l.body, mostItems)
	for _, class := range classes {
		end := l.start + class[1] - 1
		for _, character := range s.clues.Characters() {
			if !python.IsWordByte(character[0]) || character == "_" {
				member := strings.NewReplacer(`\`, `\\`, `]`, `\]`, "\n", `\n`, "\t", `\t`).Replace(character)
				s.offer(idea, insert(end, member), is("pattern/character"))
			}
		}
	}
	for _, group := range alternatives.FindAllStringIndex(l.body, mostItems) {
		for _, other := range s.absentKeys(strings.Split(l.body[group[0]:group[1]], "|")) {
			s.offer("match one more word", insert(l.start+group[1], "|"+regexp.QuoteMeta(other.text)), is("pattern/word"), other.features)
		}
	}
}

// changeMatching passes a flag to a function of re.
func changeMatching(s site, n *python.Node) {
	if !n.Is(python.Call) || n.Child("func").Child("value").Attr("id") != "re" || !slices.Contains(patternFunctions, n.LastName()) {
		return
	}
	for _, flag := range []string{"re.IGNORECASE", "re.MULTILINE", "re.DOTALL", "re.ASCII"} {
		listed := items(n)
		if len(listed) > 0 && strings.HasPrefix(s.Source(valueOf(listed[len(listed)-1])), "re.") {
			s.offer("match with a flag", insert(listed[len(listed)-1].End, " | "+flag), s.variant(flag))
		} else {
			s.offer("match with a flag", s.adding(n, len(listed), "flags="+flag), s.variant(flag))
		}
	}
}
