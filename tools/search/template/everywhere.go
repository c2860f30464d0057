package template

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/python"
)

// This file makes one change at every place in the project that needs it, whether a test runs it or not.

// alike returns the nodes that are broken as the subject is, itself included.
func (a *adviser) alike(subject use) []use {
	identity := a.identity(subject)
	return lo.Filter(a.nodesNear(subject.name()), func(u use, _ int) bool {
		return u.node == subject.node || u.node.Kind == subject.node.Kind && u.name() == subject.name() && a.identity(u) == identity && !u.isFallback()
	})
}

// renameKeyword drops the keyword if the name is empty.
func (a *adviser) renameKeyword(subject use, name string) (w draft) {
	for _, u := range a.alike(subject) {
		all := items(u.node.Parent)
		switch i := slices.Index(all, u.node); {
		case i < 0:
		case name != "":
			if at := u.node.NameAt(u.File, u.name()); at >= 0 {
				w.add(u.module, replacing(at, at+len(u.name()), name))
			}
		case i > 0:
			w.add(u.module, replacing(max(strings.LastIndexByte(u.Text[:u.node.Start], ','), 0), u.node.End, ""))
		case len(all) > 1:
			w.add(u.module, replacing(u.node.Start, all[1].Start, ""))
		default:
			w.add(u.module, over(u.node, ""))
		}
	}
	return w
}

// replaceArgument keeps to one callee, since another may still want the old value.
func (a *adviser) replaceArgument(subject use, value string) (w draft) {
	for _, u := range a.alike(subject) {
		w.add(u.module, over(u.node, strings.Replace(u.Source(u.node), u.name(), value, 1)))
	}
	return w
}

// renameMember renames an attribute of an object. With uncalled, a method becomes a plain attribute.
func (a *adviser) renameMember(subject use, name string, uncalled bool) (w draft) {
	w.link(subject.name(), name)
	for _, u := range a.alike(subject) {
		at, end := u.node.NameAt(u.File, u.name()), u.node.End
		if uncalled && u.node.Field == "func" && len(items(u.node.Parent)) == 0 {
			end = u.node.Parent.End
		}
		if at >= 0 {
			w.add(u.module, replacing(at, end, name))
		}
	}
	return w
}

// requalify changes names of libraries, given in full, however each file imports them. A new one may be negated.
func (a *adviser) requalify(moves map[string]string) (w draft) {
	tops := lo.Uniq(lo.Map(lo.Keys(moves), func(old string, _ int) string { return topOf(old) }))
	for _, u := range a.nodesNear(lo.Compact(tops)...) {
		if u.node.Is(python.ImportFrom) && !u.isFallback() {
			changed := map[*python.Node]string{}
			for _, alias := range u.node.List("names") {
				if fresh := moves[a.qualified(use{u.module, alias})]; fresh != "" && fresh[0] != '-' {
					changed[alias] = fresh
				}
			}
			if len(changed) > 0 {
				w.add(u.module, u.reimport(u.node, changed))
			}
		}
		if !u.node.IsRead() {
			continue
		}
		if old := a.qualified(u); old != "" && moves[old] != "" && !u.isFallback() {
			w.link(old, moves[old])
			w.respell(u, old, moves[old])
		}
	}
	return w
}

func (w *draft) respell(u use, old, fresh string) {
	head := topOf(u.node.DottedName())
	alias := u.aliasFor(u.node, head)
	if u.node.NameAt(u.File, u.name()) < 0 || (use{u.module, alias}).isFallback() && u.node.Is(python.Name) {
		return
	}
	if u.node.Is(python.Name) { // its import is changed too
		if alias.Attr("asname") == "" && fresh[0] != '-' {
			w.add(u.module, over(u.node, python.LastPart(fresh)))
		}
		return
	}
	name, negated := strings.CutPrefix(fresh, "-")
	owner := ownerOf(name)
	rest, inside := strings.CutPrefix(name, targetOf(alias)+".")
	imported := slices.ContainsFunc(u.aliases, func(n *python.Node) bool {
		return n.Parent.Is(python.Import) && n.Attr("name") == owner && n.Attr("asname") == ""
	})
	switch {
	case owner == "builtins":
		name, imported = python.LastPart(name), true
	case inside:
		name = head + "." + rest
		imported = imported || owner == ownerOf(old) || owner == targetOf(alias) || head != targetOf(alias)
	}
	if !imported && u.standsAlone(alias.Parent) {
		w.add(u.module, u.after(alias.Parent, "import "+owner))
	}
	w.link(u.node.Child("value").DottedName(), ownerOf(name))
	w.add(u.module, over(u.node, atom(onlyIf(negated, "-")+name).within(slotBinding(u.node))))
}

// reimport rewrites a from-import, some of whose aliases have new dotted names.
func (m *module) reimport(statement *python.Node, changed map[*python.Node]string) Splice {
	source := m.Source(statement)
	from := strings.Fields(source)[1]
	var homes []string
	names := map[string][]string{}
	for _, alias := range statement.List("names") {
		dotted := cmp.Or(changed[alias], from+"."+alias.Attr("name"))
		home := ownerOf(dotted)
		homes = appendNew(homes, home)
		names[home] = appendNew(names[home], python.LastPart(dotted)+onlyIf(alias.Attr("asname") != "", " as "+alias.Attr("asname")))
	}
	sameNames := lo.EveryBy(lo.Keys(changed), func(alias *python.Node) bool { return python.LastPart(changed[alias]) == alias.Attr("name") })
	if len(homes) == 1 && sameNames { // its layout can stay
		return over(statement, strings.Replace(source, " "+from, " "+homes[0], 1))
	}
	slices.Sort(homes)
	lines := lo.Map(homes, func(home string, _ int) string { return "from " + home + " import " + strings.Join(names[home], ", ") })
	return over(statement, strings.Join(lines, either(m.standsAlone(statement), "\n"+m.indent(statement), "; ")))
}
