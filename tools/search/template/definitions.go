package template

import (
	"strings"

	"patchpilot/tools/patch"
	"patchpilot/tools/python"
)

// useOwnClass lets a subclass stand where a method names its class, and the other way round.
func useOwnClass(s site, n *python.Node) {
	class := n.Enclosing(python.ClassDef)
	if !n.Is(python.Name) || n.Attr("ctx") != "Load" {
		return
	}
	for function := n.EnclosingFunction(); function != nil; function = function.EnclosingFunction() {
		first := function.Child("args").Child("args")
		own := class.Attr("name") == n.Attr("id") || class == nil && s.named[n.Attr("id")].Is(python.ClassDef)
		switch {
		case own && first.Attr("arg") == "self":
			s.replace(n, atom("type(self)"), "respect subclasses")
			s.replace(n, atom("self"), "respect subclasses", is(either(n.Parent.Is(python.Attribute), "own-class/self-as-owner", "own-class/self")))
		case own && first.Attr("arg") == "cls":
			s.replace(n, atom("cls"), "respect subclasses", is("own-class/cls"))
		case class != nil && n.Attr("id") == "cls":
			s.replace(n, atom(class.Attr("name")), "name the class", is("own-class/named"))
		}
	}
}

// addParameter mends a def that its callers disagree with.
func addParameter(s site) {
	function := s.statement
	if !function.IsFunction() {
		return
	}
	if function.Parent.Is(python.ClassDef) && !hasReceiver(function) && function.Child("decorator_list") == nil {
		at := function.Start + strings.IndexByte(s.Source(function), '(') + 1
		s.offer("add the missing self", insert(at, "self"+onlyIf(len(function.Child("args").Children) > 0, ", ")), is("signature/self"))
	}
	name := function.Attr("name")
	for _, wanted := range s.nearest(name, s.clues.Missing) {
		at := function.Start + strings.Index(s.Source(function), " "+name) + 1
		s.offer("correct a name", replacing(at, at+len(name), wanted.text),
			is("signature/renamed"), wanted.features, when(s.reads[name] > 0, "signature/name-in-use"))
	}
	listed := function.Child("args").List("args")
	for i := 1; i < len(listed)-len(function.Child("args").List("defaults")); i++ {
		if a, b := listed[i-1], listed[i]; a.Attr("arg") != "self" {
			s.offerAll("swap two parameters", []Splice{over(a, s.Source(b)), over(b, s.Source(a))}, is("signature/swapped"))
		}
	}
	if len(listed) > 0 && function.Child("args").Child("defaults") == nil && s.clues.Say(name+"() missing") {
		last := listed[len(listed)-1]
		equals := either(last.Child("annotation") != nil, " = ", "=")
		for _, value := range s.emptyValues() {
			s.offer("give a parameter a default", insert(last.End, equals+value.text), is("signature/default"), value.features)
		}
	}
}

// freshDefault stops calls from sharing a list, dict or set that is a default value.
func freshDefault(s site) {
	if !s.statement.IsFunction() {
		return
	}
	for _, parameter := range s.statement.Parameters() {
		name, value := parameter.Attr("arg"), defaultOf(parameter)
		if !value.Is(python.List, python.Dict, python.Set, python.Call) {
			continue
		}
		fill := s.before(firstStatement(s.statement), "if "+name+" is None:\n\t"+name+" = "+s.Source(value))
		s.offerAll("make a new default for each call", []Splice{over(value, "None"), fill})
	}
}

func changeDecorator(s site) {
	function := s.statement
	if !function.IsFunction() {
		return
	}
	decorate := func(code string, more ...features) {
		s.offer("add a decorator", insert(patch.LineStart(s.Text, function.Start), s.block(function, code)+"\n"), more...)
	}
	for _, decorator := range function.List("decorator_list") {
		line := replacing(patch.LineStart(s.Text, decorator.Start), patch.LineEnd(s.Text, decorator.End)+1, "")
		s.offer("drop a decorator", line, is("decorator/dropped"), when(s.clues.Say("not callable"), "decorator/not-callable"))
	}
	if function.Child("decorator_list") != nil {
		return
	}
	switch first := function.Child("args").Child("args").Attr("arg"); {
	case function.Parent.IsFunction() && len(function.Parent.Parameters()) > 0:
		wrapped := "wraps(" + function.Parent.Parameters()[0].Attr("arg") + ")"
		switch {
		case s.knows("functools"):
			decorate("@functools."+wrapped, is("decorator/wraps"))
		case s.knows("wraps"):
			decorate("@"+wrapped, is("decorator/wraps"))
		default:
			above := insert(patch.LineStart(s.Text, function.Start), s.block(function, "@"+wrapped)+"\n")
			s.offerAll("add a decorator", []Splice{s.importFrom("functools", "wraps"), above}, is("decorator/wraps"))
		}
	case !function.Parent.Is(python.ClassDef):
	case first == "cls":
		decorate("@classmethod", is("decorator/classmethod"))
	case first != "self":
		decorate("@staticmethod", is("decorator/staticmethod"))
	case len(function.Parameters()) == 1:
		decorate("@property", is("decorator/property"), when(s.clues.Say("method"), "decorator/method-in-error"))
	}
}
