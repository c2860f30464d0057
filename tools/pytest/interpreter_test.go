package pytest_test

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"patchpilot/tools/pytest"
	"patchpilot/tools/testkit"
)

func noActiveEnvironment(t *testing.T) {
	t.Helper()
	testkit.Python(t)
	for _, name := range []string{"VIRTUAL_ENV", "CONDA_PREFIX", "CONDA_DEFAULT_ENV", "UV_PROJECT_ENVIRONMENT", "PYTHONPATH"} {
		t.Setenv(name, "")
	}
}

func script(t *testing.T, path, body string) string {
	t.Helper()
	testkit.Must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755))
	return path
}

func TestFindPrefersWhatAPersonWould(t *testing.T) {
	noActiveEnvironment(t)
	repository := testkit.Project(t, files{".git/HEAD": "", "part/pyproject.toml": ""})
	project, elsewhere := filepath.Join(repository, "part"), t.TempDir()
	sum := sha256.Sum256([]byte(project))
	t.Setenv("POETRY_VIRTUALENVS_PATH", elsewhere)

	// Each step adds an environment that wins over all before it.
	for _, step := range []struct{ env, label, variable string }{
		{elsewhere + "/shimmed", "python3 3.", "PATH"},
		{repository + "/.venv", ".venv 3.", ""},
		{elsewhere + "/part-" + base64.URLEncoding.EncodeToString(sum[:])[:8] + "-py3.12", "poetry 3.", ""},
		{project + "/venv", "venv 3.", ""},
		{project + "/.venv", ".venv 3.", ""},
		{elsewhere + "/for-uv", "uv 3.", "UV_PROJECT_ENVIRONMENT"},
		{elsewhere + "/science", "conda:science 3.", "CONDA_PREFIX"},
		{elsewhere + "/active", "active 3.", "VIRTUAL_ENV"},
	} {
		virtualenv(t, step.env)
		if step.variable == "PATH" {
			t.Setenv("PATH", filepath.Dir(script(t, filepath.Join(t.TempDir(), "python3"), `exec `+step.env+`/bin/python "$@"`)))
		} else if step.variable != "" {
			t.Setenv(step.variable, step.env)
		}
		python, err := pytest.Find(t.Context(), project, "")
		if err != nil || python.Path != step.env+"/bin/python" || !strings.HasPrefix(python.Label, step.label) {
			t.Fatalf("found %+v, %v; want %s", python, err, step.env)
		}
	}
	for _, explicit := range []string{"python3", elsewhere + "/shimmed", elsewhere + "/shimmed/bin/python"} {
		if python, err := pytest.Find(t.Context(), project, explicit); err != nil || python.Path != elsewhere+"/shimmed/bin/python" {
			t.Errorf("--python %s found %+v, %v", explicit, python, err)
		}
	}
}

func TestFindRunsNothingOfTheProject(t *testing.T) {
	noActiveEnvironment(t)
	witness := filepath.Join(t.TempDir(), "ran")
	code := "import os; os.mkdir('" + witness + "')\n"
	project := testkit.Project(t, files{"sitecustomize.py": code, "site.py": code, "pytest.py": code, "__future__.py": code, "entry.py": code})
	testkit.Write(t, virtualenv(t, project+"/.venv"), files{"hook.pth": code, "editable.pth": project, "entry.start": "entry:main\n"})
	t.Setenv("PYTHONPATH", project)
	_, err := pytest.Find(t.Context(), project, "")
	if _, ran := os.Stat(witness); err != nil || ran == nil {
		t.Errorf("Find gave %v; the project's code ran: %t", err, ran == nil)
	}
}

func TestFindNamesTheCauseAndTheCure(t *testing.T) {
	noActiveEnvironment(t)
	dir := t.TempDir()
	testkit.Must(t, os.Remove(virtualenv(t, dir+"/bare")+"/borrowed.pth"))
	testkit.Write(t, virtualenv(t, dir+"/dated"), files{"_pytest/_version.py": "version = '6.2.5'\n"})
	t.Setenv("PATH", t.TempDir())
	for explicit, want := range map[string]string{
		"":             "install Python 3.9",
		"python-none":  "no Python at",
		dir + "/bare":  "has no pytest: run",
		dir + "/dated": "has pytest 6.2.5, but 7 or newer",
		script(t, dir+"/old", `printf 'python\0003\0008\0007.0.0\000'`): "is Python 3.8, but 3.9",
		script(t, dir+"/broken", "echo oh no >&2; exit 1"):              "(oh no)",
	} {
		_, err := pytest.Find(t.Context(), dir, explicit)
		expectError(t, err, want, "--python")
	}
}

// The real pip is used by the tests of plugins. Here a stand-in keeps the builds quick and offline.
func TestProvisionBuildsOnceAndSurvivesAnInterruption(t *testing.T) {
	noActiveEnvironment(t)
	dir := t.TempDir()
	site := virtualenv(t, dir+"/bare")
	testkit.Must(t, os.Rename(site+"/borrowed.pth", dir+"/borrowed.pth"))
	testkit.Write(t, dir, files{"pip.py": "import os, shutil\nshutil.copy('" + dir + "/borrowed.pth', os.path.dirname(__file__))\n"})
	bare := script(t, dir+"/python", `case "$3" in
		venv) `+dir+`/bare/bin/python -m venv --without-pip "$4" && cp `+dir+`/pip.py "$4"/lib/*/site-packages ;;
		*) printf '%s\000%s\000%s\000\000' "$0" 3 12 ;;
	esac`)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err := pytest.Provision(ctx, bare, func(step string) {
		if strings.HasPrefix(step, "installing") {
			interrupt()
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("an interrupted install gave %v", err)
	}
	var callers errgroup.Group
	var steps atomic.Int32
	for range 3 {
		callers.Go(func() error {
			_, err := pytest.Provision(t.Context(), bare, func(string) { steps.Add(1) })
			return err
		})
	}
	testkit.Must(t, callers.Wait())
	if entries, _ := os.ReadDir(site); steps.Load() != 2 || len(entries) > 0 {
		t.Errorf("%d steps, and %v in the user's environment; want one build of two steps, elsewhere", steps.Load(), entries)
	}
}

func TestEnvironmentSaysHowToGetVenv(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	debian := script(t, filepath.Join(t.TempDir(), "python"), "echo ensurepip is not available; exit 1")
	_, err := pytest.Environment(t.Context(), pytest.Interpreter{Path: debian}, []string{"pytest"}, nil)
	expectError(t, err, "ensurepip is not available", "python3-venv")
}

func TestTheAdviceToInstallPytestSuitsTheInterpreter(t *testing.T) {
	for want, layout := range map[string]files{
		"-m pip install":          {"pyvenv.cfg": "home = /usr/bin\n"},
		"uv pip install --python": {"pyvenv.cfg": "home = /usr/bin\nuv = 0.9.0\n"},
		"-m venv .venv":           nil,
	} {
		prefix := testkit.Project(t, layout)
		testkit.Must(t, os.Mkdir(prefix+"/bin", 0o700))
		_, err := pytest.Find(t.Context(), prefix, script(t, prefix+"/bin/python", `printf '%s\0003\00011\000\000managed' "$0"`))
		expectError(t, err, want)
	}
}

// Homebrew keeps the standard library, and the mark, far from the executable's prefix.
func TestASystemsPythonIsKnownByTheMarkInItsStandardLibrary(t *testing.T) {
	noActiveEnvironment(t)
	library := testkit.Project(t, files{"EXTERNALLY-MANAGED": "", "start.py": `import os, site, sys
os.__file__ = os.path.join(os.path.dirname(__file__), "os.py")
sys.executable, site.main = "/opt/brew/bin/python3", lambda: None
exec(sys.argv.pop())
`})
	brew := script(t, library+"/python", `exec `+testkit.Python(t).Path+` -I -S `+library+`/start.py "$5"`)
	_, err := pytest.Find(t.Context(), library, brew)
	expectError(t, err, "/opt/brew/bin/python3 -m venv .venv")
}

func TestFindPassesOverTheEnvironmentThatPatchPilotCameIn(t *testing.T) {
	noActiveEnvironment(t)
	project, own, other := testkit.Project(t, files{".git/HEAD": ""}), t.TempDir(), t.TempDir()
	program, err := os.Executable()
	testkit.Must(t, err)
	for _, env := range []string{own, other, project + "/.venv"} {
		virtualenv(t, env)
	}
	testkit.Must(t, os.Symlink(program, filepath.Join(own, "bin", filepath.Base(program))))
	expect := func(project, env string) {
		t.Helper()
		if python, err := pytest.Find(t.Context(), project, ""); err != nil || filepath.Dir(python.Path) != env+"/bin" {
			t.Errorf("found %+v, %v; want %s", python, err, env)
		}
	}
	t.Setenv("PATH", own+"/bin:"+other+"/bin")
	expect("", other)
	t.Setenv("VIRTUAL_ENV", own)
	expect(project, project+"/.venv")
	script(t, own+"/bin/pytest", "")
	expect(project, own)
}
