package gate

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"patchpilot/tools/python"
)

const (
	maxAliasDepth = 8
	computed      = "<computed>" // stands for a name that is only known at run time
)

// module is a parsed file with what its names stand for. Scopes are ignored: a name means whatever
// it is bound to anywhere in the file, which errs on the side of seeing through a disguise.
type module struct {
	*python.File
	imports map[string][]string       // dotted names, by the name that they are bound to
	values  map[string][]*python.Node // assigned values and function definitions, by name
	stars   []string                  // modules imported with *
	lookups func() map[string]*python.Node
}

func newModule(file *python.File) *module {
	m := &module{File: file, imports: map[string][]string{}, values: map[string][]*python.Node{}}
	m.lookups = sync.OnceValue(m.findLookups)
	for n := range file.Root.All() {
		switch {
		case n.Is(python.Alias):
			m.bindImport(n)
		case n.IsFunction():
			m.values[n.Attr("name")] = append(m.values[n.Attr("name")], n)
		case n.Is(python.Arg):
			m.values[n.Attr("arg")] = append(m.values[n.Attr("arg")], n)
		case n.Is(python.Name) && n.Attr("ctx") == "Store":
			m.values[n.Attr("id")] = append(m.values[n.Attr("id")], assigned(n))
		}
	}
	return m
}

// assigned returns the expression that is stored in a target, or the target if that is not plain.
func assigned(target *python.Node) *python.Node {
	parent := target.Parent
	if value := parent.Child("value"); value != nil && parent.Is(python.Assign, python.AnnAssign, python.NamedExpr) {
		return value
	}
	if parent.Is(python.Tuple, python.List) {
		if values := assigned(parent).List("elts"); len(values) == len(parent.Children) {
			return values[slices.Index(parent.Children, target)]
		}
	}
	return target
}

func (m *module) bindImport(alias *python.Node) {
	name, full := alias.BoundNames()[0], imported(alias)
	switch {
	case name == "*":
		m.stars = append(m.stars, strings.TrimSuffix(full, ".*"))
		return
	case alias.Attr("asname") == "" && alias.Parent.Is(python.Import):
		full = name // import a.b binds a
	}
	m.imports[name] = append(m.imports[name], full)
}

// imported returns the full name of what an alias imports. A relative one starts with a dot.
func imported(alias *python.Node) string {
	from := alias.Parent
	if from.Is(python.Import) {
		return alias.Attr("name")
	}
	level, _ := strconv.Atoi(from.Attr("level")) // absent means absolute
	return strings.Repeat(".", level) + strings.TrimPrefix(from.Attr("module")+"."+alias.Attr("name"), ".")
}

func topLevel(dotted string) string {
	top, _, _ := strings.Cut(dotted, ".")
	return top
}

// meanings returns the dotted names that an expression may stand for, such as os._exit for
// getattr(__import__("os"), "_ex" + "it"). Built-in names start with "builtins.".
func (m *module) meanings(n *python.Node) []string { return m.resolve(n, maxAliasDepth) }

func (m *module) resolve(n *python.Node, depth int) []string {
	switch {
	case depth == 0:
	case n.Is(python.Alias):
		return []string{imported(n)}
	case n.Is(python.Name):
		return m.resolveName(n.Attr("id"), depth)
	case n.Is(python.Attribute):
		return member(m.resolve(n.Child("value"), depth), n.Attr("attr"))
	case n.Is(python.Subscript):
		return m.lookUp(m.resolve(n.Child("value"), depth), n.Child("slice"))
	case n.Is(python.Call):
		return m.resolveCall(n, depth)
	}
	return nil
}

func (m *module) resolveName(name string, depth int) []string {
	if name == "__builtins__" {
		return []string{"builtins"}
	}
	names := slices.Clone(m.imports[name])
	if values := m.values[name]; len(values) > 0 {
		// Following every binding of every busy name would take exponential time.
		for _, value := range values[:min(len(values), depth/2)] {
			if value.Attr("ctx") != "Store" {
				names = append(names, m.resolve(value, depth-2)...)
			}
		}
	} else if names == nil {
		names = append(member(m.stars, name), "builtins."+name)
	}
	return names
}

func (m *module) resolveCall(call *python.Node, depth int) (names []string) {
	args := append(call.List("args"), nil, nil)
	for _, function := range m.resolve(call.Child("func"), depth) {
		switch owner, method := cutLast(function); {
		case function == "builtins.__import__" || function == "importlib.import_module" || function == "importlib.__import__":
			names = append(names, m.nameIn(args[0]))
		case function == "builtins.getattr":
			names = append(names, member(m.resolve(args[0], depth), m.nameIn(args[1]))...)
		case function == "builtins.vars":
			names = append(names, member(m.resolve(args[0], depth), "__dict__")...)
		case method == "get" || method == "pop":
			names = append(names, m.lookUp([]string{owner}, args[0])...)
		}
	}
	return names
}

// lookUp resolves table[key] for the tables that hold modules and their members.
func (m *module) lookUp(tables []string, key *python.Node) (names []string) {
	for _, table := range tables {
		if table == "sys.modules" {
			names = append(names, m.nameIn(key))
		} else if owner, ok := strings.CutSuffix(table, ".__dict__"); ok || table == "builtins" {
			names = append(names, owner+"."+m.nameIn(key))
		}
	}
	return names
}

func (m *module) nameIn(n *python.Node) string {
	if text, ok := m.text(n); ok {
		return text
	}
	return computed
}

func member(owners []string, name string) []string {
	names := make([]string, len(owners))
	for i, owner := range owners {
		names[i] = owner + "." + name
	}
	return names
}

func cutLast(dotted string) (owner, name string) {
	at := strings.LastIndexByte(dotted, '.')
	return dotted[:max(at, 0)], dotted[at+1:]
}

// definition follows a name that is bound only once to what it is bound to.
func (m *module) definition(n *python.Node) *python.Node {
	for range maxAliasDepth {
		values := m.values[n.Attr("id")]
		if len(values) != 1 || values[0].Is(python.Arg) {
			break
		}
		n = values[0]
	}
	return n
}

// function returns this module's version of the function around a node of another version, or nil.
func (m *module) function(n *python.Node) *python.Node {
	around := n.EnclosingFunction()
	for _, candidate := range m.values[around.Attr("name")] {
		if candidate.IsFunction() && candidate.QualifiedName() == around.QualifiedName() {
			return candidate
		}
	}
	return nil
}
