package template

import (
	"strings"

	"patchpilot/tools/python"
)

// slips holds, for each operator, those that are often meant instead.
var slips = map[string][]string{
	"+":  {"-", "*", "|"},
	"-":  {"+", "*"},
	"*":  {"/", "+", "//", "**"},
	"/":  {"*", "//", "%"},
	"//": {"/", "%", "*"},
	"%":  {"//", "/"},
	"**": {"*"},
	"&":  {"|", "^"},
	"|":  {"&", "^"},
	"^":  {"&", "|", "**"},
	"<<": {">>"},
	">>": {"<<"},

	"<":      {"<=", ">", ">=", "!=", "=="},
	"<=":     {"<", ">=", ">", "==", "!="},
	">":      {">=", "<", "<=", "!=", "=="},
	">=":     {">", "<=", "<", "==", "!="},
	"==":     {"!=", "<=", ">=", "<", ">", "in", "is"},
	"!=":     {"==", "<", ">", "<=", ">=", "not in", "is not"},
	"is":     {"is not", "=="},
	"is not": {"is", "!="},
	"in":     {"not in", "=="},
	"not in": {"in", "!="},
}

var anyArithmetic = strings.Fields("+ - * / // % & |")

// otherOperators returns those that may have been meant for an operator of arithmetic.
func otherOperators(symbol string) []term {
	var others []term
	for _, other := range slips[symbol] {
		others = append(others, term{text: other, features: slip(symbol, other)})
	}
	for _, other := range anyArithmetic {
		others = append(others, term{text: other, features: slip("any", other)})
	}
	return others
}

func slip(written, meant string) features { return is("slip/" + written + " to " + meant) }

func changeOperator(s site, n *python.Node) {
	if !n.Is(python.BinOp) {
		return
	}
	symbol, left, right := symbolOf(n), n.Child("left"), n.Child("right")
	token, found := s.between(left, right, symbol)
	if !found {
		return
	}
	s = s.with(when(s.scope.kindOf(n).isCollection() && s.scope.kindOf(n) != set && !s.crashedHere(), "operator/on-collection"))
	for _, other := range otherOperators(symbol) {
		token.Text = other.text
		s.offer("change an operator", token, other.features)
		if bindingOf(other.text) != bindingOf(symbol) {
			s.replace(n, binary(s.term(left), other.text, s.term(right)), "change an operator", other.features, is("operator/grouping-kept"))
		}
	}
}

func changeComparison(s site, n *python.Node) {
	if !n.Is(python.Compare) {
		return
	}
	for i, name := range strings.Split(n.Attr("ops"), ",") {
		token, found := s.between(n.Children[i], n.Children[i+1], symbols[name])
		if !found {
			continue
		}
		for _, other := range slips[token.Text] {
			unusual := when(isNone(n.Children[i+1]) && !strings.HasPrefix(other, "is"), "comparison/with-none")
			orders := when(strings.ContainsAny(other, "<>") && !strings.ContainsAny(token.Text, "<>") && s.scope.kindOf(n.Children[i+1]) == text, "comparison/orders-text")
			s.offer("change a comparison", replacing(token.Start, token.End, other), slip(token.Text, other), unusual, orders)
		}
	}
}

func changeConnective(s site, n *python.Node) {
	if !n.Is(python.BoolOp) {
		return
	}
	other := map[string]string{"and": "or", "or": "and"}[symbolOf(n)]
	var all []Splice
	for i := range len(n.Children) - 1 {
		if token, found := s.between(n.Children[i], n.Children[i+1], symbolOf(n)); found {
			token.Text = other
			all = append(all, token)
			s.offer("swap and with or", token)
		}
	}
	if len(all) > 0 {
		s.offerAll("swap and with or", all, is("connective/all"))
	}
	if len(n.Children) == 2 {
		s.replace(n, binary(s.term(n.Children[0]), other, s.term(n.Children[1])), "swap and with or", is("connective/grouping-kept"))
	}
}

func changeSign(s site, n *python.Node) {
	switch operand := n.Child("operand"); {
	case n.Attr("op") == "USub", n.Attr("op") == "Invert":
		s.replace(n, s.term(operand), "change a sign", is("sign/dropped"))
	case isValue(n) && !n.Is(python.Constant) && !isCondition(n) && !n.Parent.Is(python.UnaryOp):
		unsigned := strings.TrimPrefix(s.term(n).within(bindSign), "+")
		s.replace(n, atom("-"+unsigned), "change a sign", s.expected(n).fit(number))
	}
}

func swapOperands(s site, n *python.Node) {
	if !n.Is(python.BinOp, python.BoolOp, python.Compare) || len(n.Children) != 2 {
		return
	}
	switch symbolOf(n) {
	case "+", "|":
		s = s.with(when(s.scope.kindOf(n) == number, "swap-operands/commutes"))
	case "and", "or", "in", "not in":
		s = s.with(is("swap-operands/logical"))
	case "-", "/", "//", "%", "**", "<<", ">>":
	default:
		return
	}
	s.replace(n, binary(s.term(n.Children[1]), symbolOf(n), s.term(n.Children[0])), "swap two operands")
}

func dropOperand(s site, n *python.Node) {
	switch {
	case n.Is(python.BinOp):
		for i, kept := range n.Children {
			s.replace(n, s.term(kept), "drop an operand", when(n.Children[1-i].Is(python.Constant), "drop-operand/constant"))
		}
	case n.Is(python.BoolOp) && len(n.Children) == 2:
		for _, kept := range n.Children {
			s.replace(n, s.term(kept), "drop a condition", is("drop-operand/condition"))
		}
	case n.Is(python.BoolOp):
		for _, dropped := range n.Children {
			s.offer("drop a condition", s.without(dropped, n.Children), is("drop-operand/condition"))
		}
	case n.Is(python.IfExp):
		body, otherwise := n.Child("body"), n.Child("orelse")
		s.offerAll("swap two branches", []Splice{s.put(body, s.term(otherwise)), s.put(otherwise, s.term(body))}, is("drop-operand/swap-branches"))
		s.replace(n, s.term(body), "drop a condition", is("drop-operand/branch"))
		s.replace(n, s.term(otherwise), "drop a condition", is("drop-operand/branch"))
	}
}

// regroup moves parentheses: a + b * c against (a + b) * c.
func regroup(s site, n *python.Node) {
	if !n.Is(python.BinOp, python.BoolOp) || len(n.Children) != 2 {
		return
	}
	outer, left, right := symbolOf(n), n.Children[0], n.Children[1]
	if left.Is(n.Kind) && len(left.Children) == 2 {
		rest := binary(s.term(left.Children[1]), outer, s.term(right))
		s.replace(n, binary(s.term(left.Children[0]), symbolOf(left), rest), "move parentheses", when(outer == symbolOf(left), "regroup/same-operator"))
	}
	if right.Is(n.Kind) && len(right.Children) == 2 {
		first := binary(s.term(left), outer, s.term(right.Children[0]))
		s.replace(n, binary(first, symbolOf(right), s.term(right.Children[1])), "move parentheses", is("regroup/leftwards"))
	}
	if left.Attr("op") == "Not" {
		s.replace(n, not(binary(s.term(left.Child("operand")), outer, s.term(right))), "move parentheses", is("regroup/under-not"))
	}
}
