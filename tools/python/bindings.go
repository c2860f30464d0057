package python

import (
	"slices"
	"strconv"
	"strings"
)

// DeepestAlias is how far a name is followed through other names.
const DeepestAlias = 8

// Imported returns the full name of what an alias imports. A relative one starts with a dot.
func (n *Node) Imported() string {
	from := n.Parent.importSource()
	if from != "" && !strings.HasSuffix(from, ".") {
		from += "."
	}
	return from + n.Attr("name")
}

// importSource returns what stands after "from" in an import.
func (n *Node) importSource() string {
	level, _ := strconv.Atoi(n.Attr("level")) // absent means absolute
	return strings.Repeat(".", level) + n.Attr("module")
}

// Origin returns the full name of what an alias binds: for import a.b, that is a.
func (n *Node) Origin() string {
	if n.Parent.Is(Import) && n.Attr("asname") == "" {
		return n.BoundNames()[0]
	}
	return n.Imported()
}

// Assigned returns the expression that is stored in a target, or the target if that is not plain.
func (n *Node) Assigned() *Node {
	parent := n.Parent
	if value := parent.Child("value"); value != nil && parent.Is(Assign, AnnAssign, NamedExpr) {
		return value
	}
	if parent.Is(Tuple, List) {
		if values := parent.Assigned().List("elts"); len(values) == len(parent.Children) {
			return values[slices.Index(parent.Children, n)]
		}
	}
	return n
}

// bindings is Defined for every scope at once. Few callers need it, so it is made on demand.
type bindings struct {
	imports map[string][]string
	values  map[string][]*Node
}

func (m *Module) bind() bindings {
	b := bindings{map[string][]string{}, map[string][]*Node{}}
	for n := range m.Root.All() {
		switch {
		case n.Is(Alias):
			b.imports[n.BoundNames()[0]] = append(b.imports[n.BoundNames()[0]], n.Origin())
		case n.IsFunction(), n.Is(Arg):
			b.values[n.Attr("name")+n.Attr("arg")] = append(b.values[n.Attr("name")+n.Attr("arg")], n)
		case n.Is(Name) && n.Attr("ctx") == "Store":
			b.values[n.Attr("id")] = append(b.values[n.Attr("id")], n.Assigned())
		}
	}
	return b
}

// Imports returns the Origin of every import in any scope, by the name that it binds, which may be "*".
func (m *Module) Imports() map[string][]string { return m.bindings().imports }

// Values returns the expressions, defs and parameters that a name is bound to, in any scope.
func (m *Module) Values(name string) []*Node { return m.bindings().values[name] }

// Value follows a name that is bound only once to what it is bound to. Any other node stands for itself.
func (m *Module) Value(n *Node) *Node {
	for range DeepestAlias {
		values := m.Values(n.Attr("id"))
		if len(values) != 1 || values[0].Is(Arg) {
			break
		}
		n = values[0]
	}
	return n
}

// Meaning gives the dotted names for which an expression may stand.
type Meaning func(*Node) []string

// Meanings follows an expression through imports and assignments, to names such as os.path.join and
// builtins.len. Scopes are ignored, so it errs towards too many. What is neither a name nor an
// attribute is left to computed, which is given the means to resolve its parts.
func (m *Module) Meanings(n *Node, computed func(*Node, Meaning) []string) []string {
	return m.meanings(n, computed, DeepestAlias)
}

func (m *Module) meanings(n *Node, computed func(*Node, Meaning) []string, depth int) []string {
	switch {
	case depth == 0:
		return nil
	case n.Is(Alias):
		return []string{n.Imported()}
	case n.Is(Attribute):
		return Qualified(m.meanings(n.Child("value"), computed, depth), n.Attr("attr"))
	case !n.Is(Name):
		return computed(n, func(part *Node) []string { return m.meanings(part, computed, depth) })
	case n.Attr("id") == "__builtins__":
		return []string{"builtins"}
	}
	name := n.Attr("id")
	names, values := slices.Clone(m.Imports()[name]), m.Values(name)
	if names == nil && values == nil {
		for _, star := range m.Imports()["*"] {
			names = append(names, strings.TrimSuffix(star, "*")+name)
		}
		return append(names, "builtins."+name)
	}
	// Following every binding of every busy name would take exponential time.
	for _, value := range values[:min(len(values), depth/2)] {
		if value.Attr("ctx") != "Store" {
			names = append(names, m.meanings(value, computed, depth-2)...)
		}
	}
	return names
}

// Qualified returns a name as a member of each of some owners.
func Qualified(owners []string, name string) []string {
	names := make([]string, len(owners))
	for i, owner := range owners {
		names[i] = owner + "." + name
	}
	return names
}
