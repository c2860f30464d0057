package template

import (
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
)

// Splice replaces the bytes from Start up to End.
type Splice struct {
	Start, End int
	Text       string
}

func over(n *python.Node, text string) Splice { return Splice{n.Start, n.End, text} }
func insert(at int, text string) Splice       { return Splice{at, at, text} }

// Edits spells splices as edits of the whole lines that they touch, so that two ways to the same
// text are equal. It leaves out lines that stay as they were.
func Edits(path, text string, splices []Splice) []domain.Edit {
	var edits []domain.Edit
	for len(splices) > 0 {
		start := patch.LineStart(text, splices[0].Start)
		lines, done, end := "", start, start
		for ; len(splices) > 0 && (end == start || splices[0].Start < end); splices = splices[1:] {
			lines, done = lines+text[done:splices[0].Start]+splices[0].Text, splices[0].End
			end = min(patch.LineEnd(text, done)+1, len(text))
		}
		if lines += text[done:end]; lines != text[start:end] {
			edits = append(edits, domain.Edit{Path: path, Line: 1 + strings.Count(text[:start], "\n"), Old: text[start:end], New: lines})
		}
	}
	return edits
}
