package tasks

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
)

//go:embed all:demo
var demoFiles embed.FS

// Demos returns the built-in tasks, after one that has a history and is no part of the benchmark.
func Demos() []Task {
	folder := func(name string) (fs.FS, error) { return fs.Sub(demoFiles, path.Join("demo", name)) }
	task := readTask(demoFiles, "demo/billing/task.json", folder)
	task.committed, _ = folder("billing/committed") // the name is a valid one
	return append([]Task{task}, Builtin()...)
}

// CheckOut is Extract into a new git repository, with the task's change uncommitted. For a task
// without a history, or where git is missing or does not work, it is only Extract.
func (t Task) CheckOut(ctx context.Context, dir string) error {
	if err := t.Extract(dir); err != nil || t.committed == nil {
		return err
	}
	if err := overwrite(dir, t.committed); err != nil {
		return err
	}
	if commitAll(ctx, dir) != nil {
		if err := errors.Join(ctx.Err(), os.RemoveAll(filepath.Join(dir, ".git"))); err != nil {
			return err
		}
	}
	return overwrite(dir, t.repository)
}

func overwrite(dir string, files fs.FS) error {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, name), content, 0o644)
	})
}

// commitAll gives git an environment of its own, so that the user's settings, templates, hooks
// and GIT_DIR play no part.
func commitAll(ctx context.Context, dir string) error {
	for _, args := range [][]string{
		{"init", "--quiet", "--template="},
		{"add", "--all"},
		{"-c", "user.name=PatchPilot", "-c", "user.email=demo@example.invalid", "-c", "maintenance.auto=false", "commit", "--quiet", "--message=Start"},
	} {
		git := exec.CommandContext(ctx, "git", args...)
		git.Dir, git.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1"}
		if output, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
	}
	return nil
}
