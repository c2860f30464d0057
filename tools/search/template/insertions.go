package template

import (
	"slices"
	"strings"

	"patchpilot/tools/patch"
	"patchpilot/tools/python"
)

// gap is a place for a new statement, beside the site's.
type gap struct {
	site
	splice func(code string) Splice
}

func (g gap) add(code, idea string, more ...features) {
	if g.wants(more...) {
		g.offer(idea, g.splice(code), more...)
	}
}

func (g gap) addStep(code, feature string, more ...features) {
	g.add(code, "add a missing step", is(feature).Plus(more...))
}

// gaps returns the place before the statement and, if it ends its block, the places after it.
func (s site) gaps() []gap {
	n := s.statement
	if s.function() == nil || !s.standsAlone(n) {
		return nil
	}
	gaps := []gap{{s, func(code string) Splice { return s.before(n, code) }}}
	if n.Sibling(1) == nil && !n.Is(jumpKinds...) {
		below := s.with(is("place/end-of-block"))
		below.variables = s.visible(n, false)
		gaps = append(gaps, gap{below, func(code string) Splice { return s.after(n, code) }})
	}
	return gaps
}

// isNeverChanged reports whether a variable gets one value and keeps it: odd for one that starts empty.
func (s site) isNeverChanged(name string) bool {
	owner := s.scope
	for owner.outer != nil && owner.variable(name) == nil {
		owner = owner.outer
	}
	v := owner.variable(name)
	if v == nil || v.isParameter() || !s.isEmptyValue(v.set.Parent.Children[len(v.set.Parent.Children)-1]) {
		return false
	}
	return !owner.node.Has(func(n *python.Node) bool {
		return n != v.set && n.Is(python.Name, python.Attribute) && n.DottedName() == name && (n.Attr("ctx") == "Store" || n.Parent.Is(python.Attribute) || n.Parent.Attr("ctx") == "Store")
	})
}

// insertUpdate adds a forgotten step: storing, counting, collecting or tidying.
func insertUpdate(s site) {
	for _, g := range s.gaps() {
		if !g.promising() {
			continue
		}
		for _, a := range g.operands() {
			g := g
			g.site = g.with(a.features, when(a.isUnused(), "step/unused"), when(s.isNeverChanged(a.text), "step/never-changed"))
			once := when(enclosingLoop(s.statement) == nil, "step/outside-loop")
			g.addStep(a.text+" += 1", "step/increment", a.kind.fit(number), once)
			g.addStep(a.text+" -= 1", "step/decrement", a.kind.fit(number), once)
			g.addStep(a.text+".sort()", "step/sort", a.kind.fit(sequence))
			g.addStep(a.text+".reverse()", "step/reverse", a.kind.fit(sequence))
			g.addStep(a.text+".pop()", "step/pop", a.kind.fit(sequence))
			g.addStep(a.text+".clear()", "step/clear", a.kind.fit(collections...))
			g.addStep(a.text+" = "+a.text+".strip()", "step/strip", a.kind.fit(text))
			g.addStep(a.text+" = "+a.text+".lower()", "step/lower", a.kind.fit(text))
			g.addStep(a.text+" = list("+a.text+")", "step/list", a.kind.fit(sequence))
			g.addStep(a.text+" = abs("+a.text+")", "step/abs", a.kind.fit(number))
			for _, value := range s.emptyValues() {
				g.addStep(a.text+" = "+value.text, "step/reset", value.features, a.kind.fit(value.kind))
			}
			g.addTransfers(a)
		}
		g.addAttributes()
		for _, v := range g.operands() {
			if s.isGenerator() {
				g.addStep("yield "+v.text, "step/yield", v.features)
			}
		}
	}
}

// addTransfers puts another variable into a.
func (g gap) addTransfers(a term) {
	for _, b := range g.operands() {
		if a.text == b.text {
			continue
		}
		g := gap{g.with(b.features), g.splice}
		nested := when(b.kind.isCollection() && b.kind != text, "step/collection-as-item")
		unless := func(kinds ...kind) features { return when(!slices.Contains(kinds, a.kind), "step/may-lack-method") }
		g.addStep(a.text+" = "+b.text, "step/assign", a.kind.fit(b.kind))
		g.addStep(a.text+" += "+b.text, "step/plus", a.kind.fit(b.kind), a.kind.fit(number, text))
		g.addStep(a.text+" -= "+b.text, "step/minus", b.kind.fit(number), a.kind.fit(number))
		g.addStep(a.text+".append("+b.text+")", "step/append", nested, unless(sequence))
		g.addStep(a.text+".extend("+b.text+")", "step/extend", b.kind.fit(sequence), unless(sequence))
		g.addStep(a.text+".add("+b.text+")", "step/add", nested, when(a.kind != set, "step/may-be-no-set"))
		g.addStep(a.text+".remove("+b.text+")", "step/remove", nested, unless(set, sequence))
		g.addStep(a.text+".update("+b.text+")", "step/update", b.kind.fit(a.kind), unless(mapping, set))
		if a.kind != mapping {
			continue
		}
		g.addStep("del "+a.text+"["+b.text+"]", "step/delete", nested)
		for _, c := range g.operands() {
			g.addStep(a.text+"["+b.text+"] = "+c.text, "step/store", nested, c.features, when(c.text == a.text || c.text == b.text, "step/repeated"))
		}
	}
}

// addAttributes sets an attribute that is found missing, stores a parameter that nothing reads,
// or calls a method that takes nothing.
func (g gap) addAttributes() {
	function := g.function()
	if !hasReceiver(function) || g.statement.Parent != function {
		return
	}
	for _, name := range g.clues.Missing {
		for _, value := range slices.Concat(g.variables, g.emptyValues()) {
			g.add("self."+name+" = "+value.text, "set a missing attribute", is("step/attribute"), kinship("step/kinship", name, value.text),
				when(function.Attr("name") != "__init__", "step/outside-init"), when(strings.HasPrefix(value.text, "self."), "step/from-attribute"))
		}
	}
	for _, v := range g.scope.variables {
		if v.unused && v.isParameter() {
			g.add("self."+v.name+" = "+v.name, "keep a parameter", is("step/parameter"))
		}
	}
	for _, method := range function.Parent.List("body") {
		if name := method.Attr("name"); method != function && len(method.Parameters()) == 1 && isCalled(method) && !isSpecial(name) {
			g.addStep("self."+name+"()", "step/method", when(g.reads[name] == 0 && name[0] == '_', "step/unused-helper"))
		}
	}
	if function.Attr("name") == "__init__" && function.Parent.Child("bases") != nil &&
		!strings.Contains(g.Source(function), ".__init__(") && g.statement == firstStatement(function) {
		g.add("super().__init__()", "initialise the base class", is("step/super"))
	}
}

// insertCopy repeats a statement that a like place in the function or its class has.
func insertCopy(s site) {
	gaps := s.gaps()
	if len(gaps) == 0 || !s.promising() {
		return
	}
	donors := s.scope.nodes
	if class := s.scope.outer; class.node.Is(python.ClassDef) {
		donors = class.nodes
	} else {
		donors = slices.Concat(donors, s.borrowed())
	}
	var copies []term
	for _, n := range donors {
		simple := n.Is(python.Assign, python.AugAssign, python.Expr, python.Delete) && n.Line == n.EndLine && !isDocstring(n)
		guard := n.Is(python.If) && n.EndLine <= n.Line+2 && n.Child("body").Is(jumpKinds...) && !s.isElif(n)
		if (simple || guard) && n != s.statement && gaps[len(gaps)-1].inReach(n) {
			code := atom(patch.Reindent(s.indent(n)+s.Source(n), s.indent(n), ""))
			copies = append(copies, code.with(distance(n.Line-s.statement.Line),
				when(n.Parent == s.statement.Parent, "copy/same-block"), when(s.hasLikeNeighbour(n), "copy/like-neighbour")))
		}
	}
	for _, code := range s.project.likeliest(copies, 20) {
		for _, g := range gaps {
			g.add(code.text, "do what is done in a like place", code.features)
		}
	}
}

// hasLikeNeighbour reports whether a statement stands next to one that is like the site's.
func (s site) hasLikeNeighbour(n *python.Node) bool {
	return slices.ContainsFunc([]*python.Node{n.Sibling(-1), n.Sibling(1)}, func(other *python.Node) bool {
		return other.Is(s.statement.Kind) && other != s.statement && !isCompound(other) && python.TextSimilarity(s.Source(other), s.Source(s.statement)) > 0.7
	})
}

func insertJump(s site) {
	n := s.statement
	if s.function() == nil || n.Sibling(1) != nil || n.Is(jumpKinds...) || !s.standsAlone(n) || !n.Parent.Is(python.If, python.ExceptHandler) {
		return
	}
	if enclosingLoop(n) != nil {
		s.offer("stop the loop here", s.after(n, "break"), is("add-jump/break"))
		s.offer("go on to the next item", s.after(n, "continue"), is("add-jump/continue"))
	}
	s.offer("stop here", s.after(n, "return"))
	if n.Parent.Is(python.ExceptHandler) {
		s.offer("let the error out", s.after(n, "raise"), when(len(s.clues.Expected) > 0, "add-jump/error-wanted"))
	}
}

func insertReturn(s site) {
	n := s.statement
	if s.function() == nil || n.Sibling(1) != nil || n.Is(jumpKinds...) || !s.standsAlone(n) {
		return
	}
	s.variables = s.visible(n, false)
	s = s.with(when(n.Parent.IsFunction(), "add-return/at-end"), when(s.clues.Say("None"), "add-return/none-in-error"))
	for _, value := range s.results() {
		if value.text != "None" {
			s.offer("add the missing return", s.after(n, "return "+value.text), value.features)
		}
	}
}

// results lists what the function might return in a special case.
func (s site) results() []term {
	var found []term
	returned := kindOfAnnotation(s.function().Child("returns"))
	for _, n := range s.scope.nodes {
		if value := n.Child("value"); n.Is(python.Return) && value != nil {
			if returned == unknown {
				returned = s.scope.kindOf(value)
			}
			if value.Line == value.EndLine && s.inReach(value) {
				found = append(found, s.term(value).with(is("returned/elsewhere")))
			}
		}
	}
	for _, value := range slices.Concat(s.emptyValues(), s.operands()) {
		found = append(found, value.with(returned.fit(value.kind)))
	}
	if hasReceiver(s.function()) {
		special := isSpecial(s.function().Attr("name"))
		found = append(found, atom("self").with(is("returned/self")),
			atom("NotImplemented").with(is("returned/not-implemented"), when(!special, "returned/no-operator")))
	}
	return s.project.likeliest(found, 14)
}
