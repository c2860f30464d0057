package template

import (
	"slices"
	"strings"

	"patchpilot/tools/naming"
	"patchpilot/tools/syntax"
)

// guardCases lists the special cases worth a guard before the statement. A guard belongs where its
// subject has just got its value, or just before the statement that trips over it.
func (s site) guardCases() []predicate {
	n := s.statement
	if s.function() == nil || !s.standsAlone(n) {
		return nil
	}
	subjects := s.subjects(n)
	for i, subject := range subjects {
		if s.isFresh(subject.text) {
			subjects[i].weight = max(subject.weight, 0.7*when(n == firstStatement(s.function()) && !strings.Contains(subject.text, "."), 1.4))
		} else {
			subjects[i].weight *= 0.12 * when(s.onStack() && strings.Contains(s.Source(n), subject.text), 6)
		}
	}
	return append(s.edgeCases(likeliest(subjects, mostVariables)), s.typeCases(subjects)...)
}

// isFresh reports whether this is the first statement after a variable is set.
func (s site) isFresh(name string) bool {
	n, above := s.statement, neighbour(s.statement, -1)
	if n == firstStatement(s.function()) {
		return s.scope.variable(name) != nil || s.scope.distance(name, n.Line) >= 0 || s.clues.words[bareName(name)]
	}
	if above == nil && n.Parent.Is("For", "AsyncFor") {
		return mentions(n.Parent.Child("target"), name)
	}
	return above != nil && slices.ContainsFunc(slices.Collect(above.All()), func(part *syntax.Node) bool {
		return part.Attr("ctx") == "Store" && part.DottedName() == name
	})
}

// typeCases are arguments of the wrong type.
func (s site) typeCases(subjects []term) []predicate {
	var found []predicate
	wanted := slices.ContainsFunc(s.clues.wanted, func(w wantedError) bool { return w.class == "TypeError" })
	for _, v := range subjects {
		if known := s.scope.variable(v.text); known == nil || !known.isParameter() && !s.crashedHere() {
			continue
		}
		if wanted {
			is := call("callable", v)
			found = append(found, predicate{not(is), is, v.text, 0.3 * v.weight * v.kind.fit(object)})
		}
		classes := []string{"str", "int", "bool", "list", "dict", "bytes"}
		if class := s.statement.Enclosing("ClassDef"); class != nil {
			classes = append(classes, class.Attr("name"))
		}
		for _, class := range classes {
			is := call("isinstance", v, atom(class))
			weight := 0.05 * v.weight * when(wanted, 10) * when(s.clues.say("'"+class+"'"), 5) * when(v.text == "other" && resultKinds[class] == unknown, 15)
			found = append(found, predicate{not(is), is, v.text, weight}, predicate{is, not(is), v.text, weight / 3})
		}
	}
	return found
}

// guard spells an if above the statement, with a blank line after it if the function is written so.
func (s site) guard(condition term, action string) Splice {
	code := "if " + condition.text + ":\n\t" + action
	if s.statement.Parent.IsFunction() && strings.Contains(s.Text[firstStatement(s.function()).Start:s.function().End], "\n\n") {
		code += "\n"
	}
	return s.before(s.statement, code)
}

func guardByRaising(s site) {
	if len(s.clues.wanted) == 0 || !s.wants(2) {
		return
	}
	cases := s.guardCases()
	for _, wanted := range s.clues.wanted {
		class, imports := s.exceptionName(wanted.class)
		for _, p := range cases {
			message := wanted.message
			if message == "" {
				message = complaint(p)
			}
			prior := p.weight * when(strings.Contains(wanted.message, naming.LastPart(p.subject)), 1.5)
			if s.wants(prior) {
				s.offer(prior, "refuse bad input", append(imports, s.guard(p.holds, "raise "+class+"("+s.literal(message)+")"))...)
			}
		}
	}
}

// complaint words an error for a guard, when the test does not say what it should be.
func complaint(p predicate) string {
	name := bareName(p.subject)
	switch test := p.holds.text; {
	case strings.HasSuffix(test, p.subject+" < 0"):
		return name + " must not be negative"
	case test == p.subject+" <= 0":
		return name + " must be positive"
	case test == p.subject+" == 0":
		return name + " must not be zero"
	case test == p.subject+" is None":
		return name + " must not be None"
	case test == "not "+p.subject:
		return name + " must not be empty"
	}
	return "expected " + p.fails.text
}

func guardByLeaving(s site) {
	s = s.scaled(when(len(s.clues.raised) > 0, 2) * when(len(s.clues.wanted) > 0, 0.2))
	if !s.wants(0.2) {
		return
	}
	cases := s.guardCases()
	if len(cases) == 0 {
		return
	}
	var exits []term
	if loop := enclosingLoop(s.statement); loop != nil {
		fallsOff := loop.Parent.IsFunction() && neighbour(loop, 1) == nil && s.returnsValues()
		exits = []term{atom("continue"), atom("break").as(unknown, 0.6*when(fallsOff, 0.1))}
	}
	if !s.returnsValues() {
		exits = append(exits, atom("return"))
	} else {
		for _, value := range s.results() {
			exits = append(exits, atom("return "+value.text).as(unknown, value.weight*when(len(exits) > 0 && exits[0].text == "continue", 0.4)))
		}
	}
	for _, p := range cases {
		for _, exit := range exits {
			if prior := 0.1 * p.weight * exit.weight; s.wants(prior) {
				s.offer(prior, "handle a special case", s.guard(p.holds, exit.text))
			}
		}
	}
}

func (s site) returnsValues() bool {
	return slices.ContainsFunc(s.scope.nodes, func(n *syntax.Node) bool { return n.Is("Return") && n.Child("value") != nil })
}

// guardByDefault sets a variable in a special case.
func guardByDefault(s site) {
	if !s.wants(0.3) {
		return
	}
	for _, p := range s.guardCases() {
		absent := p.holds.text == p.subject+" is None"
		if !absent && p.holds.text != p.subject+" < 0" {
			continue
		}
		for _, target := range s.operands() {
			values := s.emptyValues()[1:]
			if target.text == p.subject {
				values = append(values, s.operands()...)
			}
			for _, value := range values {
				prior := 0.12 * p.weight * value.weight * target.kind.fit(value.kind) * when(target.text != p.subject, 0.3*target.weight)
				if s.wants(prior) && value.text != target.text {
					s.offer(prior, "set a value in a special case", s.guard(p.holds, target.text+" = "+value.text))
				}
			}
		}
		for _, length := range s.lengths() {
			s.offer(0.1*p.weight*when(absent, 0), "count from the end", s.guard(p.holds, p.subject+" += "+length.text))
		}
	}
}

// guardStatement runs a statement only outside a special case.
func guardStatement(s site) {
	n := s.statement
	if !n.Is("Expr", "Assign", "AugAssign", "Delete", "For") || s.function() == nil || !s.standsAlone(n) || !s.wants(0.4) {
		return
	}
	if v := s.scope.variable(assigned(n).DottedName()); v != nil && v.set == assigned(n) {
		return
	}
	lines := s.lines(n)
	body := shifted(lines.Text, s.indent(n), s.indent(n)+s.step)
	for _, p := range s.edgeCases(s.subjects(n)) {
		if prior := 0.05 * p.weight * when(s.crashedHere(), 4); s.wants(prior) {
			s.offer(prior, "skip a step in a special case", Splice{lines.Start, lines.End, s.indent(n) + "if " + p.fails.text + ":\n" + body})
		}
	}
}
