package patch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
)

// Apply makes edits to the text of one file. All of them refer to text as it is given. New lines
// take the file's line ending, and lines that do not change keep their bytes.
func Apply(text string, edits []domain.Edit) (string, error) {
	splices := make([]Splice, len(edits))
	for i, edit := range edits {
		s, err := place(text, edit)
		if err != nil {
			return "", fmt.Errorf("%s: %w", describe(edits, i), err)
		}
		splices[i] = s
	}
	slices.SortStableFunc(splices, func(a, b Splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })

	for i := 1; i < len(splices); i++ {
		if splices[i].Start < splices[i-1].End {
			return "", fmt.Errorf("%s: two edits overlap on line %d; join them into one", edits[0].Path, lineNumber(text, splices[i].Start))
		}
	}
	return spliced(text, 0, len(text), splices), nil
}

// ByFile groups edits by their path, for Apply.
func ByFile(edits []domain.Edit) map[string][]domain.Edit {
	return lo.GroupBy(edits, func(edit domain.Edit) string { return edit.Path })
}

func describe(edits []domain.Edit, i int) string {
	if len(edits) == 1 {
		return edits[i].Path
	}
	return fmt.Sprintf("%s, edit %d", edits[i].Path, i+1)
}

func place(text string, edit domain.Edit) (Splice, error) {
	old, replacement := Normalized(edit.Old), Normalized(edit.New)
	if old == "" {
		return insertion(text, edit.Line, replacement)
	}
	s, err := find(text, old, edit.Line)
	if err != nil {
		return s, err
	}
	found := text[s.Start:s.End]
	if endsLine(old) && !endsLine(found) {
		replacement = strings.TrimSuffix(replacement, "\n") // the file has no final newline
	}
	s.Text = withEndings(replacement, found, endingNear(text, s.Start))
	return s, nil
}

func insertion(text string, line int, lines string) (Splice, error) {
	if line == 0 && text != "" {
		return Splice{}, errors.New("old is empty but the file exists; give the text to replace, or the line to insert before")
	}
	at, ok := lineOffset(text, cmp.Or(line, 1))
	if !ok {
		return Splice{}, fmt.Errorf("cannot insert before line %d: the file has %d lines", line, len(splitLines(text)))
	}
	switch {
	case lines == "":
	case at < len(text) && !endsLine(lines):
		lines += "\n"
	case at > 0 && !endsLine(text[:at]):
		lines = "\n" + strings.TrimSuffix(lines, "\n")
	}
	return Splice{at, at, withEndings(lines, "", endingNear(text, at))}, nil
}

// withEndings writes replacement with the given line ending, except for the lines that it shares
// with old, which stay as they were.
func withEndings(replacement, old, ending string) string {
	if ending == "\n" && !strings.Contains(old, "\r") {
		return replacement
	}
	hunks := Hunks(Normalized(old), replacement)
	for _, hunk := range hunks {
		for i, line := range hunk.New {
			hunk.New[i] = strings.Replace(line, "\n", ending, 1)
		}
	}
	return Take(old, hunks)
}

// find locates old. The line only chooses among several occurrences: models often miscount.
func find(text, old string, line int) (Splice, error) {
	if from, ok := lineOffset(text, line); ok {
		found := occurrences(text, old, from, from+lineLength(text[from:]))
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return Splice{}, fmt.Errorf("old occurs more than once on line %d; give the whole line", line)
		}
	}
	found := occurrences(text, old, 0, len(text))
	switch len(found) {
	case 0:
		return Splice{}, notFound(text, old)
	case 1:
		return found[0], nil
	}
	lines := make([]string, len(found))
	for i, s := range found {
		lines[i] = strconv.Itoa(lineNumber(text, s.Start))
	}
	return Splice{}, fmt.Errorf("old occurs more than once (lines %s); set line to the one on which it starts", strings.Join(lines, ", "))
}

// occurrences returns the first few matches of old that start between from and to.
func occurrences(text, old string, from, to int) []Splice {
	const enough = 8
	head, _, _ := strings.Cut(old, "\n")
	var found []Splice
	for ; from < to && len(found) < enough; from++ {
		skip := strings.Index(text[from:to], head)
		if skip < 0 {
			break
		}
		from += skip
		if end, ok := matchAt(text, old, from); ok {
			found = append(found, Splice{Start: from, End: end})
		}
	}
	return found
}

// matchAt reports where old ends if it starts at offset. Its \n matches any line ending, and its
// last also matches the end of a file that has no final newline.
func matchAt(text, old string, offset int) (end int, ok bool) {
	if offset > 0 && endingAt(text, offset-1) == "\r\n" {
		return 0, false
	}
	for {
		line, rest, more := strings.Cut(old, "\n")
		if !strings.HasPrefix(text[offset:], line) {
			return 0, false
		}
		offset += len(line)
		if !more {
			return offset, true
		}
		ending := endingAt(text, offset)
		if ending == "" {
			return offset, offset == len(text) && rest == "" && line != ""
		}
		offset, old = offset+len(ending), rest
	}
}

// notFound says where old parts from the text that is most like it.
func notFound(text, old string) error {
	const patience = 1 << 20 // line comparisons
	have, want := splitLines(Normalized(text)), splitLines(strings.TrimLeft(old, "\n"))
	start, alike := 0, 0
	for i, spent := 0, 0; i < len(have) && spent < patience; i++ {
		n := 0
		for n < len(want) && i+n < len(have) && strings.TrimSpace(have[i+n]) == strings.TrimSpace(want[n]) {
			n++
		}
		if spent += n; n > alike {
			start, alike = i, n
		}
	}
	for n := 0; alike > 0 && n < len(want) && start+n < len(have); n++ {
		if is, given := strings.TrimSuffix(have[start+n], "\n"), strings.TrimSuffix(want[n], "\n"); is != given {
			return fmt.Errorf("old was not found: line %d is %.200q, not %.200q; copy the text exactly, with its indentation", start+n+1, is, given)
		}
	}
	return errors.New("old was not found; read the file again and copy the text exactly, without line numbers")
}

// Edits returns the fewest whole-line edits that turn before into after. A difference in line
// endings alone is none, since Apply keeps the file's own.
func Edits(path, before, after string) []domain.Edit {
	var edits []domain.Edit
	for _, hunk := range Hunks(Normalized(before), Normalized(after)) {
		edits = append(edits, domain.Edit{Path: path, Line: hunk.Line, Old: strings.Join(hunk.Old, ""), New: strings.Join(hunk.New, "")})
	}
	return edits
}
