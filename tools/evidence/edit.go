package evidence

import (
	"fmt"
	"slices"
	"strings"

	"patchpilot/tools/change"
	"patchpilot/tools/domain"
	"patchpilot/tools/python"
	"patchpilot/tools/source"
)

// edit is what a patch changes in one file's tree.
type edit struct {
	source.Pair
	change      *change.Change
	renames     []domain.Rename
	differences []python.Difference
	old, fresh  []*python.Node // every node on each side of them
}

// editsOf leaves out new files and those that did not compile, which have no behaviour to lose.
func editsOf(files []source.Pair, guilty *change.Change, renames ...domain.Rename) []edit {
	var edits []edit
	for _, file := range files {
		if file.Before == nil || file.Before.Root == nil || file.After.Root == nil {
			continue
		}
		e := edit{Pair: file, change: guilty, renames: renames, differences: python.Diff(file.Before.Root, file.After.Root)}
		for _, d := range e.differences {
			e.old, e.fresh = append(e.old, below(d.Old)...), append(e.fresh, below(d.New)...)
		}
		e.old = slices.DeleteFunc(e.old, e.becameAttribute)
		edits = append(edits, e)
	}
	return edits
}

func below(nodes []*python.Node) (all []*python.Node) {
	for _, n := range nodes {
		all = slices.AppendSeq(all, n.All())
	}
	return all
}

// swaps yields each node that gives way to exactly one other.
func (e edit) swaps(yield func(old, fresh *python.Node) bool) {
	for _, d := range e.differences {
		if len(d.Old) == 1 && len(d.New) == 1 && !yield(d.Old[0], d.New[0]) {
			return
		}
	}
}

// links reports whether one of two names could have been written for the other, or the guilty change did just that.
func (e edit) links(old, fresh *python.Node) bool {
	return python.RelatedNames(old.LastName(), fresh.LastName()) || e.change.Links(old.LastName(), fresh.LastName()) || e.renamed(old, fresh)
}

// renamed reports whether an error, or the installed package, supplies one name for the other.
func (e edit) renamed(old, fresh *python.Node) bool {
	return slices.Contains(e.renames, domain.Rename{Old: old.LastName(), New: fresh.LastName()})
}

// becameAttribute reports whether a call gives way to the attribute that is supplied for it, and so is not lost.
func (e edit) becameAttribute(old *python.Node) bool {
	return old.Is(python.Call) && slices.ContainsFunc(e.fresh, func(n *python.Node) bool {
		return n.Is(python.Attribute) && n.Field != "func" && e.renamed(old, n)
	})
}

// lost returns an old node of one of the kinds, if the patch leaves fewer of them.
func (e edit) lost(kinds ...python.Kind) *python.Node { return surplus(e.old, e.fresh, kinds) }

// gained returns a new node of one of the kinds, if the patch makes more of them.
func (e edit) gained(kinds ...python.Kind) *python.Node { return surplus(e.fresh, e.old, kinds) }

func surplus(these, those []*python.Node, kinds []python.Kind) *python.Node {
	other := func(n *python.Node) bool { return !n.Is(kinds...) }
	these, those = slices.DeleteFunc(slices.Clone(these), other), slices.DeleteFunc(slices.Clone(those), other)
	if len(these) <= len(those) {
		return nil
	}
	unmatched := slices.IndexFunc(these, func(n *python.Node) bool {
		return !slices.ContainsFunc(those, func(twin *python.Node) bool { return python.Same(n, twin) })
	})
	return these[max(unmatched, 0)]
}

func holds(n *python.Node, kinds ...python.Kind) bool {
	return n.Has(func(part *python.Node) bool { return part.Is(kinds...) })
}

// quote spells the start of a node for a message.
func quote(file *python.File, n *python.Node) string {
	line, _, _ := strings.Cut(file.Source(n), "\n")
	return fmt.Sprintf("`%.60s`", line)
}
