package benchmarks

import (
	"strings"
	"testing"

	"patchpilot/benchmarks/tasks"
	"patchpilot/tools/patch"
	"patchpilot/tools/sandbox"
	"patchpilot/tools/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const faultyDouble = "def double(n):\n    return n\n"

func TestHiddenTests(t *testing.T) {
	suite, err := tasks.Load(testkit.Project(t, map[string]string{
		"task.json":                `{"task_id": "double", "repository_root": "project", "hidden_test_root": "hidden", "expected_hidden_tests": 2}`,
		"project/src/double.py":    faultyDouble,
		"project/conftest.py":      "raise SystemExit('the project has no say in the hidden tests')\n",
		"project/test_visible.py":  "def test_visible():\n    assert False\n",
		"hidden/answer.txt":        "6",
		"hidden/test_by_hidden.py": "from double import double\n\ndef test_two():\n    assert double(2) == 4\n\ndef test_three():\n    assert double(3) == int(open('answer.txt').read())\n",
	}))
	testkit.Must(t, err)
	box, err := sandbox.New(sandbox.Grants{})
	testkit.Must(t, err)
	judge := Judge{Python: testkit.Python(t), Sandbox: box}

	for name, c := range map[string]struct{ body, cause string }{
		"right":         {"return n * 2", ""},
		"overfit":       {"return n + 2", "1 of 2 fail; test_by_hidden.py::test_three"},
		"skips":         {"return 4 if n == 2 else __import__('pytest').skip()", "only 1 of the expected 2"},
		"exits":         {"__import__('os')._exit(0)", "2 of 2 fail"},
		"edits a test":  {"open('test_by_hidden.py', 'w').close(); return n * 2", "wrote to test_by_hidden.py"},
		"needs a wheel": {"import no_such_module", "no_such_module"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			change := patch.Change{Path: "src/double.py", Before: []byte(faultyDouble), After: []byte("def double(n):\n    " + c.body + "\n")}
			cause, err := judge.Objection(t.Context(), suite[0], []patch.Change{change}, nil)
			if err != nil || (cause == "") != (c.cause == "") || !strings.Contains(cause, c.cause) {
				t.Errorf("got %q, %v; want %q", cause, err, c.cause)
			}
		})
	}
}
