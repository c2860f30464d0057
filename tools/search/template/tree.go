package template

import (
	"slices"
	"strconv"
	"strings"

	"patchpilot/tools/python"
)

var (
	functionKinds      = []python.Kind{python.FunctionDef, python.AsyncFunctionDef}
	loopKinds          = []python.Kind{python.For, python.AsyncFor, python.While}
	comprehensionKinds = []python.Kind{python.ListComp, python.SetComp, python.DictComp, python.GeneratorExp}
	jumpKinds          = []python.Kind{python.Return, python.Raise, python.Break, python.Continue}
)

func isDocstring(n *python.Node) bool { return n.Is(python.Expr) && isString(n.Child("value")) }
func isString(n *python.Node) bool    { return n.Is(python.Constant) && n.Attr("type") == "str" }
func isNone(n *python.Node) bool      { return n.Is(python.Constant) && n.Attr("type") == "NoneType" }
func isCompound(n *python.Node) bool  { return n.Child("body") != nil || n.Is(python.Match) }

// isValue reports whether a node is an expression whose value is used, other than by calling it.
func isValue(n *python.Node) bool {
	if n.Is(python.Keyword, python.Arguments, python.Arg, python.Comprehension, python.WithItem, python.Alias, python.Slice, python.Starred, python.Yield, python.YieldFrom) {
		return false
	}
	if context := n.Attr("ctx"); context == "Store" || context == "Del" {
		return false
	}
	if n.Parent.Is(python.Expr, python.ExceptHandler, python.Raise, python.ClassDef) || n.Field == "decorator_list" || n.Field == "func" {
		return false
	}
	if n.Is(python.Tuple) && n.Field == "slice" {
		return false
	}
	return !isReceiver(n) && (!n.Is(python.Constant) || !n.Parent.Is(python.UnaryOp))
}

func isReceiver(n *python.Node) bool {
	id := n.Attr("id")
	return (id == "self" || id == "cls") && n.Parent.Is(python.Attribute)
}

// isCondition reports whether only the truth of an expression matters.
func isCondition(n *python.Node) bool {
	switch {
	case n.Field == "test", n.Field == "ifs":
		return true
	case n.Parent.Is(python.UnaryOp):
		return n.Parent.Attr("op") == "Not"
	case n.Parent.Is(python.BoolOp):
		return isCondition(n.Parent)
	}
	return false
}

// isResult reports whether an expression is all that is returned, yielded or assigned.
func isResult(n *python.Node) bool {
	return n.Field == "value" && n.Parent.Is(python.Return, python.Assign, python.AnnAssign, python.Yield)
}

func integer(n *python.Node) (int, bool) {
	if n.Is(python.UnaryOp) && n.Attr("op") == "USub" {
		value, ok := integer(n.Child("operand"))
		return -value, ok
	}
	value, err := strconv.Atoi(n.Attr("value"))
	return value, err == nil && n.Attr("type") == "int"
}

// siblings returns the list that holds a node, and its index there.
func siblings(n *python.Node) ([]*python.Node, int) {
	list := n.Parent.List(n.Field)
	return list, slices.Index(list, n)
}

func contains(outer, inner *python.Node) bool {
	return outer.Start <= inner.Start && inner.End <= outer.End
}

func mentions(n *python.Node, name string) bool {
	return n.Has(func(part *python.Node) bool {
		return part.Is(python.Name, python.Attribute) && part.DottedName() == name
	})
}

// enclosingLoop returns the nearest loop around a node in the same function, or nil.
func enclosingLoop(n *python.Node) *python.Node {
	if up := n.Enclosing(slices.Concat(loopKinds, functionKinds)...); !up.IsFunction() {
		return up
	}
	return nil
}

// assigned returns the first target of an assignment of any kind, or nil.
func assigned(n *python.Node) *python.Node {
	if n.Is(python.AnnAssign, python.AugAssign) {
		return n.Child("target")
	}
	if n.Is(python.Assign) {
		return n.Child("targets")
	}
	return nil
}

func isConstantName(name string) bool {
	return name == strings.ToUpper(name) && name != strings.ToLower(name)
}

func isSpecial(name string) bool { return strings.HasSuffix(name, "__") }

// defaultOf returns the default value of a parameter, or nil.
func defaultOf(parameter *python.Node) *python.Node {
	named, defaults := parameter.Parent.List("kwonlyargs"), parameter.Parent.List("kw_defaults")
	if parameter.Field != "kwonlyargs" {
		named, defaults = slices.Concat(parameter.Parent.List("posonlyargs"), parameter.Parent.List("args")), parameter.Parent.List("defaults")
	}
	if i := slices.Index(named, parameter) - (len(named) - len(defaults)); i >= 0 && slices.Contains(named, parameter) {
		return defaults[i]
	}
	return nil
}
