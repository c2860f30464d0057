package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestIsCredential(t *testing.T) {
	for variable, want := range map[string]bool{
		"GITHUB_TOKEN=x": true, "AWS_SECRET_ACCESS_KEY=x": true, "AWS_ACCESS_KEY_ID=x": true, "PGPASSWORD=x": true,
		"MYSQL_PWD=x": true, "npm_config__authToken=x": true, "OPENAI_APIKEY=x": true, "DB_PASS=x": true,
		"SSH_AUTH_SOCK=/a": true, "SENTRY_DSN=x": true, "DATABASE_URL=postgres://me:hunter2@db/shop": true,
		"CACHE=redis://:hunter2@db": true, "ODBC=Server=db;Password=x": true, "CI=ghp_0123456789abcdefghij": true,

		"PATH=/bin": false, "PWD=/a": false, "TOKENIZERS_PARALLELISM=false": false, "GIT_AUTHOR_NAME=a": false,
		"KEYBOARD=us": false, "PYTHONHASHSEED=1": false, "DATABASE_URL=postgres://me@db:5432/shop": false,
	} {
		if name, value, _ := strings.Cut(variable, "="); IsCredential(name, value) != want {
			t.Errorf("%s: want %t", variable, want)
		}
	}
}

func TestEnvironment(t *testing.T) {
	must(python())
	home := shortTemp(t)
	writeFile(t, filepath.Join(home, ".pyenv", "version"), "")
	for name, value := range map[string]string{
		"HOME": home, "SHOP_TOKEN": "a", "GRANTED_TOKEN": "b", "SHOP_URL": "pg://me:pw@db", "SHOP_MODE": "c", "XDG_CACHE_HOME": home,
		"PYENV_ROOT": "", "PYTHONUSERBASE": "",
	} {
		if t.Setenv(name, value); value == "" {
			os.Unsetenv(name)
		}
	}
	for _, off := range []bool{false, true} {
		c := newCell(t, must(New(Grants{Env: []string{"GRANTED_TOKEN"}, Off: off})))
		c.passes(`
import site, tempfile
env, (scratch, home) = os.environ, args
assert not {"SHOP_TOKEN", "SHOP_URL"} & set(env) and env["XDG_CACHE_HOME"].startswith(scratch)
assert (env["GRANTED_TOKEN"], env["SHOP_MODE"], env["PYENV_ROOT"]) == ("b", "c", home + "/.pyenv")
assert env["HOME"].startswith(scratch) and tempfile.gettempdir().startswith(scratch)
assert os.path.realpath(site.getusersitepackages()).startswith(home)
`, c.scratch, home)
		c.failsWith("--allow-env SHOP_TOKEN", `os.environ["SHOP_TOKEN"]`)
		c.failsWith("--allow-env HOME", `open(os.path.expanduser("~/.pyenv/version"))`)
	}
}

func TestFilesAndStatusPassThrough(t *testing.T) {
	c := newCell(t, must(New(Grants{})))
	extra := must(os.Create(filepath.Join(c.outside, "results")))
	defer extra.Close()
	cmd := c.command(t.Context(), `os.write(3, input().encode()); sys.exit(7)`)
	cmd.Stdin, cmd.ExtraFiles = strings.NewReader("hello\n"), []*os.File{extra}
	if exit, ok := errors.AsType[*exec.ExitError](cmd.Run()); !ok || exit.ExitCode() != 7 {
		t.Errorf("exit = %v, want status 7", exit)
	}
	if got := string(must(os.ReadFile(extra.Name()))); got != "hello" {
		t.Errorf("fd 3 got %q", got)
	}
	cmd = c.command(t.Context(), `os.kill(os.getpid(), 9)`)
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != 128+9 {
		t.Errorf("a killed command gave %v", cmd.ProcessState)
	}
}

// The slow libraries all need path/filepath, so a supervisor that starts before it is spared them.
func TestSupervisorStartsBeforeOtherPackages(t *testing.T) {
	c := newCell(t, must(New(Grants{})))
	cmd := c.command(t.Context(), "")
	cmd.Env = append(cmd.Env, "GODEBUG=inittrace=1")
	if trace := string(must(cmd.CombinedOutput())); !strings.Contains(trace, "init os ") || strings.Contains(trace, "init path/filepath ") {
		t.Errorf("package jail imports something that is initialised late:\n%s", trace)
	}
}

func TestRefusals(t *testing.T) {
	_, unconfinable := newWith(Grants{}, nil)
	_, missing := New(Grants{Write: []string{filepath.Join(t.TempDir(), "missing")}})
	_, assigned := New(Grants{Env: []string{"A_TOKEN=hunter2"}})
	for flag, err := range map[string]error{"--no-sandbox": unconfinable, "--allow-write": missing, "--allow-env": assigned} {
		if err == nil || !strings.Contains(err.Error(), flag) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("want an error that names %s, got %v", flag, err)
		}
	}
}

func TestLabelShowsGrants(t *testing.T) {
	folder := shortTemp(t)
	s := must(New(Grants{Network: true, Write: []string{folder}}))
	if !strings.HasSuffix(s.Label(), " +network +write") || !strings.Contains(s.Describe(), folder+" and can reach the network") {
		t.Errorf("%s: %s", s.Label(), s.Describe())
	}
	if label := must(New(Grants{Off: true})).Label(); label != "NO SANDBOX" {
		t.Error(label)
	}
}

func TestOrdinaryFailuresAreNotBlamedOnTheSandbox(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "a")
	c := newCell(t, must(New(Grants{})))
	c.passes("")
	for _, failure := range []string{
		"assert 328 == 386", "KeyError: 'price'", "FileNotFoundError: [Errno 2] No such file or directory: '/etc/shop'",
		"PermissionError: [Errno 13] Permission denied: '" + c.root + "/locked'",
		"PermissionError: [Errno 13] Permission denied: 'locked'",
		"MemoryError", "ValueError: File too large", "ConnectionError: Connection refused",
		"    fake.side_effect = OSError('[Errno 101] Network is unreachable')\nE   assert 1 == 2",
		"    monkeypatch.setenv('SHOP_TOKEN', 'x')\nE   KeyError: 'SHOP_TOKEN'",
		"    server.listen()\nE   ConnectionRefusedError: [Errno 111] Connection refused",
	} {
		if explanation := c.Explain(failure); explanation != "" {
			t.Errorf("%s: %s", failure, explanation)
		}
	}
}

// BenchmarkStart reports what the sandbox adds to the start of a command.
func BenchmarkStart(b *testing.B) {
	c := newCell(b, must(New(Grants{})))
	b.Run("bare", func(b *testing.B) {
		for b.Loop() {
			must(exec.Command("true").Output())
		}
	})
	b.Run("sandboxed", func(b *testing.B) {
		for b.Loop() {
			must(must(c.Command(b.Context(), Spec{Argv: []string{"true"}, Dir: c.root, Scratch: c.scratch})).Output())
		}
	})
}
