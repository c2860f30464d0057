package template

import (
	"slices"
	"strings"

	"patchpilot/tools/failure"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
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
			argument := n == firstStatement(s.function()) && !strings.Contains(subject.text, ".")
			subjects[i].features = is(either(argument || subject.isUnused(), "subject/argument", "subject/just-set"))
		} else {
			subjects[i] = subject.with(is("subject/set-earlier"), when(s.onStack() && strings.Contains(s.Source(n), subject.text), "subject/in-traceback"))
		}
	}
	subjects = s.project.likeliest(subjects, mostVariables)
	return append(s.edgeCases(subjects), s.typeCases(subjects)...)
}

// isFresh reports whether this is the first statement after a variable is set.
func (s site) isFresh(name string) bool {
	n, above := s.statement, s.statement.Sibling(-1)
	if n == firstStatement(s.function()) {
		return s.scope.variable(name) != nil || s.scope.distance(name, n.Line) >= 0 || s.clues.Use(bareName(name))
	}
	if above == nil && n.Parent.Is(python.For, python.AsyncFor) {
		return mentions(n.Parent.Child("target"), name)
	}
	return above.Has(func(part *python.Node) bool {
		return part.Attr("ctx") == "Store" && part.DottedName() == name
	})
}

// typeCases are arguments of the wrong type.
func (s site) typeCases(subjects []term) []predicate {
	var found []predicate
	wanted := slices.ContainsFunc(s.clues.Expected, func(w failure.Expected) bool { return w.Class == "TypeError" })
	for _, v := range subjects {
		if known := s.scope.variable(v.text); known == nil || !known.isParameter() && !s.crashedHere() {
			continue
		}
		if wanted {
			test := call("callable", v)
			found = append(found, tested(v, not(test), test, "test/not-callable", v.features, v.kind.fit(object)))
		}
		classes := []string{"str", "int", "bool", "list", "dict", "bytes"}
		if class := s.statement.Enclosing(python.ClassDef); class != nil {
			classes = append(classes, class.Attr("name"))
		}
		for _, class := range classes {
			test := call("isinstance", v, atom(class))
			hints := rank.Join(v.features, when(wanted, "test/type-error-wanted"), when(s.clues.Say("'"+class+"'"), "test/type-in-error"),
				when(v.text == "other" && resultKinds[class] == unknown, "test/type-of-other"))
			found = append(found, tested(v, not(test), test, "test/other-type", hints), tested(v, test, not(test), "test/type", hints))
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
	if len(s.clues.Expected) == 0 || !s.promising() {
		return
	}
	cases := s.guardCases()
	for _, wanted := range s.clues.Expected {
		class, imports := s.exceptionName(wanted.Class)
		for _, p := range cases {
			message := wanted.Message
			if message == "" {
				message = complaint(p)
			}
			named := when(strings.Contains(wanted.Message, python.LastPart(p.subject)), "refuse/in-message")
			if s.wants(p.features, named) {
				s.offerAll("refuse bad input", append(imports, s.guard(p.holds, "raise "+class+"("+s.literal(message)+")")), p.features, named)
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
	s = s.with(when(len(s.clues.Raised) > 0, "leave/crashed"), when(len(s.clues.Expected) > 0, "leave/error-wanted"))
	if !s.promising() {
		return
	}
	cases := s.guardCases()
	if len(cases) == 0 {
		return
	}
	var exits []term
	if loop := enclosingLoop(s.statement); loop != nil {
		fallsOff := loop.Parent.IsFunction() && loop.Sibling(1) == nil && s.returnsValues()
		exits = []term{atom("continue"), atom("break").with(is("leave/break"), when(fallsOff, "leave/falls-off"))}
	}
	if !s.returnsValues() {
		exits = append(exits, atom("return"))
	} else {
		for _, value := range s.results() {
			exits = append(exits, atom("return "+value.text).with(value.features, when(enclosingLoop(s.statement) != nil, "leave/return-in-loop")))
		}
	}
	s.project.sortByScore(exits)
	for _, p := range cases {
		for _, exit := range exits {
			if !s.wants(p.features, exit.features) {
				break
			}
			s.offer("handle a special case", s.guard(p.holds, exit.text), p.features, exit.features)
		}
	}
}

func (s site) returnsValues() bool {
	return slices.ContainsFunc(s.scope.nodes, func(n *python.Node) bool { return n.Is(python.Return) && n.Child("value") != nil })
}

// guardByDefault sets a variable in a special case.
func guardByDefault(s site) {
	if !s.promising() {
		return
	}
	for _, p := range s.guardCases() {
		absent := p.holds.text == p.subject+" is None"
		if !absent && p.holds.text != p.subject+" < 0" || !s.promising(p.features) {
			continue
		}
		for _, target := range s.operands() {
			s, values := s.with(p.features), s.emptyValues()[1:]
			if target.text == p.subject {
				values = append(values, s.operands()...)
			} else {
				s = s.with(is("preset/other-variable"), target.features)
			}
			for _, value := range values {
				if fit := target.kind.fit(value.kind); value.text != target.text && s.wants(value.features, fit) {
					s.offer("set a value in a special case", s.guard(p.holds, target.text+" = "+value.text), value.features, fit)
				}
			}
		}
		for _, length := range s.lengths() {
			if !absent {
				s.offer("count from the end", s.guard(p.holds, p.subject+" += "+length.text), p.features, is("preset/from-end"))
			}
		}
	}
}

// guardStatement runs a statement only outside a special case.
func guardStatement(s site) {
	n := s.statement
	if !n.Is(python.Expr, python.Assign, python.AugAssign, python.Delete, python.For) || s.function() == nil || !s.standsAlone(n) || !s.promising() {
		return
	}
	if v := s.scope.variable(assigned(n).DottedName()); v != nil && v.set == assigned(n) {
		return
	}
	lines := s.lines(n)
	body := patch.Reindent(lines.Text, s.indent(n), s.indent(n)+s.step)
	s = s.with(when(s.crashedHere(), "skip/crashed"))
	for _, p := range s.edgeCases(s.subjects(n)) {
		if s.wants(p.features) {
			s.offer("skip a step in a special case", replacing(lines.Start, lines.End, s.indent(n)+"if "+p.fails.text+":\n"+body), p.features)
		}
	}
}
