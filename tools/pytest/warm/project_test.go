package warm_test

import (
	"os"
	"path/filepath"
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/source"
	"patchpilot/tools/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// project is a pool on some files, after a cold run and Cover.
type project struct {
	*warm.Pool
	runner   *pytest.Runner
	code     source.Code
	cold     *domain.Tests
	coverage *warm.Coverage
}

func open(t testing.TB, files map[string]string, args ...string) project {
	t.Helper()
	runner, code := testkit.Runner(t, files, args...)
	return start(t, runner, code)
}

func start(t testing.TB, runner *pytest.Runner, code source.Code) project {
	t.Helper()
	pool := warm.Start(runner, code, 1)
	t.Cleanup(pool.Close)
	run, err := runner.Cold(t.Context(), runner.Workspace.Base(), nil, nil)
	testkit.Must(t, err)
	coverage, err := pool.Cover(t.Context(), &run.Tests)
	testkit.Must(t, err)
	return project{pool, runner, code, &run.Tests, coverage}
}

func testdata(t testing.TB, name string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(filepath.Join("testdata", name))
	testkit.Must(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		if !entry.IsDir() {
			data, err := os.ReadFile(filepath.Join("testdata", name, entry.Name()))
			testkit.Must(t, err)
			files[entry.Name()] = string(data)
		}
	}
	return files
}

func edit(old, replacement string) []domain.Edit {
	return []domain.Edit{{Path: "lib.py", Old: old, New: replacement}}
}

func trial(test, old, replacement string) warm.Trial {
	return warm.Trial{Edits: edit(old, replacement), Failing: []string{"test_lib.py::" + test}}
}

func (p project) try(t testing.TB, trials ...warm.Trial) []warm.Result {
	t.Helper()
	results, err := p.Try(t.Context(), trials)
	testkit.Must(t, err)
	return results
}
