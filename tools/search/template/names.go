package template

import (
	"slices"
	"strings"

	"patchpilot/tools/naming"
	"patchpilot/tools/syntax"
)

// changeVariable puts a variable in the place of another, of a constant or of a whole expression.
func changeVariable(s site, n *syntax.Node) {
	stored := n.Attr("ctx") == "Store" && n.Is("Name", "Attribute", "Subscript") && !n.Parent.Is("For", "comprehension")
	if !isValue(n) && !stored && !isReceiver(n) || slices.Contains(s.imported, n.Attr("id")) && n.Parent.Is("Attribute") {
		return
	}
	name, prior := n.DottedName(), 0.06
	fit, purpose := s.expected(n).fit, s.purpose(n)
	switch {
	case s.isPlaceholder(n):
		prior = 1.6
	case stored:
		prior = 0.2
	case isReceiver(n):
		prior, fit = 0.15*when(s.mistyped, 4), object.fit
	case n.Is("Name"), name != "" && isReceiver(n.Child("value")):
		prior = 0.45
	case n.Is("Constant"), n.Is("Call", "Subscript", "Attribute"):
		prior = 0.15
	}
	for _, v := range s.variables {
		likely := prior * when(n.Is("Constant") && s.hasDefault(v.text, n), 3) * v.weight * max(fit(v.kind), 0.3*when(!s.mistyped, 0)) * s.distinctness(n, v.text)
		if !s.wants(3*likely) || isReceiver(n) && strings.Contains(v.text, ".") {
			continue
		}
		likely *= 1 + 2*max(naming.Kinship(name, v.text), naming.Kinship(purpose, v.text)*when(v.text == assigned(s.statement).DottedName(), 0))
		s.replace(n, v, likely, "use another variable")
		if n.Is("Name") {
			s.changeThroughout(n, v, likely/2)
		}
	}
	if n.Is("Name") && !stored && hasReceiver(s.function()) {
		s.replace(n, atom("self"), 0.15*fit(object)*when(n.Parent.Is("Attribute"), 2), "use another variable")
	}
	if stored {
		s.changeTarget(n)
	}
}

// purpose is the name that a value is on its way to: a keyword, a parameter or the assignment's target.
func (s site) purpose(n *syntax.Node) string {
	if n.Parent.Is("keyword") {
		return n.Parent.Attr("arg")
	}
	if n.Parent.Is("Call") && n.Field == "args" {
		if _, i := siblings(n); i < len(s.parameterNames(n.Parent)) {
			return s.parameterNames(n.Parent)[i]
		}
	}
	return assigned(s.statement).DottedName()
}

// hasDefault reports whether a literal repeats the default of a parameter, which it may stand in for.
func (s site) hasDefault(name string, literal *syntax.Node) bool {
	v := s.scope.variable(name)
	return v != nil && v.isParameter() && defaultOf(v.set) != nil && s.Source(defaultOf(v.set)) == s.Source(literal) && !isNone(literal)
}

// distinctness discounts a variable that would stand beside itself, as in max(a, a) or a = a.
func (s site) distinctness(n *syntax.Node, name string) float64 {
	beside := slices.ContainsFunc(n.Parent.Children, func(other *syntax.Node) bool {
		return other != n && other.DottedName() == name
	})
	return when(beside, 0.15)
}

// changeThroughout renames a variable, or exchanges two, everywhere in the statement.
func (s site) changeThroughout(n *syntax.Node, other term, prior float64) {
	if !s.wants(prior) || other.text == n.Attr("id") {
		return
	}
	var renamed, back []Splice
	for _, use := range ownNodes(s.statement) {
		if use.Attr("id") == n.Attr("id") {
			renamed = append(renamed, over(use, other.text))
		} else if use.Attr("id") == other.text {
			back = append(back, over(use, n.Attr("id")))
		}
	}
	if len(renamed) == 0 || renamed[0].Start != n.Start {
		return
	}
	if len(back) > 0 {
		s.offer(prior*0.8, "exchange two variables", slices.Concat(renamed, back)...)
	}
	if len(renamed) > 1 {
		s.offer(prior, "use another variable", renamed...)
	}
}

// changeTarget assigns to an element or attribute that the function uses elsewhere.
func (s site) changeTarget(n *syntax.Node) {
	for _, other := range s.nearby(n, func(other *syntax.Node) bool { return other.Is("Subscript", "Attribute") && other.Field != "func" }) {
		s.replace(n, other, 0.15*other.weight, "assign to something else")
	}
}

func changeAttribute(s site, n *syntax.Node) {
	if !n.Is("Attribute") || !s.wants(0.7) {
		return
	}
	name := n.Attr("attr")
	rename := func(other string, prior float64) {
		s.offer(prior, "use a sibling attribute", Splice{n.End - len(name), n.End, other})
	}
	for _, other := range slices.Concat(naming.Fellows(naming.Siblings, name), naming.Fellows(naming.Opposites, name)) {
		rename(other, 0.35)
	}
	for _, other := range s.siblingAttributes(n) {
		rename(other.text, 0.6*other.weight)
	}
}

// siblingAttributes are those of the same owner, of the classes that have this one, and of the tests' objects.
func (s site) siblingAttributes(n *syntax.Node) []term {
	name, owner := n.Attr("attr"), lastName(n.Child("value"))
	var others []term
	add := func(names []string, weight float64) {
		for _, other := range names {
			definition := s.project.definition(s.module, other)
			if other != name && isSpecial(other) == isSpecial(name) && (definition == nil || isCalled(definition) == (n.Field == "func")) {
				others = append(others, atom(other).as(unknown, weight*(0.25+0.75*naming.Kinship(name, other))*when(s.clues.words[other], 1.5)))
			}
		}
	}
	if class := n.Enclosing("ClassDef"); class != nil && isReceiver(n.Child("value")) {
		add(members(class), 1)
		add(s.attributes[owner], 0.4)
		return likeliest(others, 20)
	}
	if owner != "" {
		add(s.attributes[owner], 1)
	}
	for _, m := range s.project.modules {
		for _, class := range m.definitions {
			if names := m.membersOf(class); slices.Contains(names, name) {
				add(names, 0.8)
			}
		}
	}
	for _, other := range s.scope.nodes {
		if other.Is("Attribute") && (other.Field == "func") == (n.Field == "func") {
			add([]string{other.Attr("attr")}, 0.5)
		}
	}
	return likeliest(others, 20)
}

// isCalled reports whether a definition is used by calling it, as a property is not.
func isCalled(definition *syntax.Node) bool {
	return !slices.ContainsFunc(definition.List("decorator_list"), func(d *syntax.Node) bool {
		return lastName(d) == "property" || lastName(d) == "cached_property"
	})
}

func (m *module) membersOf(class *syntax.Node) []string {
	if _, known := m.members[class]; !known && class.Is("ClassDef") {
		m.members[class] = members(class)
	}
	return m.members[class]
}

func members(class *syntax.Node) []string {
	var names []string
	for n := range class.All() {
		switch {
		case n.Parent == class && n.IsFunction():
			names = appendNew(names, n.Attr("name"))
		case n.Attr("ctx") == "Store" && (n.Parent.Parent == class || isReceiver(n.Child("value"))):
			names = appendNew(names, lastName(n))
		}
	}
	return names
}

// changeFunction calls, or passes, another function or class.
func changeFunction(s site, n *syntax.Node) {
	name := n.Attr("id")
	if !n.Is("Name") || n.Attr("ctx") != "Load" || n.Field != "func" && !s.knows(name) || !s.wants(0.7) || name == "self" {
		return
	}
	for _, other := range naming.Fellows(naming.Siblings, name) {
		if s.knows(other) {
			s.replace(n, atom(other), 0.2*(1+2*naming.Kinship(name, other))*when(name == "any" || name == "all", 3), "call a sibling function")
		} else if splice, ok := s.importOf(other); ok {
			s.offer(0.1, "call a sibling function", splice, over(n, other))
		}
	}
	var others []term
	current := s.definition(name)
	for _, definition := range s.definitions {
		if other := definition.Attr("name"); !definition.Parent.Is("ClassDef") && other != name {
			alike := current.Is(definition.Kind) && len(parameters(current)) == len(parameters(definition))
			others = append(others, atom(other).as(unknown, (0.1+naming.Kinship(name, other))*when(!alike, 0.3)*when(s.reads[other] == 0, 1.5)))
		}
	}
	for _, other := range s.imported {
		others = append(others, atom(other).as(unknown, (0.05+naming.Kinship(name, other))*when(s.reads[other] == 0, 5)))
	}
	for _, v := range s.variables {
		others = append(others, v.as(unknown, 0.2*v.weight*v.kind.fit(object)))
	}
	for _, other := range likeliest(others, 12) {
		s.replace(n, other, 0.4*other.weight, "call a sibling function")
	}
}
