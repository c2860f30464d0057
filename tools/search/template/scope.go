package template

import (
	"slices"
	"strings"

	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

// scope is a function, a class or a module. The variables of a class are its self.x.
type scope struct {
	node      *python.Node
	outer     *scope
	nodes     []*python.Node // all that runs in it, in order
	variables []*variable
	kinds     map[string]kind
	reads     map[string]int   // how often a function, with those inside it, reads each name
	mentioned map[string][]int // the lines on which each name is read or set
}

type variable struct {
	name   string
	set    *python.Node // where it first gets a value
	unused bool
}

func (v *variable) isParameter() bool { return v.set.Is(python.Arg) }

func (p *Project) scopeOf(m *module, n *python.Node) *scope {
	owner := n.Enclosing(python.FunctionDef, python.AsyncFunctionDef, python.ClassDef, python.ModuleRoot)
	if owner == nil {
		return nil
	}
	if m.scopes[owner] == nil {
		sc := &scope{node: owner, outer: p.scopeOf(m, owner), kinds: map[string]kind{}, mentioned: map[string][]int{}, reads: map[string]int{}}
		sc.collect(owner)
		sc.findVariables(m)
		sc.guessKinds(p.valuesIn(m.Path, owner))
		m.scopes[owner] = sc
	}
	return m.scopes[owner]
}

// valuesIn returns the reprs of the variables that were seen in a function.
func (p *Project) valuesIn(path string, function *python.Node) map[string]string {
	values := map[string]string{}
	for _, line := range p.lines {
		if function.IsFunction() && line.Path == path && function.Line <= line.Line && line.Line <= function.EndLine {
			for _, value := range line.Values {
				values[value.Name] = value.Repr
			}
		}
	}
	return values
}

// collect gathers the nodes of a scope. Those of a class include its methods', for their self.x.
func (sc *scope) collect(n *python.Node) {
	for _, child := range n.Children {
		if child.Field == "annotation" || child.Field == "returns" {
			continue
		}
		sc.nodes = append(sc.nodes, child)
		if sc.node.Is(python.ClassDef) || !child.IsFunction() && !child.Is(python.ClassDef) {
			sc.collect(child)
		}
	}
}

func (sc *scope) findVariables(m *module) {
	if sc.node.IsFunction() {
		for n := range sc.node.All() {
			if n.Is(python.Name) && n.Attr("ctx") == "Load" {
				sc.reads[n.Attr("id")]++
			}
		}
	}
	for _, n := range sc.nodes {
		if name := n.DottedName(); name != "" {
			sc.mentioned[name] = append(sc.mentioned[name], n.Line)
		}
		name := sc.declared(n)
		if name == "" || name == "_" || name == "self" || name == "cls" || isSpecial(name) || sc.variable(name) != nil {
			continue
		}
		unused := sc.reads[name] == 0
		if !sc.node.IsFunction() {
			unused = m.reads[strings.TrimPrefix(name, "self.")] == 0
		}
		sc.variables = append(sc.variables, &variable{name: name, set: n, unused: unused})
	}
}

// declared returns the name that a node brings into the scope, if any.
func (sc *scope) declared(n *python.Node) string {
	stored := n.Attr("ctx") == "Store"
	switch {
	case sc.node.Is(python.ClassDef):
		if n.Is(python.Attribute) && n.Field != "func" && isReceiver(n.Child("value")) { // a base class may set it
			return "self." + n.Attr("attr")
		}
		if stored && n.Is(python.Name) && n.Parent.Parent == sc.node {
			return "self." + n.Attr("id")
		}
	case n.Is(python.Arg) && n.Parent.Parent == sc.node:
		return n.Attr("arg")
	case n.IsFunction() && sc.node.IsFunction():
		return n.Attr("name")
	case stored && n.Is(python.Name) && n.Enclosing(python.Comprehension) == nil:
		return n.Attr("id")
	}
	return ""
}

func (sc *scope) variable(name string) *variable {
	for _, v := range sc.variables {
		if v.name == name {
			return v
		}
	}
	return nil
}

// guessKinds trusts values that were seen, then annotations and assignments, then uses.
func (sc *scope) guessKinds(seen map[string]string) {
	learn := func(name string, k kind) {
		if sc.kinds[name] == unknown && name != "" && (sc.node.IsFunction() || sc.variable(name) != nil) {
			sc.kinds[name] = k
		}
	}
	for name, repr := range seen {
		learn(name, kindOfRepr(repr))
	}
	for _, n := range sc.nodes {
		switch {
		case n.IsFunction() && sc.node.IsFunction():
			learn(n.Attr("name"), object)
		case n.Is(python.Arg):
			learn(n.Attr("arg"), kindOfAnnotation(n.Child("annotation")))
			learn(n.Attr("arg"), sc.kindOf(defaultOf(n)))
		case n.Is(python.Assign, python.AnnAssign, python.AugAssign):
			learn(assigned(n).DottedName(), kindOfAnnotation(n.Child("annotation")))
			learn(assigned(n).DottedName(), sc.kindOf(n.Child("value")))
		case n.Is(python.For, python.Comprehension) && n.Child("iter").LastName() == "range":
			learn(n.Child("target").DottedName(), number)
		case n.Is(python.For, python.Comprehension) && n.Child("iter").LastName() == "enumerate":
			learn(n.Child("target").Child("elts").DottedName(), number)
		}
	}
	for _, n := range sc.nodes {
		if n.Is(python.Name, python.Attribute) {
			learn(n.DottedName(), sc.kindOfUse(n))
		}
	}
}

func (sc *scope) soleUses(statement *python.Node) []*python.Node {
	return slices.DeleteFunc(statement.OwnNodes(), func(n *python.Node) bool {
		name := n.Attr("id")
		return n.Attr("ctx") != "Load" || sc.reads[name] != 1 || sc.variable(name) == nil && name != sc.node.Attr("name")
	})
}

// distance is the number of lines from a line to the nearest mention of a name, or -1.
func (sc *scope) distance(name string, line int) int {
	nearest := -1
	for _, at := range sc.mentioned[name] {
		if apart := max(at-line, line-at); nearest < 0 || apart < nearest {
			nearest = apart
		}
	}
	return nearest
}

const mostVariables = 16

// visible returns the variables that have a value when a statement ends or, if `before`, starts.
func (s site) visible(statement *python.Node, before bool) []term {
	var terms []term
	sc := s.scope
	for outer := sc; outer != nil; outer = outer.outer {
		if outer.node.Is(python.ClassDef) && len(sc.mentioned["self"]) == 0 && !hasReceiver(sc.node) {
			continue
		}
		for _, v := range outer.variables {
			if outer != sc || isSet(v, statement, before) {
				terms = append(terms, atom(v.name).as(sc.kindOfName(v.name), s.relevance(v, outer, statement.Line)))
			}
		}
	}
	return s.project.likeliest(terms, mostVariables)
}

func hasReceiver(function *python.Node) bool {
	return function.Child("args").Child("args").Attr("arg") == "self"
}

func isSet(v *variable, statement *python.Node, before bool) bool {
	return v.set.End <= statement.Start || !before && !isCompound(statement) && v.set.End <= statement.End
}

// relevance says how near a variable is, and whether anything reads it.
func (s site) relevance(v *variable, owner *scope, line int) features {
	tested, lines := s.clues.Use(bareName(v.name)), s.scope.distance(v.name, line)
	usage := rank.Join(when(tested, "variable/in-test"), when(v.unused, "variable/unused"))
	switch {
	case v.unused && owner.node.IsFunction():
		return is("variable/unused-local")
	case lines >= 0:
		return rank.Join(usage, is("variable/mentioned"), distance(lines))
	case owner.node.IsFunction():
		return rank.Join(usage, is("variable/enclosing"))
	}
	return rank.Join(usage, is(either(owner.node.Is(python.ClassDef), "variable/of-class", "variable/global")), when(tested, "variable/only-in-test"))
}

// bound returns the variables of the comprehensions and lambdas around a node.
func (sc *scope) bound(n *python.Node) []term {
	var terms []term
	for child, up := n, n.Parent; !child.IsStatement(); child, up = up, up.Parent {
		var targets []*python.Node
		if up.Is(python.Lambda) {
			targets = up.Parameters()
		}
		for _, generator := range up.List("generators") {
			if generator == child && contains(generator.Child("iter"), n) {
				break
			}
			targets = slices.AppendSeq(targets, generator.Child("target").All())
		}
		for _, target := range targets {
			if name := target.Attr("id") + target.Attr("arg"); name != "" && name != "_" {
				terms = append(terms, atom(name).as(sc.kindOfName(name), is("variable/bound")))
			}
		}
	}
	return terms
}
