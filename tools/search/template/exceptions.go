package template

import (
	"slices"
	"strings"

	"patchpilot/tools/patch"
	"patchpilot/tools/python"
)

// exceptionName spells a class as this module can, with the import that it then needs.
func (s site) exceptionName(class string) (string, []Splice) {
	if s.knows(class) {
		return class, nil
	}
	for _, owner := range s.imported {
		if slices.Contains(s.attributes[owner], class) || class == "JSONDecodeError" && owner == "json" {
			return owner + "." + class, nil
		}
	}
	if splice, ok := s.importOf(class); ok {
		return class, []Splice{splice}
	}
	return class, nil
}

// attempt puts the statement in a try, with a handler.
func (s site) attempt(clause, action string) Splice {
	n, lines := s.statement, s.lines(s.statement)
	body := patch.Reindent(lines.Text, s.indent(n), s.indent(n)+s.step)
	lines.Text = s.indent(n) + "try:\n" + body + "\n" + s.block(n, "except "+clause+":\n\t"+action)
	return lines
}

// catchable returns the exceptions that the statement could be made to catch. Some mean a mistake
// in the code, and to catch one of those would hide it.
func (s site) catchable() []string {
	n := s.statement
	if !s.onStack() || s.function() == nil || !s.standsAlone(n) || n.EndLine-n.Line >= 8 || n.Is(python.Raise) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.clues.Raised), func(class string) bool {
		return class == "NameError" || class == "UnboundLocalError" || class == "RecursionError"
	})
}

// slipErrors are prevented by a guard more often than they are caught.
var slipErrors = strings.Fields("IndexError AttributeError ZeroDivisionError")

// convertException turns the exception that escapes into the one that the test waits for.
func convertException(s site) {
	for _, wanted := range s.clues.Expected {
		for _, raised := range s.catchable() {
			class, imports := s.exceptionName(wanted.Class)
			message := "str(error)"
			if wanted.Message != "" {
				message = s.literal(wanted.Message)
			}
			caught, _ := s.exceptionName(raised)
			handled := s.attempt(caught+" as error", "raise "+class+"("+message+") from error")
			s.offerAll("raise the expected exception", append(imports, handled), when(!s.crashedHere(), "reraise/in-caller"),
				when(isCompound(s.statement), "reraise/around-block"), when(slices.Contains(slipErrors, raised), "reraise/of-slip"))
		}
	}
}

func tolerateException(s site) {
	if len(s.catchable()) == 0 || len(s.clues.Expected) > 0 {
		return
	}
	actions := []term{atom("pass").with(is("catch/pass"))}
	if enclosingLoop(s.statement) != nil {
		actions = append(actions, atom("continue"), atom("break").with(is("catch/break")))
	}
	if !s.returnsValues() {
		actions = append(actions, atom("return"))
	}
	for _, value := range s.results() {
		actions = append(actions, atom("return "+value.text).with(value.features))
		if s.statement.Is(python.Assign) {
			actions = append(actions, atom(s.Source(assigned(s.statement))+" = "+value.text).with(value.features, is("catch/assigned")))
		}
	}
	for _, raised := range s.catchable() {
		caught, _ := s.exceptionName(raised)
		for _, action := range actions {
			s.offer("catch the exception", s.attempt(caught, action.text), action.features, when(raised == "StopIteration", "catch/stop-iteration"))
		}
	}
}

// changeHandler catches the exception that escapes, or no longer the one that should.
func changeHandler(s site) {
	n, caught := s.statement, s.statement.Child("type")
	if !n.Is(python.ExceptHandler) {
		return
	}
	if caught == nil {
		s.offer("catch less", insert(n.Start+len("except"), " Exception"), is("handler/was-bare"))
		return
	}
	listed := strings.Trim(s.Source(caught), "()")
	for _, raised := range s.clues.Raised {
		class, imports := s.exceptionName(raised)
		s.offerAll("catch one more exception", append(imports, over(caught, "("+listed+", "+class+")")), is("handler/added"))
		s.offerAll("catch the right exception", append(imports, over(caught, class)),
			is("handler/replaced"), when(caught.Is(python.Tuple), "handler/was-tuple"))
	}
	for _, class := range builtinErrors[:10] {
		s.offer("catch another exception", over(caught, class))
	}
}

func changeRaised(s site) {
	class := s.statement.Child("exc")
	if class.Is(python.Call) {
		class = class.Child("func")
	}
	if !s.statement.Is(python.Raise, python.Return, python.Assert) {
		return
	}
	for _, wanted := range s.clues.Expected {
		name, imports := s.exceptionName(wanted.Class)
		expect := func(splice Splice, more ...features) {
			s.offerAll("raise the expected exception", append(imports, splice), more...)
		}
		raise := "raise " + name + "(" + onlyIf(wanted.Message != "", s.literal(wanted.Message)) + ")"
		switch n := s.statement; {
		case isString(class), class.Is(python.JoinedStr):
			expect(over(class, name+"("+s.Source(class)+")"))
		case class != nil:
			expect(over(class, name))
		case n.Is(python.Assert) && s.standsAlone(n):
			expect(over(n, "if "+not(s.term(n.Child("test"))).text+":\n"+s.indent(n)+s.step+raise), is("raise/for-assert"))
		case n.Child("value") == nil || n.Child("value").Is(python.Constant, python.UnaryOp):
			expect(over(n, raise), is("raise/for-return"))
		}
	}
	if class != nil && s.crashedHere() { // for a caller in the project that catches something else
		for _, other := range builtinErrors[:6] {
			s.offer("raise another exception", over(class, other), is("raise/guessed"))
		}
	}
}

// changeCause chains an exception to the one that is being handled, or hides that one.
func changeCause(s site) {
	n, handler := s.statement, s.statement.Enclosing(python.ExceptHandler)
	asked := s.clues.Use("__cause__") || s.clues.Use("__context__") || s.clues.Use("__suppress_context__")
	if !n.Is(python.Raise) || n.Child("exc") == nil || handler == nil || !asked {
		return
	}
	_, end := s.span(n.Child("exc"))
	from := func(cause string) Splice { return replacing(end, n.End, " from "+cause) }
	s.offer("hide the first exception", from("None"))
	if name := handler.Attr("name"); name != "" {
		s.offer("chain the exceptions", from(name))
	} else if caught := handler.Child("type"); caught != nil {
		_, end := s.span(caught)
		s.offerAll("chain the exceptions", []Splice{insert(end, " as error"), from("error")})
	}
}
