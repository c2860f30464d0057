package pytest_test

import (
	"crypto/sha256"
	"encoding/base64"
	"os"
	"runtime"
	"strings"
	"testing"

	"patchpilot/tools/pytest"
	"patchpilot/tools/testkit"
)

func hashOf(path string) string {
	sum := sha256.Sum256([]byte(path))
	return base64.URLEncoding.EncodeToString(sum[:6])
}

func TestFindKnowsWhereProjectManagersKeepEnvironments(t *testing.T) {
	noActiveEnvironment(t)
	home := t.TempDir()
	for _, name := range []string{"POETRY_CONFIG_DIR", "WORKON_HOME", "HATCH_DATA_DIR"} {
		t.Setenv(name, home)
	}
	t.Setenv("POETRY_VIRTUALENVS_PATH", "")
	expectFound := func(project, label, env string, decoys ...string) {
		t.Helper()
		for _, folder := range append(decoys, env) {
			virtualenv(t, folder)
		}
		testkit.Must(t, os.WriteFile(env+"/bin/pytest", nil, 0o600))
		if python, err := pytest.Find(t.Context(), project, ""); err != nil || python.Path != env+"/bin/python" || !strings.HasPrefix(python.Label, label) {
			t.Errorf("found %+v, %v; want %s", python, err, env)
		}
	}

	project := testkit.Project(t, files{"pyproject.toml": ""})
	name := "shop-" + hashOf(project)
	testkit.Write(t, home, files{
		"config.toml":    "[virtualenvs]\npath = '" + home + "/kept'\n",
		"kept/envs.toml": "[" + name + "]\nminor = '3.10'\npatch = '3.10.4'\n",
	})
	expectFound(project, "poetry", home+"/kept/"+name+"-py3.10", home+"/kept/"+name+"-py3.13")

	project = testkit.Project(t, files{"Pipfile": ""})
	expectFound(project, "pipenv", home+"/project-"+hashOf(project+"/Pipfile"))

	project = testkit.Project(t, files{"pyproject.toml": ""})
	spelling := project
	if runtime.GOOS == "darwin" {
		spelling = strings.ToLower(project)
	}
	storage := home + "/env/virtual/shop/" + hashOf(spelling)
	expectFound(project, "hatch", storage+"/hatch-test.py3.12", storage+"/shop")

	project = testkit.Project(t, files{"pixi.toml": ""})
	expectFound(project, "pixi", project+"/.pixi/envs/test", project+"/.pixi/envs/default")
}
