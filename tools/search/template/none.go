package template

import (
	"patchpilot/tools/python"
)

// distinguishNone tells None from an empty value, or stops doing so.
func distinguishNone(s site, n *python.Node) {
	const idea = "tell None from empty"
	none := atom("None")
	switch operand := n.Child("operand"); {
	case n.Attr("op") == "Not" && operand.Is(python.Name, python.Attribute, python.Subscript, python.Call) && !s.isBoolean(operand):
		s.replace(n, binary(s.term(operand), "is", none), idea)
	case isCondition(n) && n.Is(python.Name, python.Attribute, python.Subscript, python.Call) && !n.Parent.Is(python.UnaryOp) && !s.isBoolean(n):
		s.replace(n, binary(s.term(n), "is not", none), idea)
	case n.Is(python.Compare) && isNone(n.Child("comparators")) && symbolOf(n) == "is":
		s.replace(n, not(s.term(n.Child("left"))), "treat empty like None", is("none/to-truth"))
	case n.Is(python.Compare) && isNone(n.Child("comparators")) && symbolOf(n) == "is not":
		s.replace(n, s.term(n.Child("left")), "treat empty like None", is("none/to-truth"))
	case symbolOf(n) == "or" && len(n.Children) == 2 && !isCondition(n):
		value, fallback := n.Children[0], n.Children[1]
		s.replace(n, choice(s.term(value), binary(s.term(value), "is not", none), s.term(fallback)), idea, is("none/for-or"))
		if value.Is(python.Call) && value.LastName() == "get" && len(items(value)) == 1 {
			s.replace(n, call(s.Source(value.Child("func")), s.term(items(value)[0]), s.term(fallback)), idea, is("none/get-default"))
		}
	}
	if get := n; isCondition(n) && get.LastName() == "get" && len(items(get)) == 1 && get.Child("func").Is(python.Attribute) {
		s.replace(n, binary(s.term(items(get)[0]), "in", s.term(get.Child("func").Child("value"))), "test for the key", is("none/key"))
	}
}

// isBoolean reports whether a value is known to be True or False, so that to compare it with None would say nothing.
func (s site) isBoolean(n *python.Node) bool {
	return s.scope.kindOf(n) == boolean || s.definitionOf(n.Child("func")).Child("returns").Attr("id") == "bool"
}

// supplyDefault gives a value for when there is none.
func supplyDefault(s site, n *python.Node) {
	const idea = "fall back on a default"
	if !isValue(n) || !s.promising() {
		return
	}
	value := s.term(n)
	fallbacks := append(s.emptyValues(), s.operands()...)
	if owner := n.Child("value"); n.Is(python.Subscript) && !n.Child("slice").Is(python.Slice) {
		s := s.with(is("default/get"), s.scope.kindOf(owner).fit(mapping), when(s.clues.Raise("KeyError") && s.onStack(), "default/key-error"))
		get, key := s.term(owner).then(".get").text, s.term(n.Child("slice"))
		s.replace(n, call(get, key), idea)
		for _, fallback := range fallbacks[1:] {
			s.replace(n, call(get, key, fallback), idea, is("default/given"), fallback.features, s.expected(n).fit(fallback.kind))
			if n.Parent.Is(python.Attribute) {
				s.replace(n, call(s.term(owner).then(".setdefault").text, key, fallback), idea, s.expected(n).fit(fallback.kind))
			}
		}
	}
	if n.Is(python.Call) && n.LastName() == "get" && len(items(n)) > 0 && n.Child("func").Is(python.Attribute) {
		required := s.term(n.Child("func").Child("value")).then("[" + s.Source(items(n)[0]) + "]")
		s.replace(n, required, "require the key", is("default/required"), when(len(s.clues.Expected) > 0, "default/error-wanted"))
	}
	if !n.Is(python.Name, python.Attribute, python.Call, python.Subscript) || isCondition(n) || s.knows(n.Attr("id")) {
		return
	}
	s = s.with(is("default/or"), when(s.clues.Say("None"), "default/none-in-error"), when(s.mayBeNone(value.text), "default/none-in-code"))
	for _, fallback := range fallbacks[1:] {
		s.replace(n, binary(value, "or", fallback), idea, fallback.features, s.expected(n).fit(fallback.kind))
	}
}
