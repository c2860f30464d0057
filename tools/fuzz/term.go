package fuzz

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Term is a Python expression that makes a value afresh, such as an argument that a test passed.
//
// By Kind: int, float, bool and fixed are spelled by Text; str holds it; name is Text from Module;
// list, tuple, set, dict (of pairs) and pair have Items; call has its callee and then its arguments;
// keyword and attribute join Text to their one item.
type Term struct {
	Kind   string `json:"kind"`
	Text   string `json:"text"`
	Module string `json:"module"`
	Items  []Term `json:"items"`
}

func (t Term) String() string {
	items := make([]string, len(t.Items))
	for i, item := range t.Items {
		items[i] = item.String()
	}
	joined := strings.Join(items, ", ")
	switch {
	case t.Kind == "str":
		return strconv.Quote(t.Text) // Go's escapes mean the same in Python
	case t.Kind == "list":
		return "[" + joined + "]"
	case t.Kind == "tuple" && len(items) == 1:
		return "(" + joined + ",)"
	case t.Kind == "tuple":
		return "(" + joined + ")"
	case t.Kind == "set" && len(items) == 0:
		return "set()"
	case t.Kind == "set", t.Kind == "dict":
		return "{" + joined + "}"
	case t.Kind == "pair":
		return strings.Join(items, ": ")
	case t.Kind == "call":
		return items[0] + "(" + strings.Join(items[1:], ", ") + ")"
	case t.Kind == "keyword":
		return t.Text + "=" + joined
	case t.Kind == "attribute":
		return joined + "." + t.Text
	}
	return t.Text
}

// imports returns the statements that the names in a term need, in order.
func (t Term) imports() []string {
	var imports []string
	if t.Module != "" {
		imports = append(imports, fmt.Sprintf("from %s import %s", t.Module, t.Text))
	}
	for _, item := range t.Items {
		imports = append(imports, item.imports()...)
	}
	slices.Sort(imports)
	return slices.Compact(imports)
}

// with returns a copy of t in which item i is replaced.
func (t Term) with(i int, item Term) Term {
	t.Items = slices.Clone(t.Items)
	t.Items[i] = item
	return t
}

// operand is a value that a call is given, and might change.
type operand struct {
	name  string
	value Term
}

// hoist gives a name to each mutable operand of a call for which keep holds.
func (t Term) hoist(keep func(name string) bool) (Term, []operand) {
	var operands []operand
	count := 0
	var named func(Term) Term
	named = func(value Term) Term {
		switch value.Kind {
		case "keyword", "attribute":
			return value.with(0, named(value.Items[0]))
		case "list", "set", "dict", "call":
			count++
			if name := fmt.Sprintf("given%d", count); keep(name) {
				operands = append(operands, operand{name, value})
				return Term{Kind: "name", Text: name}
			}
		}
		return value
	}
	for i, item := range t.Items {
		t = t.with(i, named(item))
	}
	return t, operands
}

// Call is a call as the probe runs it.
type Call struct {
	Setup      string   `json:"setup"`    // imports, and assignments to the operands
	Operands   []string `json:"operands"` // the names of what the call could change
	Expression string   `json:"expression"`
}

// Call spells a term of kind call so that the probe can see what it does to its operands.
func (t Term) Call() *Call {
	expression, operands := t.hoist(func(string) bool { return true })
	made := &Call{Expression: expression.String(), Operands: []string{}}
	setup := t.imports()
	for _, operand := range operands {
		made.Operands = append(made.Operands, operand.name)
		setup = append(setup, operand.name+" = "+operand.value.String())
	}
	made.Setup = strings.Join(setup, "\n")
	return made
}
