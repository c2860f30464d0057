package pytest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"patchpilot/tools/pytest"
	"patchpilot/tools/testkit"
)

// virtualenv makes an environment that borrows the test interpreter's pytest, and returns its site-packages.
func virtualenv(t *testing.T, dir string) (sitePackages string) {
	t.Helper()
	out, err := exec.Command(testkit.Python(t).Path, "-c", `
import glob, os, sys, venv, _pytest
venv.create(sys.argv[1], symlinks=True)
[site] = glob.glob(sys.argv[1] + "/lib/*/site-packages")
with open(site + "/borrowed.pth", "w") as file:
    file.write(os.path.dirname(_pytest.__path__[0]))
print(site, end="")
`, dir).Output()
	testkit.Must(t, err)
	return string(out)
}

const finderHook = `
import importlib.util, sys
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == "calc":
            return importlib.util.spec_from_file_location(name, "PROJECT/code/calc/__init__.py")
sys.meta_path.append(Finder)
`

const testInAndOutOfProcess = testAdd + `
import subprocess, sys
def test_subprocess(tmp_path):
    subprocess.run([sys.executable, "-c", "import calc; assert calc.add(2, 3) == 5"], cwd=tmp_path, check=True)
`

// The project holds the bug and only the copy holds the repair, so a pass shows which was imported.
func TestImportsComeFromTheCopy(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		folder    string
		installed files
	}{
		"src layout, not installed": {"src", nil},
		"editable by .pth":          {"code", files{"calc.pth": "PROJECT/code\n"}},
		"editable by finder":        {"code", files{"calc.pth": "import calc_finder\n", "calc_finder.py": finderHook}},
		"twin of a src layout":      {"src", files{"calc/__init__.py": wrongAdd}},
		"twin of a flat layout":     {".", files{"calc/__init__.py": wrongAdd}},
		"the user's sitecustomize":  {"code", files{"a.pth": "import sys; sys.path.insert(1, 'SITE/custom')\n", "custom/sitecustomize.py": "import sys\nsys.path.append('PROJECT/code')\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			module := filepath.Join(c.folder, "calc/__init__.py")
			project := testkit.Project(t, files{module: wrongAdd, "tests/test_calc.py": testInAndOutOfProcess})
			site := virtualenv(t, filepath.Join(project, ".venv"))
			for path, text := range c.installed {
				testkit.Write(t, site, files{path: strings.NewReplacer("PROJECT", project, "SITE", site).Replace(text)})
			}
			python, err := pytest.Find(t.Context(), project, filepath.Join(project, ".venv"))
			testkit.Must(t, err)
			runner, code := testkit.Open(t, python, project, pytest.Options{})
			code = testkit.Patch(t, code, files{module: rightAdd})
			expect(t, coldOn(t, runner, code), map[string]string{"tests/test_calc.py::test_add": "passed", "tests/test_calc.py::test_subprocess": "passed"})
		})
	}
}

func TestPythonPathIntoTheProjectLeadsToTheCopy(t *testing.T) {
	project := testkit.Project(t, files{"a/calc.py": wrongAdd, "b/other.py": "", "c/third.py": "", "test_calc.py": testInAndOutOfProcess + "import other, third\n"})
	testkit.Must(t, os.Symlink("a", filepath.Join(project, "link")))
	python := testkit.Python(t)
	t.Setenv("PYTHONPATH", filepath.Join(project, "link")+":b")
	runner, code := testkit.Open(t, python, project, pytest.Options{PythonPath: []string{"c"}})
	code = testkit.Patch(t, code, files{"a/calc.py": rightAdd})
	expect(t, coldOn(t, runner, code), map[string]string{"test_calc.py::test_add": "passed", "test_calc.py::test_subprocess": "passed"})
}

func TestAnInstalledTwinLendsWhatOnlyItHas(t *testing.T) {
	t.Parallel()
	project, env := testkit.Project(t, files{"src/calc/__init__.py": "from . import _built\n" + rightAdd, "test_calc.py": testAdd}), t.TempDir()
	testkit.Write(t, virtualenv(t, env), files{"calc/__init__.py": wrongAdd, "calc/_built.py": ""})
	python, err := pytest.Find(t.Context(), project, env)
	testkit.Must(t, err)
	runner, _ := testkit.Open(t, python, project, pytest.Options{})
	expect(t, cold(t, runner), map[string]string{"test_calc.py::test_add": "passed"})
}

func TestTestsInsideThePackage(t *testing.T) {
	t.Parallel()
	run := runOnce(t, files{"src/calc/__init__.py": rightAdd, "src/calc/tests/__init__.py": "", "src/calc/tests/test_calc.py": testAdd}, "--pyargs", "calc")
	if len(run.Results) != 1 || len(run.Passing()) != 1 || !strings.HasSuffix(run.Results[0].ID, "tests/test_calc.py::test_add") {
		t.Errorf("results are %+v", run.Results)
	}
}

func TestAModuleLoadedFromTheProjectItselfIsAnError(t *testing.T) {
	t.Parallel()
	project := testkit.Project(t, files{"calc.py": wrongAdd})
	testkit.Write(t, project, files{"test_calc.py": `
import importlib.util, sys
spec = importlib.util.spec_from_file_location("calc", "` + project + `/calc.py")
spec.loader.exec_module(sys.modules.setdefault("calc", importlib.util.module_from_spec(spec)))
` + testAdd})
	runner, _ := testkit.Open(t, testkit.Python(t), project, pytest.Options{})
	_, err := runner.Cold(t.Context(), runner.Workspace.Base(), nil, nil)
	expectError(t, err, "calc.py from the project itself")
}

func TestConfigurationAboveTheProjectApplies(t *testing.T) {
	t.Parallel()
	repository := testkit.Project(t, files{
		"pytest.ini":        "[pytest]\npython_files = check_*.py\npythonpath = part/code\ntestpaths = part\n",
		"conftest.py":       "import pytest\n@pytest.fixture\ndef five(): return 5\n",
		"part/code/calc.py": wrongAdd, "part/check_calc.py": "import calc\ndef test_add(five): assert calc.add(2, 3) == five\n",
	})
	runner, code := testkit.Open(t, testkit.Python(t), filepath.Join(repository, "part"), pytest.Options{})
	code = testkit.Patch(t, code, files{"code/calc.py": rightAdd})
	expect(t, coldOn(t, runner, code), map[string]string{"check_calc.py::test_add": "passed"})
}

func TestConfigurationAboveTheCopyDoesNotApply(t *testing.T) {
	python, project, temporary := testkit.Python(t), testkit.Project(t, files{"calc.py": rightAdd, "test_calc.py": testAdd}), t.TempDir()
	testkit.Write(t, temporary, files{"pytest.ini": "[pytest]\naddopts = --no-such-flag\n", "conftest.py": "raise OSError\n"})
	t.Setenv("TMPDIR", temporary)
	t.Setenv("XDG_CACHE_HOME", temporary)
	runner, _ := testkit.Open(t, python, project, pytest.Options{})
	if !strings.HasPrefix(runner.Workspace.Private(), temporary) {
		t.Fatalf("the copy is at %s, not below the stray configuration", runner.Workspace.Private())
	}
	expect(t, cold(t, runner), map[string]string{"test_calc.py::test_add": "passed"})
}
