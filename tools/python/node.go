// Package python understands Python source. A Parser asks the project's own interpreter to decode
// bytes and to build a tree, whose offsets let an edit be spliced into the text, and a Resolver
// follows names through those trees. TokenLength and ParseOutline read text that need not compile.
package python

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// File is a parsed Python source. It is shared between callers and must not be changed.
type File struct {
	Text string
	Root *Node  // nil when Err is set
	Err  *Error // the interpreter's complaint, if the text does not compile
}

// Source returns the text of a node.
func (f *File) Source(n *Node) string { return f.Text[n.Start:n.End] }

// Error is a SyntaxError.
type Error struct {
	Message string `json:"message"`
	Line    int    `json:"line"`
	Column  int    `json:"column"` // in characters, from 1
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Node is a node of Python's ast module, under the same class and field names.
//
// Fields that hold no node are in Attrs, as text: id, attr, name, arg, module, level; op and ctx as
// class names (Add, Load); lists such as ops and Global's names joined by commas. A Constant has
// "type" (str, bytes, int, float, bool, NoneType...) and "value": the string itself for a str,
// otherwise its repr. Absent entries of a list (a Dict's key for **) are nodes of Kind Absent.
// Nodes to which Python gives no position (Module, arguments, comprehension) span their children.
type Node struct {
	Kind          Kind
	Field         string // the field of Parent that holds this node
	Start, End    int    // byte offsets into File.Text; a def starts after its decorators
	Line, EndLine int
	Attrs         []Attr
	Children      []*Node
	Parent        *Node
}

// Attr is a field of a node that holds a plain value.
type Attr struct{ Name, Value string }

// Is reports whether the node exists and has one of the kinds.
func (n *Node) Is(kinds ...Kind) bool {
	for _, kind := range kinds {
		if n != nil && n.Kind == kind {
			return true
		}
	}
	return false
}

// Attr returns a plain field, or "" if there is none.
func (n *Node) Attr(name string) string {
	if n != nil {
		for _, attr := range n.Attrs {
			if attr.Name == name {
				return attr.Value
			}
		}
	}
	return ""
}

// Child returns the first node in a field, or nil.
func (n *Node) Child(field string) *Node {
	if n != nil {
		for _, child := range n.Children {
			if child.Field == field {
				return child
			}
		}
	}
	return nil
}

// List returns the nodes in a field.
func (n *Node) List(field string) []*Node {
	if n == nil {
		return nil
	}
	var nodes []*Node
	for _, child := range n.Children {
		if child.Field == field {
			nodes = append(nodes, child)
		}
	}
	return nodes
}

// All yields the node and everything below it, parents first.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if n == nil {
		return true
	}
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// IsFunction reports whether the node is a def, async or not.
func (n *Node) IsFunction() bool { return n.Is(FunctionDef, AsyncFunctionDef) }

// EnclosingFunction returns the nearest def around the node, or nil.
func (n *Node) EnclosingFunction() *Node { return n.Enclosing(FunctionDef, AsyncFunctionDef) }

// Enclosing returns the nearest ancestor of one of the kinds, or nil.
func (n *Node) Enclosing(kinds ...Kind) *Node {
	for up := n.Parent; up != nil; up = up.Parent {
		if up.Is(kinds...) {
			return up
		}
	}
	return nil
}

// FirstLine returns the line on which a statement starts, decorators included.
func (n *Node) FirstLine() int {
	if decorator := n.Child("decorator_list"); decorator != nil {
		return decorator.Line
	}
	return n.Line
}

// QualifiedName joins the names of the classes and functions down to this node, as in Cart.total.
func (n *Node) QualifiedName() string {
	var name string
	for up := n; up != nil; up = up.Parent {
		if up.IsFunction() || up.Is(ClassDef) {
			name = up.Attr("name") + "." + name
		}
	}
	return strings.TrimSuffix(name, ".")
}

// DottedName spells a Name or a chain of attributes, as in os.path.join, and is "" for other nodes.
func (n *Node) DottedName() string {
	if n.Is(Attribute) {
		if owner := n.Child("value").DottedName(); owner != "" {
			return owner + "." + n.Attr("attr")
		}
		return ""
	}
	return n.Attr("id")
}

// LastName is the name of a variable, the last part of an attribute, or that of what a call calls.
func (n *Node) LastName() string {
	if n.Is(Call) {
		return n.Child("func").LastName()
	}
	return n.Attr("id") + n.Attr("attr")
}

// Sibling returns the node so many places on in the same list, or nil.
func (n *Node) Sibling(places int) *Node {
	list := n.Parent.List(n.Field)
	if i := slices.Index(list, n) + places; i >= 0 && i < len(list) {
		return list[i]
	}
	return nil
}

// Binds reports whether a name is a parameter, or is assigned, anywhere below the node.
func (n *Node) Binds(name string) bool {
	return n.Has(func(part *Node) bool {
		return part.Is(Arg) && part.Attr("arg") == name || part.Attr("id") == name && part.Attr("ctx") == "Store"
	})
}

// Reads reports whether a variable is read anywhere below the node.
func (n *Node) Reads(name string) bool {
	return n.Has(func(part *Node) bool { return part.Attr("id") == name && part.Attr("ctx") == "Load" })
}

// Has reports whether the node, or one below it, is as asked.
func (n *Node) Has(wanted func(*Node) bool) bool {
	return !n.walk(func(part *Node) bool { return !wanted(part) })
}

// Parameters returns the named parameters of a def or a lambda.
func (n *Node) Parameters() []*Node {
	arguments := n.Child("args")
	return slices.Concat(arguments.List("posonlyargs"), arguments.List("args"), arguments.List("kwonlyargs"))
}

// NameAt returns where in its file a node itself spells a name, or -1.
func (n *Node) NameAt(file *File, name string) int {
	at := -1
	switch {
	case n.Is(Name, Attribute) && n.LastName() == name:
		at = n.End - len(name)
	case n.Is(Keyword, Arg) && n.Attr("arg") == name:
		at = n.Start
	case n.Is(Import, ImportFrom), n.Is(FunctionDef, AsyncFunctionDef, ClassDef) && n.Attr("name") == name:
		if found := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`).FindStringIndex(file.Source(n)); found != nil {
			at = n.Start + found[0]
		}
	}
	if at < 0 || !strings.HasPrefix(file.Text[min(at, len(file.Text)):], name) { // before 3.12, places inside an f-string can be wrong
		return -1
	}
	return at
}
