package workspace

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
)

func TestWhatMayBeEdited(t *testing.T) {
	w, _ := open(t, newProject(t, files{
		"django/__init__.py": "", "django/test/__init__.py": "", "django/test/client.py": "",
		"numpy/__init__.py": "", "numpy/testing/utils.py": "", "numpy/testing/tests/test_utils.py": "",
		"pkg/__init__.py": "", "pkg/test/__init__.py": "", "pkg/test/test_a.py": "", "checks/verify.py": "",
		"testing/test_b.py": "", "src/_pytest/main.py": "",
	}), Rules{})
	w.ProtectTests("checks/verify.py")
	for _, name := range strings.Fields(`django/test/client.py numpy/testing/utils.py src/pkg/testing.py pkg/secrets.py
		pkg/credentials/load.py pkg/pytest.py src/_pytest/main.py src/_pytest/new.py contest.py latest.py setup.py`) {
		if err := w.CanEdit(name); err != nil || w.IsTest(name) {
			t.Errorf("%s should be source: %v", name, err)
		}
	}
	for _, name := range strings.Fields(`test_a.py pkg/a_test.py app/tests.py pkg/conftest.py ./pkg/../Conftest.py tests/data/a.json
		test/helper.py pkg/test/helper.py numpy/testing/tests/helper.py testing/helper.py checks/verify.py
		pytest.ini .pytest.ini pytest.toml tox.ini setup.cfg sub/pyproject.toml sitecustomize.py src/usercustomize/__init__.py
		a.pth pytest.py src/pytest.py _pytest/__init__.py a.dist-info/entry_points.txt pkg/__pycache__/a.pyc`) {
		if w.CanEdit(name) == nil || !w.IsTest(name) {
			t.Errorf("%s should count as a test", name)
		}
	}
}

func TestAllowAndProtect(t *testing.T) {
	project := newProject(t, files{"src/a.py": ""})
	w, _ := open(t, project, Rules{Allow: []string{"./src/", project + "/lib/*.py"}, Protect: []string{"src/vendor", "*_pb2.py"}})
	check(errors.Join(w.CanEdit("src/deep/a.py"), w.CanEdit("lib/b.py")))
	refused(t, w.CanEdit("src2/a.py"), "not among")
	refused(t, w.CanEdit("src/vendor/a/b.py"), "protected")
	refused(t, w.CanEdit("src/api/shop_pb2.py"), "protected")
}

func TestWhatCannotBeRead(t *testing.T) {
	secrets := files{}
	for _, name := range strings.Fields(`.env .ENV.local app/prod.env certs/server.key id_rsa .netrc .git-credentials
		config/secrets.yaml credentials.json .aws/config secrets/db`) {
		secrets[name] = "x"
	}
	w, _ := open(t, lay(newProject(t, secrets), files{"secrets.py": "", "pkg/credentials.py": ""}), Rules{})
	equal(t, w.Base().Files(), []string{"pkg/credentials.py", "secrets.py"})
	for name := range secrets {
		refused(t, second(w.Base().Read(name)), "secrets")
		refused(t, w.CanEdit(name), "secrets")
	}
	for name, cause := range map[string]string{
		"../x": "outside", "/etc/hostname": "outside", "pkg/../../x": "outside", "": "outside", ".git/config": "version control", "pkg": "folder",
	} {
		refused(t, second(w.Base().Read(name)), cause)
		refused(t, w.CanEdit(name), cause)
	}
	if _, err := w.Base().Read("missing/a.py"); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}

func TestRedact(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "from-the-environment-1")
	t.Setenv("SHOP_CREDENTIALS", "/bin/sh")
	w, _ := open(t, newProject(t, files{
		".env": "export API_KEY='abcdef0123456789uvwxyz'\r\nDB=pg://me:hunter2!@db/shop # main\nPLAIN=canary-value-7\n" +
			"DB_PASSWORD=postgres\nDEBUG=true\nPORT=54321\nSETTINGS=shop.settings\n",
		".env.example":     "API_KEY=your-key-here\n",
		"credentials.json": `{"user": {"token": "json-value-42"}, "pem": "line-one-0123\nline-two-0123"}`,
		"server.key":       "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQ==\n",
		".netrc":           "machine example login me password netrc-pass-9\n",
		"app/.env":         "-> ../../shared", "../shared": "KEY=linked-value-3",
		"main.py": "import shop.settings\n",
	}), Rules{})
	for _, secret := range strings.Fields(`abcdef0123456789uvwxyz pg://me:hunter2!@db/shop hunter2! canary-value-7 json-value-42
		line-two-0123 MIIEvQIBADANBgkqhkiG9w0BAQ== netrc-pass-9 linked-value-3 from-the-environment-1`) {
		equal(t, w.Redact("got '"+secret+"'."), "got '[redacted]'.")
	}
	equal(t, w.Redact("assert 'abcdef01...89uvwxyz' == ..."), "assert '[redacted]...[redacted]' == ...")
	const harmless = "import shop.settings; postgres true 54321 /bin/sh your-key-here"
	equal(t, w.Redact(harmless), harmless)
}
