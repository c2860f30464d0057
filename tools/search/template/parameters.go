package template

import (
	"slices"
	"strings"

	"patchpilot/tools/patch"
	"patchpilot/tools/python"
)

// acceptKeyword gives a function the keyword that a caller passes, and a use for it. With its default,
// the function does what it did.
func acceptKeyword(s site) {
	function := s.statement
	if !function.IsFunction() || function.Child("args").Child("kwarg") != nil {
		return
	}
	for _, name := range s.clues.Missing {
		if !s.clues.Say(function.Attr("name")+"() got an unexpected keyword argument '"+name+"'") || function.Binds(name) {
			continue
		}
		offer := func(value, feature string, uses ...Splice) {
			if len(uses) > 0 {
				s.offerAll("take "+name+" as a parameter", append(uses, s.declaring(function, name, value)), is(feature))
			}
		}
		var forwards []Splice
		for n := range function.All() {
			if !slices.ContainsFunc(function.List("body"), func(statement *python.Node) bool { return contains(statement, n) }) {
				continue
			}
			switch {
			case n.Field == "test" && n.Parent.Is(python.If, python.IfExp, python.While):
				flag, test := atom(name), s.term(n)
				offer("False", "parameter/in-condition", s.put(n, binary(test, "and", not(flag))))
				offer("False", "parameter/in-condition", s.put(n, binary(test, "or", flag)))
				offer("True", "parameter/in-condition", s.put(n, binary(test, "and", flag)))
				offer("True", "parameter/in-condition", s.put(n, binary(test, "or", not(flag))))
			case n.Is(python.Constant) && isValue(n) && !n.Parent.Is(python.JoinedStr) && isReusable(n):
				offer(s.Source(n), either(n.Parent.Attr("arg") == name, "parameter/for-keyword", "parameter/for-constant"), over(n, name))
			case n.Is(python.Call) && slices.Contains(s.parameterNames(n), name) && !hasWord(s.Source(n), name):
				forwards = append(forwards, s.adding(n, len(items(n)), name+"="+name))
				offer(s.defaultIn(n, name), "parameter/passed-on", forwards[len(forwards)-1])
				if len(forwards) > 1 {
					offer(s.defaultIn(n, name), "parameter/passed-on", slices.Clone(forwards)...)
				}
			case n.Is(python.Expr, python.AugAssign, python.Assign) && !isDocstring(n) && s.standsAlone(n):
				lines := s.lines(n)
				body := patch.Reindent(lines.Text, s.indent(n), s.indent(n)+s.step)
				offer("True", "parameter/switches-step", replacing(lines.Start, lines.End, s.indent(n)+"if "+name+":\n"+body))
			}
		}
	}
}

// declaring adds a parameter with a default after the others.
func (s site) declaring(function *python.Node, name, value string) Splice {
	code, end := name+"="+value, -1
	var last *python.Node
	for _, part := range function.Child("args").Children {
		if part.Line > 0 && part.Is(python.Arg) {
			end = max(end, part.End)
		} else if _, after := s.span(part); part.Line > 0 {
			end = max(end, after)
		}
		if part.Is(python.Arg) {
			last = part
		}
	}
	if last == nil {
		return insert(function.Start+strings.IndexByte(s.Source(function), '(')+1, code)
	}
	return insert(end, s.comma(last)+code)
}

// defaultIn spells the default that what a call calls has for a parameter.
func (s site) defaultIn(call *python.Node, name string) string {
	for n := range s.definitionOf(call.Child("func")).All() {
		if n.Is(python.Arg) && n.Attr("arg") == name && defaultOf(n).Is(python.Constant) {
			if value := defaultOf(n); isString(value) {
				return s.literal(value.Attr("value"))
			}
			return defaultOf(n).Attr("value")
		}
	}
	return "None"
}
