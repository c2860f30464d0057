package template

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"patchpilot/tools/naming"
	"patchpilot/tools/syntax"
)

// roundNumbers are limits and factors of units, which are mistaken for their neighbours in a group.
var roundNumbers = naming.Groups(`10 100 1000, 1000 1024, 12 24 60, 60 360 3600, 3600 86400, 365 366 360, 28 29 30 31, 4 100 400,
	127 128 255 256, 90 180 360, 2 8 10 16, 8 16 32 64, 65535 65536, 5 7`)

func changeNumber(s site, n *syntax.Node) {
	literal := n
	if n.Attr("op") == "USub" {
		literal = n.Child("operand")
	}
	value, err := strconv.ParseFloat(literal.Attr("value"), 64)
	if !literal.Is("Constant") || s.scope.kindOf(literal) != number || err != nil || n.Parent.Attr("op") == "USub" || value > 1<<53 {
		return
	}
	if literal != n {
		value = -value
	}
	try := func(other, prior float64) {
		if other != value && !isIdentity(n, other) && !math.IsNaN(other) && !math.IsInf(other, 0) {
			s.replace(n, atom(spellLike(s.Source(literal), other)), prior, "change a number")
		}
	}
	whole := when(value != math.Trunc(value), 0.15)
	try(value+1, 0.6*whole*when(value == -1, 0.8))
	try(value-1, 0.65*whole*when(value == 0, 0.5))
	try(0, 0.25)
	try(1, 0.2)
	try(-value, 0.25*when(n.Parent.Is("BinOp", "AugAssign"), 0.2))
	for _, other := range []float64{-1, 2, value + 2, value - 2, value * 2, value * 10} {
		try(other, 0.05)
	}
	if literal.Attr("type") == "float" || math.Mod(value, 10) == 0 {
		try(value/10, 0.06)
		try(value/2, 0.04)
	}
	for _, other := range s.otherNumbers(value) {
		parsed, _ := strconv.ParseFloat(other.text, 64)
		try(parsed, 0.3*other.weight)
	}
	for _, d := range s.clues.differences {
		got, errGot := strconv.ParseFloat(d.got, 64)
		want, errWant := strconv.ParseFloat(d.want, 64)
		if errGot == nil && errWant == nil && got == value {
			try(want, 0.15)
		} else if scaled := value * want / got; errGot == nil && errWant == nil && isShort(scaled) {
			try(scaled, 0.02)
		}
	}
}

// isIdentity reports whether a number in the place of an operand would leave x + 0, x * 1 or x * 0 behind.
func isIdentity(operand *syntax.Node, value float64) bool {
	if !operand.Parent.Is("BinOp", "AugAssign") {
		return false
	}
	return value == 0 || value == 1 && nodeBinding(operand.Parent, "") >= bindProduct && operand.Parent.Is("BinOp") &&
		(operand.Field == "right" || symbolOf(operand.Parent) == "*")
}

func isShort(value float64) bool { return math.Abs(value*100-math.Round(value*100)) < 1e-9 }

// spellLike writes a number in the style of another: hexadecimal, or with a point.
func spellLike(source string, value float64) string {
	if digits, ok := strings.CutPrefix(source, "0x"); ok && value >= 0 {
		hex := strconv.FormatInt(int64(value), 16)
		if digits != strings.ToLower(digits) {
			hex = strings.ToUpper(hex)
		}
		return "0x" + strings.Repeat("0", max(len(digits)-len(hex), 0)) + hex
	}
	spelt := strconv.FormatFloat(value+0, 'g', 15, 64)
	if value == 0 {
		spelt = "0"
	}
	if strings.Contains(source, ".") && !strings.ContainsAny(spelt, ".e") {
		spelt += ".0"
	}
	return spelt
}

// otherNumbers are those of the same unit, those that the function or its comments use, and the tests'.
func (s site) otherNumbers(value float64) []term {
	var others []term
	add := func(numbers []string, weight float64) {
		for _, other := range numbers {
			others = append(others, atom(other).as(number, weight))
		}
	}
	add(naming.Fellows(roundNumbers, spellLike("", value)), 0.6*when(value < 10, 0.2))
	nearby := s.lines(s.statement).Text
	if function := s.function(); function != nil {
		nearby = s.Source(function)
	}
	add(numberLiteral.FindAllString(nearby, mostLiterals), 0.35)
	add(s.clues.numbers, 0.08)
	return likeliest(others, 12)
}

// emptyValues are what a variable starts from, and what a function gives when there is nothing to give.
func (s site) emptyValues() []term {
	return []term{
		atom("None").as(unknown, 1), atom("[]").as(sequence, 1), atom("0").as(number, 1), atom(s.literal("")).as(text, 1),
		atom("{}").as(mapping, 1), atom("False").as(boolean, 0.8), atom("True").as(boolean, 0.7), atom("set()").as(set, 0.8),
		atom("1").as(number, 0.5), atom("-1").as(number, 0.3), atom("()").as(sequence, 0.15), atom("0.0").as(number, 0.1),
	}
}

func (s site) isEmptyValue(n *syntax.Node) bool {
	return slices.ContainsFunc(s.emptyValues(), func(t term) bool { return t.text == s.Source(n) })
}

// isPlaceholder reports whether a node is a None that cannot be meant, given the failure or its use.
func (s site) isPlaceholder(n *syntax.Node) bool {
	return isNone(n) && !n.Parent.Is("Compare", "arguments") &&
		(s.clues.say("None") || s.onStack() || s.scope.kindOfUse(n) != unknown)
}

// alwaysReturns reports whether the function would give one answer only, with it in the place of a node.
func (s site) alwaysReturns(answer string, n *syntax.Node) bool {
	others := slices.DeleteFunc(slices.Clone(s.scope.nodes), func(other *syntax.Node) bool { return !other.Parent.Is("Return") || other == n })
	return n.Parent.Is("Return") && len(others) > 0 && !slices.ContainsFunc(others, func(other *syntax.Node) bool { return s.Source(other) != answer })
}

func changeConstant(s site, n *syntax.Node) {
	if !isValue(n) {
		return
	}
	if n.Attr("type") == "bool" {
		flipped := either(n.Attr("value") == "True", "False", "True")
		s.weak(onlyIf(s.alwaysReturns(flipped, n), Removes)).replace(n, atom(flipped), 0.8*when(n.Field == "test", 0.1), "flip a flag")
	}
	prior := 0.15
	switch {
	case isCondition(n), n.Parent.Is("Attribute", "Subscript") && n.Field == "value":
		return
	case s.isPlaceholder(n):
		prior = 0.8 * when(!isResult(n), 0.4)
	case !s.isEmptyValue(n):
		prior = 0.025 * when(n.Is("Name", "Constant"), 2)
		s = s.weak(onlyIf(!n.Is("Name", "Constant"), Removes))
	}
	for _, value := range s.emptyValues() {
		if !n.Parent.Is("BinOp") || value.kind != number {
			s.weak(cmp.Or(s.weakness, onlyIf(s.alwaysReturns(value.text, n), Removes))).replace(n, value, prior*value.weight*s.expected(n).fit(value.kind), "use another constant")
		}
	}
	if s.expected(n) == number && isResult(n) && n.Is("Constant", "UnaryOp") {
		s.replace(n, call("float", atom(s.literal("inf"))), 0.05, "start from infinity")
		s.replace(n, call("float", atom(s.literal("-inf"))), 0.05, "start from infinity")
	}
}
