package failure

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/python"
)

// Advice is what an error says to write in the place of something.
type Advice struct {
	Instead []string // names, dotted or negated, the first choice first
	Quoted  []string // the words that it spells as code before it advises
	Words   []string // and all the words there
}

var (
	advises = regexp.MustCompile(`(?i)deprecat|removed|renamed|instead|did you mean|no longer|moved`)
	advised = regexp.MustCompile(`(?i)\b(?:use|using|did you mean:?|renamed(?: to| as)?|replaced (?:by|with)|superseded by|in favou?r of|` +
		`moved to|available (?:as|in|from|at)|now called|get the|import it from)\s+(?:the\s+)?(?:(?:new|builtin|keyword|argument|parameter|method|function)\s+)*` +
		"[`'\"]*\\.?(-?[A-Za-z_]\\w*(?:\\.\\w+)*)")
	codeSpan = regexp.MustCompile("[`'\"][\\w.]+|\\w+[._]\\w[\\w.]*|\\w+\\(")
	word     = regexp.MustCompile(`\w+`)
	prose    = strings.Fields("a an the it this that of in to with one")
)

// ReadAdvice returns the advice in the text of an error or a warning. Most give none.
func ReadAdvice(text string) (advice Advice) {
	if !advises.MatchString(text) {
		return advice
	}
	for _, at := range advised.FindAllStringSubmatchIndex(text, -1) {
		name := text[at[2]:at[3]]
		if slices.Contains(prose, name) && !strings.ContainsAny(text[at[2]-1:at[2]], "`'\"") {
			continue
		}
		if len(advice.Instead) == 0 {
			advice.Words = word.FindAllString(text[:at[0]], -1)
			advice.Quoted = word.FindAllString(strings.Join(codeSpan.FindAllString(text[:at[0]], -1), " "), -1)
		}
		advice.Instead = append(advice.Instead, name)
	}
	advice.Instead = lo.Uniq(advice.Instead)
	return advice
}

// Absence is a name that an error says is not there. At most one of Module, Class and Callee is set.
type Absence struct {
	Name                  string // empty if the module itself is not there
	Module, Class, Callee string // what lacks it; Callee as in Frame.sort, if the name is a keyword
	Keyword               bool
}

var absences = []*regexp.Regexp{
	regexp.MustCompile(`cannot import name '(?P<name>\w+)' from '(?P<module>[\w.]+)'`),
	regexp.MustCompile(`module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'`),
	regexp.MustCompile(`No module named '(?P<module>[\w.]+)'`),
	regexp.MustCompile(`'(?P<class>[\w.]+)'(?: object)? has no attribute '(?P<name>\w+)'`),
	regexp.MustCompile(`(?P<callee>[\w.]+)\(\) got an unexpected keyword argument '(?P<keyword>\w+)'`),
	regexp.MustCompile(`'(?P<keyword>\w+)' is an invalid keyword argument for (?P<callee>[\w.]+)`),
}

// ReadAbsence reads one of Python's own errors about a name that is not there.
func ReadAbsence(message string) (Absence, bool) {
	for _, pattern := range absences {
		match := pattern.FindStringSubmatch(message)
		if match == nil {
			continue
		}
		part := func(name string) string {
			if i := pattern.SubexpIndex(name); i > 0 {
				return match[i]
			}
			return ""
		}
		return Absence{
			Name: part("name") + part("keyword"), Keyword: part("keyword") != "",
			Module: part("module"), Class: python.LastPart(part("class")), Callee: part("callee"),
		}, true
	}
	return Absence{}, false
}
