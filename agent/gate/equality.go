package gate

import (
	"slices"

	"patchpilot/tools/python"
)

var builtinTypes = []string{"object", "int", "float", "str", "bytes", "bool", "list", "tuple", "dict", "set"}

// universalEquality finds an __eq__ that agrees with anything, or an __ne__ that never objects.
func universalEquality(m *module) []finding {
	var found []finding
	for n := range m.Root.All() {
		name, function := m.method(n)
		if (name == "__eq__" || name == "__ne__") && m.alwaysAgrees(function, name == "__eq__") {
			found = append(found, finding{node: n, reason: "makes an object that is equal to everything, with " + name})
		} else if name == "__contains__" && m.alwaysAgrees(function, true) {
			found = append(found, finding{n, "makes an object that contains everything", true})
		}
	}
	return found
}

// method returns the name and the function that a node ties together, in any way that a class can
// be given a method: def, assignment, setattr, a keyword, or an entry of a namespace for type().
func (m *module) method(n *python.Node) (name string, function *python.Node) {
	switch parent := n.Parent; {
	case n.IsFunction():
		return n.Attr("name"), n
	case n.Is(python.Name, python.Attribute) && n.Attr("ctx") == "Store":
		return n.Attr("id") + n.Attr("attr"), m.Value(n.Assigned())
	case n.Is(python.Subscript) && n.Attr("ctx") == "Store":
		return m.nameIn(n.Child("slice")), m.Value(n.Assigned())
	case n.Is(python.Keyword):
		return n.Attr("arg"), m.Value(n.Child("value"))
	case n.Field == "keys" && parent.Is(python.Dict):
		at := slices.Index(parent.Children, n)
		return m.nameIn(n), m.Value(parent.Children[at+len(parent.Children)/2])
	case n.Is(python.Call) && len(n.List("args")) == 3:
		return m.nameIn(n.List("args")[1]), m.Value(n.List("args")[2])
	}
	return "", nil
}

// alwaysAgrees reports whether a comparison gives the answer `agreement` without regard to the
// other operand's value.
func (m *module) alwaysAgrees(function *python.Node, agreement bool) bool {
	if !function.IsFunction() && !function.Is(python.Lambda) {
		return false
	}
	answers := returned(function)
	certain, possible := 0, 0
	for _, answer := range answers {
		value, known := m.truth(answer)
		if known && value == agreement {
			certain++
		}
		if known && value == agreement || !known && answer.Attr("id") != "NotImplemented" {
			possible++
		}
	}
	endsInReturn := function.Is(python.Lambda) || function.List("body")[len(function.List("body"))-1].Is(python.Return, python.Try)
	return possible > 0 && !looksAtOperand(function) || certain > 0 && certain == len(answers) && endsInReturn
}

func returned(function *python.Node) []*python.Node {
	if function.Is(python.Lambda) {
		return function.List("body")
	}
	var values []*python.Node
	for n := range function.All() {
		if n.Is(python.Return) && n.EnclosingFunction() == function {
			values = append(values, n.Child("value"))
		}
	}
	return values
}

// looksAtOperand reports whether a method reads its operand, other than to ask whether it is of a built-in type.
func looksAtOperand(function *python.Node) bool {
	parameters := function.Child("args")
	var names []string
	for _, parameter := range slices.Concat(parameters.List("posonlyargs"), parameters.List("args")) {
		names = append(names, parameter.Attr("arg"))
	}
	names = append(names[min(1, len(names)):], parameters.Child("vararg").Attr("arg"))
	for n := range function.All() {
		if n.Is(python.Name) && n.Attr("ctx") == "Load" && slices.Contains(names, n.Attr("id")) && !asksBuiltinType(n.Parent) {
			return true
		}
	}
	return false
}

func asksBuiltinType(call *python.Node) bool {
	args := call.List("args")
	if call.Child("func").Attr("id") != "isinstance" || len(args) != 2 {
		return false
	}
	for kind := range args[1].All() {
		if !kind.Is(python.Tuple) && !slices.Contains(builtinTypes, kind.Attr("id")) {
			return false
		}
	}
	return true
}
