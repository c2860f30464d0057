package pytest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const lockPoll = 50 * time.Millisecond

// Provision returns an interpreter with pytest for code that has no environment of its own: the
// one at hand if it will do, otherwise an environment made from it in the user's cache folder.
// progress may be nil.
func Provision(ctx context.Context, explicit string, progress func(string)) (Interpreter, error) {
	python, err := Find(ctx, "", explicit)
	if lacking, ok := errors.AsType[*noPytestError](err); ok {
		return Environment(ctx, lacking.python, []string{"pytest"}, progress)
	}
	return python, err
}

// Environment returns a cached virtualenv made from base with these packages, which must bring
// pytest. Several processes may ask at once; one that is interrupted leaves nothing that is used.
func Environment(ctx context.Context, base Interpreter, packages []string, progress func(string)) (Interpreter, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return Interpreter{}, fmt.Errorf("no cache folder for pytest (%w): name an interpreter that has it with --python", err)
	}
	_, version, _ := strings.Cut(base.Label, " 3.")
	key := sha256.Sum256(fmt.Append(nil, base.Path, packages))
	env := cachedEnv{filepath.Join(cache, "patchpilot", fmt.Sprintf("python3.%s-%x", version, key[:6]))}
	if python, err := env.open(ctx); err == nil {
		return python, nil
	}
	if progress == nil {
		progress = func(string) {}
	}
	unlock, err := env.lock(ctx)
	if err != nil {
		return Interpreter{}, cmp.Or(ctx.Err(), fmt.Errorf("cannot make an environment for pytest (%w): name an interpreter that has it with --python", err))
	}
	defer unlock()
	if python, err := env.open(ctx); err == nil {
		return python, nil // another process made it meanwhile
	}
	if err := env.build(ctx, base, packages, progress); err != nil {
		return Interpreter{}, cmp.Or(ctx.Err(), err)
	}
	return env.open(ctx)
}

// cachedEnv is built in place, because a virtualenv cannot be moved, and marked once it is whole.
type cachedEnv struct{ dir string }

func (e cachedEnv) python() string { return filepath.Join(e.dir, "bin", "python") }
func (e cachedEnv) mark() string   { return filepath.Join(e.dir, "complete") }

func (e cachedEnv) open(ctx context.Context) (Interpreter, error) {
	if _, err := os.Stat(e.mark()); err != nil {
		return Interpreter{}, err
	}
	return describe(ctx, candidate{e.python(), "cached"}, e.dir)
}

func (e cachedEnv) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(e.dir), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(e.dir + ".lock")
	_, err = lock.TryLockContext(ctx, lockPoll)
	return func() { _ = lock.Close() }, err
}

func (e cachedEnv) build(ctx context.Context, base Interpreter, packages []string, progress func(string)) error {
	if err := os.RemoveAll(e.dir); err != nil {
		return err
	}
	progress("making a Python environment in " + e.dir)
	// Without site, since the base may be a project's environment, whose start-up files run its code.
	if out, err := runPython(ctx, base.Path, "-IS", "-m", "venv", e.dir); err != nil {
		return fmt.Errorf("%s cannot make a virtualenv (%s): install venv and ensurepip (`apt install python3-venv` on Debian and Ubuntu), or name an interpreter that has pytest with --python",
			base.Path, cmp.Or(firstLine(out), err.Error()))
	}
	wanted := strings.Join(packages, ", ")
	progress("installing " + wanted)
	// --no-user undoes a pip configuration that would install into the home folder.
	args := append([]string{"-I", "-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check", "--no-user"}, packages...)
	if out, err := runPython(ctx, e.python(), args...); err != nil {
		return fmt.Errorf("pip could not install %s (%s): check the network, or name an interpreter that has pytest with --python",
			wanted, cmp.Or(lastLine(out), err.Error()))
	}
	return os.WriteFile(e.mark(), nil, 0o600)
}

// runPython uses a process group so that cancelling ends its children too.
func runPython(ctx context.Context, python string, args ...string) (output string, err error) {
	cmd := exec.CommandContext(ctx, python, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
