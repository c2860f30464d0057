// Package pytest runs a project's tests as its owner would, but in a private copy and in the
// sandbox. Start with Find for the interpreter, then NewRunner and Runner.Cold.
package pytest

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

//go:embed describe.py
var describeScript string

const (
	oldestPythonMinor = 9
	oldestPytest      = 7
)

// Interpreter is a Python that has pytest.
type Interpreter struct {
	Path   string
	Label  string // where it was found and its version, as in ".venv 3.12"
	Pytest string // pytest's version
}

// noPytestError is a good interpreter that lacks a usable pytest: Provision can build on it.
type noPytestError struct {
	python  Interpreter
	managed bool // its standard library is marked as the system's, as by Debian and Homebrew
}

func (e *noPytestError) Error() string {
	problem := "has no pytest"
	if e.python.Pytest != "" {
		problem = fmt.Sprintf("has pytest %s, but %d or newer is needed", e.python.Pytest, oldestPytest)
	}
	return fmt.Sprintf("%s (%s) %s: run `%s`, or choose another interpreter with --python",
		e.python.Path, e.python.Label, problem, e.cure())
}

// cure is a command that works: uv's environments have no pip, and a system's Python refuses it.
func (e *noPytestError) cure() string {
	path := e.python.Path
	prefix := filepath.Dir(filepath.Dir(path))
	config, notVirtual := os.ReadFile(filepath.Join(prefix, "pyvenv.cfg"))
	if bytes.Contains(config, []byte("\nuv = ")) {
		return "uv pip install --python " + path + " -U pytest"
	}
	if e.managed && notVirtual != nil {
		return path + " -m venv .venv && .venv/bin/pip install pytest"
	}
	return path + " -m pip install -U pytest"
}

// Find returns the interpreter with which a person would run the project's tests. explicit, if
// not empty, is a path, a name on PATH or an environment's folder. An empty project means that
// only the active environment and PATH are looked at.
func Find(ctx context.Context, project, explicit string) (Interpreter, error) {
	choices, err := candidates(project, explicit)
	if err != nil {
		return Interpreter{}, err
	}
	var best error
	for _, choice := range choices {
		python, err := describe(ctx, choice, project)
		if err == nil {
			return python, nil
		}
		if best == nil || lacksPytest(err) && !lacksPytest(best) {
			best = err
		}
	}
	return Interpreter{}, cmp.Or(ctx.Err(), best)
}

func lacksPytest(err error) bool {
	_, ok := errors.AsType[*noPytestError](err)
	return ok
}

// describe starts the interpreter once. It does so in the project, where a version manager's shim
// finds the project's choice, and keeps the executable that the shim led to.
func describe(ctx context.Context, choice candidate, project string) (Interpreter, error) {
	args := append([]string{"-I", "-S", "-B", "-c", describeScript}, filepath.SplitList(os.Getenv("PYTHONPATH"))...)
	cmd := exec.CommandContext(ctx, choice.path, args...)
	var complaint bytes.Buffer
	cmd.Dir, cmd.Stderr = project, &complaint
	out, err := cmd.Output()
	fields := strings.Split(string(out), "\x00")
	if err != nil || len(fields) != 5 {
		reason := cmp.Or(lastLine(complaint.String()), fmt.Sprint(cmp.Or(err, errors.New("no answer"))))
		return Interpreter{}, fmt.Errorf("%s does not run as Python 3.%d or newer (%s): choose another interpreter with --python",
			choice.path, oldestPythonMinor, reason)
	}
	version, pytestVersion := fields[1]+"."+fields[2], fields[3]
	if leadingNumber(fields[2]) < oldestPythonMinor {
		return Interpreter{}, fmt.Errorf("%s is Python %s, but 3.%d or newer is needed: choose another interpreter with --python",
			choice.path, version, oldestPythonMinor)
	}
	python := Interpreter{Path: fields[0], Label: choice.origin + " " + version, Pytest: pytestVersion}
	if leadingNumber(pytestVersion) < oldestPytest {
		return Interpreter{}, &noPytestError{python, fields[4] != ""}
	}
	return python, nil
}

func leadingNumber(version string) int {
	first, _, _ := strings.Cut(version, ".")
	number, _ := strconv.Atoi(first) // 0 is older than any version
	return number
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}
