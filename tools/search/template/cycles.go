package template

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/python"
)

// isCircular knows that newer Pythons take a top-level module that is half imported for one that shadows a library.
func isCircular(message string) bool {
	return strings.Contains(message, "circular import") || strings.Contains(message, "partially initialized") ||
		strings.Contains(message, "same name as a library")
}

// breakCycle puts off one of the imports that lead round in a circle, the last first.
func breakCycle(a *adviser) {
	if !isCircular(a.test.Message) {
		return
	}
	for _, frame := range slices.Backward(a.test.Frames) {
		m := a.file(frame.Path)
		if m == nil {
			continue
		}
		statement := m.Root.StatementAt(frame.Line)
		if !statement.Is(python.Import, python.ImportFrom) || statement.Parent != m.Root || !m.standsAlone(statement) {
			continue
		}
		a.importFromHome(use{m, statement})
		if !a.isReexported(use{m, statement}) {
			a.putOff(use{m, statement})
		}
	}
}

// putOff leaves an import to the functions that need it, and to type checkers if annotations do.
func (a *adviser) putOff(u use) {
	var functions []*python.Node
	annotates := false
	for _, name := range u.node.BoundNames() {
		if len(u.uses[name]) == 0 {
			return // it is imported for its effect, or for others
		}
		for _, n := range u.uses[name] {
			switch function := runsIn(n); {
			case isInAnnotation(n):
				annotates = true
			case function == nil || !u.standsAlone(firstStatement(function)):
				return
			case !function.Binds(name):
				functions = appendNew(functions, function)
			}
		}
	}
	var w draft
	source, lines := u.Source(u.node), u.lines(u.node)
	for _, function := range functions {
		w.add(u.module, u.before(firstStatement(function), source+"\n"))
	}
	if annotates {
		w.add(u.module, u.forTypeCheckers(u.node)...)
	} else {
		rest := u.Text[lines.End:]
		blank := len(rest) - len(strings.TrimLeft(rest, "\n"))
		w.add(u.module, replacing(lines.Start, lines.End+lo.Ternary(lines.Start == 0, blank, min(blank, 1)), ""))
	}
	if len(functions) == 0 {
		a.offer("import it only for type checkers", w, is("cycle/only-annotations"), a.laterCycleFix())
	} else {
		a.offer("import it where it is used", w, a.laterCycleFix())
	}
}

// laterCycleFix ranks the ways to break a cycle, which all behave alike.
func (a *adviser) laterCycleFix() features {
	return choiceAfter(lo.CountBy(a.found, func(fix Advised) bool { return fix.Template == a.template }))
}

// forTypeCheckers moves an import under TYPE_CHECKING, below the imports that follow it, and stops annotations from being evaluated.
func (m *module) forTypeCheckers(statement *python.Node) []Splice {
	const flag, future = "TYPE_CHECKING", "from __future__ import annotations\n"
	last := statement
	for last.Sibling(1).Is(python.Import, python.ImportFrom) {
		last = last.Sibling(1)
	}
	first, _ := lo.Find(m.Root.Children, func(n *python.Node) bool { return !isDocstring(n) && n.Attr("module") != "__future__" })
	header := onlyIf(!slices.Contains(m.imported, "annotations"), future+"\n")
	if !slices.ContainsFunc(m.aliases, func(n *python.Node) bool { return n.Attr("name") == flag && n.Line <= last.Line }) {
		header += "from typing import " + flag + "\n" + onlyIf(first != last, "\n")
	}
	guarded := "\nif " + flag + ":\n" + m.step + strings.ReplaceAll(m.Source(statement), "\n", "\n"+m.step)
	splices := []Splice{insert(first.Start, header)}
	if last == statement {
		return append(splices, over(statement, guarded))
	}
	return append(splices, replacing(statement.Start, m.lines(statement).End+1, ""), insert(m.lines(last).End, "\n"+guarded))
}

// runsIn returns the outermost function in whose body a node is, or nil if it runs at import.
func runsIn(n *python.Node) (function *python.Node) {
	for ; n.Parent != nil; n = n.Parent {
		if n.Parent.IsFunction() && n.Field == "body" {
			function = n.Parent
		}
	}
	return function
}

func isInAnnotation(n *python.Node) bool {
	for ; n != nil; n = n.Parent {
		if n.Field == "annotation" || n.Field == "returns" {
			return true
		}
	}
	return false
}

// isReexported reports whether another file takes from this one a name that it imports.
func (a *adviser) isReexported(u use) bool {
	names, stem := u.node.BoundNames(), python.LastPart(u.moduleName(u.Path))
	return strings.HasSuffix(u.Path, "__init__.py") || slices.ContainsFunc(a.nodesNear(names...), func(other use) bool {
		from := other.node.Parent.Attr("module") + other.node.Child("value").LastName()
		return other.module != u.module && other.node.Is(python.Alias, python.Attribute) && slices.Contains(names, other.name()) && python.LastPart(from) == stem
	})
}

// importFromHome goes round a package that only passes names on, and has not got to them yet.
func (a *adviser) importFromHome(u use) {
	changed := map[*python.Node]string{}
	for _, alias := range u.node.List("names") {
		found := a.resolver.Lookup(u.Module, alias.BoundNames()[0])
		if len(found) != 1 || !slices.Contains(found[0].Node.BoundNames(), alias.Attr("name")) {
			continue
		}
		if home := u.moduleName(found[0].Module.Path); python.LastPart(home) != python.LastPart(u.node.Attr("module")) {
			changed[alias] = home + "." + alias.Attr("name")
		}
	}
	if len(changed) > 0 && !strings.HasSuffix(u.Path, "__init__.py") {
		var w draft
		w.add(u.module, u.reimport(u.node, changed))
		a.offer("import it from the module that defines it", w, is("cycle/from-home"), a.laterCycleFix())
	}
}
