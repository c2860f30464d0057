package template

import (
	"slices"
	"strings"

	"patchpilot/tools/naming"
	"patchpilot/tools/syntax"
)

// gap is a place for a new statement, beside the site's.
type gap struct {
	site
	splice func(code string) Splice
}

func (g gap) add(code string, prior float64, idea string) {
	if g.wants(prior) {
		g.offer(prior, idea, g.splice(code))
	}
}

// gaps returns the place before the statement and, if it ends its block, the places after it.
func (s site) gaps() []gap {
	n := s.statement
	if s.function() == nil || !s.standsAlone(n) {
		return nil
	}
	gaps := []gap{{s, func(code string) Splice { return s.before(n, code) }}}
	if neighbour(n, 1) == nil && !n.Is(jumpKinds...) {
		below := s.scaled(1.1)
		below.variables = s.scope.visible(n, false)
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
	return !slices.ContainsFunc(slices.Collect(owner.node.All()), func(n *syntax.Node) bool {
		return n != v.set && n.Is("Name", "Attribute") && n.DottedName() == name && (n.Attr("ctx") == "Store" || n.Parent.Is("Attribute") || n.Parent.Attr("ctx") == "Store")
	})
}

// insertUpdate adds a forgotten step: storing, counting, collecting or tidying.
func insertUpdate(s site) {
	const idea = "add a missing step"
	for _, g := range s.gaps() {
		if !g.wants(0.8) {
			continue
		}
		for _, a := range g.operands() {
			g := g
			g.site = g.scaled(min(a.weight, 1) * when(s.isNeverChanged(a.text), 6))
			inLoop := when(enclosingLoop(s.statement) == nil, 0.4)
			g.add(a.text+" += 1", 0.1*a.kind.fit(number)*inLoop, idea)
			g.add(a.text+" -= 1", 0.06*a.kind.fit(number)*inLoop, idea)
			for _, method := range []conversion{{"sort", 0.04, []kind{sequence}}, {"reverse", 0.03, []kind{sequence}}, {"pop", 0.03, []kind{sequence}}, {"clear", 0.03, collections}} {
				g.add(a.text+"."+method.name+"()", method.prior*a.kind.fitAny(method.of...), idea)
			}
			for _, tidied := range []string{".strip()", ".lower()"} {
				g.add(a.text+" = "+a.text+tidied, 0.03*a.kind.fit(text), idea)
			}
			g.add(a.text+" = list("+a.text+")", 0.02*a.kind.fit(sequence), idea)
			g.add(a.text+" = abs("+a.text+")", 0.02*a.kind.fit(number), idea)
			for _, value := range s.emptyValues() {
				g.add(a.text+" = "+value.text, 0.03*value.weight*a.kind.fit(value.kind), idea)
			}
			g.addTransfers(a)
		}
		g.addAttributes()
		for _, v := range g.operands() {
			if s.isGenerator() {
				g.add("yield "+v.text, 0.08*v.weight, idea)
			}
		}
	}
}

// addTransfers puts another variable into a.
func (g gap) addTransfers(a term) {
	const idea = "add a missing step"
	for _, b := range g.operands() {
		if a.text == b.text {
			continue
		}
		item := b.weight * when(b.kind.isCollection() && b.kind != text, 0.4)
		g.add(a.text+" = "+b.text, 0.06*b.weight*a.kind.fit(b.kind), idea)
		g.add(a.text+" += "+b.text, 0.04*b.weight*a.kind.fit(b.kind)*a.kind.fitAny(number, text), idea)
		g.add(a.text+" -= "+b.text, 0.025*b.weight*b.kind.fit(number)*a.kind.fit(number), idea)
		g.add(a.text+".append("+b.text+")", 0.15*item*when(a.kind != sequence, 0.03), idea)
		g.add(a.text+".extend("+b.text+")", 0.05*b.weight*b.kind.fit(sequence)*when(a.kind != sequence, 0.03), idea)
		g.add(a.text+".add("+b.text+")", 0.2*item*when(a.kind != set, 0.02), idea)
		g.add(a.text+".remove("+b.text+")", 0.04*item*when(a.kind != set && a.kind != sequence, 0.03), idea)
		g.add(a.text+".update("+b.text+")", 0.05*b.weight*b.kind.fit(a.kind)*when(a.kind != mapping && a.kind != set, 0.03), idea)
		if a.kind != mapping {
			continue
		}
		g.add("del "+a.text+"["+b.text+"]", 0.05*item, idea)
		for _, c := range g.operands() {
			g.add(a.text+"["+b.text+"] = "+c.text, 0.08*item*c.weight*when(c.text == a.text || c.text == b.text, 0.05), idea)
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
	for _, name := range g.clues.missing {
		for _, value := range slices.Concat(g.variables, g.emptyValues()) {
			prior := (0.1 + 2*naming.Kinship(name, value.text)) * when(function.Attr("name") != "__init__", 0.1)
			g.add("self."+name+" = "+value.text, prior*when(strings.HasPrefix(value.text, "self."), 0.1), "set a missing attribute")
		}
	}
	for _, v := range g.scope.variables {
		if v.unused && v.isParameter() {
			g.add("self."+v.name+" = "+v.name, 0.5, "keep a parameter")
		}
	}
	for _, method := range function.Parent.List("body") {
		if name := method.Attr("name"); method != function && len(parameters(method)) == 1 && isCalled(method) && !isSpecial(name) {
			g.add("self."+name+"()", 0.02*when(g.reads[name] == 0 && name[0] == '_', 20), "add a missing step")
		}
	}
	if function.Attr("name") == "__init__" && function.Parent.Child("bases") != nil &&
		!strings.Contains(g.Source(function), ".__init__(") && g.statement == firstStatement(function) {
		g.add("super().__init__()", 0.6, "initialise the base class")
	}
}

// insertCopy repeats a statement that a like place in the function or its class has.
func insertCopy(s site) {
	gaps := s.gaps()
	if len(gaps) == 0 || !s.wants(0.3) {
		return
	}
	donors := s.scope.nodes
	if class := s.scope.outer; class.node.Is("ClassDef") {
		donors = class.nodes
	} else {
		donors = slices.Concat(donors, s.borrowed())
	}
	var copies []term
	for _, n := range donors {
		simple := n.Is("Assign", "AugAssign", "Expr", "Delete") && n.Line == n.EndLine && !isDocstring(n)
		guard := n.Is("If") && n.EndLine <= n.Line+2 && n.Child("body").Is(jumpKinds...) && !s.isElif(n)
		if (simple || guard) && n != s.statement && gaps[len(gaps)-1].inReach(n) {
			weight := nearness(n.Line-s.statement.Line) * when(n.Parent == s.statement.Parent, 0.3) * when(s.keepsSameCompany(n), 4)
			copies = append(copies, atom(shifted(s.indent(n)+s.Source(n), s.indent(n), "")).as(unknown, weight))
		}
	}
	for _, code := range likeliest(copies, 20) {
		for _, g := range gaps {
			g.add(code.text, 0.07*code.weight, "do what is done in a like place")
		}
	}
}

// keepsSameCompany reports whether a statement stands next to one that is like the site's.
func (s site) keepsSameCompany(n *syntax.Node) bool {
	return slices.ContainsFunc([]*syntax.Node{neighbour(n, -1), neighbour(n, 1)}, func(other *syntax.Node) bool {
		return other.Is(s.statement.Kind) && other != s.statement && !isCompound(other) && naming.Resemblance(s.Source(other), s.Source(s.statement)) > 0.7
	})
}

func insertJump(s site) {
	n := s.statement
	if s.function() == nil || neighbour(n, 1) != nil || n.Is(jumpKinds...) || !s.standsAlone(n) || !n.Parent.Is("If", "ExceptHandler") {
		return
	}
	if enclosingLoop(n) != nil {
		s.offer(0.2, "stop the loop here", s.after(n, "break"))
		s.offer(0.15, "go on to the next item", s.after(n, "continue"))
	}
	s.offer(0.1, "stop here", s.after(n, "return"))
	if n.Parent.Is("ExceptHandler") {
		s.offer(0.1*when(len(s.clues.wanted) > 0, 8), "let the error out", s.after(n, "raise"))
	}
}

func insertReturn(s site) {
	n := s.statement
	if s.function() == nil || neighbour(n, 1) != nil || n.Is(jumpKinds...) || !s.standsAlone(n) {
		return
	}
	s.variables = s.scope.visible(n, false)
	prior := 0.06 * when(n.Parent.IsFunction(), 2) * when(s.clues.say("None"), 8)
	for _, value := range s.results() {
		s.offer(prior*value.weight*when(value.text == "None", 0), "add the missing return", s.after(n, "return "+value.text))
	}
}

// results lists what the function might return in a special case.
func (s site) results() []term {
	var found []term
	returned := kindOfAnnotation(s.function().Child("returns"))
	for _, n := range s.scope.nodes {
		if value := n.Child("value"); n.Is("Return") && value != nil {
			if returned == unknown {
				returned = s.scope.kindOf(value)
			}
			if value.Line == value.EndLine && s.inReach(value) {
				found = append(found, s.term(value).as(unknown, 0.3))
			}
		}
	}
	for _, value := range slices.Concat(s.emptyValues(), s.operands()) {
		found = append(found, value.as(value.kind, value.weight*returned.fit(value.kind)))
	}
	if hasReceiver(s.function()) {
		found = append(found, atom("self").as(object, 0.4), atom("NotImplemented").as(object, 0.6*when(!isSpecial(s.function().Attr("name")), 0.02)))
	}
	return likeliest(found, 14)
}
