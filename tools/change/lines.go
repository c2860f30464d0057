package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"patchpilot/tools/domain"
	"patchpilot/tools/python"
)

const (
	mostLinesPaired = 200
	leastLikeness   = 0.5
)

// line is a line of code on one side of a hunk.
type line struct {
	hunk   *domain.Hunk
	offset int // in lines, from the start of that side
	text   string
	tokens []string
	starts []int // of the tokens, in text
}

// linesOf leaves out the lines that hold no code.
func linesOf(hunk *domain.Hunk, side string) []line {
	var lines []line
	for offset, text := range slices.Collect(strings.Lines(side)) {
		l := line{hunk: hunk, offset: offset, text: text}
		for at := 0; at < len(text) && text[at] != '#'; {
			token := text[at:min(at+python.TokenLength(text[at:]), len(text))]
			if strings.TrimSpace(token) != "" {
				l.tokens, l.starts = append(l.tokens, token), append(l.starts, at)
			}
			at += len(token)
		}
		if len(l.tokens) > 0 {
			lines = append(lines, l)
		}
	}
	return lines
}

// place is where an added line stands today.
func (l line) place() domain.Place {
	return domain.Place{Path: l.hunk.Path, Line: l.hunk.Line + l.offset}
}

// replacedBy is the edit that gives an added line another text.
func (l line) replacedBy(text string) domain.Edit {
	return domain.Edit{Path: l.hunk.Path, Line: l.place().Line, Old: l.text, New: text}
}

// span returns where some tokens are in the text. No tokens are at the end of the one before.
func (l line) span(from, to int) (start, end int) {
	if to > 0 {
		end = l.starts[to-1] + len(l.tokens[to-1])
	} else {
		end = l.starts[0]
	}
	if from > 0 {
		return l.starts[from-1] + len(l.tokens[from-1]), end
	}
	return l.starts[0], end
}

func (l line) likeness(other line) float64 {
	same := len(l.tokens)
	for _, run := range lcs.DiffLines(l.tokens, other.tokens) {
		same -= run.End - run.Start
	}
	return 2 * float64(same) / float64(len(l.tokens)+len(other.tokens))
}

// likest returns up to so many lines from which this one could have been made, best first.
func (l line) likest(others []line, most int) []line {
	likeness := map[int]float64{}
	var order []int
	for i, other := range others[:min(len(others), mostLinesPaired)] {
		if likeness[i] = l.likeness(other); likeness[i] >= leastLikeness {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(likeness[b], likeness[a]) })
	var found []line
	for _, i := range order[:min(len(order), most)] {
		found = append(found, others[i])
	}
	return found
}

// swap is a run of tokens that a line has where an earlier version had another.
type swap struct {
	old, new string
	before   string // the line up to the old run, with the space before it
	after    string
	size     int // how many tokens that takes out
}

func (l line) swapsFrom(was line) []swap {
	var swaps []swap
	runs := lcs.DiffLines(was.tokens, l.tokens)
	for _, run := range runs { // a slip may stand right beside a change that is meant
		if length := run.End - run.Start; length > 1 && length == run.ReplEnd-run.ReplStart {
			for i := range length {
				runs = append(runs, lcs.Diff{Start: run.Start + i, End: run.Start + i + 1, ReplStart: run.ReplStart + i, ReplEnd: run.ReplStart + i + 1})
			}
		}
	}
	for _, run := range runs {
		oldStart, oldEnd := was.span(run.Start, run.End)
		start, end := l.span(run.ReplStart, run.ReplEnd)
		old := was.text[oldStart:oldEnd]
		if run.ReplStart == 0 && run.End < len(was.tokens) && run.ReplEnd < len(l.tokens) { // the space is then after the run
			old, end = was.text[oldStart:was.starts[run.End]], l.starts[run.ReplEnd]
		}
		lead, trail, _ := strings.Cut(old, strings.TrimSpace(old))
		swaps = append(swaps, swap{strings.TrimSpace(old), strings.TrimSpace(l.text[start:end]), l.text[:start] + lead, trail + l.text[end:], run.ReplEnd - run.ReplStart})
	}
	return swaps
}

// renamed returns code with the new names for those that are gone from a file.
func (c *Change) renamed(path, code string) string {
	var out strings.Builder
	for code != "" {
		token := code[:min(python.TokenLength(code), len(code))]
		code = code[len(token):]
		if i := slices.IndexFunc(c.renames, func(r rename) bool { return r.from == token && !c.isStillUsed(r.from, path) }); i >= 0 {
			token = c.renames[i].to
		}
		out.WriteString(token)
	}
	return out.String()
}

// isStillUsed reports whether the added lines of a file have a name.
func (c *Change) isStillUsed(name, path string) bool {
	return slices.ContainsFunc(c.added, func(l line) bool { return l.hunk.Path == path && slices.Contains(l.tokens, name) })
}
