package template

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/python"
)

// This file tells what a name stands for outside the project, by the imports of its file.

func ownerOf(dotted string) string { return dotted[:max(strings.LastIndexByte(dotted, '.'), 0)] }

func topOf(dotted string) string {
	top, _, _ := strings.Cut(dotted, ".")
	return top
}

// qualified spells in full what a name, an attribute or an alias takes from a library, as in
// os.path.join. It is "" for anything else.
func (a *adviser) qualified(u use) string {
	alias, rest := u.node, ""
	if !alias.Is(python.Alias) {
		dotted := u.node.DottedName()
		alias, rest = u.aliasFor(u.node, topOf(dotted)), strings.TrimPrefix(dotted, topOf(dotted))
	}
	if target := targetOf(alias); target != "" && !a.isOwn(target) {
		return target + rest
	}
	return ""
}

// targetOf is what an alias of an absolute import binds its name to.
func targetOf(alias *python.Node) string {
	switch {
	case alias == nil:
	case alias.Parent.Is(python.Import):
		return either(alias.Attr("asname") == "", topOf(alias.Attr("name")), alias.Attr("name"))
	case alias.Parent.Attr("level") == "0":
		return alias.Parent.Attr("module") + "." + alias.Attr("name")
	}
	return ""
}

// aliasFor returns the alias that gives a name its value at a node, or nil.
func (m *module) aliasFor(at *python.Node, name string) (found *python.Node) {
	for _, alias := range m.aliases {
		if scope := alias.EnclosingFunction(); alias.BoundNames()[0] == name && (scope == nil || contains(scope, at)) {
			found = alias
		}
	}
	if found != nil && at.EnclosingFunction().Binds(name) {
		return nil
	}
	return found
}

// isOwn reports whether a dotted name leads into the project. A file inside a package hides no library.
func (a *adviser) isOwn(dotted string) bool {
	file := a.resolver.Import(topOf(dotted))
	if file == nil {
		return false
	}
	folder := path.Dir(strings.TrimSuffix(file.Path, "/__init__.py"))
	return folder == "." || !slices.Contains(a.resolver.Paths(), folder+"/__init__.py")
}

// libraries lists what is imported from outside the project by the files that hold a word.
func (a *adviser) libraries(word string) (modules []string) {
	for _, u := range a.nodesNear(word) {
		if u.node.Is(python.Alias) && a.qualified(u) != "" {
			modules = appendNew(modules, cmp.Or(u.node.Parent.Attr("module"), u.node.Attr("name")))
		}
	}
	return modules
}

// defines reports whether the project has a function or an attribute of its own by a name.
func (a *adviser) defines(name string) bool {
	definition := regexp.MustCompile(`(?m)(?:def |^ *(?:self\.)?)` + regexp.QuoteMeta(name) + ` *(?:[:=]|\(self\b|\(cls\b)`)
	for _, source := range a.sources {
		if strings.Contains(source, name) && definition.MatchString(source) {
			return true
		}
	}
	return false
}

// identity is the same for the nodes that one cause breaks alike.
func (a *adviser) identity(u use) string {
	switch n := u.node; {
	case n.Is(python.Keyword), n.Is(python.Constant):
		callee := use{u.module, n.Enclosing(python.Call, python.ClassDef).Child("func")}
		if callee.node == nil {
			return ""
		}
		return cmp.Or(a.qualified(callee), "."+callee.node.LastName()) + "(" + n.Parent.Attr("arg") + "=" + u.name()
	case a.qualified(u) != "":
		return a.qualified(u)
	}
	// With no types to go by, a short name such as json may be another class's wherever the owner differs.
	const distinctive = 8
	if name := u.name(); (len(name) >= distinctive || len(python.NameWords(name)) > 1) && !a.defines(name) {
		return "." + name
	}
	if base := a.libraryBase(use{u.module, u.node.Child("value")}); base != "" && !a.defines(u.name()) {
		return base + ":" + u.name()
	}
	return u.Path + ":" + u.Source(u.node)
}

// libraryBase returns the library's class from which a value's class derives, where the source shows it.
func (a *adviser) libraryBase(value use) string {
	if value.node == nil {
		return ""
	}
	name := value.node.LastName()
	if parameter, ok := lo.Find(value.node.EnclosingFunction().Parameters(), func(n *python.Node) bool { return n.Attr("arg") == name }); ok {
		name = parameter.Child("annotation").LastName()
	}
	if isReceiver(value.node) {
		name = value.node.Enclosing(python.ClassDef).Attr("name")
	}
	for _, d := range a.resolver.Lookup(value.Module, name) {
		if m, base := a.file(d.Module.Path), d.Node.Child("bases"); m != nil && base != nil {
			return a.qualified(use{m, base})
		}
	}
	return ""
}

var compatibility = regexp.MustCompile(`\b(?:ImportError|ModuleNotFoundError|AttributeError|hasattr|PY[23]\w*)\b|(?i:version)`)

// isFallback reports whether a node is in code that already chooses between versions, where an old name is meant.
func (u use) isFallback() bool {
	for up := u.node.Parent; up != nil; up = up.Parent {
		conditions := up.List("test")
		for _, handler := range up.List("handlers") {
			conditions = append(conditions, handler.List("type")...)
		}
		if slices.ContainsFunc(conditions, func(n *python.Node) bool { return !contains(n, u.node) && compatibility.MatchString(u.Source(n)) }) {
			return true
		}
	}
	return false
}
