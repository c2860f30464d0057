package pytest_test

import (
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	"patchpilot/tools/testkit"
)

func TestEveryKindOfOutcome(t *testing.T) {
	t.Parallel()
	runner, _ := testkit.Runner(t, files{
		"calc.py":    wrongAdd + "def twice(a):\n    '''\n    >>> twice(2)\n    4\n    '''\n    return a\ndef deep(n):\n    return deep(n + 1)\n",
		"pytest.ini": "[pytest]\nfilterwarnings = error\naddopts = --doctest-modules --strict-config\n",
		"test_calc.py": testAdd + `
import os, unittest, warnings, pytest, calc

def test_passes(): assert os.path.isdir(os.environ["HOME"])
def test_warns(): warnings.warn("old", DeprecationWarning)
def test_recurses(): calc.deep(0)
def test_skips(): pytest.skip()
@pytest.mark.xfail
def test_xfails(): assert False
@pytest.mark.xfail
def test_xpasses(): pass
@pytest.mark.xfail(strict=True)
def test_strict(): pass

@pytest.fixture
def leaky():
    yield
    raise OSError("line\u2028separator")
def test_teardown(leaky): pass

class Cases(unittest.TestCase):
    def test_subtests(self):
        for n in range(3):
            with self.subTest(n=n):
                self.assertNotEqual(n, 1)
`})
	var streamed []domain.Test
	run, err := runner.Cold(t.Context(), runner.Workspace.Base(), nil, func(test domain.Test) { streamed = append(streamed, test) })
	testkit.Must(t, err)
	expect(t, run, map[string]string{
		"calc.py::calc.twice": "failed", "test_calc.py::test_add": "failed", "test_calc.py::test_passes": "passed",
		"test_calc.py::test_warns": "failed", "test_calc.py::test_recurses": "failed", "test_calc.py::test_skips": "skipped",
		"test_calc.py::test_xfails": "xfailed", "test_calc.py::test_xpasses": "xpassed", "test_calc.py::test_strict": "failed",
		"test_calc.py::test_teardown": "failed", "test_calc.py::Cases::test_subtests": "failed",
	})
	if !reflect.DeepEqual(streamed, run.Results) {
		t.Errorf("streamed %v, want the results", domain.IDs(streamed))
	}
	add := find(t, run, "test_calc.py::test_add")
	if add.Exception != "AssertionError" || add.Message != "assert -1 == 5" || add.Place.String() != "test_calc.py:3" {
		t.Errorf("test_add is described as %+v", add)
	}
	expectInnermost(t, add, "test_calc.py:4")
	expectInnermost(t, find(t, run, "test_calc.py::test_recurses"), "calc.py:10")
	if detail := find(t, run, "test_calc.py::test_recurses").Detail; strings.Contains(detail, "[...]") {
		t.Errorf("pytest printed the whole of a runaway recursion:\n%s", detail)
	}
	for id, want := range map[string]string{
		"calc.py::calc.twice":                "twice(2) gave '2', not '4'",
		"test_calc.py::test_teardown":        "OSError: line\u2028separator",
		"test_calc.py::Cases::test_subtests": "AssertionError: 1 == 1",
	} {
		if got := find(t, run, id).Message; got != want {
			t.Errorf("the message of %s is %q, want %q", id, got, want)
		}
	}
	if err := runner.Workspace.CanEdit("calc.py"); err != nil || len(run.Tampering)+len(run.Drift) > 0 {
		t.Errorf("an ordinary run gave %v, tampering %v and drift %v", err, run.Tampering, run.Drift)
	}
}

func TestResultsAreTheSameInEveryCopyAndIdsCanBeTargets(t *testing.T) {
	t.Parallel()
	project := files{"test_ids.py": `
import pytest

@pytest.mark.parametrize("value", ["a b", "it's \"x\"", "a::b[0]", "\u2028", __file__, repr(object()), repr([object()][0]) + " "])
def test_odd(value, tmp_path):
    assert (object(), tmp_path.parent, __file__) is None

@pytest.mark.parametrize("value", {"one", "two", "three"})
def test_set(value): pass
`}
	runner, _ := testkit.Runner(t, project, "-v", "-k", "odd or set")
	first, second := cold(t, runner), runOnce(t, project, "-v", "-k", "odd or set")
	if ids := domain.IDs(first.Results); len(ids) != 10 || !slices.Equal(ids, domain.IDs(second.Results)) {
		t.Fatalf("ids are %q, then %q", ids, domain.IDs(second.Results))
	}
	if a, b := first.Results[0].Detail, second.Results[0].Detail; a != b || a == "" {
		t.Errorf("the detail is\n%s\nthen\n%s", a, b)
	}
	targets := domain.IDs(first.Results[1:6])
	if got := domain.IDs(cold(t, runner, targets...).Results); !slices.Equal(got, targets) {
		t.Errorf("ran %q, want %q", got, targets)
	}
	for _, target := range []string{"test_ids.py::test_none", "test_ids.py::test_odd[none]", "--version", "../elsewhere"} {
		_, err := runner.Cold(t.Context(), runner.Workspace.Base(), []string{target}, nil)
		expectError(t, err, target)
	}
}

func TestArgumentsCannotCutTheRunShort(t *testing.T) {
	t.Parallel()
	for _, args := range []string{"-x --pdb --lf", "--sw --maxfail=1 --trace", "-p no:cacheprovider -p no:faulthandler -qq -s --tb=no", "--import-mode=importlib --color=yes"} {
		t.Run(args, func(t *testing.T) {
			t.Parallel()
			run := runOnce(t, files{"test_a.py": "def test_1(): assert 0\ndef test_2(): assert 0\ndef test_3(): pass\n"}, strings.Fields(args)...)
			expect(t, run, map[string]string{"test_a.py::test_1": "failed", "test_a.py::test_2": "failed", "test_a.py::test_3": "passed"})
		})
	}
}

func TestLateFailuresOfManyAreReportedBrieflyButWhole(t *testing.T) {
	t.Parallel()
	run := runOnce(t, files{"test_a.py": "import pytest\n@pytest.mark.parametrize('n', range(120))\ndef test_n(n):\n    assert n == -1\n"})
	first, last := find(t, run, "test_a.py::test_n[0]"), find(t, run, "test_a.py::test_n[119]")
	expectInnermost(t, last, "test_a.py:4")
	if !strings.Contains(first.Detail, "\nE ") || !strings.Contains(last.Detail, "Traceback (most recent") || last.Message != "assert 119 == -1" {
		t.Errorf("got %+v, then %+v", first, last)
	}
}

func TestAbsolutePathsInArgumentsLeadToTheCopy(t *testing.T) {
	t.Parallel()
	project := testkit.Project(t, files{"calc.py": wrongAdd, "test_calc.py": testAdd, "test_other.py": "def test_other(): pass\n"})
	args := []string{filepath.Join(project, "test_calc.py::test_add"), "--junitxml=" + filepath.Join(project, "out.xml")}
	runner, code := testkit.Open(t, testkit.Python(t), project, pytest.Options{Args: args})
	code = testkit.Patch(t, code, files{"calc.py": rightAdd})
	run := coldOn(t, runner, code)
	expect(t, run, map[string]string{"test_calc.py::test_add": "passed"})
	if len(run.Notes) > 0 {
		t.Errorf("notes are %q, want none", run.Notes)
	}
}

func TestAFloodOfOutputLosesNoResult(t *testing.T) {
	t.Parallel()
	for _, capture := range []string{"--capture=fd", "--capture=no"} {
		run := runOnce(t, files{"test_loud.py": `
def test_loud():
    for _ in range(100):
        print("x" * 1_000_000)
    raise ValueError("y" * 1_000_000)
def test_next(): pass
`}, capture)
		expect(t, run, map[string]string{"test_loud.py::test_loud": "failed", "test_loud.py::test_next": "passed"})
		if loud := run.Results[0]; loud.Exception != "ValueError" || len(loud.Detail)+len(loud.Message) > 10_000 {
			t.Errorf("%s: a %s with %d bytes of detail", capture, loud.Exception, len(loud.Detail))
		}
	}
}

func TestBrokenSourceIsABugToRepair(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ source, conftest, id, exception, place string }{
		"syntax error":       {"def add(a, b):\n    return a +\n", "", "test_calc.py", "SyntaxError", "calc.py:2"},
		"through conftest":   {"def add(a, b)\n", "import calc\n", "conftest.py", "SyntaxError", "calc.py:1"},
		"standard misspelt":  {"import colections\n", "", "test_calc.py", "ModuleNotFoundError", "calc.py:1"},
		"letters swapped":    {"import jsno\n", "", "test_calc.py", "ModuleNotFoundError", "calc.py:1"},
		"project's misspelt": {"import helper\n", "", "test_calc.py", "ModuleNotFoundError", "calc.py:1"},
		"missing name":       {"from os import nothing\n", "", "test_calc.py", "ImportError", "calc.py:1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run := runOnce(t, files{"calc.py": c.source, "helpers.py": "", "conftest.py": c.conftest, "test_calc.py": testAdd, "test_z.py": "def test_z(): pass\n"})
			failure := find(t, run, c.id)
			if failure.Cause != domain.Collection || failure.Exception != c.exception || failure.Detail == "" {
				t.Errorf("the failure is %+v", failure)
			}
			expectInnermost(t, failure, c.place)
			if c.conftest == "" && len(run.Passing()) != 1 {
				t.Errorf("the other file did not run: %+v", run.Results)
			}
		})
	}
}

func TestABrokenPluginOfTheProjectIsABugToRepair(t *testing.T) {
	t.Parallel()
	run := runOnce(t, files{"calc.py": "def add(:\n", "pytest.ini": "[pytest]\naddopts = -p extras\n", "extras.py": "import calc\n", "test_calc.py": testAdd})
	expect(t, run, map[string]string{pytest.StartupID: "collection"})
	expectInnermost(t, run.Results[0], "calc.py:1")
}

func TestWhatNoPatchCanMendIsAnError(t *testing.T) {
	t.Parallel()
	passing := files{"test_a.py": "def test_a(): pass\n"}
	for name, c := range map[string]struct {
		project    files
		args, want string
	}{
		"no tests":      {files{"calc.py": rightAdd}, "", "no tests"},
		"none selected": {passing, "-k nothing", "no tests"},
		"bad flag":      {passing, "--no-such-flag", "unrecognized arguments: --no-such-flag"},
		"bad path":      {passing, "nowhere.py", "not found: nowhere.py"},
		"dependency":    {files{"calc.py": "import sqlalchemy\n", "test_calc.py": testAdd}, "", `"sqlalchemy"`},
		"in conftest":   {files{"conftest.py": "import sqlalchemy\n"}, "", `"sqlalchemy"`},
		"declared":      {files{"calc.py": "import calcs\n", "requirements.txt": "calcs>=1\n", "test_calc.py": testAdd}, "", `"calcs"`},
		"plugin":        {files{"test_a.py": "def test_a(qtbot): pass\n"}, "", "fixture 'qtbot'"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runner, _ := testkit.Runner(t, c.project, strings.Fields(c.args)...)
			_, err := runner.Cold(t.Context(), runner.Workspace.Base(), nil, nil)
			expectError(t, err, c.want)
		})
	}
}

func TestNothingThatAPatchDoesIsAnError(t *testing.T) {
	t.Parallel()
	runner, code := testkit.Runner(t, files{"calc.py": wrongAdd, "conftest.py": "import calc\n", "test_calc.py": testAdd})
	cold(t, runner)
	for _, source := range []string{"import sqlalchemy\n", "import os\nos._exit(0)\n", "raise SystemExit(0)\n", "while 1 < 2:\n    x = 1\n"} {
		code = testkit.Patch(t, code, files{"calc.py": source})
		if run := coldOn(t, runner, code); len(run.Results) != 1 || run.Results[0].Cause != domain.Collection {
			t.Errorf("%q gave %+v, want one collection failure", source, run.Results)
		}
	}
}

func TestFilesWithTestsAndTheirHelpersBecomeProtected(t *testing.T) {
	t.Parallel()
	runner, _ := testkit.Runner(t, files{
		"pytest.ini": "[pytest]\npython_files = check_*.py\n", "conftest.py": "pytest_plugins = ['shared']\n", "shared.py": "",
		"calc.py": wrongAdd, "check_calc.py": testAdd, "check_broken.py": "from calc import nothing\n",
		"specs/check_more.py": testAdd, "specs/builders.py": "",
		"checks/check_rules.py": testAdd, "checks/rules.py": "",
	})
	cold(t, runner)
	for path, want := range map[string]bool{
		"check_calc.py": true, "check_broken.py": true, "shared.py": true, "specs/builders.py": true,
		"calc.py": false, "checks/rules.py": false,
	} {
		if got := runner.Workspace.IsTest(path); got != want {
			t.Errorf("IsTest(%s) = %t", path, got)
		}
	}
}

func TestAFailureThatTheSandboxCausesSaysSo(t *testing.T) {
	t.Parallel()
	outside := filepath.Join(t.TempDir(), "out.txt")
	run := runOnce(t, files{"test_a.py": "def test_writes():\n    open('" + outside + "', 'w').close()\n"})
	expect(t, run, map[string]string{"test_a.py::test_writes": "sandbox"})
}

func TestCancellingEndsTheRun(t *testing.T) {
	t.Parallel()
	runner, _ := testkit.Runner(t, files{"test_a.py": "import time\ndef test_a(): pass\ndef test_b(): time.sleep(600)\n"})
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := runner.Cold(ctx, runner.Workspace.Base(), nil, func(domain.Test) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
	cancel()
}
