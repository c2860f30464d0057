package warm_test

import (
	"fmt"
	"strings"
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/testkit"
)

func TestCompare(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		lib, test, old string
		rivals         [2]string
		call, result   string // part of the disagreement's call and of the second rival's result; empty if they agree
	}{
		"numbers": {
			lib: "def double(n):\n    return n + 3\n", test: "assert double(2) == 4", old: "n + 3",
			rivals: [2]string{"n * 2", "n + 2"}, call: "double(", result: "",
		},
		"equivalent rivals": {
			lib: "def double(n):\n    return n + 3\n", test: "assert double(2) == 4", old: "n + 3",
			rivals: [2]string{"n * 2", "n + n"},
		},
		"a changed argument": {
			lib: "def ordered(xs):\n    return xs\n", test: "assert ordered([2, 1]) == [1, 2]", old: "return xs",
			rivals: [2]string{"return sorted(xs)", "xs.sort(); return xs"}, call: "ordered([", result: "and turns",
		},
		"a generator": {
			lib: "def head(xs):\n    yield from xs[:0]\n", test: "assert list(head([5, 6])) == [5]", old: "xs[:0]",
			rivals: [2]string{"xs[:1]", "[xs[0]]"}, call: "head([])", result: "raises IndexError",
		},
		"a method": {
			lib:  "class Cart:\n    def __init__(self, prices):\n        self.prices = prices\n    def total(self, *, tax):\n        return 0\n",
			test: "assert Cart([3]).total(tax=1) == 4", old: "return 0",
			rivals: [2]string{"return sum(self.prices) + tax", "return sum(self.prices) + 1"}, call: ").total(tax=",
		},
		"the nearest caller": {
			lib:  "def first(it):\n    return 0\ndef initial(text):\n    return first(iter(text))\n",
			test: `assert initial("aba") == "a"`, old: "return 0",
			rivals: [2]string{"return next(it, '')", "return min(it, default='')"}, call: `initial("`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := map[string]string{"lib.py": c.lib, "test_lib.py": "from lib import *\ndef test_it(): " + c.test + "\n"}
			rivals := []domain.Candidate{{ID: "a", Edits: edit(c.old, c.rivals[0])}, {ID: "b", Edits: edit(c.old, c.rivals[1])}}
			got, err := open(t, files).Compare(t.Context(), rivals, []string{"test_lib.py::test_it"})
			testkit.Must(t, err)
			if got.Inputs < 5 || got.Agrees[0][2] == got.Inputs || (got.Agrees[0][1] == got.Inputs) != (c.call == "") || (got.Disagreement == nil) != (c.call == "") {
				t.Fatalf("got %+v", got)
			}
			if split := got.Disagreement; split != nil {
				if !strings.Contains(split.Call, c.call) || !strings.Contains(split.Answers[1].Result, c.result) {
					t.Errorf("got %+v", split)
				}
				checkEachTestPinsItsRival(t, strings.Replace(c.lib, c.old, c.rivals[1], 1), split)
			}
		})
	}
}

// checkEachTestPinsItsRival runs the regression tests on the second rival.
func checkEachTestPinsItsRival(t *testing.T, lib string, split *domain.Disagreement) {
	files := map[string]string{"lib.py": lib}
	for i, answer := range split.Answers {
		files[fmt.Sprintf("test_%d.py", i)] = answer.Test
	}
	runner, _ := testkit.Runner(t, files)
	run, err := runner.Cold(t.Context(), runner.Workspace.Base(), nil, nil)
	testkit.Must(t, err)
	if len(run.Results) != 2 || run.Results[0].Outcome != domain.Failed || run.Results[1].Outcome != domain.Passed {
		t.Errorf("%+v gave %+v", split.Answers, run.Results)
	}
}
