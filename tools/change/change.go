// Package change studies the change that broke some tests: what it renamed, where it should have
// reached, how a slip in it might be mended, and whether a patch would only undo it. Start at Read.
package change

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
	"patchpilot/tools/source"
)

// smallEdit is the most nodes that a slip of one token, or of one short expression, takes up.
const smallEdit = 8

// Change is the hunks of a Blame, with the files on both sides of them. A nil one knows nothing.
type Change struct {
	*domain.Blame
	code    source.Code
	old     map[string]*python.File // the changed Python files as they were, by path
	now     map[string]*python.File
	removed []line
	added   []line
	renames []rename
}

// rename is one name that took the place of another on some line.
type rename struct{ from, to string }

// Read returns nil unless there is a change that bears on the failing tests.
func Read(ctx context.Context, code source.Code, blame *domain.Blame) *Change {
	if blame == nil || len(blame.Hunks) == 0 {
		return nil
	}
	pairs, err := code.Compare(ctx, domain.Undo(blame.Hunks))
	if err != nil {
		return nil
	}
	c := &Change{Blame: blame, code: code, old: map[string]*python.File{}, now: map[string]*python.File{}}
	for _, pair := range pairs {
		if pair.Before != nil && pair.Before.Root != nil && pair.After.Root != nil {
			c.old[pair.Path], c.now[pair.Path] = pair.After, pair.Before
		}
	}
	for i := range blame.Hunks {
		c.readHunk(&blame.Hunks[i])
	}
	return c
}

func (c *Change) readHunk(hunk *domain.Hunk) {
	removed, added := linesOf(hunk, hunk.Old), linesOf(hunk, hunk.New)
	c.removed, c.added = append(c.removed, removed...), append(c.added, added...)
	for _, now := range added[:min(len(added), mostLinesPaired)] {
		for _, was := range now.likest(removed, 1) {
			for _, swap := range now.swapsFrom(was) {
				if r := (rename{swap.old, swap.new}); python.IsName(r.from) && python.IsName(r.to) && !slices.Contains(c.renames, r) {
					c.renames = append(c.renames, r)
				}
			}
		}
	}
}

// Links reports whether the change put one of two names in the place of the other.
func (c *Change) Links(a, b string) bool {
	return c != nil && (slices.Contains(c.renames, rename{a, b}) || slices.Contains(c.renames, rename{b, a}))
}

// Explains reports whether the change gives a reason for an edit: it is in a function that the change
// touches, or it has to do with a name that the change brings in, takes out or defines anew.
func (c *Change) Explains(ctx context.Context, edit domain.Edit) bool {
	var function *python.Node
	if file, err := c.code.File(ctx, edit.Path); err == nil && file.Root != nil {
		function = functionAt(file.Root, edit.Line)
	}
	for _, hunk := range c.Hunks {
		first, last := edit.Line, edit.Line+strings.Count(edit.Old, "\n")
		if function != nil {
			first, last = function.FirstLine(), function.EndLine+1
		}
		if hunk.Path == edit.Path && hunk.Line <= last && first <= hunk.Line+strings.Count(hunk.New, "\n") {
			return true
		}
	}
	altered := c.alteredNames()
	return altered[function.Attr("name")] || slices.ContainsFunc(linesOf(&domain.Hunk{}, edit.Old+"\n"+edit.New), func(l line) bool {
		return slices.ContainsFunc(l.tokens, func(token string) bool { return altered[token] })
	})
}

// Wrote reports whether an edit replaces only lines that the change added.
func (c *Change) Wrote(edit domain.Edit) bool {
	return edit.Old != "" && slices.ContainsFunc(c.Hunks, func(hunk domain.Hunk) bool {
		return hunk.Path == edit.Path && hunk.Line <= edit.Line && edit.Line+patch.LineCount(edit.Old) <= hunk.Line+patch.LineCount(hunk.New)
	})
}

// alteredNames returns the names that only one side of the change has, and those of defs whose headers it changes.
func (c *Change) alteredNames() map[string]bool {
	var sides [2]map[string]bool
	altered := map[string]bool{}
	for i, lines := range [][]line{c.removed, c.added} {
		sides[i] = map[string]bool{}
		for _, l := range lines {
			for _, token := range l.tokens {
				sides[i][token] = true
			}
		}
	}
	for name := range maps.Keys(sides[0]) {
		altered[name] = !sides[1][name]
	}
	for name := range maps.Keys(sides[1]) {
		altered[name] = !sides[0][name]
	}
	maps.DeleteFunc(altered, func(name string, is bool) bool { return !is || !python.IsName(name) })
	for _, s := range c.signatures() {
		altered[s.callee] = true
	}
	return altered
}

func functionAt(root *python.Node, line int) *python.Node {
	statement := root.StatementAt(line)
	if statement == nil || statement.IsFunction() {
		return statement
	}
	return statement.EnclosingFunction()
}

// namesake returns the def of another version of a file that has a def's qualified name, or nil.
func namesake(function, root *python.Node) *python.Node {
	for n := range root.All() {
		if function != nil && n.IsFunction() && n.QualifiedName() == function.QualifiedName() {
			return n
		}
	}
	return nil
}

// Undoes reports whether edits would take back what the person did, and not mend a slip in it. The
// less there is to show that the change has a slip, the less of it may be put back as it was.
func (c *Change) Undoes(ctx context.Context, edits []domain.Edit) bool {
	if c == nil || len(c.Guilty()) == 0 {
		return false
	}
	pairs, err := c.code.Compare(ctx, edits)
	if err != nil {
		return false
	}
	after := maps.Clone(c.now)
	small := true
	for _, pair := range pairs {
		after[pair.Path] = pair.After
		small = small && pair.Before != nil && isSmall(python.Diff(pair.Before.Root, pair.After.Root))
	}
	switch {
	case c.Crashes && small: // nobody means a misspelt name
		return false
	case c.restoresAll(after):
		return true
	case c.Updated:
		return false
	}
	return slices.ContainsFunc(c.Guilty(), func(hunk domain.Hunk) bool {
		return c.restores(hunk, after[hunk.Path]) || c.revives(hunk, after[hunk.Path])
	})
}

func (c *Change) restoresAll(after map[string]*python.File) bool {
	for path, old := range c.old {
		if !python.Same(old.Root, after[path].Root) {
			return false
		}
	}
	return len(c.old) > 0
}

// restores reports whether the function of a hunk, or else its file, is again as it was.
func (c *Change) restores(hunk domain.Hunk, after *python.File) bool {
	old, now := c.old[hunk.Path], c.now[hunk.Path]
	if old == nil {
		return false
	}
	function := functionAt(now.Root, hunk.Line)
	if hunk.New == "" && (function == nil || function.FirstLine() == hunk.Line) {
		function = functionAt(now.Root, hunk.Line-1)
	}
	if was := namesake(function, old.Root); was != nil {
		return !python.Same(was, function) && python.Same(was, namesake(function, after.Root))
	}
	return python.Same(old.Root, after.Root) || function == nil && hunk.Old != "" && !strings.Contains(now.Text, hunk.Old) && strings.Contains(after.Text, hunk.Old)
}

// revives reports whether a function that a hunk deleted, or moved and rewrote, is back.
func (c *Change) revives(hunk domain.Hunk, after *python.File) bool {
	old, now := c.old[hunk.Path], c.now[hunk.Path]
	if old == nil || after.Root == nil {
		return false
	}
	return old.Root.Has(func(was *python.Node) bool {
		isBack := func(n *python.Node) bool {
			return n.IsFunction() && n.QualifiedName() == was.QualifiedName() && python.Same(n, was)
		}
		return was.IsFunction() && strings.Contains(patch.Normalized(hunk.Old), patch.Normalized(old.Source(was))) && after.Root.Has(isBack) && !now.Root.Has(isBack)
	})
}

// LeavesNothingToMend reports whether the guilty hunks are so small that any patch would undo them.
func (c *Change) LeavesNothingToMend(ctx context.Context) bool {
	if c == nil || c.Crashes {
		return false
	}
	undo := domain.Undo(c.Guilty())
	pairs, err := c.code.Compare(ctx, undo)
	if err != nil || len(pairs) != 1 || pairs[0].Before == nil {
		return err == nil && len(undo) > 0 && len(pairs) == 0 // only data has changed
	}
	differences := python.Diff(pairs[0].After.Root, pairs[0].Before.Root)
	onlyDeletes := !slices.ContainsFunc(differences, func(d python.Difference) bool { return len(d.New) > 0 })
	return (isOneToken(differences) || onlyDeletes) && c.Undoes(ctx, undo)
}

// isOneToken reports whether all that differs is an operator, a name or a literal.
func isOneToken(differences []python.Difference) bool {
	if len(differences) != 1 {
		return false
	}
	d := differences[0]
	return len(d.Old) == 1 && len(d.New) == 1 && slices.EqualFunc(d.Old[0].Children, d.New[0].Children, python.Same)
}

func isSmall(differences []python.Difference) bool {
	size := func(n *python.Node) int { return len(slices.Collect(n.All())) }
	return isOneToken(differences) || len(differences) == 1 && lo.SumBy(slices.Concat(differences[0].Old, differences[0].New), size) <= smallEdit
}
