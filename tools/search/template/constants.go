package template

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

// roundNumbers are limits and factors of units, which are mistaken for their neighbours in a group.
var roundNumbers = python.WordGroups(`10 100 1000, 1000 1024, 12 24 60, 60 360 3600, 3600 86400, 365 366 360, 28 29 30 31, 4 100 400,
	127 128 255 256, 90 180 360, 2 8 10 16, 8 16 32 64, 65535 65536, 5 7`)

func changeNumber(s site, n *python.Node) {
	literal := n
	if n.Attr("op") == "USub" {
		literal = n.Child("operand")
	}
	value, err := strconv.ParseFloat(literal.Attr("value"), 64)
	if !literal.Is(python.Constant) || s.scope.kindOf(literal) != number || err != nil || n.Parent.Attr("op") == "USub" || value > 1<<53 {
		return
	}
	if literal != n {
		value = -value
	}
	try := func(other float64, more ...features) {
		if other != value && !isIdentity(n, other) && !math.IsNaN(other) && !math.IsInf(other, 0) {
			s.replace(n, atom(spellLike(s.Source(literal), other)), "change a number", more...)
		}
	}
	fraction := when(value != math.Trunc(value), "number/fraction")
	try(value+1, is("number/one-more"), fraction, when(value == -1, "number/up-to-zero"))
	try(value-1, is("number/one-less"), fraction, when(value == 0, "number/below-zero"))
	try(0, is("number/zero"))
	try(1, is("number/one"))
	try(-value, is("number/negated"), when(n.Parent.Is(python.BinOp, python.AugAssign), "number/negated-operand"))
	for _, other := range []float64{-1, 2, value + 2, value - 2, value * 2, value * 10} {
		try(other, is("number/near"))
	}
	if literal.Attr("type") == "float" || math.Mod(value, 10) == 0 {
		try(value/10, is("number/tenth"))
		try(value/2, is("number/half"))
	}
	for _, other := range s.otherNumbers(value) {
		parsed, _ := strconv.ParseFloat(other.text, 64)
		try(parsed, is("number/borrowed"), other.features)
	}
	for _, d := range s.clues.Differences {
		got, errGot := strconv.ParseFloat(d.Got, 64)
		want, errWant := strconv.ParseFloat(d.Want, 64)
		if errGot == nil && errWant == nil && got == value {
			try(want, is("number/expected"))
		} else if scaled := value * want / got; errGot == nil && errWant == nil && isShort(scaled) {
			try(scaled, is("number/in-proportion"))
		}
	}
}

// isIdentity reports whether a number in the place of an operand would leave x + 0, x * 1 or x * 0 behind.
func isIdentity(operand *python.Node, value float64) bool {
	if !operand.Parent.Is(python.BinOp, python.AugAssign) {
		return false
	}
	return value == 0 || value == 1 && nodeBinding(operand.Parent, "") >= bindProduct && operand.Parent.Is(python.BinOp) &&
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

const mostNumbers = 40

// otherNumbers are those of the same unit, those that the function or its comments use, and the tests'.
func (s site) otherNumbers(value float64) []term {
	var others []term
	add := func(numbers []string, origin ...features) {
		for _, other := range numbers {
			others = append(others, atom(other).as(number, origin...))
		}
	}
	add(python.Alternatives(roundNumbers, spellLike("", value)), is("number/same-unit"), when(value < 10, "number/small-unit"))
	nearby := s.lines(s.statement).Text
	if function := s.function(); function != nil {
		nearby = s.Source(function)
	}
	add(python.NumberLiteral.FindAllString(nearby, mostNumbers), is("number/nearby"))
	add(s.clues.Numbers, is("number/from-test"))
	return s.project.likeliest(others, 12)
}

// emptyValues are what a variable starts from, and what a function gives when there is nothing to give.
func (m *module) emptyValues() []term {
	if m.empties != nil {
		return m.empties
	}
	empty := func(code string, k kind, feature string) term { return atom(code).as(k, is(feature)) }
	m.empties = []term{
		empty("None", unknown, "empty/none"), empty("[]", sequence, "empty/list"), empty("0", number, "empty/zero"),
		empty(m.literal(""), text, "empty/string"), empty("{}", mapping, "empty/dict"),
		empty("False", boolean, "empty/false"), empty("True", boolean, "empty/true"), empty("set()", set, "empty/set"),
		empty("1", number, "empty/one"), empty("-1", number, "empty/minus-one"),
		empty("()", sequence, "empty/tuple"), empty("0.0", number, "empty/float"),
	}
	return m.empties
}

func (s site) isEmptyValue(n *python.Node) bool {
	return slices.ContainsFunc(s.emptyValues(), func(t term) bool { return t.text == s.Source(n) })
}

// isBlamedNone reports whether a node is a None that a failure complains of.
func (s site) isBlamedNone(n *python.Node) bool {
	return isNone(n) && !n.Parent.Is(python.Compare, python.Arguments) && (s.clues.Say("None") || s.mistyped)
}

// answering marks the fixes that would leave a function one answer only, with it in the place of a node.
func (s site) answering(answer string, n *python.Node) site {
	others := slices.DeleteFunc(slices.Clone(s.scope.nodes), func(other *python.Node) bool { return !other.Parent.Is(python.Return) || other == n })
	if n.Parent.Is(python.Return) && len(others) > 0 && !slices.ContainsFunc(others, func(other *python.Node) bool { return s.Source(other) != answer }) {
		s.weakness = "makes a function always return " + answer
	}
	return s
}

func changeConstant(s site, n *python.Node) {
	if !isValue(n) {
		return
	}
	if n.Attr("type") == "bool" {
		flipped := either(n.Attr("value") == "True", "False", "True")
		s.answering(flipped, n).replace(n, atom(flipped), "flip a flag", is("constant/flipped"), when(n.Field == "test", "constant/flipped-test"))
	}
	replaced := is("constant/for-empty")
	switch {
	case isCondition(n), n.Parent.Is(python.Attribute, python.Subscript) && n.Field == "value":
		return
	case s.isBlamedNone(n):
		replaced = rank.Join(is("constant/for-blamed-none"), when(!isResult(n), "constant/for-operand"))
	case !s.isEmptyValue(n):
		replaced = is(either(n.Is(python.Name, python.Constant), "constant/for-atom", "constant/for-expression"))
	}
	for _, value := range s.emptyValues() {
		if fit := s.expected(n).fit(value.kind); (!n.Parent.Is(python.BinOp) || value.kind != number) && s.wants(replaced, value.features, fit) {
			s.answering(value.text, n).replace(n, value, "use another constant", replaced, fit)
		}
	}
	if s.expected(n) == number && isResult(n) && n.Is(python.Constant, python.UnaryOp) {
		s.replace(n, call("float", atom(s.literal("inf"))), "start from infinity", is("constant/infinity"))
		s.replace(n, call("float", atom(s.literal("-inf"))), "start from infinity", is("constant/infinity"))
	}
}
