package change

import (
	"context"
	"maps"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

const mostGaps = 24 // at which one dropped statement is tried

// SecondLikest marks tokens from an old line that may not be the one which the new line came from.
const SecondLikest = "old-token/second-likest"

// Fix is a way to mend a slip, drawn from the change itself.
type Fix struct {
	Template string
	Idea     string
	Edits    []domain.Edit
	Features rank.Features
}

// generator collects the fixes for one set of suspect lines.
type generator struct {
	*Change
	suspects map[domain.Place]bool
	fixes    []Fix
}

// Fixes returns the edits that put back a piece of the old text, or carry the change to a place that it missed.
func (c *Change) Fixes(ctx context.Context, suspects []domain.Suspect) []Fix {
	if c == nil {
		return nil
	}
	g := &generator{Change: c, suspects: map[domain.Place]bool{}}
	for _, suspect := range suspects {
		g.suspects[suspect.Place] = true
	}
	g.restoreTokens()
	g.restoreLines()
	for _, path := range slices.Sorted(maps.Keys(c.old)) {
		g.restoreStatements(path)
	}
	g.carry(ctx)
	return g.fixes
}

func (g *generator) offer(template, idea string, edits []domain.Edit, more ...rank.Features) {
	if len(edits) > 0 {
		g.fixes = append(g.fixes, Fix{template, idea, edits, rank.Is(template).Plus(more...)})
	}
}

// matters reports whether a hunk is guilty, or has a suspect line in it or beside it.
func (g *generator) matters(hunk *domain.Hunk) bool {
	for line := hunk.Line - 1; line <= hunk.Line+strings.Count(hunk.New, "\n"); line++ {
		if g.suspects[domain.Place{Path: hunk.Path, Line: line}] {
			return true
		}
	}
	return hunk.Guilty
}

func innocent(hunk *domain.Hunk) rank.Features {
	return rank.When(!hunk.Guilty, "change/innocent-hunk")
}

// restoreTokens gives an added line one run of tokens as it was, wherever the line came from.
func (g *generator) restoreTokens() {
	added := slices.DeleteFunc(slices.Clone(g.added), func(l line) bool { return !g.matters(l.hunk) })
	for _, now := range added[:min(len(added), mostLinesPaired)] {
		for i, was := range now.likest(g.removed, 2) {
			about := rank.Join(innocent(now.hunk), rank.When(i > 0, SecondLikest))
			for _, swap := range now.swapsFrom(was) {
				g.offer("old-token", "write it as it was", []domain.Edit{now.replacedBy(swap.before + swap.old + swap.after)}, about, rank.Log("old-token/size", float64(max(swap.size, 1))))
				for _, r := range g.renames {
					if r.from == swap.old && r.to != swap.new {
						g.offer("old-token", "write it as it was, in the new names", []domain.Edit{now.replacedBy(swap.before + r.to + swap.after)}, about)
					}
				}
			}
		}
	}
}

// restoreLines puts back a removed line that is no statement: an argument, an entry or a decorator.
func (g *generator) restoreLines() {
	for _, was := range g.removed[:min(len(g.removed), mostLinesPaired)] {
		last := was.tokens[len(was.tokens)-1]
		if !g.matters(was.hunk) || last != "," && was.tokens[0] != "@" && was.tokens[0] != "and" && was.tokens[0] != "or" {
			continue
		}
		for offset := range min(strings.Count(was.hunk.New, "\n")+1, mostGaps) {
			edit := domain.Edit{Path: was.hunk.Path, Line: was.hunk.Line + offset, New: g.renamed(was.hunk.Path, was.text)}
			g.offer("old-line", "put back a dropped line", []domain.Edit{edit}, innocent(was.hunk), distance(offset-was.offset))
		}
	}
}

func distance(lines int) rank.Features {
	return rank.Log("change/distance", float64(1+max(lines, -lines)))
}

// restoreStatements puts back each statement or branch that a hunk dropped, at each gap near that hunk.
func (g *generator) restoreStatements(path string) {
	old, now := g.old[path], g.now[path]
	shift := 0 // from today's line numbers to the old ones
	for i := range g.Hunks {
		hunk := &g.Hunks[i]
		if hunk.Path != path {
			continue
		}
		first, count := hunk.Line+shift, strings.Count(hunk.Old, "\n")
		shift += count - strings.Count(hunk.New, "\n")
		if count == 0 || !g.matters(hunk) {
			continue
		}
		gaps := gapsNear(now, hunk)
		for n := range old.Root.All() {
			if !n.IsStatement() || n.FirstLine() < first || n.FirstLine() >= first+count {
				continue
			}
			code := g.renamed(path, blockOf(old, n))
			if slices.ContainsFunc(gaps, func(at gap) bool { return at.before && dedent(blockOf(now, at.beside)) == dedent(code) }) {
				continue
			}
			for _, at := range gaps {
				about := rank.Join(innocent(hunk), distance(at.line-hunk.Line-min(n.Line-first, strings.Count(hunk.New, "\n"))),
					rank.When(at.indent != patch.Indent(code), "old-statement/other-depth"), rank.When((at.clause == "elif") != strings.HasPrefix(dedent(code), "elif"), "old-statement/other-keyword"))
				if text := at.spell(n, code); text != "" {
					g.offer("old-statement", "put back a dropped statement", []domain.Edit{{Path: path, Line: at.line, New: text}}, about)
				}
			}
		}
	}
}

// blockOf returns the whole lines of a statement. Of an if, that is its first branch alone.
func blockOf(file *python.File, n *python.Node) string {
	start, end := n.Start, n.End
	if decorator := n.Child("decorator_list"); decorator != nil {
		start = decorator.Start
	}
	if body := n.List("body"); n.Is(python.If) {
		end = body[len(body)-1].End
	}
	return patch.Normalized(strings.TrimRight(file.Text[patch.LineStart(file.Text, start):patch.LineEnd(file.Text, end)], "\r")) + "\n"
}

func dedent(code string) string { return patch.Reindent(code, patch.Indent(code), "") }

// gap is a place for a statement.
type gap struct {
	beside *python.Node
	before bool
	line   int
	indent string
	clause string // the keyword of beside, if it only carries on the statement before it
}

// gapsNear returns the gaps in the function of a hunk or, outside any, those beside its lines. The nearest are first.
func gapsNear(file *python.File, hunk *domain.Hunk) []gap {
	first, last := hunk.Line-1, hunk.Line+strings.Count(hunk.New, "\n")
	for _, function := range []*python.Node{functionAt(file.Root, first), functionAt(file.Root, last-1)} {
		if function != nil {
			first, last = min(first, function.Line), max(last, function.EndLine)
		}
	}
	var gaps []gap
	lines := strings.Split(file.Text, "\n")
	for n := range file.Root.All() {
		if !n.IsStatement() || n.EndLine < first-2 || n.FirstLine() > last+2 {
			continue
		}
		text := file.Text[patch.LineStart(file.Text, n.Start):]
		at := gap{beside: n, before: true, line: n.FirstLine(), indent: patch.Indent(text)}
		for above := at.line - 1; at.line != hunk.Line && above > 0 && strings.HasPrefix(strings.TrimSpace(lines[above-1]), "#"); above-- {
			at.line = above // a comment stays with its statement
		}
		if word, _, _ := strings.Cut(text[len(at.indent):], " "); word == "elif" || n.Is(python.ExceptHandler) {
			at.clause = word
		}
		gaps = append(gaps, at)
		if body := n.List("body"); n.Is(python.If) {
			gaps = append(gaps, gap{beside: n, line: body[len(body)-1].EndLine + 1, indent: at.indent, clause: "elif"})
		}
		if n.Sibling(1) == nil && !n.Is(python.Return, python.Raise, python.Break, python.Continue) {
			gaps = append(gaps, gap{beside: n, line: n.EndLine + 1, indent: at.indent, clause: at.clause})
		}
	}
	apart := func(at gap) int { return max(hunk.Line-at.line, at.line-hunk.Line-strings.Count(hunk.New, "\n"), 0) }
	slices.SortStableFunc(gaps, func(a, b gap) int { return apart(a) - apart(b) })
	return gaps[:min(len(gaps), mostGaps)]
}

// spell returns a statement as it would stand in the gap, or "" if it cannot.
func (at gap) spell(statement *python.Node, code string) string {
	code = dedent(code)
	switch {
	case statement.Is(python.ExceptHandler) != strings.HasPrefix(at.clause, "except"), at.clause == "elif" && !statement.Is(python.If):
		return ""
	case statement.Is(python.If):
		code = map[string]string{"elif": "el"}[at.clause] + strings.TrimPrefix(code, "el")
	}
	return patch.Reindent(code, "", at.indent)
}
