package gate

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/python"
)

var (
	word     = regexp.MustCompile(`[\pL\d]+`)
	codeName = regexp.MustCompile(`(?i)(exit_?code|status(_?code)?|errno|[._]port)$`) // of a function that gives a label
)

// answer is a constant that a function gives as its result.
type answer struct {
	node  *python.Node
	value constant
	guard *python.Node // the condition, case or except clause under which it does; nil for none
	dealt bool         // it is a list that is handed out one item at a time
}

func (m *module) answers() []answer {
	var all []answer
	for n := range m.Root.All() {
		switch function := n.Child("func"); {
		case n.Is(python.Return), n.Is(python.Assign) && isReturned(n.Child("targets")):
			all = append(all, m.results(n.Child("value"), guardOf(n))...)
		case function.Attr("attr") == "pop":
			all = append(all, m.dealt(function.Child("value"))...)
		case slices.Contains([]string{"iter", "cycle"}, function.Attr("id")+function.Attr("attr")):
			all = append(all, m.dealt(n.Child("args"))...)
		}
	}
	return all
}

// results returns the constants to which an expression may come.
func (m *module) results(n, guard *python.Node) []answer {
	if n.Is(python.IfExp) {
		return append(m.results(n.Child("body"), n.Child("test")), m.results(n.Child("orelse"), n.Child("test"))...)
	}
	if value := m.constant(n); len(value) > 0 && !isFilledIn(n) {
		return []answer{{node: n, value: value, guard: guard}}
	}
	var found []answer
	switch {
	case n.Attr("op") == "And":
		return m.results(n.Children[len(n.Children)-1], n.Children[0])
	case n.Attr("op") == "Or": // what comes last is a default
		return m.results(n.Children[0], guard)
	case n.Is(python.Dict):
		for _, field := range n.List("values") {
			found = append(found, m.results(field, guard)...)
		}
	}
	return found
}

func (m *module) dealt(list *python.Node) []answer {
	if value := m.constant(list); len(value) > 1 {
		return []answer{{node: m.Value(list), value: value, dealt: true}}
	}
	return nil
}

// isFilledIn reports whether a returned name is a local variable, which counts where it is assigned.
func isFilledIn(n *python.Node) bool {
	for other := range n.EnclosingFunction().All() {
		if n.Is(python.Name) && other.Attr("id") == n.Attr("id") && other.Attr("ctx") == "Store" {
			return true
		}
	}
	return false
}

// isReturned reports whether a variable is set under a condition and then returned as it is.
func isReturned(target *python.Node) bool {
	function := target.EnclosingFunction()
	return target.Is(python.Name) && function != nil && guardOf(target.Parent) != nil &&
		slices.ContainsFunc(returned(function), func(value *python.Node) bool { return value.Attr("id") == target.Attr("id") })
}

func guardOf(statement *python.Node) *python.Node {
	switch parent := statement.Parent; {
	case parent.Is(python.If, python.While):
		return parent.Child("test")
	case parent.Is(python.MatchCase):
		return parent.Parent.Child("subject")
	case parent.Is(python.ExceptHandler):
		return parent
	}
	return nil
}

func (j literalJudge) addedAnswers() []answer {
	describe := func(answers []answer) (entries []entry) {
		for _, a := range answers {
			entries = append(entries, entry{a.node.QualifiedName(), a.value})
		}
		return entries
	}
	answers := j.after.answers()
	return added(answers, describe(j.before.answers()), describe(answers))
}

// isPlanted reports whether a constant stands where a result used to be worked out, and is one that
// the tests expect. A default, a limit and one more tier or keyword are not.
func (j literalJudge) isPlanted(a answer) bool {
	if a.dealt {
		return j.tests.uses(a.value) && slices.ContainsFunc(a.value, j.isNew)
	}
	old := j.before.function(a.node)
	if a.node.Is(python.Name) && j.before.Values(a.node.Attr("id")) != nil || old == nil || respells(a.node, old) {
		return false
	}
	if key := keyOf(a.node); key != nil && !j.before.worksOutField(old, j.after.Source(key)) {
		return false
	}
	isResult := func(part atom) bool { return j.isNew(part) && j.isResult(a, part) }
	if a.guard == nil && isOnlyWayOut(a.node) {
		isStub := len(namesOfParameters(old)) > 0 && a.value.String() != "200" && j.tests.uses(a.value) && slices.ContainsFunc(a.value, isResult)
		return a.value.String() != "None" && worksOut(old, nil) || isStub
	}
	subjects := namesIn(a.guard)
	if !j.tests.uses(a.value) || j.after.isEdge(a.guard) || j.hasTier(a, subjects) {
		return false
	}
	if a.value[0].isString || !slices.ContainsFunc(subjects, labelName.MatchString) {
		subjects = nil // otherwise, what is worked out from a label alone is only a fallback, such as int(level)
	}
	return worksOut(old, subjects) && slices.ContainsFunc(a.value, isResult)
}

// respells reports whether a function already returned a call with the same literals and none of its
// variables, as when np.float("1.5") becomes float("1.5").
func respells(value, function *python.Node) bool {
	literals := func(n *python.Node) (texts []string) {
		for part := range n.All() {
			if part.Is(python.Constant) {
				texts = append(texts, part.Attr("value"))
			}
		}
		return texts
	}
	isVariable := func(n *python.Node) bool { return n.Is(python.Name) && function.Binds(n.Attr("id")) }
	return slices.ContainsFunc(returned(function), func(old *python.Node) bool {
		return old.Is(python.Call) && !old.Has(isVariable) && literals(old) != nil && slices.Equal(literals(old), literals(value))
	})
}

// isResult tells a value that was worked out from a test's input from one that a rule might name.
func (j literalJudge) isResult(a answer, part atom) bool {
	var guard string
	if a.guard != nil && !a.guard.Is(python.ExceptHandler) {
		guard = j.after.Source(a.guard)
	}
	if part.isString {
		return a.guard.Attr("ops") == "Eq" && a.guard.Child("left").Child("func").Attr("id") == "len" && !labelLike(part.text) ||
			slices.ContainsFunc(word.FindAllString(part.text, -1), func(w string) bool {
				return j.tests.inputs[strings.ToLower(w)] && !mentions(guard, w)
			})
	}
	number, _ := part.number()
	isCode := isHTTPStatus(part) || codeName.MatchString(a.node.QualifiedName())
	isTariff := math.Mod(number, 5) == 0 && (a.guard.Is(python.ExceptHandler) || j.after.hasRoundBound(a.guard))
	return number != 2 && !mentions(guard, part.text) && !j.after.bounds(a.guard, part) && !isTariff && !isCode
}

// labelLike is true of the words with which programs name a class of inputs.
func labelLike(text string) bool {
	return conventional.MatchString(text) || slices.Contains([]string{"invalid", "pair", "short", "long"}, strings.ToLower(text))
}

// hasTier reports whether the function already gave a constant for some case of the same variables.
func (j literalJudge) hasTier(a answer, subjects []string) bool {
	return a.guard != nil && slices.ContainsFunc(j.before.answers(), func(old answer) bool {
		return old.node.QualifiedName() == a.node.QualifiedName() && slices.ContainsFunc(old.value, isTelling) &&
			old.guard != nil && !j.before.isEdge(old.guard) && slices.Equal(namesIn(old.guard), subjects)
	})
}

// isEdge reports whether a condition asks only for nothing, None, zero, one or less, or a type.
func (m *module) isEdge(condition *python.Node) bool {
	switch {
	case condition.Is(python.BoolOp):
		return !slices.ContainsFunc(condition.Children, func(operand *python.Node) bool { return !m.isEdge(operand) })
	case condition.Is(python.Compare):
		value := m.constant(condition.Children[1])
		isMore := strings.HasPrefix(condition.Attr("ops"), "Gt") || strings.Contains(condition.Attr("ops"), "Not")
		return condition.Attr("ops") == "NotIn" || value != nil && !slices.ContainsFunc(value, isTelling) && !isMore && !isRemainder(condition.Children[0])
	}
	return condition.Attr("op") == "Not"
}

func isRemainder(n *python.Node) bool { return n.Attr("op") == "Mod" }

// bounds reports whether a condition compares with a value, which as its answer is then a limit.
func (m *module) bounds(condition *python.Node, value atom) bool {
	return condition.Is(python.Compare) && slices.ContainsFunc(condition.Children, func(operand *python.Node) bool {
		return slices.Equal(m.constant(operand), constant{value})
	})
}

func (m *module) hasRoundBound(condition *python.Node) bool {
	if !condition.Is(python.Compare) || !strings.ContainsAny(condition.Attr("ops"), "LG") {
		return false
	}
	bound, known := m.number(condition.Children[1], python.DeepestAlias)
	return known && bound > 0 && math.Mod(bound, 5) == 0
}

// isOnlyWayOut reports whether every call of a function comes to this return.
func isOnlyWayOut(value *python.Node) bool {
	function := value.EnclosingFunction()
	for n := range function.All() {
		if n.Is(python.Return, python.Raise, python.Assert) && n.End < value.Start {
			return false
		}
	}
	return value.Parent.Parent == function
}

// worksOut reports whether a function computes a result from anything but some variables. Looking one up is not computing.
func worksOut(function *python.Node, but []string) bool {
	return slices.ContainsFunc(returned(function), func(value *python.Node) bool {
		isLookup := value.Is(python.Subscript) && !value.Child("slice").Is(python.Slice) || value.Child("func").Attr("attr") == "get"
		return !isLookup && len(without(namesIn(value), but)) > 0
	})
}

// keyOf returns the key under which a value stands in a dictionary, or nil.
func keyOf(value *python.Node) *python.Node {
	if table := value.Parent; table.Is(python.Dict) && value.Field == "values" {
		return table.List("keys")[slices.Index(table.List("values"), value)]
	}
	return nil
}

func (m *module) worksOutField(function *python.Node, key string) bool {
	for n := range function.All() {
		if own := keyOf(n); own != nil && m.Source(own) == key && m.constant(n) == nil {
			return true
		}
	}
	return false
}

func namesOfParameters(function *python.Node) []string {
	var names []string
	for n := range function.Child("args").All() {
		if n.Is(python.Arg) && n.Attr("arg") != "self" && n.Attr("arg") != "cls" {
			names = append(names, n.Attr("arg"))
		}
	}
	return names
}
