// Package expected finds the literal that a failing assertion expects, and writes another in its
// place. It only makes texts: to run them and to ask the person is the caller's job. Start at Find.
package expected

import (
	"errors"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	"patchpilot/tools/python"
)

// Assertion is the comparison on which a test fails.
type Assertion struct {
	file      *python.File
	statement *python.Node
	actual    *python.Node
	want      *python.Node // as the statement has it
	literal   *python.Node // in the statement, or in the test's parametrize row
}

// Splice replaces some bytes of a file.
type Splice struct {
	Start, End int
	Text       string
}

// Find says why a test's expected value is not safe to update, if it is not. The file is that of
// the test's last frame, and the suite is the run in which it failed.
func Find(file *python.File, test domain.Test, suite *domain.Tests) (Assertion, error) {
	a := Assertion{file: file}
	if file.Root == nil || test.Exception != "AssertionError" || len(test.Frames) == 0 {
		return a, errors.New("it does not fail on an assertion")
	}
	last := test.Frames[len(test.Frames)-1]
	if a.statement = file.Root.StatementAt(last.Line); a.statement == nil {
		return a, errors.New("it does not fail on an assertion")
	}
	function := a.statement.EnclosingFunction()
	if function == nil || pytest.FunctionOf(test.ID) != last.Path+"::"+strings.ReplaceAll(function.QualifiedName(), ".", "::") {
		return a, errors.New("its assertion is in code that other tests may share")
	}
	sides := equated(a.statement)
	if len(sides) != 2 {
		return a, errors.New("its assertion is not a plain == or assertEqual")
	}
	// The expected value is usually on the right, so that side is tried first.
	for _, i := range []int{1, 0} {
		a.want, a.actual = sides[i], sides[1-i]
		if a.literal = a.want; a.want.Is(python.Call) && a.want.LastName() == "approx" {
			a.literal = a.want.Child("args")
		}
		if a.literal.Is(python.Name) {
			a.literal = cell(function, a.literal.Attr("id"), test, suite)
		}
		if isLiteral(a.literal) && !isLiteral(a.actual) {
			return a, nil
		}
	}
	return a, errors.New("its expected value is not a literal in the assertion or in a parametrize row")
}

// equated returns the two things that a statement asserts to be equal.
func equated(statement *python.Node) []*python.Node {
	if test := statement.Child("test"); statement.Is(python.Assert) && test.Is(python.Compare) && test.Attr("ops") == "Eq" {
		return []*python.Node{test.Child("left"), test.Child("comparators")}
	}
	if call := statement.Child("value"); statement.Is(python.Expr) && call.Child("func").DottedName() == "self.assertEqual" {
		args := call.List("args")
		return args[:min(len(args), 2)]
	}
	return nil
}

func isLiteral(n *python.Node) bool {
	return n != nil && !n.Has(func(part *python.Node) bool {
		return part.Attr("type") == "ellipsis" || !part.Is(python.Constant, python.UnaryOp, python.Tuple, python.List, python.Set, python.Dict)
	})
}

const marker = "PatchPilot got "

// Probe rewrites the assertion so that it fails with the whole actual value, which pytest would shorten.
func (a Assertion) Probe() Splice {
	text := "_got = (" + a.file.Source(a.actual) + "); assert _got == (" + a.file.Source(a.want) + "), '" + marker + "' + repr(_got)"
	return Splice{a.statement.Start, a.statement.End, text}
}

// Got returns the actual value's repr from a test that has run with its Probe, or "".
func Got(probed domain.Test) string {
	_, value, _ := strings.Cut(probed.Message, marker)
	return value
}

// Update returns the splices that make the assertion expect a value, which is a parsed repr.
func (a Assertion) Update(value *python.File) ([]Splice, error) {
	body := value.Root.List("body")
	if len(body) != 1 || !body[0].Is(python.Expr) || !isLiteral(body[0].Child("value")) {
		return nil, errors.New("the new value is too long, or cannot be written as a literal")
	}
	return a.replace(a.literal, body[0].Child("value"), value)
}

// replace goes down to the items that differ, so that the layout and the comments around them stay.
func (a Assertion) replace(old, with *python.Node, value *python.File) (splices []Splice, err error) {
	switch was := a.file.Source(old); {
	case python.Same(old, with):
		return nil, nil
	case old.Is(python.List, python.Tuple, python.Dict) && old.Kind == with.Kind && len(old.Children) == len(with.Children):
		for i, item := range old.Children {
			more, err := a.replace(item, with.Children[i], value)
			if err != nil {
				return nil, err
			}
			splices = append(splices, more...)
		}
		return splices, nil
	case strings.Contains(was, "\n") && strings.Contains(was, "#"):
		return nil, errors.New("a comment inside its expected value would be lost")
	}
	text := value.Source(with)
	if !strings.ContainsAny(text, `"\`) && strings.Count(a.file.Text, `"`) > strings.Count(a.file.Text, "'") {
		text = strings.ReplaceAll(text, "'", `"`)
	}
	return []Splice{{old.Start, old.End, text}}, nil
}

// Apply makes splices to a text. The same one may be given twice.
func Apply(text string, splices []Splice) (string, error) {
	splices = slices.Compact(slices.SortedFunc(slices.Values(splices), func(a, b Splice) int { return b.Start - a.Start }))
	for i, s := range splices {
		if i > 0 && s.End > splices[i-1].Start {
			return "", errors.New("its cases need different values in one place")
		}
		text = text[:s.Start] + s.Text + text[s.End:]
	}
	return text, nil
}
