package template

import (
	"slices"

	"patchpilot/tools/python"
)

const (
	mostClones  = 10
	leastCloned = 0.04 // fixes with a lower prior are not tried at several places at once
)

// offerAtClones repeats a fix wherever the same code was pasted: in the function, the class and the file.
func (s site) offerAtClones(idea string, splice Splice) {
	cloned := is("at-clones")
	if s.score < leastCloned || !s.wants(cloned) {
		return
	}
	original := s.node
	for original.Is(python.Name, python.Constant, python.Keyword) || isReceiver(original.Child("value")) || original.Start > splice.Start || original.End < splice.End {
		if original = original.Parent; original == nil || isCompound(original) {
			return
		}
	}
	clones, count := s.clonesOf(original), 1
	s.node = nil
	for _, area := range []*python.Node{s.scope.node, s.statement.Enclosing(python.ClassDef), s.Root} {
		var splices []Splice
		for _, clone := range clones {
			if shift := clone.Start - original.Start; area != nil && contains(area, clone) {
				splices = append(splices, replacing(splice.Start+shift, splice.End+shift, splice.Text))
			}
		}
		if len(splices) > count && len(splices) <= mostClones {
			count = len(splices)
			s.offerAll(idea+" at each like place", splices, cloned)
		}
	}
}

func (m *module) clonesOf(original *python.Node) []*python.Node {
	if m.bySource == nil {
		m.bySource = map[string][]*python.Node{}
		for n := range m.Root.All() {
			if n.Line > 0 && n.Line == n.EndLine && len(n.Children) > 0 {
				m.bySource[m.Source(n)] = append(m.bySource[m.Source(n)], n)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(m.bySource[m.Source(original)]), func(n *python.Node) bool { return n.Kind != original.Kind })
}
