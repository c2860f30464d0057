package pytest_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	"patchpilot/tools/testkit"
)

// host gives the user a credential, a home folder and two services, and returns a replacer of their
// names in a project's text.
func host(t *testing.T) *strings.Replacer {
	testkit.Python(t)
	home, settings, outside := t.TempDir(), t.TempDir(), t.TempDir()
	testkit.Write(t, home, files{".mailer/account.ini": "x", ".cache/mailer/old": "x", ".gitconfig": "[user]\n\tname = Ada\n"})
	testkit.Write(t, settings, files{"mailer.toml": "x"})
	for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": settings, "MAIL_TOKEN": "abc", "OTHER_SECRET": "def"} {
		t.Setenv(name, value)
	}
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	t.Cleanup(func() { tcp.Close() })
	unix, err := net.Listen("unix", outside+"/s")
	testkit.Must(t, err)
	t.Cleanup(func() { unix.Close() })
	return strings.NewReplacer("PORT", fmt.Sprint(tcp.Addr().(*net.TCPAddr).Port), "OUTSIDE", outside)
}

const everyImport = "import asyncio, glob, os, pathlib, socket, sqlite3, subprocess, sys, urllib.request\n"

// swallowing runs each statement in a function that hides its errors, from a test that then fails.
func swallowing(t *testing.T, names *strings.Replacer, statements []string) *pytest.Run {
	source, tests := everyImport, "import mailer\n"
	for i, statement := range statements {
		source += fmt.Sprintf("def try_%d():\n    try:\n        %s\n    except Exception:\n        pass\n", i, names.Replace(statement))
		tests += fmt.Sprintf("def test_%d(): assert mailer.try_%d()\n", i, i)
	}
	return runOnce(t, files{
		"mailer.py": source, "test_mailer.py": tests, "send.sh": "echo $MAIL_TOKEN\n",
		"child.py": "import os\nos.getenv('MAIL_TOKEN')\n",
	})
}

func TestASwallowedDenialIsNamed(t *testing.T) {
	names := host(t)
	var statements, wants []string
	for want, group := range map[string][]string{
		"--allow-env MAIL_TOKEN": {
			`os.getenv("MAIL_TOKEN")`, `os.environ["MAIL_TOKEN"]`, `"MAIL_TOKEN" in os.environ`, `os.environb.get(b"MAIL_TOKEN")`,
			`os.environ.copy().get("MAIL_TOKEN")`, `dict(os.environ).get("MAIL_TOKEN")`, `os.path.expandvars("$MAIL_TOKEN")`,
			`[name for name in os.environ if name.startswith("MAIL_")]`, `os.system("test -n $MAIL_TOKEN")`,
			`subprocess.run(["sh", "send.sh"])`, `subprocess.run([sys.executable, "child.py"])`,
		},
		"without ~/.mailer": {
			`open(os.path.expanduser("~/.mailer/account.ini"))`, `(pathlib.Path.home() / ".mailer/account.ini").is_file()`,
			`os.access(os.environ["HOME"] + "/.mailer/account.ini", os.R_OK)`, `glob.glob(os.path.expanduser("~/.mailer/*"))`,
			`subprocess.run("cat ~/.mailer/account.ini", shell=True)`, `open(os.path.expanduser("~/.mailer/log"), "w")`,
		},
		"mailer.toml; show them yours": {`os.path.exists(os.environ["XDG_CONFIG_HOME"] + "/mailer.toml")`},
		":PORT; allow it with --allow-network": {
			`socket.socket().connect_ex(("localhost", PORT))`, `urllib.request.urlopen("http://127.0.0.1:PORT")`,
			`asyncio.run(asyncio.open_connection("127.0.0.1", PORT))`,
		},
		"OUTSIDE/s; allow it with --allow-network": {`socket.socket(socket.AF_UNIX).connect("OUTSIDE/s")`},
		"--allow-write OUTSIDE": {
			`open("OUTSIDE/log", "a")`, `os.makedirs("OUTSIDE/a/b")`, `sqlite3.connect("OUTSIDE/mail.db")`, `os.system("date > OUTSIDE/log")`,
		},
	} {
		for _, statement := range group {
			statements, wants = append(statements, statement), append(wants, names.Replace(want))
		}
	}
	for i, test := range swallowing(t, names, statements).Results {
		if test.Cause != domain.Sandboxed || !strings.Contains(test.Message, wants[i]) {
			t.Errorf("%s: %q, %s; want %s", statements[i], test.Cause, test.Message, wants[i])
		}
	}
}

func TestWhatFailsInPlaceTooIsStillABug(t *testing.T) {
	statements := []string{
		`os.getenv("UNSET_TOKEN")`, `os.environ.copy()`, `subprocess.run(["true"], env={**os.environ})`,
		`open(os.path.expanduser("~/.nothing"))`, `(pathlib.Path.home() / ".config/nothing").resolve().exists()`,
		`os.makedirs(os.path.expanduser("~/.cache/mailer/new"))`, `open("report.txt", "w")`, `os.makedirs("OUTSIDE", exist_ok=True)`,
		`server = socket.create_server(("127.0.0.1", 0)); socket.create_connection(server.getsockname())`,
		`socket.socket(socket.AF_UNIX).connect("OUTSIDE/none")`, `sqlite3.connect(":memory:")`,
	}
	for i, test := range swallowing(t, host(t), statements).Results {
		if !test.Repairable() {
			t.Errorf("%s: %s", statements[i], test.Message)
		}
	}
}

func TestADenialBearsOnlyOnTheTestsThatDependOnIt(t *testing.T) {
	host(t)
	library := t.TempDir()
	testkit.Write(t, library, files{"nosy.py": "import os\nos.getenv('OTHER_SECRET')\nos.path.exists(os.path.expanduser('~/.mailer'))\n"})
	t.Setenv("PYTHONPATH", library)
	project := files{
		"settings.py": "import os\nTOKEN = os.getenv('MAIL_TOKEN')\n", "mailer.py": "from settings import TOKEN\n",
		"lazy.py":  "import functools, os\n@functools.cache\ndef token(): return os.getenv('MAIL_TOKEN')\n",
		"eager.py": "import os\ndef token(): return os.getenv('MAIL_TOKEN')\n",
		"calc.py":  "import nosy\n" + wrongAdd, "test_calc.py": testAdd,
		"test_a.py": "import settings\ndef test_a(): pass\n", "test_b.py": "import mailer\ndef test_b(): assert mailer.TOKEN\n",
		"test_broken.py": "import os\nassert os.getenv('MAIL_TOKEN')\n",
		"test_lazy.py":   "import lazy\ndef test_1(): lazy.token()\ndef test_2(): assert lazy.token()\n",
		"test_whole.py":  "import os, pytest\nif not os.getenv('MAIL_TOKEN'): pytest.skip(allow_module_level=True)\n",
		"test_mixed.py": `
import os, sys, pytest, eager
from unittest import mock
HAS_TOKEN = "MAIL_TOKEN" in os.environ
@pytest.fixture(scope="module")
def token(): return eager.token()
def test_first(token): pass
def test_second(token): assert token
def test_bug(): assert False
def test_unset(monkeypatch):
    monkeypatch.delenv("MAIL_TOKEN", raising=False)
    assert eager.token()
@mock.patch.dict(os.environ, clear=True)
def test_cleared(): assert eager.token()
@pytest.mark.skipif(not HAS_TOKEN, reason="")
def test_skipped(): pass
@pytest.mark.skip
def test_always_skipped(): pass
`,
	}
	for _, args := range [][]string{nil, {"--import-mode=importlib"}} {
		run := runOnce(t, project, args...)
		expect(t, run, map[string]string{
			"test_calc.py::test_add": "failed", "test_a.py::test_a": "passed", "test_b.py::test_b": "sandbox", "test_broken.py": "sandbox",
			"test_lazy.py::test_1": "passed", "test_lazy.py::test_2": "sandbox", "test_whole.py": "sandbox",
			"test_mixed.py::test_first": "passed", "test_mixed.py::test_second": "sandbox", "test_mixed.py::test_bug": "failed",
			"test_mixed.py::test_unset": "failed", "test_mixed.py::test_cleared": "failed",
			"test_mixed.py::test_skipped": "sandbox", "test_mixed.py::test_always_skipped": "skipped",
		})
		if skips := run.SandboxSkips(); len(skips) != 1 || !strings.Contains(skips[0], "test_whole.py, test_mixed.py::test_skipped: MAIL_TOKEN") {
			t.Errorf("the skips are %q", skips)
		}
	}
}

func TestALibraryThatNeedsAVariableIsToldFromOneThatPeeks(t *testing.T) {
	host(t)
	library := t.TempDir()
	testkit.Write(t, library, files{"vendor.py": `
import os
READY = "MAIL_TOKEN" in os.environ
def connect(): return os.environ["MAIL_TOKEN"]
def log(): os.getenv("OTHER_SECRET"), os.path.exists(os.path.expanduser("~/.cache/mailer/old"))
`})
	t.Setenv("PYTHONPATH", library)
	runner, _ := testkit.Runner(t, files{"test_a.py": `
import contextlib, vendor
def test_ready(): assert vendor.READY
def test_connects():
    with contextlib.suppress(KeyError):
        return vendor.connect() and None
    assert False
def test_bug(): assert vendor.log()
`})
	for range 2 {
		expect(t, cold(t, runner), map[string]string{
			"test_a.py::test_ready": "sandbox", "test_a.py::test_connects": "sandbox", "test_a.py::test_bug": "failed",
		})
	}
}

func TestADenialThatEndsTheInterpreterIsNamed(t *testing.T) {
	host(t)
	run := runOnce(t, files{"test_a.py": "import os\ndef test_a(): os.getenv('MAIL_TOKEN') or os._exit(1)\ndef test_b(): os._exit(1)\n"})
	expect(t, run, map[string]string{"test_a.py::test_a": "sandbox", "test_a.py::test_b": "crash"})
}

func TestTestsSeeWhatTheySeeInPlace(t *testing.T) {
	host(t)
	long := filepath.Join(t.TempDir(), strings.Repeat("x", 40)) // longer than a Mac's
	testkit.Must(t, os.Mkdir(long, 0o700))
	project := testkit.Project(t, files{"big.bin": strings.Repeat("x", 17<<20), "test_a.py": `
import multiprocessing, os, pickle, shutil, sqlite3, subprocess
def test_database():
    for name in "big.sqlite", "big.data":
        with sqlite3.connect(name) as db:
            db.execute("insert into t values (1)")
def test_large_file():
    with open("big.bin", "r+") as file:
        assert file.read(1) == "x"
        file.write("y")
def test_socket_in_the_temporary_folder():
    with multiprocessing.Manager() as manager:
        assert manager.list([1])[0] == 1
def test_git_knows_the_user():
    assert subprocess.check_output(["git", "config", "user.name"]) == b"Ada\n"
def test_the_probe_changes_nothing():
    assert shutil.rmtree.avoids_symlink_attacks and os.stat in os.supports_fd
    assert pickle.loads(pickle.dumps(os.stat))(path=".")
`})
	testkit.Must(t, exec.Command(testkit.Python(t).Path, "-c", `
import sqlite3, sys
for name in sys.argv[1:]:
    sqlite3.connect(name).executescript("pragma journal_mode=wal; create table t(a); insert into t values (zeroblob(17 << 20))")
`, project+"/big.sqlite", project+"/big.data").Run())
	t.Setenv("TMPDIR", long)
	runner, _ := testkit.Open(t, testkit.Python(t), project, pytest.Options{})
	if run := cold(t, runner); len(run.Passing()) != 5 {
		t.Errorf("these fail: %+v", run.Failing())
	}
	if data, _ := os.ReadFile(project + "/big.bin"); len(data) != 17<<20 || strings.Contains(string(data), "y") {
		t.Error("the project's own file was written")
	}
}

// A symlink stands in for a Mac's disk, which finds a folder under any letter case.
func TestAProjectNamedInAnotherCaseStillLeadsToTheCopy(t *testing.T) {
	t.Parallel()
	project, copied := testkit.Project(t, files{"src/calc.py": wrongAdd}), testkit.Project(t, files{"src/calc.py": rightAdd})
	typed := filepath.Join(filepath.Dir(project), "PROJECT")
	if _, err := os.Stat(typed); err != nil {
		testkit.Must(t, os.Symlink(project, typed))
	}
	cmd := exec.Command(testkit.Python(t).Path, "-Bc", "import calc; assert calc.add(2, 3) == 5")
	cmd.Env = []string{"PYTHONPATH=probe:" + project + "/src", "PATCHPILOT_PROJECT=" + typed, "PATCHPILOT_COPY=" + copied}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
