package template

import (
	"slices"
	"strconv"
	"strings"

	"patchpilot/tools/syntax"
)

var (
	functionKinds      = []string{"FunctionDef", "AsyncFunctionDef"}
	loopKinds          = []string{"For", "AsyncFor", "While"}
	comprehensionKinds = []string{"ListComp", "SetComp", "DictComp", "GeneratorExp"}
	jumpKinds          = []string{"Return", "Raise", "Break", "Continue"}
)

// IsStatement reports whether a node is a statement or an except clause.
func IsStatement(n *syntax.Node) bool {
	switch n.Field {
	case "body", "orelse":
		return !n.Parent.Is("IfExp", "Lambda")
	case "finalbody", "handlers":
		return true
	}
	return false
}

// StatementAt returns the innermost statement on a line, or nil.
func StatementAt(root *syntax.Node, line int) *syntax.Node {
	for _, child := range root.Children {
		if (IsStatement(child) || child.Is("match_case")) && child.FirstLine() <= line && line <= child.EndLine {
			if inner := StatementAt(child, line); inner != nil && inner.Line > child.Line {
				return inner
			}
			if IsStatement(child) {
				return child
			}
		}
	}
	return nil
}

// StatementsOn returns StatementAt, and those that start later on that line, after a colon or a semicolon.
func StatementsOn(root *syntax.Node, line int) []*syntax.Node {
	first := StatementAt(root, line)
	if first == nil {
		return nil
	}
	found := []*syntax.Node{first}
	for outer := first; outer != nil && outer.Line <= line; outer = outer.Sibling(1) {
		for n := range outer.All() {
			if n != first && n.Line == line && IsStatement(n) {
				found = append(found, n)
			}
		}
	}
	return found
}

// ownNodes returns the nodes of a statement that run with it: no nested statement, no annotation.
func ownNodes(n *syntax.Node) []*syntax.Node {
	var nodes []*syntax.Node
	for _, child := range n.Children {
		switch {
		case IsStatement(child), child.Line == 0, child.Is("match_case"):
		case child.Field == "annotation", child.Field == "returns", child.Field == "type_params":
		case n.Is("JoinedStr") && child.Is("Constant"), child.Field == "format_spec": // placed only since 3.12
		case child.Is("FormattedValue"):
			nodes = append(nodes, ownNodes(child)...)
		default:
			nodes = append(append(nodes, child), ownNodes(child)...)
		}
	}
	return nodes
}

func isDocstring(n *syntax.Node) bool { return n.Is("Expr") && isString(n.Child("value")) }
func isString(n *syntax.Node) bool    { return n.Is("Constant") && n.Attr("type") == "str" }
func isNone(n *syntax.Node) bool      { return n.Is("Constant") && n.Attr("type") == "NoneType" }
func isCompound(n *syntax.Node) bool  { return n.Child("body") != nil || n.Is("Match") }

// isValue reports whether a node is an expression whose value is used, other than by calling it.
func isValue(n *syntax.Node) bool {
	if n.Is("keyword", "arguments", "arg", "comprehension", "withitem", "alias", "Slice", "Starred", "Yield", "YieldFrom") {
		return false
	}
	if context := n.Attr("ctx"); context == "Store" || context == "Del" {
		return false
	}
	if n.Parent.Is("Expr", "ExceptHandler", "Raise", "ClassDef") || n.Field == "decorator_list" || n.Field == "func" {
		return false
	}
	if n.Is("Tuple") && n.Field == "slice" {
		return false
	}
	return !isReceiver(n) && (!n.Is("Constant") || !n.Parent.Is("UnaryOp"))
}

func isReceiver(n *syntax.Node) bool {
	id := n.Attr("id")
	return (id == "self" || id == "cls") && n.Parent.Is("Attribute")
}

// isCondition reports whether only the truth of an expression matters.
func isCondition(n *syntax.Node) bool {
	switch {
	case n.Field == "test", n.Field == "ifs":
		return true
	case n.Parent.Is("UnaryOp"):
		return n.Parent.Attr("op") == "Not"
	case n.Parent.Is("BoolOp"):
		return isCondition(n.Parent)
	}
	return false
}

// isResult reports whether an expression is all that is returned, yielded or assigned.
func isResult(n *syntax.Node) bool {
	return n.Field == "value" && n.Parent.Is("Return", "Assign", "AnnAssign", "Yield")
}

func integer(n *syntax.Node) (int, bool) {
	if n.Is("UnaryOp") && n.Attr("op") == "USub" {
		value, ok := integer(n.Child("operand"))
		return -value, ok
	}
	value, err := strconv.Atoi(n.Attr("value"))
	return value, err == nil && n.Attr("type") == "int"
}

// siblings returns the list that holds a node, and its index there.
func siblings(n *syntax.Node) ([]*syntax.Node, int) {
	list := n.Parent.List(n.Field)
	return list, slices.Index(list, n)
}

func contains(outer, inner *syntax.Node) bool {
	return outer.Start <= inner.Start && inner.End <= outer.End
}

func mentions(n *syntax.Node, name string) bool {
	for below := range n.All() {
		if below.Is("Name", "Attribute") && below.DottedName() == name {
			return true
		}
	}
	return false
}

// enclosingLoop returns the nearest loop around a node in the same function, or nil.
func enclosingLoop(n *syntax.Node) *syntax.Node {
	if up := n.Enclosing(slices.Concat(loopKinds, functionKinds)...); !up.IsFunction() {
		return up
	}
	return nil
}

// assigned returns the first target of an assignment of any kind, or nil.
func assigned(n *syntax.Node) *syntax.Node {
	if n.Is("AnnAssign", "AugAssign") {
		return n.Child("target")
	}
	if n.Is("Assign") {
		return n.Child("targets")
	}
	return nil
}

func parameters(function *syntax.Node) []*syntax.Node {
	arguments := function.Child("args")
	return slices.Concat(arguments.List("posonlyargs"), arguments.List("args"), arguments.List("kwonlyargs"))
}

func isConstantName(name string) bool {
	return name == strings.ToUpper(name) && name != strings.ToLower(name)
}

func isSpecial(name string) bool { return strings.HasSuffix(name, "__") }

// defaultOf returns the default value of a parameter, or nil.
func defaultOf(parameter *syntax.Node) *syntax.Node {
	named, defaults := parameter.Parent.List("kwonlyargs"), parameter.Parent.List("kw_defaults")
	if parameter.Field != "kwonlyargs" {
		named, defaults = slices.Concat(parameter.Parent.List("posonlyargs"), parameter.Parent.List("args")), parameter.Parent.List("defaults")
	}
	if i := slices.Index(named, parameter) - (len(named) - len(defaults)); i >= 0 && slices.Contains(named, parameter) {
		return defaults[i]
	}
	return nil
}
