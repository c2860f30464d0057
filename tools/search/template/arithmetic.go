package template

import "patchpilot/tools/python"

func offsetByOne(s site, n *python.Node) {
	if !isValue(n) || isCondition(n) || n.Is(python.Constant) || n.Parent.Is(python.Attribute) {
		return
	}
	if _, literal := integer(n.Child("right")); literal && nodeBinding(n, "") == bindSum {
		return
	}
	counts := n.Parent.Is(python.Slice) || n.Field == "slice" || n.Parent.Is(python.Tuple) && n.Parent.Field == "slice" ||
		n.Parent.LastName() == "range" || n.LastName() == "len"
	s = s.with(s.expected(n).fit(number), when(counts, "off-by-one/index"),
		when(nodeBinding(n.Parent, "") == bindSum, "off-by-one/in-sum"), when(n.Parent.Is(python.Compare) && !counts, "off-by-one/compared"))
	s.replace(n, binary(s.term(n), "+", atom("1")), "mend an off-by-one")
	s.replace(n, binary(s.term(n), "-", atom("1")), "mend an off-by-one")
}

// combine adds a term that was left out of a calculation.
func combine(s site, n *python.Node) {
	if !isValue(n) || isCondition(n) || n.Parent.Is(python.Attribute) || !s.promising() || isNone(n) {
		return
	}
	value, k := s.term(n), s.expected(n)
	s = s.with(when(n.Is(python.Constant), "combine/with-constant"), when(isResult(n), "combine/with-result"))
	for _, by := range []struct{ symbol, operand string }{{"*", "2"}, {"**", "2"}, {"/", "2"}, {"//", "2"}, {"*", "100"}, {"/", "100"}, {"%", "2"}} {
		s.replace(n, binary(value, by.symbol, atom(by.operand)), "scale a value", is("combine/scaled"), k.fit(number))
	}
	for _, v := range append(s.lengths(), s.variables...) {
		numeric := s.with(v.features, k.fit(number), v.kind.fit(number))
		for _, operator := range []string{"+", "-", "*", "/", "%", "//"} {
			numeric.replace(n, binary(value, operator, v), "add a missing term", s.variant(operator))
		}
		numeric.replace(n, binary(v, "-", value), "add a missing term", is("combine/subtracted-from"))
		if joined := s.with(is("combine/joined"), v.features, k.fit(v.kind), k.fit(text, sequence)); joined.wants() {
			joined.replace(n, binary(v, "+", value), "add a missing part")
			joined.replace(n, binary(value, "+", v), "add a missing part")
		}
		if item := s.with(is("combine/item"), v.features, k.fit(sequence), when(!isResult(n), "combine/item-in-operand")); item.wants() {
			item.replace(n, binary(value, "+", atom("["+v.text+"]")), "add a missing part")
			item.replace(n, binary(atom("["+v.text+"]"), "+", value), "add a missing part")
			item.replace(n, binary(value, "+", atom("("+v.text+",)")), "add a missing part", is("combine/item-in-tuple"))
		}
	}
}

// lengths returns len(x) for the likeliest collections in reach.
func (s site) lengths() []term {
	var lengths []term
	for _, v := range s.variables {
		if v.kind.isCollection() && len(lengths) < 3 {
			lengths = append(lengths, call("len", v).as(number, v.features, is("variable/length")))
		}
	}
	return lengths
}
