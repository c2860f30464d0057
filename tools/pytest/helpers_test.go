package pytest_test

import (
	"maps"
	"strings"
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	"patchpilot/tools/source"
	"patchpilot/tools/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type files = map[string]string

const (
	wrongAdd = "def add(a, b):\n    return a - b\n"
	rightAdd = "def add(a, b):\n    return a + b\n"
	testAdd  = "from calc import add\n\ndef test_add():\n    assert add(2, 3) == 5\n"
)

func cold(t *testing.T, runner *pytest.Runner, targets ...string) *pytest.Run {
	t.Helper()
	return coldOn(t, runner, source.Code{Revision: runner.Workspace.Base()}, targets...)
}

func coldOn(t *testing.T, runner *pytest.Runner, code source.Code, targets ...string) *pytest.Run {
	t.Helper()
	run, err := runner.Cold(t.Context(), code.Revision, targets, nil)
	testkit.Must(t, err)
	return run
}

func runOnce(t *testing.T, project files, args ...string) *pytest.Run {
	t.Helper()
	runner, _ := testkit.Runner(t, project, args...)
	return cold(t, runner)
}

// expect checks every result of a run, each given as its outcome or, if it has one, its cause.
func expect(t *testing.T, run *pytest.Run, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for _, test := range run.Results {
		got[test.ID] = string(test.Outcome)
		if test.Cause != "" {
			got[test.ID] = string(test.Cause)
		}
	}
	if !maps.Equal(got, want) || len(run.Results) != len(want) {
		t.Fatalf("results are\n%q, want\n%q\n%+v", got, want, run.Failing())
	}
}

func find(t *testing.T, run *pytest.Run, id string) domain.Test {
	t.Helper()
	for _, test := range run.Results {
		if test.ID == id {
			return test
		}
	}
	t.Fatalf("%s is not among %q", id, domain.IDs(run.Results))
	return domain.Test{}
}

func expectInnermost(t *testing.T, test domain.Test, place string) {
	t.Helper()
	if len(test.Frames) == 0 || test.Frames[len(test.Frames)-1].String() != place {
		t.Errorf("the frames of %s are %v, want them to end at %s", test.ID, test.Frames, place)
	}
}

func expectError(t *testing.T, err error, words ...string) {
	t.Helper()
	if err == nil || strings.Contains(err.Error(), "\n") {
		t.Fatalf("got %v, want an error of one line", err)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q does not mention %q", err, word)
		}
	}
}
