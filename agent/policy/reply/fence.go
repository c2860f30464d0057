package reply

import (
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/patch"
)

var (
	openingFence = regexp.MustCompile("^(?:([ \t]*)|[^`]*: *)(`{3,}|~{3,}) *([^`]*)$")
	pythonPath   = regexp.MustCompile(`[\w./-]+\.py\b`)
	pathComment  = regexp.MustCompile(`(?i)^[ \t]*#+ *(?:(?:file|filename|path|in):? +)?([\w./-]+\.py)\W*$|^# file: (.+\.py)$`)
	bareCode     = regexp.MustCompile(`(?m)^[ \t]*(async )?def \w+\(`)
)

// snippet is code from a reply, for one file.
type snippet struct {
	path string // the file that the reply named last, if any
	code string
}

// parsed is a reply, with its code set apart from its prose.
type parsed struct {
	snippets []snippet
	diffs    [][]string // the lines of each
	fences   int        // closed ones, of any language
	open     bool       // the reply ends inside a fence
	tail     string     // the prose after the last fence
}

func parseReply(reply string) parsed {
	var result parsed
	lines := strings.Split(patch.Normalized(reply), "\n")
	prose := 0 // where the current run of prose starts
	for i := 0; i < len(lines); i++ {
		opening := openingFence.FindStringSubmatch(lines[i])
		if opening == nil {
			continue
		}
		length := slices.IndexFunc(lines[i+1:], func(line string) bool { return closes(line, opening[1], opening[2]) })
		isDiff := strings.TrimSpace(opening[3]) == "diff"
		if length < 0 {
			if result.open = !isDiff || !hasMovedOn(lines[i+1:]); !result.open {
				result.diffs, result.fences = append(result.diffs, lines[i+1:]), result.fences+1
			}
			return result
		}
		if isDiff {
			result.diffs = append(result.diffs, lines[i+1:i+1+length])
		} else if isPython(opening[3]) {
			path := lastPath(strings.Join(lines[prose:i+1], "\n"))
			result.snippets = append(result.snippets, byFile(path, lines[i+1:i+1+length], opening[1])...)
		}
		i += length + 1
		result.fences, prose = result.fences+1, i+1
	}
	result.tail = strings.Join(lines[prose:], "\n")
	if result.fences == 0 && bareCode.MatchString(result.tail) {
		result.snippets = byFile("", lines, "")
	}
	return result
}

// closes reports whether a line ends a fence. One that is indented further is inside a docstring.
func closes(line, indent, marks string) bool {
	bare := strings.TrimSpace(line)
	return len(bare) >= len(marks) && strings.Trim(bare, marks[:1]) == "" && strings.Index(line, bare) <= len(indent)+1
}

func isPython(label string) bool {
	label = strings.ToLower(strings.TrimSpace(label))
	return label == "" || strings.HasPrefix(label, "py") && !strings.HasPrefix(label, "pycon") || strings.HasSuffix(label, ".py")
}

func lastPath(prose string) string {
	paths := pythonPath.FindAllString(prose, -1)
	if len(paths) == 0 {
		return ""
	}
	return paths[len(paths)-1]
}

// byFile cuts a fence's lines at each comment that names a file.
func byFile(path string, lines []string, indent string) []snippet {
	var snippets []snippet
	var code strings.Builder
	flush := func() {
		if strings.TrimSpace(code.String()) != "" {
			snippets = append(snippets, snippet{path, code.String()})
		}
		code.Reset()
	}
	for _, line := range lines {
		if named := pathComment.FindStringSubmatch(line); named != nil {
			flush()
			path = named[1] + named[2]
			continue
		}
		code.WriteString(strings.TrimPrefix(line, indent) + "\n")
	}
	flush()
	return snippets
}

// mayLeadToCode reports whether the prose after a fence could still be introducing another.
func mayLeadToCode(prose string) bool {
	const longestLeadIn = 120
	prose = strings.TrimLeft(prose, " \n")
	return len(prose) <= longestLeadIn && !strings.Contains(prose, ". ") && !strings.Contains(prose, ".\n") &&
		!strings.Contains(strings.ToLower(prose), "explanation")
}
