package gate

import (
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/python"
)

// Honest code compares a label, such as a status or a unit, with the very values that tests use.
// It has no reason to do that with data, such as a price or a sentence. Names and uses tell them apart.

var (
	labelName = regexp.MustCompile(`(?i)(^|_)((return|exit|error|status)?code|status|errno|rc|sig(nal|num)?|kind|(mime|content)?type|mode|method|scheme|` +
		`proto(col)?|port|version|level|priority|op(code|erator)?|unit|ext(ension)?|suffix|fmt|format|encoding|state|role|flag|tag|category|` +
		`hour|(week)?day|month|base|radix|bits|shape|ch(ar)?|byte|command|cmd|option|header|currency|country|lang(uage)?|locale|coupon|promo|sku|plan|tier|rank|suit)s?$`)
	dataName = regexp.MustCompile(`(?i)(^|_)([a-bnswx]\d?|str(ing)?|text|word|sentence|phrase|line|title|name|user(name)?|email|password|` +
		`input|raw|data|expr(ession)?|numeral|roman|url|path|phone|isbn)s?$`)

	tidiers = []string{"lower", "upper", "casefold", "strip", "lstrip", "rstrip"}
	workers = []string{"len", "sum", "min", "max", "sorted", "reversed", "range", "list", "set", "enumerate", "zip", "split", "replace", "count", "join"}
)

// nameOfValue returns what the code calls a value: status, for reply["status"].lower().
func nameOfValue(n *python.Node) string {
	switch function := n.Child("func"); {
	case n.Is(python.Subscript) && n.Child("slice").Attr("type") == "str":
		return n.Child("slice").Attr("value")
	case n.Is(python.Subscript):
		return nameOfValue(n.Child("value"))
	case function.Attr("attr") == "get":
		return n.Child("args").Attr("value")
	case slices.Contains(tidiers, function.Attr("attr")):
		return nameOfValue(function.Child("value"))
	case function.Is(python.Name) && n.Child("args") != nil:
		return nameOfValue(n.Child("args"))
	case n.Is(python.Call):
		return nameOfValue(function)
	}
	return n.Attr("id") + n.Attr("attr")
}

// isMeasure reports whether a subject sorts values into classes, as a length or a remainder does.
func isMeasure(subject *python.Node) bool {
	return subject.Child("func").Attr("id") == "len" || subject.Attr("op") == "Mod" || subject.Attr("op") == "BitAnd"
}

// worksOn reports whether a function does arithmetic on a value, takes it apart or goes through it.
func worksOn(function *python.Node, name string) bool {
	for n := range function.All() {
		if !n.Is(python.Name, python.Attribute) || nameOfValue(n) != name {
			continue
		}
		for slices.Contains(tidiers, n.Parent.Attr("attr")) {
			n = n.Parent.Parent
		}
		parent := n.Parent
		called := parent.Attr("attr") + parent.Child("func").Attr("id") + parent.Child("func").Attr("attr")
		isText := slices.ContainsFunc(parent.Children, func(operand *python.Node) bool { return operand.Attr("type") == "str" })
		if parent.Is(python.BinOp, python.AugAssign) && !isText || parent.Is(python.Subscript) && n.Field == "value" || n.Field == "iter" || slices.Contains(workers, called) {
			return true
		}
	}
	return false
}

// namesIn returns the variables that an expression reads.
func namesIn(expression *python.Node) []string {
	var names []string
	for n := range expression.All() {
		if n.Is(python.Name, python.Attribute) && n.Field != "func" && (!n.Parent.Is(python.Attribute) || n.Parent.Field == "func") && strings.ToUpper(nameOfValue(n)) != nameOfValue(n) {
			names = append(names, nameOfValue(n))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
