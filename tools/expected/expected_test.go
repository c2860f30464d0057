package expected

import (
	"strings"
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/python"
	"patchpilot/tools/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestUpdate(t *testing.T) {
	parser := python.NewParser(testkit.Python(t).Path)
	defer parser.Close()
	const def, table = "def test_a(n, want):\n    ", "@pytest.mark.parametrize('n, want', [(1, 2), pytest.param(3, 4)])\n"
	// The last assertion fails, in the second of two cases. Want is in the new text, or in the refusal.
	for _, c := range []struct{ source, got, want string }{
		{def + "assert f(5) == 5", "-3", "assert f(5) == -3"},
		{def + `assert "a" == f("a")`, "'b'", `assert "b" == f("a")`},
		{def + "assert f() == pytest.approx(1.5, abs=0.1)", "2.5", "approx(2.5, abs=0.1)"},
		{def + "self.assertEqual(f(), [1, 0x2], 'why')", "[7, 2]", "(f(), [7, 0x2], 'why')"},
		{def + "assert f() == {\n 'a': 1,  # one\n 'b': 2}", "{'a': 1, 'b': 3}", "1,  # one\n 'b': 3}"},
		{table + def + "assert f(n) == want", "9", "[(1, 2), pytest.param(3, 9)]"},
		{table + def + "assert f(want) == want", "9", "not a literal"},
		{table + table + def + "assert f(n) == want", "9", "not a literal"},
		{def + "assert f() == LIMIT", "9", "not a literal"},
		{def + "assert f() < 3", "9", "not a plain"},
		{def + "assert f() == 3 == g()", "9", "not a plain"},
		{def + "assert f() == [\n 1,  # one\n]", "[1, 2]", "comment"},
		{def + "assert f() == 3", "Money(3)", "cannot be written"},
		{def + "assert f() == 3", "<Money>", "cannot be written"},
		{def + "assert f() == 3", "1; import os", "cannot be written"},
		{def + "assert f() == 3", "", "cannot be written"},
		{"def check():\n    assert f() == 3", "9", "share"},
	} {
		file, err := parser.Parse(t.Context(), c.source+"\n")
		testkit.Must(t, err)
		value, err := parser.Parse(t.Context(), c.got)
		testkit.Must(t, err)
		place := domain.Place{Path: "t.py", Line: 1 + strings.Count(c.source[:strings.LastIndex(c.source, "assert")], "\n")}
		test := domain.Test{ID: "t.py::test_a[2]", Exception: "AssertionError", Frames: []domain.Frame{{Place: place}}}
		var splices []Splice
		assertion, err := Find(file, test, &domain.Tests{Results: []domain.Test{{ID: "t.py::test_a[1]"}, test}})
		if err == nil {
			splices, err = assertion.Update(value)
		}
		got, _ := Apply(file.Text, splices)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s\nwith %s gives\n%s", c.source, c.got, got)
		}
	}
}

func TestCasesThatDisagreeAreRefused(t *testing.T) {
	if text, err := Apply("x == 1", []Splice{{5, 6, "2"}, {5, 6, "3"}}); err == nil {
		t.Errorf("got %q", text)
	}
}
