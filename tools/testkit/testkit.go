// Package testkit gives tests a real project, a real interpreter and a sandboxed runner.
package testkit

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	"patchpilot/tools/pytest"
	"patchpilot/tools/python"
	"patchpilot/tools/sandbox"
	"patchpilot/tools/source"
	"patchpilot/tools/workspace"
)

// Main is the body of TestMain in a package whose tests run Python.
func Main(m *testing.M) {
	sandbox.Init()
	os.Exit(m.Run())
}

var provision = sync.OnceValues(func() (pytest.Interpreter, error) {
	return pytest.Provision(context.Background(), os.Getenv("PATCHPILOT_TEST_PYTHON"), nil)
})

// Python returns an interpreter with pytest. PATCHPILOT_TEST_PYTHON chooses it, as --python would.
func Python(t testing.TB) pytest.Interpreter {
	t.Helper()
	python, err := provision()
	Must(t, err)
	return python
}

// Project writes files, keyed by slash-separated path, into a new temporary folder.
func Project(t testing.TB, files map[string]string) string {
	t.Helper()
	temporary, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	dir := filepath.Join(temporary, "project")
	Write(t, dir, files)
	return dir
}

// Write adds files, keyed by slash-separated path, to a folder.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	Must(t, os.MkdirAll(dir, 0o755))
	for name, text := range files {
		path := filepath.Join(dir, name)
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

// Runner returns a sandboxed runner for a new project with these files and pytest arguments.
func Runner(t testing.TB, files map[string]string, args ...string) (*pytest.Runner, source.Code) {
	t.Helper()
	return Open(t, Python(t), Project(t, files), pytest.Options{Args: args})
}

// Open returns a sandboxed runner for a project that exists. It is closed when the test ends.
func Open(t testing.TB, interpreter pytest.Interpreter, project string, options pytest.Options) (*pytest.Runner, source.Code) {
	t.Helper()
	space, err := workspace.Open(t.Context(), project, workspace.Rules{})
	Must(t, err)
	t.Cleanup(func() { _ = space.Close() })
	box, err := sandbox.New(sandbox.Grants{})
	Must(t, err)
	runner, err := pytest.NewRunner(interpreter, space, box, options)
	Must(t, err)
	parser := python.NewParser(interpreter.Path)
	t.Cleanup(parser.Close)
	return runner, source.Code{Revision: space.Base(), Parser: parser}
}

// Patch returns a revision with these texts, keyed by path.
func Patch(t testing.TB, code source.Code, texts map[string]string) source.Code {
	t.Helper()
	patched, err := code.With(t.Context(), texts)
	Must(t, err)
	return patched
}

// Must ends the test if a step of its set-up failed.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var mark = regexp.MustCompile(`(?s)«(.*?)¦(.*?)»`)

// Sides returns the two texts of code in which «old¦new» marks what differs.
func Sides(marked string) (before, after string) {
	return mark.ReplaceAllString(marked, "$1"), mark.ReplaceAllString(marked, "$2")
}
