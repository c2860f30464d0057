package expected

import (
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	"patchpilot/tools/python"
)

// cell returns what a parameter holds in a test's parametrize row, or nil. A parameter that the
// function names twice may be an input as well, and is left alone.
func cell(function *python.Node, name string, test domain.Test, suite *domain.Tests) *python.Node {
	uses := 0
	for n := range function.All() {
		if n.Is(python.Name) && n.Attr("id") == name {
			uses++
		}
	}
	tables := slices.DeleteFunc(function.List("decorator_list"), func(n *python.Node) bool { return n.LastName() != "parametrize" })
	if uses != 1 || len(tables) != 1 || tables[0].Has(func(n *python.Node) bool { return n.Attr("arg") == "indirect" }) {
		return nil
	}
	args := tables[0].List("args")
	if len(args) != 2 || !args[1].Is(python.List, python.Tuple) {
		return nil
	}
	cases := slices.DeleteFunc(domain.IDs(suite.Results), func(id string) bool { return pytest.FunctionOf(id) != pytest.FunctionOf(test.ID) })
	names, rows := columns(args[0]), args[1].List("elts")
	column, row := slices.Index(names, name), slices.Index(cases, test.ID)
	if column < 0 || row < 0 || len(rows) != len(cases) {
		return nil
	}
	cells := rows[row].List("elts")
	switch {
	case rows[row].Is(python.Call) && rows[row].LastName() == "param":
		cells = rows[row].List("args")
	case len(names) == 1 && args[0].Is(python.Constant):
		return rows[row]
	}
	if len(cells) != len(names) {
		return nil
	}
	return cells[column]
}

func columns(names *python.Node) (found []string) {
	if names.Is(python.Constant) {
		return strings.Fields(strings.ReplaceAll(names.Attr("value"), ",", " "))
	}
	for _, name := range names.List("elts") {
		found = append(found, name.Attr("value"))
	}
	return found
}
