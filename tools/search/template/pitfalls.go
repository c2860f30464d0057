package template

import (
	"slices"

	"patchpilot/tools/python"
)

// This file mends the traps that Python itself sets.

// bindNow makes a lambda keep the value that a loop's variable has when the lambda is made.
func bindNow(s site, n *python.Node) {
	if !n.Is(python.Lambda) || len(n.Child("args").Children) != len(n.Parameters()) {
		return
	}
	loop := n.Enclosing(slices.Concat(comprehensionKinds, loopKinds)...)
	for _, owner := range append(loop.List("generators"), loop) {
		for variable := range owner.Child("target").All() {
			name := variable.Attr("id")
			if name == "" || !mentions(n.Child("body"), name) {
				continue
			}
			splice := insert(n.Start+len("lambda"), " "+name+"="+name)
			if len(n.Parameters()) > 0 {
				splice = insert(n.Child("args").End, ", "+name+"="+name)
			}
			s.offer("bind the loop's variable now", splice)
		}
	}
}

// compareWithEach mends x == "a" or "b", which is always true.
func compareWithEach(s site, n *python.Node) {
	if !n.Is(python.BoolOp) || len(n.Children) != 2 || !n.Children[1].Is(python.Constant) {
		return
	}
	first := n.Children[0]
	if symbol, ok := map[string]string{"==": "in", "!=": "not in"}[symbolOf(first)]; ok {
		choices := call("", s.term(first.Children[1]), s.term(n.Children[1]))
		s.replace(n, binary(s.term(first.Children[0]), symbol, choices), "compare with each value")
	}
}

// roundUp counts a last, partial group where division dropped it.
func roundUp(s site, n *python.Node) {
	if !n.Is(python.BinOp) || symbolOf(n) != "//" {
		return
	}
	amount, size := s.term(n.Child("left")), s.term(n.Child("right"))
	padded := binary(binary(amount, "+", size), "-", atom("1"))
	if value, ok := integer(n.Child("right")); ok {
		padded = binary(amount, "+", atom(spellLike("", float64(value-1))))
	}
	s.replace(n, binary(padded, "//", size), "round up")
}

// numberItems enumerates what a loop unpacks into an index and an item.
func numberItems(s site, n *python.Node) {
	if n.Field == "iter" && len(n.Parent.Child("target").List("elts")) == 2 && n.LastName() != "enumerate" {
		s.replace(n, call("enumerate", s.term(n)), "number the items", when(s.clues.Say("unpack"), "enumerate/in-error"))
	}
}

// ownCollection gives each instance its own list, dict or set, where the class had one for all.
func ownCollection(s site) {
	n, class := s.statement, s.statement.Parent
	value := n.Child("value")
	if !class.Is(python.ClassDef) || !assigned(n).Is(python.Name) || !s.standsAlone(n) || !s.scope.kindOf(value).isCollection() || value.Is(python.Constant, python.Tuple) {
		return
	}
	const idea = "give each instance its own"
	code, lines := "self."+s.Source(n), s.lines(n)
	methods := class.List("body")
	if i := slices.IndexFunc(methods, func(method *python.Node) bool { return method.Attr("name") == "__init__" }); i >= 0 {
		s.offerAll(idea, []Splice{replacing(lines.Start, lines.End+1, ""), s.before(firstStatement(methods[i]), code)})
	} else if class.Child("bases") == nil {
		lines.Text = s.block(n, "def __init__(self):\n\t"+code)
		s.offer(idea, lines)
	}
}
