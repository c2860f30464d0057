package template

import (
	"strings"

	"patchpilot/tools/python"
)

// binding is how tightly an expression holds together, as in Python's table of precedence.
type binding int

const (
	bindTuple binding = iota
	bindLambda
	bindIf
	bindOr
	bindAnd
	bindNot
	bindCompare
	bindBitOr
	bindBitXor
	bindBitAnd
	bindShift
	bindSum
	bindProduct
	bindSign
	bindPower
	bindAwait
	bindAtom
)

var symbols = map[string]string{
	"Add": "+", "Sub": "-", "Mult": "*", "Div": "/", "FloorDiv": "//", "Mod": "%", "Pow": "**", "MatMult": "@",
	"BitAnd": "&", "BitOr": "|", "BitXor": "^", "LShift": "<<", "RShift": ">>", "And": "and", "Or": "or",
	"Eq": "==", "NotEq": "!=", "Lt": "<", "LtE": "<=", "Gt": ">", "GtE": ">=",
	"Is": "is", "IsNot": "is not", "In": "in", "NotIn": "not in",
}

func bindingOf(symbol string) binding {
	switch symbol {
	case "or":
		return bindOr
	case "and":
		return bindAnd
	case "|":
		return bindBitOr
	case "^":
		return bindBitXor
	case "&":
		return bindBitAnd
	case "<<", ">>":
		return bindShift
	case "+", "-":
		return bindSum
	case "*", "/", "//", "%", "@":
		return bindProduct
	case "**":
		return bindPower
	}
	return bindCompare
}

// symbolOf spells the operator of a node; it is "" for a chain of comparisons.
func symbolOf(n *python.Node) string { return symbols[n.Attr("op")+n.Attr("ops")] }

// term is the text of an expression, with what is needed to put it in another place.
type term struct {
	text     string
	binds    binding
	kind     kind
	features features // what speaks for it among its alternatives
	score    float64  // of those, while it is being sorted
}

func atom(text string) term {
	if strings.HasPrefix(text, "-") {
		return term{text: text, binds: bindSign}
	}
	return term{text: text, binds: bindAtom}
}

// as gives the term a kind, and more features.
func (t term) as(k kind, more ...features) term {
	t.kind = k
	return t.with(more...)
}

func (t term) with(more ...features) term {
	t.features = t.features.Plus(more...)
	return t
}

// isUnused reports whether the term is a variable of the function that nothing reads.
func (t term) isUnused() bool { return t.features.Has("variable/unused-local") }

// within spells the term for a place that needs at least the given binding.
func (t term) within(need binding) string {
	if t.binds < need {
		return "(" + t.text + ")"
	}
	return t.text
}

// then appends an attribute, a call or a subscript.
func (t term) then(suffix string) term { return atom(t.within(bindAtom) + suffix) }

func call(function string, arguments ...term) term {
	texts := make([]string, len(arguments))
	for i, argument := range arguments {
		texts[i] = argument.within(bindLambda)
	}
	return atom(function + "(" + strings.Join(texts, ", ") + ")")
}

func binary(left term, symbol string, right term) term {
	binds := bindingOf(symbol)
	needLeft, needRight := operandBindings(binds)
	return term{text: left.within(needLeft) + " " + symbol + " " + right.within(needRight), binds: binds}
}

func operandBindings(binds binding) (left, right binding) {
	switch binds {
	case bindOr, bindAnd:
		return binds, binds
	case bindCompare:
		return bindBitOr, bindBitOr
	case bindPower:
		return bindAwait, bindSign
	}
	return binds, binds + 1
}

func not(t term) term { return term{text: "not " + t.within(bindNot), binds: bindNot} }

func choice(value, condition, otherwise term) term {
	text := value.within(bindOr) + " if " + condition.within(bindOr) + " else " + otherwise.within(bindIf)
	return term{text: text, binds: bindIf}
}

func nodeBinding(n *python.Node, source string) binding {
	switch n.Kind {
	case python.BinOp, python.BoolOp:
		return bindingOf(symbolOf(n))
	case python.Compare:
		return bindCompare
	case python.UnaryOp:
		if n.Attr("op") == "Not" {
			return bindNot
		}
		return bindSign
	case python.IfExp:
		return bindIf
	case python.Lambda:
		return bindLambda
	case python.Await:
		return bindAwait
	case python.NamedExpr, python.Yield, python.YieldFrom:
		return bindTuple
	case python.Tuple:
		if !strings.HasPrefix(source, "(") || !strings.HasSuffix(source, ")") {
			return bindTuple
		}
	}
	return bindAtom
}

// slotBinding is the least binding that the place of a node takes without parentheses.
func slotBinding(n *python.Node) binding {
	switch parent := n.Parent; {
	case parent.Is(python.BinOp, python.BoolOp, python.Compare):
		left, right := operandBindings(bindingOf(symbolOf(parent)))
		if n.Field == "left" {
			return left
		}
		return right
	case parent.Is(python.UnaryOp):
		return nodeBinding(parent, "")
	case parent.Is(python.Attribute, python.Subscript, python.Await) && n.Field == "value", n.Field == "func":
		return bindAtom
	case parent.Is(python.IfExp) && n.Field != "orelse", parent.Is(python.Comprehension):
		return bindOr
	case parent.Is(python.Starred):
		return bindBitOr
	case isResult(n), n.Field == "slice":
		return bindTuple
	}
	return bindLambda
}
