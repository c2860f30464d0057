package python

import (
	"cmp"
	"strings"
)

// IsStatement reports whether a node is a statement or an except clause.
func (n *Node) IsStatement() bool {
	switch n.Field {
	case "body", "orelse":
		return !n.Parent.Is(IfExp, Lambda)
	case "finalbody", "handlers":
		return true
	}
	return false
}

// StatementAt returns the innermost statement below the node on a line, or nil.
func (n *Node) StatementAt(line int) *Node {
	for _, child := range n.Children {
		if (child.IsStatement() || child.Is(MatchCase)) && child.FirstLine() <= line && line <= child.EndLine {
			if inner := child.StatementAt(line); inner != nil && inner.Line > child.Line {
				return inner
			}
			if child.IsStatement() {
				return child
			}
		}
	}
	return nil
}

// StatementsOn returns StatementAt, and those that start later on that line, after a colon or a semicolon.
func (n *Node) StatementsOn(line int) []*Node {
	first := n.StatementAt(line)
	if first == nil {
		return nil
	}
	found := []*Node{first}
	for outer := first; outer != nil && outer.Line <= line; outer = outer.Sibling(1) {
		for part := range outer.All() {
			if part != first && part.Line == line && part.IsStatement() {
				found = append(found, part)
			}
		}
	}
	return found
}

// OwnNodes returns the nodes of a statement that run with it: no nested statement, no annotation.
func (n *Node) OwnNodes() []*Node {
	var nodes []*Node
	for _, child := range n.Children {
		switch {
		case child.IsStatement(), child.Line == 0, child.Is(MatchCase):
		case child.Field == "annotation", child.Field == "returns", child.Field == "type_params":
		case n.Is(JoinedStr) && child.Is(Constant), child.Field == "format_spec": // placed only since 3.12
		case child.Is(FormattedValue):
			nodes = append(nodes, child.OwnNodes()...)
		default:
			nodes = append(append(nodes, child), child.OwnNodes()...)
		}
	}
	return nodes
}

// IsRead reports whether a node is a variable or an attribute whose value is taken.
func (n *Node) IsRead() bool { return n.Is(Name, Attribute) && n.Attr("ctx") == "Load" }

// BoundNames returns the names that a statement or an import's alias binds, or whose value it changes.
func (n *Node) BoundNames() []string {
	var names []string
	switch {
	case n.IsFunction() || n.Is(ClassDef):
		return []string{n.Attr("name")}
	case n.Is(Alias):
		head, _, _ := strings.Cut(n.Attr("name"), ".")
		return []string{cmp.Or(n.Attr("asname"), head)}
	case n.Is(Import, ImportFrom):
		for _, alias := range n.List("names") {
			names = append(names, alias.BoundNames()...)
		}
	case n.Is(Assign, AnnAssign, AugAssign):
		for _, target := range append(n.List("targets"), n.List("target")...) {
			for part := range target.All() {
				if part.Is(Name) && part.Field != "slice" {
					names = append(names, part.Attr("id"))
				}
			}
		}
	case n.Is(Expr):
		if owner := n.Child("value").Child("func").Child("value"); owner.Is(Name) {
			return []string{owner.Attr("id")}
		}
	}
	return names
}
