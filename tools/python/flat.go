package python

// flatTree reads the numbers that Flattener in service.py writes.
type flatTree struct {
	words   []string
	numbers []int32
}

func (t *flatTree) number() int {
	n := t.numbers[0]
	t.numbers = t.numbers[1:]
	return int(n)
}

func (t *flatTree) word() string { return t.words[t.number()] }

func (t *flatTree) node(parent *Node) *Node {
	n := &Node{Parent: parent, Kind: Kind{t.word()}, Field: t.word()}
	n.Line, n.EndLine, n.Start, n.End = t.number(), t.number(), t.number(), t.number()
	n.Attrs, n.Children = make([]Attr, t.number()), make([]*Node, t.number())
	for i := range n.Attrs {
		n.Attrs[i] = Attr{t.word(), t.word()}
	}
	placed := n.Line > 0
	for i := range n.Children {
		child := t.node(n)
		n.Children[i] = child
		if placed || child.Line == 0 {
			continue
		}
		if n.Line == 0 || child.Start < n.Start {
			n.Line, n.Start = child.Line, child.Start
		}
		n.EndLine, n.End = max(n.EndLine, child.EndLine), max(n.End, child.End)
	}
	return n
}
