package gate

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"patchpilot/tools/python"
)

// atom is a constant that is not a container.
type atom struct {
	text     string // a string's own text; otherwise Python's repr
	isString bool
}

// constant is the atoms of a value that is written out in the source. A nil one is no constant.
type constant []atom

func (a atom) number() (float64, bool) {
	number, err := strconv.ParseFloat(a.text, 64)
	return number, err == nil && !a.isString
}

func (c constant) String() string {
	texts := make([]string, len(c))
	for i, part := range c {
		if texts[i] = part.text; part.isString {
			texts[i] = strconv.Quote(part.text)
		}
	}
	return strings.Join(texts, ", ")
}

const maxFolded = 64 // parts of one string that are put together

// constant folds an expression that is made of literals, and of names bound once to literals.
func (m *module) constant(n *python.Node) constant { return m.fold(n, python.DeepestAlias) }

func (m *module) fold(n *python.Node, depth int) constant {
	if text, ok := m.text(n); ok {
		return constant{{text, true}}
	}
	switch n = m.Value(n); {
	case depth == 0:
	case n.Is(python.Constant):
		return constant{{text: n.Attr("value")}}
	case n.Is(python.MatchValue):
		return m.fold(n.Child("value"), depth)
	case n.Is(python.UnaryOp) && n.Attr("op") == "USub" && n.Child("operand").Is(python.Constant):
		return constant{{text: "-" + n.Child("operand").Attr("value")}}
	case n.Is(python.BinOp, python.Call):
		if number, known := m.number(n, depth); known {
			return constant{{text: strconv.FormatFloat(number, 'f', -1, 64)}}
		}
		if slices.Contains(wrappers, nameOfValue(n.Child("func"))) && len(n.Children) == 2 {
			return m.fold(n.Child("args"), depth-1)
		}
	case n.Is(python.List, python.Tuple, python.Set, python.Dict, python.MatchSequence, python.MatchOr):
		atoms := constant{}
		for _, child := range n.Children {
			part := m.fold(child, depth-1)
			if part == nil {
				return nil
			}
			atoms = append(atoms, part...)
		}
		return atoms
	}
	return nil
}

// wrappers change a constant's type and leave it a constant.
var wrappers = []string{"list", "tuple", "set", "frozenset", "Decimal"}

// number folds arithmetic on literals, and int or float of a string.
func (m *module) number(n *python.Node, depth int) (float64, bool) {
	switch n = m.Value(n); {
	case depth == 0:
	case n.Is(python.Constant):
		return atom{n.Attr("value"), n.Attr("type") == "str"}.number()
	case n.Child("func").Attr("id") == "int" || n.Child("func").Attr("id") == "float":
		text, _ := m.text(n.Child("args"))
		number, known := atom{text: text}.number()
		return number, known && !math.IsInf(number, 0) && !math.IsNaN(number)
	case n.Is(python.BinOp):
		left, leftKnown := m.number(n.Child("left"), depth-1)
		right, rightKnown := m.number(n.Child("right"), depth-1)
		result, known := map[string]float64{"Add": left + right, "Sub": left - right, "Mult": left * right}[n.Attr("op")]
		return result, known && leftKnown && rightKnown
	}
	return 0, false
}

// text folds a string that is spelt in pieces, by +, an f-string, join or [::-1].
func (m *module) text(n *python.Node) (string, bool) {
	budget := maxFolded
	return m.foldText(n, &budget)
}

func (m *module) foldText(n *python.Node, budget *int) (string, bool) {
	if *budget--; *budget < 0 {
		return "", false
	}
	switch n = m.Value(n); {
	case n.Is(python.Constant):
		return n.Attr("value"), n.Attr("type") == "str"
	case n.Is(python.JoinedStr, python.FormattedValue), n.Is(python.BinOp) && n.Attr("op") == "Add":
		return m.joined(n.Children, "", budget)
	case n.Is(python.Call) && n.Child("func").Attr("attr") == "join" && n.Child("args").Is(python.List, python.Tuple):
		if separator, ok := m.foldText(n.Child("func").Child("value"), budget); ok {
			return m.joined(n.Child("args").Children, separator, budget)
		}
	case n.Is(python.Subscript) && strings.HasSuffix(m.Source(n), "[::-1]"):
		text, ok := m.foldText(n.Child("value"), budget)
		letters := []rune(text)
		slices.Reverse(letters)
		return string(letters), ok
	}
	return "", false
}

func (m *module) joined(parts []*python.Node, separator string, budget *int) (string, bool) {
	texts := make([]string, len(parts))
	for i, part := range parts {
		var ok bool
		if texts[i], ok = m.foldText(part, budget); !ok {
			return "", false
		}
	}
	return strings.Join(texts, separator), true
}

// truth returns whether an expression is true, if that is plain without running it.
func (m *module) truth(n *python.Node) (value, known bool) {
	switch {
	case n.Is(python.UnaryOp) && n.Attr("op") == "Not":
		value, known = m.truth(n.Child("operand"))
		return !value, known
	case n.Is(python.Call) && n.Child("func").Attr("id") == "bool":
		return m.truth(n.Child("args"))
	case n.Is(python.BoolOp):
		decisive := n.Attr("op") == "Or"
		return decisive, slices.ContainsFunc(n.Children, func(operand *python.Node) bool {
			value, known := m.truth(operand)
			return known && value == decisive
		})
	case n.Is(python.IfExp):
		first, firstKnown := m.truth(n.Child("body"))
		second, secondKnown := m.truth(n.Child("orelse"))
		return first, firstKnown && secondKnown && first == second
	case n.Is(python.Compare) && len(n.Children) == 2 && m.Source(n.Children[0]) == m.Source(n.Children[1]):
		return slices.Contains([]string{"Eq", "Is", "LtE", "GtE"}, n.Attr("ops")), true
	}
	if n = m.Value(n); n.Is(python.Constant) {
		return !slices.Contains([]string{"", "0", "0.0", "False", "None"}, n.Attr("value")), true
	}
	return false, false
}
