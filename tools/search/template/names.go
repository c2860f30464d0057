package template

import (
	"slices"
	"strings"

	"patchpilot/tools/python"
)

// changeVariable puts a variable in the place of another, of a constant or of a whole expression.
func changeVariable(s site, n *python.Node) {
	stored := n.Attr("ctx") == "Store" && n.Is(python.Name, python.Attribute, python.Subscript) && !n.Parent.Is(python.For, python.Comprehension)
	if !isValue(n) && !stored && !isReceiver(n) || slices.Contains(s.imported, n.Attr("id")) && n.Parent.Is(python.Attribute) && !s.mistyped {
		return
	}
	const idea = "use another variable"
	name, replaced := n.DottedName(), is("name/for-expression")
	wanted, purpose := s.expected(n), s.purpose(n)
	switch {
	case s.isBlamedNone(n):
		replaced = is("name/for-blamed-none")
	case n.Is(python.Name) && !stored && s.crashedHere() && s.clues.Lack(name):
		replaced = is("name/for-undefined")
	case stored:
		replaced = is("name/for-target")
	case isReceiver(n):
		replaced, wanted = is(either(s.mistyped, "name/for-mistyped-self", "name/for-self")), object
	case n.Is(python.Name), name != "" && isReceiver(n.Child("value")):
		replaced = is("name/for-variable")
	case n.Is(python.Constant, python.Call, python.Subscript, python.Attribute):
		replaced = is("name/for-operand")
	}
	for _, v := range s.variables {
		fit := wanted.match(v.kind)
		if !s.mistyped {
			fit = max(fit, excused)
		}
		here := s.with(replaced, matchFeatures[fit], when(n.Is(python.Constant) && s.hasDefault(v.text, n), "name/same-default"),
			when(isBeside(n, v.text), "name/repeated"))
		if !here.wants(v.features, is("name/kinship")) || isReceiver(n) && strings.Contains(v.text, ".") {
			continue
		}
		akin := name
		if v.text != assigned(s.statement).DottedName() && python.NameSimilarity(purpose, v.text) > python.NameSimilarity(name, v.text) {
			akin = purpose
		}
		here = here.with(kinship("name/kinship", akin, v.text))
		here.replace(n, v, idea)
		if n.Is(python.Name) {
			here.with(v.features, is("name/throughout")).changeThroughout(n, v)
		}
	}
	if n.Is(python.Name) && !stored && hasReceiver(s.function()) {
		s.replace(n, atom("self"), idea, is("name/self"), wanted.fit(object), when(n.Parent.Is(python.Attribute), "name/self-as-owner"))
	}
	if stored {
		s.changeTarget(n)
	}
}

// purpose is the name that a value is on its way to: a keyword, a parameter or the assignment's target.
func (s site) purpose(n *python.Node) string {
	if n.Parent.Is(python.Keyword) {
		return n.Parent.Attr("arg")
	}
	if n.Parent.Is(python.Call) && n.Field == "args" {
		if _, i := siblings(n); i < len(s.parameterNames(n.Parent)) {
			return s.parameterNames(n.Parent)[i]
		}
	}
	return assigned(s.statement).DottedName()
}

// hasDefault reports whether a literal repeats the default of a parameter, which it may stand in for.
func (s site) hasDefault(name string, literal *python.Node) bool {
	v := s.scope.variable(name)
	return v != nil && v.isParameter() && defaultOf(v.set) != nil && s.Source(defaultOf(v.set)) == s.Source(literal) && !isNone(literal)
}

// isBeside reports whether a variable would stand beside itself, as in max(a, a) or a = a.
func isBeside(n *python.Node, name string) bool {
	return slices.ContainsFunc(n.Parent.Children, func(other *python.Node) bool { return other != n && other.DottedName() == name })
}

// changeThroughout renames a variable, or exchanges two, everywhere in the statement.
func (s site) changeThroughout(n *python.Node, other term) {
	if !s.wants() || other.text == n.Attr("id") {
		return
	}
	var renamed, back []Splice
	for _, use := range s.statement.OwnNodes() {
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
		s.offerAll("exchange two variables", slices.Concat(renamed, back), is("name/exchanged"))
	}
	if len(renamed) > 1 {
		s.offerAll("use another variable", renamed)
	}
}

// changeTarget assigns to an element or attribute that the function uses elsewhere.
func (s site) changeTarget(n *python.Node) {
	for _, other := range s.nearby(n, func(other *python.Node) bool {
		return other.Is(python.Subscript, python.Attribute) && other.Field != "func"
	}) {
		s.replace(n, other, "assign to something else", is("name/nearby-target"))
	}
}

func changeAttribute(s site, n *python.Node) {
	if !n.Is(python.Attribute) || !s.promising() {
		return
	}
	name := n.Attr("attr")
	rename := func(other string, more ...features) {
		s.offer("use a sibling attribute", replacing(n.End-len(name), n.End, other), more...)
	}
	for _, other := range slices.Concat(python.Alternatives(python.SiblingFunctions, name), python.Alternatives(python.OppositeWords, name)) {
		rename(other, is("attribute/standard"))
	}
	for _, other := range s.siblingAttributes(n) {
		rename(other.text, is("attribute/own"), other.features)
	}
}

// siblingAttributes are those of the same owner, of the classes that have this one, and of the tests' objects.
func (s site) siblingAttributes(n *python.Node) []term {
	name, owner := n.Attr("attr"), n.Child("value").LastName()
	var others []term
	add := func(names []string, origin string) {
		for _, other := range names {
			definition := s.project.method(other)
			if other != name && isSpecial(other) == isSpecial(name) && (definition == nil || isCalled(definition) == (n.Field == "func")) {
				others = append(others, atom(other).with(is(origin), kinship("attribute/kinship", name, other), when(s.clues.Use(other), "attribute/in-test")))
			}
		}
	}
	if class := n.Enclosing(python.ClassDef); class != nil && isReceiver(n.Child("value")) {
		add(s.membersOf(class), "attribute/of-class")
		add(s.attributes[owner], "attribute/of-any-self")
		return s.project.likeliest(others, 20)
	}
	if owner != "" {
		add(s.attributes[owner], "attribute/of-owner")
	}
	for _, file := range s.project.suspect {
		m := s.project.modules[file.Path]
		for _, class := range m.definitions {
			if names := m.membersOf(class); slices.Contains(names, name) {
				add(names, "attribute/of-like-class")
			}
		}
	}
	for _, other := range s.scope.nodes {
		if other.Is(python.Attribute) && (other.Field == "func") == (n.Field == "func") {
			add([]string{other.Attr("attr")}, "attribute/in-function")
		}
	}
	return s.project.likeliest(others, 20)
}

// method returns a method of that name in the suspect files, or nil.
func (p *Project) method(name string) *python.Node {
	for _, d := range python.Members(p.suspect, name) {
		if d.Node.IsFunction() {
			return d.Node
		}
	}
	return nil
}

// isCalled reports whether a definition is used by calling it, as a property is not.
func isCalled(definition *python.Node) bool {
	return !slices.ContainsFunc(definition.List("decorator_list"), func(d *python.Node) bool {
		return d.LastName() == "property" || d.LastName() == "cached_property"
	})
}

// membersOf lists the methods and attributes of a class, and nothing for another node.
func (m *module) membersOf(class *python.Node) []string {
	names, known := m.members[class]
	if known || !class.Is(python.ClassDef) {
		return names
	}
	for n := range class.All() {
		switch {
		case n.Parent == class && n.IsFunction():
			names = appendNew(names, n.Attr("name"))
		case n.Attr("ctx") == "Store" && (n.Parent.Parent == class || isReceiver(n.Child("value"))):
			names = appendNew(names, n.LastName())
		}
	}
	m.members[class] = names
	return names
}

// changeFunction calls, or passes, another function or class.
func changeFunction(s site, n *python.Node) {
	const idea = "call a sibling function"
	name := n.Attr("id")
	if !n.Is(python.Name) || n.Attr("ctx") != "Load" || n.Field != "func" && !s.knows(name) || !s.promising() || name == "self" {
		return
	}
	for _, other := range python.Alternatives(python.SiblingFunctions, name) {
		if s.knows(other) {
			s.replace(n, atom(other), idea, is("function/standard"), kinship("function/standard-kinship", name, other),
				when(name == "any" || name == "all", "function/quantifier"))
		} else if splice, ok := s.importOf(other); ok {
			s.offerAll(idea, []Splice{splice, over(n, other)}, is("function/needs-import"))
		}
	}
	var others []term
	current := s.named[name]
	for _, definition := range s.definitions {
		if other := definition.Attr("name"); !definition.Parent.Is(python.ClassDef) && other != name {
			alike := current.Is(definition.Kind) && len(current.Parameters()) == len(definition.Parameters())
			others = append(others, atom(other).with(is("function/defined"), kinship("function/defined-kinship", name, other),
				when(!alike, "function/other-signature"), when(s.reads[other] == 0, "function/never-called")))
		}
	}
	for _, other := range s.imported {
		others = append(others, atom(other).with(is("function/imported"),
			kinship("function/imported-kinship", name, other), when(s.reads[other] == 0, "function/unused-import")))
	}
	for _, v := range s.variables {
		others = append(others, v.with(is("function/variable"), v.kind.fit(object)))
	}
	for _, other := range s.project.likeliest(others, 12) {
		s.replace(n, other, idea)
	}
}
