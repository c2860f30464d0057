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
	return n.Has(func(part *syntax.Node) bool { return part.Is("Name", "Attribute") && part.DottedName() == name })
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
