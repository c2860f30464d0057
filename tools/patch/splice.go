package patch

import (
	"strings"

	"patchpilot/tools/domain"
)

// Splice replaces the bytes from Start up to End.
type Splice struct {
	Start, End int
	Text       string
}

// spliced returns text[from:to] with splices made, which lie inside it, in order, and do not overlap.
func spliced(text string, from, to int, splices []Splice) string {
	parts := make([]string, 0, 2*len(splices)+1)
	for _, s := range splices {
		parts, from = append(parts, text[from:s.Start], s.Text), s.End
	}
	return strings.Join(append(parts, text[from:to]), "")
}

// LineEdits spells splices as edits of the whole lines that they touch, so that two ways to the same
// text are equal. It leaves out lines that stay as they were.
func LineEdits(path, text string, splices []Splice) []domain.Edit {
	var edits []domain.Edit
	for len(splices) > 0 {
		start := LineStart(text, splices[0].Start)
		n, end := 0, start
		for ; n < len(splices) && (end == start || splices[n].Start < end); n++ {
			end = min(LineEnd(text, splices[n].End)+1, len(text))
		}
		if lines := spliced(text, start, end, splices[:n]); lines != text[start:end] {
			edits = append(edits, domain.Edit{Path: path, Line: 1 + strings.Count(text[:start], "\n"), Old: text[start:end], New: lines})
		}
		splices = splices[n:]
	}
	return edits
}
