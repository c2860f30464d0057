package template

import (
	"cmp"
	"slices"

	"patchpilot/tools/python"
)

// conversion is a function or method that is often left out, with the kinds that it applies to.
type conversion struct {
	name string
	of   []kind
}

func (c conversion) feature() features { return is("conversion/" + c.name) }

var (
	collections = []kind{sequence, set, mapping}

	wrappers = []conversion{
		{"abs", []kind{number}}, {"int", []kind{number, text}}, {"float", []kind{number, text}},
		{"round", []kind{number}}, {"str", []kind{number, object}}, {"repr", []kind{text, object}},
		{"bool", []kind{number, object}}, {"len", []kind{sequence, text, mapping}},
		{"list", collections}, {"sorted", collections}, {"set", []kind{sequence}},
		{"tuple", []kind{sequence}}, {"reversed", []kind{sequence}}, {"dict", []kind{mapping}},
		{"sum", []kind{sequence}}, {"max", []kind{sequence}}, {"min", []kind{sequence}},
		{"iter", []kind{sequence}},
	}
	methods = []conversion{
		{"lower", []kind{text}}, {"strip", []kind{text}}, {"upper", []kind{text}},
		{"rstrip", []kind{text}}, {"lstrip", []kind{text}}, {"split", []kind{text}},
		{"title", []kind{text}}, {"capitalize", []kind{text}},
		{"encode", []kind{text}}, {"decode", []kind{text}}, {"copy", collections},
		{"items", []kind{mapping}}, {"values", []kind{mapping}},
	}
)

// isWrappable leaves out literals, conditions and modules, which nobody converts.
func (s site) isWrappable(n *python.Node) bool {
	return isValue(n) && !n.Is(python.Constant, python.Lambda, python.Compare, python.JoinedStr) && s.scope.kindOf(n) != boolean && !s.knows(n.Attr("id"))
}

func wrapInCall(s site, n *python.Node) {
	if !s.isWrappable(n) || !s.promising() {
		return
	}
	value := s.term(n)
	s = s.with(when(n.Parent.Is(python.Attribute, python.Subscript) && n.Field == "value" || isCondition(n), "wrap/owner-or-test"))
	for _, wrapper := range wrappers {
		if wrapper.name != n.LastName() && wrapper.name != n.Parent.LastName() {
			use := s.scope.kindOfUse(n)
			hinted := s.crashedHere() && s.clues.Say(wrapper.name) || use != unknown && value.kind != unknown && use != value.kind && use == resultKinds[wrapper.name]
			s.replace(n, call(wrapper.name, value), "convert a value", wrapper.feature(), value.kind.fit(wrapper.of...), when(hinted, "wrap/hinted"))
		}
	}
	const bounded = "keep a value in bounds"
	numeric := s.with(s.expected(n).fit(number), when(!isResult(n), "wrap/operand"))
	numeric.replace(n, call("max", atom("0"), value), bounded, is("wrap/at-least-zero"))
	numeric.replace(n, call("max", atom("1"), value), bounded, is("wrap/at-least-one"))
	numeric.replace(n, call("round", value, atom("2")), "round a value", is("wrap/rounded"))
	for _, v := range append(s.lengths(), s.variables...) {
		running := when(isResult(n) && assigned(n.Parent).DottedName() == v.text, "wrap/running-bound")
		if by := numeric.with(is("wrap/bound"), v.features, v.kind.fit(number), running); v.text != value.text && by.wants() {
			by.replace(n, call("max", v, value), bounded)
			by.replace(n, call("min", v, value), bounded)
		}
	}
	s.wrapInOwn(n, value)
}

// wrapInOwn applies a function of the module's: one that is imported for nothing, or used nearby.
func (s site) wrapInOwn(n *python.Node, value term) {
	var functions []term
	for _, other := range s.scope.nodes {
		if callee := other.Child("func"); callee.DottedName() != "" && len(items(other)) == 1 && !slices.Contains(builtins, callee.DottedName()) {
			standard := when(ownerKinds[callee.LastName()] != unknown, "wrap/standard-method")
			functions = append(functions, atom(callee.DottedName()).with(is("wrap/called-nearby"), distance(other.Line-n.Line), standard))
		}
	}
	for _, definition := range s.definitions {
		name, count := definition.Attr("name"), len(definition.Parameters())
		defined := is(either(s.reads[name] == 0 && name[0] == '_', "wrap/unused-helper", "wrap/defined"))
		if definition.IsFunction() && definition.Parent == s.Root && count == 1 {
			functions = append(functions, atom(name).with(defined))
		} else if hasReceiver(definition) && definition.Parent == n.Enclosing(python.ClassDef) && count == 2 && !isSpecial(name) {
			functions = append(functions, atom("self."+name).with(defined))
		}
	}
	for _, v := range s.variables {
		functions = append(functions, v.with(v.kind.fit(object), is(either(v.isUnused(), "wrap/unused-variable", "wrap/variable"))))
	}
	for _, name := range s.idleImports() {
		functions = append(functions, atom(name))
	}
	for _, helper := range [][2]string{{"re", "escape"}, {"math", "ceil"}, {"math", "floor"}, {"math", "sqrt"}} {
		if slices.Contains(s.imported, helper[0]) {
			functions = append(functions, atom(helper[0]+"."+helper[1]).with(is("wrap/from-module")))
		}
	}
	for _, function := range s.project.likeliest(functions, 8) {
		s.replace(n, call(function.text, value), "pass a value through a function", is("wrap/function"), function.features)
	}
}

// copyDeeply copies what a value holds as well, where it was shared or copied only on the surface.
func copyDeeply(s site, n *python.Node) {
	const idea = "copy a value in depth"
	original, copied := n, s.scope.kindOf(n).fit(collections...)
	switch name := n.LastName(); {
	case n.Is(python.Call) && (name == "dict" || name == "list" || name == "copy"):
		original, copied = cmp.Or(n.Child("args"), n.Child("func").Child("value")), is("deepcopy/was-shallow")
	case !isResult(n) || !n.Is(python.Name, python.Attribute):
		return
	}
	switch {
	case original == nil:
	case s.knows("deepcopy"):
		s.replace(n, call("deepcopy", s.term(original)), idea, copied)
	case slices.Contains(s.imported, "copy"):
		s.replace(n, call("copy.deepcopy", s.term(original)), idea, copied)
	default:
		s.offerAll(idea, []Splice{s.importFrom("copy", "deepcopy"), s.put(n, call("deepcopy", s.term(original)))}, copied, is("deepcopy/needs-import"))
	}
}

func addMethod(s site, n *python.Node) {
	if !s.isWrappable(n) || n.Is(python.List, python.Tuple, python.Dict, python.ListComp, python.GeneratorExp) || !s.promising() {
		return
	}
	value, k := s.term(n), s.expected(n)
	for _, method := range methods {
		if method.name == n.LastName() || method.name == n.Parent.LastName() {
			continue
		}
		habit := when(slices.Contains(s.attributes[n.LastName()], method.name), "method/habit")
		suffix, fit := "."+method.name+"()", matchFeatures[max(k.match(method.of...), value.kind.match(method.of...))]
		s.replace(n, value.then(suffix), "normalise a value", method.feature(), fit, habit)
		if other := n.Parent.Child("comparators"); other != nil && n.Field == "left" && k.match(text) >= oneUnknown && !other.Is(python.Constant) {
			both := []Splice{s.put(n, value.then(suffix)), s.put(other, s.term(other).then(suffix))}
			s.offerAll("normalise both sides", both, method.feature(), is("method/both-sides"), k.fit(method.of...))
		}
	}
	if attributes := s.attributes[n.LastName()]; !n.Parent.Is(python.Attribute) {
		for _, attribute := range attributes[:min(len(attributes), mostItems)] {
			s.replace(n, value.then("."+attribute), "use an attribute", is("method/attribute"), k.fit(object))
		}
	}
}

// unwrap drops a call, a method, an attribute or a subscript, and keeps what it was applied to.
func unwrap(s site, n *python.Node) {
	if !isValue(n) {
		return
	}
	var inner []*python.Node
	switch {
	case n.Is(python.Call):
		inner = append(n.List("args"), n.Child("func").Child("value"))
	case n.Is(python.Attribute, python.Subscript), n.Is(python.List, python.Tuple) && len(n.Children) == 1:
		inner = n.Children[:1]
	}
	for _, kept := range inner {
		if kept != nil && isValue(kept) && !s.knows(kept.Attr("id")) {
			s.replace(n, s.term(kept), "use the value as it is", when(len(inner) > 2, "unwrap/one-of-many"))
		}
	}
}

// changeContainer makes a list where there was a generator, a set or a bare value, and the like.
func changeContainer(s site, n *python.Node) {
	if !isValue(n) || isCondition(n) {
		return
	}
	source := s.Source(n)
	if n.Is(python.List, python.Set, python.ListComp, python.SetComp, python.GeneratorExp) || n.Is(python.Tuple) && s.term(n).binds == bindAtom {
		inside := source[1 : len(source)-1]
		for _, brackets := range []string{"[]", "()", "{}"} {
			s.replace(n, atom(brackets[:1]+inside+brackets[1:]), "use another container", s.variant(brackets), when(!isResult(n), "container/operand"))
		}
	}
	if n.Is(python.List) && len(n.Children) == 1 && !n.Children[0].Is(python.Constant) {
		s.replace(n, call("list", s.term(n.Children[0])), "use another container", is("container/spread"))
	}
	whole := isResult(n) || n.Field == "args" || n.Parent.Is(python.BinOp, python.AugAssign)
	s.replace(n, atom("["+source+"]"), "put a value in a list", is("container/listed"), when(whole, "container/listed-whole"))
	if s.parenthesized(n) {
		s.offer("make it a tuple", insert(n.End, ","), is("container/comma"), when(n.Is(python.Constant, python.Name), "container/comma-after-atom"))
	}
	if symbolOf(n) == "*" && n.Child("left").Is(python.List) && n.Child("left").Child("elts").Is(python.List, python.BinOp, python.Dict) {
		row := s.Source(n.Child("left").Child("elts"))
		s.replace(n, atom("["+row+" for _ in "+call("range", s.term(n.Child("right"))).text+"]"), "make each row anew", is("container/shared-rows"))
	}
}
