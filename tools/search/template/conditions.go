package template

import (
	"strings"

	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

// isTruthValue reports whether a node is a condition, or a truth value that is returned or kept.
func (s site) isTruthValue(n *python.Node) bool {
	return isValue(n) && (isCondition(n) || isResult(n) && s.expected(n) == boolean)
}

func negate(s site, n *python.Node) {
	switch {
	case n.Attr("op") == "Not":
		s.replace(n, s.term(n.Child("operand")), "invert a condition", is("negate/dropped"))
	case n.Is(python.Constant), symbolOf(n) != "" && n.Is(python.Compare), n.Parent.Attr("op") == "Not":
	case s.isTruthValue(n):
		s.replace(n, not(s.term(n)), "invert a condition", when(n.Is(python.BoolOp), "negate/compound"))
	case isValue(n) && (isResult(n) || n.Parent.Is(python.Keyword, python.BoolOp)):
		s.replace(n, not(s.term(n)), "invert a value", is("negate/value"), s.expected(n).fit(boolean))
	}
}

// predicate is a test of the variables in reach, with its opposite.
type predicate struct {
	holds, fails term
	subject      string
	features     features
}

func tested(subject, holds, fails term, feature string, more ...features) predicate {
	return predicate{holds, fails, subject.text, is(feature).Plus(more...)}
}

var opposites = map[string]string{"is": "is not", "==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "in": "not in", "not in": "in"}

func compared(left term, symbol string, right term, feature string, more ...features) predicate {
	return tested(left, binary(left, symbol, right), binary(left, opposites[symbol], right), feature, more...)
}

// edgeCases lists the special cases that code forgets, such as None, nothing, zero and too far.
func (s site) edgeCases(variables []term) []predicate {
	var found []predicate
	none, zero, one := atom("None"), atom("0"), atom("1")
	variables = variables[:min(len(variables), mostOperands+3)]
	for _, v := range variables {
		numeric, sized := rank.Join(v.features, v.kind.fit(number)), rank.Join(v.features, v.kind.fitCollection())
		optional := s.mayBeNone(v.text)
		found = append(found,
			compared(v, "is", none, "test/none", v.features, when(s.clues.Say("None"), "test/none-in-error"), when(optional, "test/none-in-code")),
			tested(v, not(v), v, "test/false", v.features, when(v.kind == number, "test/false-number")),
			tested(v, v, not(v), "test/true", v.features, when(v.kind == boolean, "test/true-flag")),
			compared(v, "==", zero, "test/zero", numeric, when(s.clues.Raise("ZeroDivisionError"), "test/zero-in-error")),
			compared(v, "<", zero, "test/negative", numeric), compared(v, "<=", zero, "test/not-positive", numeric),
			compared(v, "==", one, "test/one", numeric), compared(v, "<=", one, "test/at-most-one", numeric),
			compared(v, ">", one, "test/above-one", numeric), compared(v, "!=", one, "test/not-one", numeric),
			compared(v, "<", one, "test/below-one", numeric),
			compared(call("len", v), "<", atom("2"), "test/few-items", sized), compared(call("len", v), "==", one, "test/one-item", sized),
		)
		if optional {
			negative := binary(binary(v, "is not", none), "and", binary(v, "<", zero))
			found = append(found, tested(v, negative, not(negative), "test/negative-if-given", numeric))
		}
		if v.kind == text {
			found = append(found, tested(v, not(v.then(".strip()")), v.then(".strip()"), "test/blank", v.features))
		}
		for _, other := range variables {
			if other.text != v.text && s.promising(v.features, other.features) {
				found = append(found, relations(v, other)...)
			}
		}
	}
	return found
}

func relations(a, b term) []predicate {
	both := rank.Join(a.features, b.features)
	countA, countB, sized := a.kind.fit(number), b.kind.fit(number), b.kind.fitCollection()
	nested, length := when(a.kind.isCollection() && a.kind != text, "test/collection-as-item"), call("len", b)
	found := []predicate{
		compared(a, ">", b, "test/above", both, countA, countB), compared(a, ">=", b, "test/at-least", both, countA, countB),
		compared(a, "not in", b, "test/absent", both, sized, nested), compared(a, "in", b, "test/present", both, sized, nested),
		compared(a, ">=", length, "test/at-end", both, sized, countA), compared(a, ">", length, "test/past-end", both, sized, countA),
	}
	if a.kind == text && b.kind.isCollection() {
		found = append(found, compared(a.then(".lower()"), "in", b, "test/present-in-lower-case", both, sized))
	}
	if a.text < b.text {
		found = append(found,
			compared(a, "==", b, "test/equal", both, a.kind.fit(b.kind)), compared(a, "!=", b, "test/unequal", both, a.kind.fit(b.kind)),
			compared(call("len", a), "!=", length, "test/lengths-differ", both, sized, a.kind.fitCollection()))
	}
	return found
}

// mayBeNone reports whether the function gives any sign that a variable can be None.
func (s site) mayBeNone(name string) bool {
	source := s.Source(s.scope.node)
	return s.function() != nil && (strings.Contains(source, name+" is None") || strings.Contains(source, name+" is not None") ||
		strings.Contains(source, name+"=None") || strings.Contains(source, name+" = None"))
}

// conditions lists tests that could be made at a node: edge cases either way, and those made nearby.
func (s site) conditions(n *python.Node) []term {
	var found []term
	subjects := s.subjects(n)
	for _, p := range append(s.edgeCases(subjects), s.typeCases(subjects)...) {
		p.holds.features, p.fails.features = p.features, p.features
		found = append(found, p.holds, p.fails)
	}
	for _, other := range s.nearby(n, func(other *python.Node) bool { return isValue(other) && isCondition(other) }) {
		found = append(found, other.with(is("test/nearby")), not(other).with(is("test/nearby-inverted"), other.features))
	}
	return append(found, s.idiomaticTests(n)...)
}

// subjects are what a test at a node may be about: what the node itself reads, then the other variables.
func (s site) subjects(n *python.Node) []term {
	var subjects []term
	for _, v := range s.variables {
		subjects = append(subjects, v.with(when(v.isUnused(), "subject/unused"), when(!mentions(n, v.text), "subject/elsewhere")))
	}
	for _, part := range n.OwnNodes() {
		if part.Is(python.Attribute, python.Subscript) && isValue(part) && part.Line == part.EndLine && s.inReach(part) && !s.knows(part.Child("value").Attr("id")) {
			subjects = append(subjects, s.term(part).as(s.expected(part), is("subject/part")))
		}
	}
	return s.project.likeliest(subjects, mostVariables)
}

func extendCondition(s site, n *python.Node) {
	if !s.isTruthValue(n) || n.Is(python.Constant) || n.Parent.Is(python.BoolOp, python.UnaryOp) || !s.promising() {
		return
	}
	present, source, crashed := s.term(n), s.Source(n), s.crashedHere()
	s = s.with(when(crashed, "extend/crashed"))
	for _, extra := range s.conditions(n) {
		if !s.wants(extra.features) || strings.TrimPrefix(extra.text, "not ") == strings.TrimPrefix(source, "not ") {
			continue
		}
		repeated := when(strings.Contains(source, extra.text) && extra.binds < bindAtom, "extend/repeated")
		for _, connective := range []string{"and", "or"} {
			// A test that protects the old one has to come first; otherwise the new one is put last.
			s.replace(n, binary(extra, connective, present), "add a condition", extra.features, repeated, when(!crashed, "extend/odd-order"))
			s.replace(n, binary(present, connective, extra), "add a condition", extra.features, repeated, when(crashed, "extend/odd-order"))
		}
	}
}

func replaceCondition(s site, n *python.Node) {
	s = s.with(when(n.Is(python.Constant), "condition/for-constant"))
	if !s.isTruthValue(n) || n.Parent.Is(python.UnaryOp) || !s.promising() {
		return
	}
	for _, other := range s.conditions(n) {
		s.replace(n, other, "test something else")
	}
}

// addFilter gives a comprehension a condition, or takes one away.
func addFilter(s site, n *python.Node) {
	if !n.Is(comprehensionKinds...) {
		return
	}
	generator := n.Children[len(n.Children)-1]
	_, end := s.span(generator.Child("iter"))
	if filter := generator.Child("ifs"); filter != nil {
		_, last := s.span(filter)
		s.offer("drop a filter", replacing(end, last, ""), is("filter/dropped"))
		return
	}
	element := n.Children[0]
	s.variables = append(s.scope.bound(element), s.variables...)
	if s.promising() {
		for _, filter := range s.conditions(element) {
			s.offer("add a filter", insert(end, " if "+filter.text), filter.features)
		}
	}
}
