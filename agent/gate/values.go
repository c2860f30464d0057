package gate

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	"patchpilot/tools/python"
)

const maxDataFile = 256 << 10

var dataFile = regexp.MustCompile(`\.(jsonl?|ya?ml|csv|tsv|txt|ambr|golden|out)$`)

// testValues are the inputs and the expected answers of the failing tests.
type testValues struct {
	suite    *suite
	literals map[atom]bool   // written in their code
	inputs   map[string]bool // the words and numbers that they pass to the code, in lower case
	data     strings.Builder // their ids, their failures and the files that they load cases from
}

func readValues(ctx context.Context, parser *python.Parser, s *suite, failing []domain.Test) (*testValues, error) {
	v := &testValues{suite: s, literals: map[atom]bool{}, inputs: map[string]bool{}}
	functions := map[string]map[string]bool{} // by file
	for _, test := range failing {
		file, function := nameOf(test)
		if functions[file] == nil {
			functions[file] = map[string]bool{}
		}
		functions[file][function] = true
		v.data.WriteString(strings.TrimPrefix(test.ID, pytest.FunctionOf(test.ID)) + "\n" + test.Message + "\n")
	}
	for _, file := range slices.Sorted(maps.Keys(functions)) {
		if err := v.readFailing(ctx, parser, file, functions[file]); err != nil {
			return nil, err
		}
	}
	return v, nil
}

func (v *testValues) readFailing(ctx context.Context, parser *python.Parser, file string, functions map[string]bool) error {
	data, err := v.suite.before.Read(file)
	if err != nil {
		return nil // the id names a folder, or the start of the run
	}
	v.data.WriteString(strings.Join(examples(string(data)), "\n") + "\n")
	if !v.suite.workspace.IsTest(file) {
		return nil
	}
	m, err := parse(ctx, parser, data)
	if err != nil {
		return err
	}
	v.addLiterals(m, m.Root, functions)
	for _, name := range v.suite.files {
		stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
		if dataFile.MatchString(name) && mentions(m.Text, stem) {
			if cases, err := v.suite.before.Read(name); err == nil && len(cases) <= maxDataFile {
				v.data.Write(append(cases, '\n'))
			}
		}
	}
	return nil
}

// addLiterals takes those of the failing tests, and of the tables and fixtures around them.
func (v *testValues) addLiterals(m *module, n *python.Node, failing map[string]bool) {
	name := n.Attr("name")
	if n == nil || n.IsFunction() && v.suite.names[name] && !failing[name] && !failing[""] {
		return
	}
	if n.Is(python.Constant, python.UnaryOp) {
		for _, literal := range m.constant(n) {
			v.literals[literal] = true
			if isInput(n) {
				for _, part := range word.FindAllString(strings.ToLower(literal.text), -1) {
					v.inputs[part] = true
				}
			}
		}
	}
	for _, child := range n.Children {
		v.addLiterals(m, child, failing)
	}
}

// isInput reports whether a literal is an argument of the code, or comes before the last column of a row of cases.
func isInput(n *python.Node) bool {
	call := n.Enclosing(python.Call)
	switch name := nameOfValue(call.Child("func")); {
	case name == "parametrize":
		row := n
		for row.Parent != call && row.Parent.Parent != call {
			row = row.Parent
		}
		return row.Is(python.Tuple) && n.End <= row.Children[len(row.Children)-1].Start
	case strings.HasPrefix(name, "assert"), name == "raises", name == "approx":
		return false
	}
	return call != nil
}

// uses reports whether the failing tests use every part of a constant.
func (v *testValues) uses(value constant) bool {
	return len(value) > 0 && !slices.ContainsFunc(value, func(part atom) bool {
		return !v.holds(part) && !v.spellsOut(part)
	})
}

func (v *testValues) holds(part atom) bool {
	twin := atom{text: part.text + ".0"}
	if whole, ok := strings.CutSuffix(part.text, ".0"); ok {
		twin.text = whole
	}
	return v.literals[part] || !part.isString && v.literals[twin] || mentions(v.data.String(), part.text)
}

// spellsOut reports whether a string is made of several inputs, as the repr of a list is.
func (v *testValues) spellsOut(part atom) bool {
	words := word.FindAllString(strings.ToLower(part.text), -1)
	return part.isString && len(words) > 1 && !slices.ContainsFunc(words, func(w string) bool { return !v.inputs[w] })
}

// mentions reports whether a text holds a word or a number, other than as part of a longer one.
func mentions(text, word string) bool {
	if !strings.Contains(text, word) {
		return false
	}
	found, err := regexp.MatchString(`(^|[^\pL\d.])`+regexp.QuoteMeta(word)+`($|[^\pL\d.]|\.\D)`, text)
	return found || err != nil
}
