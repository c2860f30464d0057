package python

import (
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Difference is a run of sibling nodes and what stands in its place in another tree. Either may be empty.
type Difference struct{ Old, New []*Node }

// Diff returns the smallest parts in which two trees differ. Layout and comments do not count.
func Diff(before, after *Node) []Difference { return digests{}.diff(before, after) }

// Same reports whether two nodes are the same code.
func Same(a, b *Node) bool {
	known := digests{}
	return known.of(a) == known.of(b)
}

type digests map[*Node]string

var digestSeed = maphash.MakeSeed()

func (d digests) of(n *Node) string {
	if _, known := d[n]; !known && n != nil {
		text := n.Kind.name
		for _, attr := range n.Attrs {
			text += "\x00" + attr.Value
		}
		for _, child := range n.Children {
			text += "\x00" + child.Field + d.of(child)
		}
		d[n] = strconv.FormatUint(maphash.String(digestSeed, text), 36)
	}
	return d[n]
}

func (d digests) diff(a, b *Node) []Difference {
	if d.of(a) == d.of(b) {
		return nil
	}
	if a == nil || b == nil || a.Kind != b.Kind || !slices.Equal(a.Attrs, b.Attrs) {
		return []Difference{{present(a), present(b)}}
	}
	var found []Difference
	for _, run := range lcs.DiffLines(d.children(a), d.children(b)) {
		old, fresh := a.Children[run.Start:run.End], b.Children[run.ReplStart:run.ReplEnd]
		if !slices.EqualFunc(old, fresh, func(a, b *Node) bool { return a.Field == b.Field }) {
			found = append(found, Difference{old, fresh})
			continue
		}
		for i := range old {
			found = append(found, d.diff(old[i], fresh[i])...)
		}
	}
	return found
}

func (d digests) children(n *Node) []string {
	keys := make([]string, len(n.Children))
	for i, child := range n.Children {
		keys[i] = child.Field + d.of(child)
	}
	return keys
}

func present(n *Node) []*Node {
	if n == nil {
		return nil
	}
	return []*Node{n}
}
