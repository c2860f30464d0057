package fuzz

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// mostItems is how many are taken from an iterator; answers.py has the same number.
const mostItems = 50

// test returns a pytest function that passes on this answer, or "" if the answer cannot be spelled.
// Operands that a rival's answer changes are checked too.
func (a *Answer) test(input Term, changedByAny func(operand string) bool) string {
	if a == nil {
		return ""
	}
	expression, operands := input.hoist(changedByAny)
	imports := input.imports()
	var body []string
	for _, operand := range operands {
		body = append(body, operand.name+" = "+operand.value.String())
	}
	checks, needed := a.assertions(expression.String(), operands)
	if len(checks) == 0 {
		return ""
	}
	lines := slices.Concat(needed, imports, []string{""}, body, checks)
	text := "def test_" + strings.ToLower(strings.Trim(input.subject(), "_")) + "_regression():\n"
	for _, line := range lines {
		text += strings.TrimRight("    "+line, " ") + "\n"
	}
	return text
}

func (a *Answer) assertions(expression string, operands []operand) (lines, imports []string) {
	if a.Raises != "" {
		imports = []string{"import pytest"}
		if a.Module != "builtins" {
			imports = append(imports, fmt.Sprintf("from %s import %s", a.Module, a.Raises))
		}
		// A generator raises only when it is run.
		if a.Through != "" {
			expression, imports = settled(expression, a.Through, imports)
		}
		return []string{"with pytest.raises(" + a.Raises + "):", "    " + expression}, imports
	}
	expression, imports = settled(expression, a.Through, nil)
	if a.Form == "" {
		return nil, nil
	}
	lines = []string{a.assertion(expression)}
	for _, operand := range operands {
		if value, changed := a.Changed[operand.name]; changed && value.Form != "" {
			lines = append(lines, value.assertion(operand.name))
		} else if !changed && operand.value.Kind != "call" {
			lines = append(lines, "assert "+operand.name+" == "+operand.value.String())
		}
	}
	return lines, imports
}

func settled(expression, through string, imports []string) (string, []string) {
	switch through {
	case "list":
		return "list(" + expression + ")", imports
	case "islice":
		return fmt.Sprintf("list(islice(%s, %d))", expression, mostItems), append(imports, "from itertools import islice")
	case "await":
		return "asyncio.run(" + expression + ")", append(imports, "import asyncio")
	}
	return expression, imports
}

func (d described) assertion(expression string) string {
	switch {
	case d.Form == "repr":
		return "assert repr(" + expression + ") == " + strconv.Quote(d.Text)
	case d.Text == "None" || d.Text == "True" || d.Text == "False":
		return "assert " + expression + " is " + d.Text
	}
	return "assert " + expression + " == " + d.Text
}

// subject names the function or the property that a call is about.
func (t Term) subject() string {
	if t.Kind == "call" {
		return t.Items[0].subject()
	}
	return t.Text
}
