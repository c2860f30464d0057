package template

import (
	"slices"
	"strings"

	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

const longestReused = 70

// nearby returns the expressions that could stand in the place of a node: those of the same function,
// and those elsewhere in the file that are made of the same variables.
func (s site) nearby(n *python.Node, keep func(*python.Node) bool) []term {
	var found []term
	for _, other := range s.scope.nodes {
		if isReusable(other) && max(other.Line-n.Line, n.Line-other.Line) < 60 && keep(other) && !contains(other, n) && s.inReach(other) {
			found = append(found, s.term(other).with(distance(other.Line-n.Line), when(other.Kind != n.Kind, "nearby/other-shape")))
		}
	}
	for _, other := range s.borrowed() {
		if keep(other) {
			found = append(found, s.term(other).with(is("nearby/other-function"), distance((other.Line-n.Line)/5),
				when(other.Kind != n.Kind, "nearby/other-shape")))
		}
	}
	return s.project.likeliest(found, 30)
}

func isReusable(n *python.Node) bool {
	return n.Line > 0 && n.Line == n.EndLine && n.End-n.Start <= longestReused
}

// borrowable returns the nearest code in the file's other functions that uses this function's variables.
func (s site) borrowable() []*python.Node {
	const most = 150
	var found []*python.Node
	for _, v := range s.variables {
		if s.function() == nil || s.scope.variable(v.text) == nil && !strings.HasPrefix(v.text, "self.") {
			continue
		}
		for _, use := range s.uses[v.text] {
			for n := use.Parent; !contains(s.function(), use) && n.Parent != nil && isReusable(n) && !n.IsFunction() && s.inReach(n); n = n.Parent {
				found = append(found, n)
			}
		}
	}
	apart := func(n *python.Node) int { return max(n.Line-s.statement.Line, s.statement.Line-n.Line) }
	slices.SortStableFunc(found, func(a, b *python.Node) int { return apart(a) - apart(b) })
	return found[:min(len(found), most)]
}

// inReach reports whether all the names in a piece of code have a value here.
func (s site) inReach(code *python.Node) bool {
	for n := range code.All() {
		name := n.Attr("id")
		if name != "" && name != "cls" && !s.knows(name) && !slices.ContainsFunc(s.variables, func(v term) bool { return v.text == name }) {
			return false
		}
	}
	return true
}

func reuseExpression(s site, n *python.Node) {
	s = s.with(when(s.isBlamedNone(n), "reuse/for-blamed-none"))
	if !isValue(n) || isCondition(n) || !s.promising() {
		return
	}
	reusable := func(other *python.Node) bool {
		return other.Is(python.Call, python.Subscript, python.Attribute, python.BinOp, python.Compare, python.UnaryOp, python.Tuple, python.List) && isValue(other)
	}
	for _, other := range s.nearby(n, reusable) {
		s.replace(n, other, "reuse an expression from nearby", s.expected(n).fit(other.kind))
	}
}

// buildExpression writes a small expression from the variables in reach, for a constant that stands
// where something had to be computed.
func buildExpression(s site, n *python.Node) {
	s = s.with(when(s.isBlamedNone(n), "build/for-blamed-none"))
	standsIn := isNone(n) || isResult(n) && n.Is(python.Constant, python.Name)
	if !standsIn || !isValue(n) || isCondition(n) || !s.promising() {
		return
	}
	k := s.expected(n)
	for _, built := range s.builtTerms() {
		s.replace(n, built, "compute a value", k.fit(built.kind))
	}
}

const mostOperands = 7

func (s site) operands() []term { return s.variables[:min(len(s.variables), mostOperands)] }

func (s site) builtTerms() []term {
	var built []term
	for _, a := range s.operands() {
		add := func(t term, k kind, more ...features) { built = append(built, t.as(k, a.features, rank.Join(more...))) }
		for _, wrapper := range wrappers {
			add(call(wrapper.name, a), resultKinds[wrapper.name], is("built/converted"), wrapper.feature(), a.kind.fit(wrapper.of...))
		}
		for _, method := range methods {
			add(a.then("."+method.name+"()"), resultKinds[method.name], is("built/method"), a.kind.fit(method.of...))
		}
		add(call("len", a), number, is("built/length"), a.kind.fitCollection())
		for _, part := range []string{"[0]", "[-1]", "[1:]", "[:-1]", "[::-1]"} {
			add(a.then(part), unknown, is("built/part"), a.kind.fit(sequence, text))
		}
		add(binary(a, "+", atom("1")), number, is("built/by-one"), a.kind.fit(number))
		add(binary(a, "-", atom("1")), number, is("built/by-one"), a.kind.fit(number))
		for _, b := range s.operands() {
			if a.text != b.text {
				built = append(built, s.pairTerms(a, b)...)
			}
		}
	}
	return built
}

func (s site) pairTerms(a, b term) []term {
	both := rank.Join(a.features, b.features)
	numeric, indexed := rank.Join(both, a.kind.fit(number), b.kind.fit(number)), rank.Join(both, a.kind.fit(sequence, text), b.kind.fit(number))
	keyed := rank.Join(both, a.kind.fit(mapping))
	pairs := []term{
		binary(a, "+", b).as(max(a.kind, b.kind), is("built/+"), both, a.kind.fit(b.kind)),
		a.then("["+b.text+"]").with(is("built/item"), indexed), a.then("["+b.text+"]").with(is("built/item"), keyed),
		a.then("["+b.text+":]").as(a.kind, is("built/one-bound"), indexed), a.then("[:"+b.text+"]").as(a.kind, is("built/one-bound"), indexed),
		a.then(".get("+b.text+")").with(is("built/get"), keyed),
		call("min", a, b).as(number, is("built/extreme"), numeric), call("max", a, b).as(number, is("built/extreme"), numeric),
	}
	for _, operator := range []string{"-", "*", "/", "//", "%"} {
		pairs = append(pairs, binary(a, operator, b).as(number, is("built/"+operator), numeric))
	}
	for _, c := range s.operands() {
		if c.text != a.text && c.text != b.text {
			pairs = append(pairs, a.then("["+b.text+":"+c.text+"]").as(a.kind, is("built/two-bounds"), indexed, c.features, c.kind.fit(number)))
		}
	}
	return pairs
}

// mapItems gives sum, join and their like something made from each item, or only some of the items.
func mapItems(s site, n *python.Node) {
	if !isSoleArgument(n) || argumentKinds[n.Parent.LastName()] != sequence || n.Parent.LastName() == "len" ||
		!n.Is(python.Name, python.Attribute, python.Call) || !s.promising() {
		return
	}
	source := s.term(n)
	s = s.with(source.kind.fitCollection(), when(s.crashedHere(), "map/crashed"))
	item := itemName(source)
	loop := " for " + item + " in " + source.within(bindOr)
	generate := func(code string, more ...features) { s.offer("take something from each item", over(n, code), more...) }
	generate("str("+item+")"+loop, when(n.Parent.LastName() == "join", "map/joined"))
	generate("len(" + item + ")" + loop)
	generate("int(" + item + ")" + loop)
	generate(item+loop+" if "+item, is("map/true-items"))
	generate(item+loop+" if "+item+" is not None", when(s.clues.Say("None"), "map/none-in-error"))
	for _, other := range s.operands() {
		for _, test := range []string{" in ", " not in ", " == "} {
			if other.text != source.text {
				generate(item+loop+" if "+item+test+other.text, is("map/compared"), other.features)
			}
		}
	}
}

func itemName(collection term) string {
	name := strings.ToLower(bareName(collection.text))
	if collection.kind == text {
		return "char"
	}
	if singular, plural := strings.CutSuffix(name, "s"); plural && len(singular) > 2 && word.FindString(name) == name {
		return singular
	}
	return "item"
}
