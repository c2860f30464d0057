package reply

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/python"
)

// ErrNoLines is for a diff that fits nowhere.
var ErrNoLines = errors.New("it replaces lines that are not in the code")

// hunk is one run of changed lines in a model's diff. Its line numbers are never right, so it has none.
type hunk struct {
	above, below string // the unchanged lines next to it, if it has them
	old, new     []string
}

func readHunks(lines []string) (hunks []hunk) {
	var next hunk
	for _, line := range append(slices.Clip(lines), "@@") {
		isHeader := strings.HasPrefix(line, "@@") || strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")
		switch removes := !isHeader && strings.HasPrefix(line, "-"); {
		case removes && len(next.new) == 0:
			next.old = append(next.old, line[1:])
		case !isHeader && strings.HasPrefix(line, "+"):
			next.new = append(next.new, line[1:])
		case strings.TrimSpace(line) != "":
			context := ""
			if !isHeader && !removes {
				context = strings.TrimPrefix(line, " ")
			}
			if next.below = context; len(next.old)+len(next.new) > 0 {
				hunks = append(hunks, next)
			}
			if next = (hunk{above: context}); removes {
				next.old = []string{line[1:]}
			}
		}
	}
	return hunks
}

// hasMovedOn reports whether a diff that is still being written now only copies the rest of the function.
func hasMovedOn(lines []string) bool {
	const copied = 3
	whole := slices.DeleteFunc(slices.Clone(lines[:max(0, len(lines)-1)]), isBlank)
	changes := func(line string) bool { return line[0] == '+' || line[0] == '-' || line[0] == '@' }
	return len(whole) > copied && slices.ContainsFunc(whole[:len(whole)-copied], func(line string) bool { return line[0] == '+' }) &&
		!slices.ContainsFunc(lines[len(lines)-1:], func(line string) bool { return line != "" && changes(line) }) &&
		!slices.ContainsFunc(whole[len(whole)-copied:], changes)
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// diffEdits places each hunk by its text, in the code that the model was shown. One that fits nowhere is left out.
func (t Task) diffEdits(lines []string) ([]domain.Edit, error) {
	var placed []replacement
	for _, h := range readHunks(lines) {
		if next, ok := t.place(h, placed); ok {
			placed = append(placed, next)
		}
	}
	if len(placed) == 0 {
		return nil, ErrNoLines
	}
	m := &merge{Task: t, replacements: placed, matched: true}
	edits, err := m.edits()
	if slices.ContainsFunc(edits, Abridges) {
		return nil, ErrPlaceholder
	}
	return edits, err
}

// place finds where a hunk fits best. Of equal places, the first after the hunk before it wins.
func (t Task) place(h hunk, taken []replacement) (best replacement, found bool) {
	old := slices.DeleteFunc(slices.Clone(h.old), isBlank)
	previous, bestFit := lo.LastOrEmpty(taken), 0
	for _, target := range slices.Concat(t.Suspects, t.Related) {
		file := t.Open(target.Path)
		if file == nil || target.First == 0 {
			continue
		}
		end := min(target.Last, len(file.Lines))
		for first := target.First; first <= end+1; first++ {
			last, ok := matchLines(file, first, end, old)
			overlaps := func(r replacement) bool {
				return r.Path == file.Path && r.First <= max(first, last) && first <= max(r.First, r.Last)
			}
			if !ok || slices.ContainsFunc(taken, overlaps) {
				continue
			}
			// The model's margin is found from a line that it copied.
			fit, copied, original := 0, "", ""
			if line := nearestCode(file, last+1, 1); sameLine(line, h.below) {
				fit, copied, original = fit+2, h.below, line
			}
			if line := nearestCode(file, first-1, -1); sameLine(line, h.above) {
				fit, copied, original = fit+2, h.above, line
			}
			if len(old) > 0 {
				fit, copied, original = fit+2, old[0], file.Lines[first-1]
			}
			if fit > 0 && previous.Path == file.Path && previous.Last < first {
				fit++
			}
			if fit > bestFit {
				best, bestFit = replacement{Target{file.Path, first, last}, reindented(h.new, margin(copied), margin(original), file.Step())}, fit
			}
		}
	}
	return best, bestFit > 0
}

// matchLines finds some lines from a first one on, blank ones aside, and returns the last.
func matchLines(file *python.Outline, first, limit int, lines []string) (last int, ok bool) {
	last = first - 1
	for i, line := range lines {
		for last++; i > 0 && last < limit && isBlank(file.Lines[last-1]); {
			last++
		}
		if last > limit || !sameLine(file.Lines[last-1], line) {
			return 0, false
		}
	}
	return last, true
}

func nearestCode(file *python.Outline, line, direction int) string {
	for ; 1 <= line && line <= len(file.Lines); line += direction {
		if !isBlank(file.Lines[line-1]) {
			return file.Lines[line-1]
		}
	}
	return ""
}

var unstyled = strings.NewReplacer(" ", "", "\t", "", "\n", "", "'", `"`)

func sameLine(a, b string) bool { return !isBlank(a) && unstyled.Replace(a) == unstyled.Replace(b) }

func margin(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// reindented moves lines from the model's margin to the file's, in the file's own kind of indentation.
func reindented(lines []string, from, to, step string) string {
	var out strings.Builder
	for _, line := range lines {
		// One column either way is the space that some lines have after their sign.
		deeper, unit := width(margin(line))-width(from), max(width(step), 2)
		levels := (deeper + cmp.Compare(deeper, 0)*(unit/4)) / unit
		indent := to[:max(0, len(to)+min(levels, 0)*len(step))] + strings.Repeat(step, max(levels, 0))
		out.WriteString(strings.TrimRight(indent+strings.TrimSpace(line), " \t") + "\n")
	}
	return out.String()
}

func width(indent string) int { return len(strings.ReplaceAll(indent, "\t", "    ")) }
