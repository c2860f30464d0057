package template

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/failure"
	"patchpilot/tools/python"
)

// This file answers an object that lacks an attribute, where the name is no slip.

const mostAncestors = 4

// initialiseAttribute gives a first value to an attribute that the project fills, but that __init__ never sets.
func initialiseAttribute(a *adviser) {
	absent, _ := failure.ReadAbsence(a.test.Message)
	if absent.Class == "" {
		return
	}
	isIt := func(u use, _ int) bool { return u.node.Is(python.Attribute) && u.node.Attr("attr") == absent.Name }
	value := startingValue(lo.Filter(a.nodesNear(absent.Name), isIt))
	if value == "" {
		return
	}
	class := absent.Class
	if culprits := lo.Filter(a.culprits(absent.Name), isIt); len(culprits) > 0 && culprits[0].node.Child("value").Attr("id") == "self" {
		class = culprits[0].node.Enclosing(python.ClassDef).Attr("name") // all its subclasses need it
	}
	init := a.constructorOf(class)
	if init.node == nil || init.node.Has(func(n *python.Node) bool { return isIt(use{node: n}, 0) }) {
		return
	}
	body := init.node.List("body")
	last, _, found := lo.FindLastIndexOf(body, func(n *python.Node) bool { return assigned(n).Is(python.Attribute) })
	if !found {
		last = body[len(body)-1]
	}
	if init.standsAlone(last) {
		var w draft
		w.add(init.module, init.after(last, "self."+absent.Name+" = "+value))
		a.offer("set "+absent.Name+" in __init__", w)
	}
}

// constructorOf returns the __init__ of a class of the project, or that which it inherits from its first base.
func (a *adviser) constructorOf(name string) use {
	for range mostAncestors {
		class, found := lo.Find(a.nodesNear("class "+name), func(u use) bool { return u.node.Is(python.ClassDef) && u.node.Attr("name") == name })
		if !found {
			break
		}
		if init, found := lo.Find(class.node.List("body"), func(n *python.Node) bool { return n.Attr("name") == "__init__" }); found {
			return use{class.module, init}
		}
		name = class.node.Child("bases").LastName()
	}
	return use{}
}

var emptyOfKind = map[kind]string{sequence: "[]", mapping: "{}", set: "set()"}

// startingValue tells from the uses of an attribute what it holds before they fill it. It is "" if none does.
func startingValue(uses []use) (value string) {
	for _, u := range uses {
		switch parent := u.node.Parent; {
		case parent.Is(python.Attribute) && slices.Contains([]string{"append", "extend", "add", "setdefault"}, parent.Attr("attr")):
			return emptyOfKind[ownerKinds[parent.Attr("attr")]]
		case parent.Is(python.Subscript) && u.node.Field == "value" && parent.Attr("ctx") == "Store":
			return "{}"
		case assigned(parent) != u.node:
		case parent.Is(python.AugAssign) && parent.Child("value").Attr("type") == "int":
			return "0"
		case parent.Child("value").Attr("value") == "True":
			value = "False"
		case value == "":
			value = "None"
		}
	}
	return value
}

// useListAsQueue answers a list that is used as a deque. The likest name, pop or append, works at the wrong end.
func useListAsQueue(a *adviser) {
	absent, _ := failure.ReadAbsence(a.test.Message)
	form, known := map[string]struct{ method, index string }{"popleft": {"pop", "0"}, "appendleft": {"insert", "0, "}}[absent.Name]
	if !known || absent.Class != "list" {
		return
	}
	for _, u := range a.culprits(absent.Name) {
		if end := u.node.End; u.name() == absent.Name && u.node.Field == "func" && u.Text[end] == '(' {
			var w draft
			w.link(absent.Name, form.method)
			w.add(u.module, replacing(end-len(absent.Name), end+1, form.method+"("+form.index))
			a.offer("work at the front of the list", w)
		}
	}
}

// addClassConstant gives an enum, or a class of constants, the member that it lacks, in the style of the last.
func addClassConstant(s site) {
	class := s.statement
	last, _, found := lo.FindLastIndexOf(class.List("body"), func(n *python.Node) bool { return n.Is(python.Assign) && isConstantName(assigned(n).Attr("id")) })
	if !class.Is(python.ClassDef) || !found || !s.standsAlone(last) {
		return
	}
	for _, name := range s.clues.Missing {
		if !isConstantName(name) || !s.clues.Say("'"+class.Attr("name")+"' has no attribute '"+name+"'") {
			continue
		}
		add := func(value string, more ...features) {
			s.offer("add a missing constant", s.after(last, name+" = "+value), more...)
		}
		value := last.Child("value")
		if value.LastName() == "auto" {
			add(s.Source(value))
		} else if isString(value) {
			add(s.literal(either(isConstantName(value.Attr("value")), name, strings.ToLower(name))))
			spelling := regexp.MustCompile(`(?i)` + strings.ReplaceAll(name, "_", `[ _-]?`))
			for _, spelt := range lo.Uniq(spelling.FindAllString(strings.Join(s.clues.Strings, "\n"), mostItems)) {
				add(s.literal(spelt), position(1))
			}
		}
	}
}
