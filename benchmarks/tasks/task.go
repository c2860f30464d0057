// Package tasks reads repair tasks: the built-in suite, folders and catalogs of task.json files,
// and QuixBugs checkouts. Start at Builtin or Load.
package tasks

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Task is a project with failing tests, and the means to judge its repair.
type Task struct {
	ID    string
	Suite string
	Title string
	Goal  string
	// Difficulty is, in the built-in suite, "easy" for one small edit, "medium" for several or
	// a subtle one, and "hard" for new logic.
	Difficulty string
	Args       []string // for pytest
	Allow      []string
	Protect    []string
	PythonPath []string
	// HiddenTests is how many hidden tests must pass, or 0 if the task has none.
	HiddenTests int
	// Fixed holds the files that the real fix changed, as it left them, or is nil.
	Fixed fs.FS
	// Broken says why the task cannot be run. Only ID and Suite can then be relied on.
	Broken error

	repository, hidden fs.FS
	committed          fs.FS // the files that differ from the last commit, as they were there; nil without a history
}

// NeedsModel reports whether a search over small edits is unlikely to be enough.
func (t Task) NeedsModel() bool { return t.Difficulty == "hard" }

// CanJudge reports whether the task can tell a right patch from one that only passes.
func (t Task) CanJudge() bool { return t.HiddenTests > 0 || t.Fixed != nil }

// Repository is the faulty project, without hidden tests or a reference fix.
func (t Task) Repository() fs.FS { return t.repository }

// Extract writes the repository to dir. It overwrites nothing.
func (t Task) Extract(dir string) error { return os.CopyFS(dir, t.repository) }

// ExtractHidden writes the hidden tests to dir.
func (t Task) ExtractHidden(dir string) error { return os.CopyFS(dir, t.hidden) }

// Digest changes when anything that bears on a repair or its verdict does.
func (t Task) Digest() (string, error) {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q %q %q %q %q %d\n", t.ID, t.Goal, t.Args, t.Allow, t.Protect, t.PythonPath, t.HiddenTests)
	for _, tree := range []fs.FS{t.repository, t.hidden, t.Fixed} {
		if tree == nil {
			continue
		}
		if err := listContents(sum, tree); err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:8]), nil
}

// listContents leaves out what differs between two checkouts of the same task.
func listContents(out io.Writer, tree fs.FS) error {
	return fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "__pycache__" || entry.Name() == ".pytest_cache" || entry.Name() == ".git"):
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		content, err := fs.ReadFile(tree, name)
		fmt.Fprintf(out, "%q %x\n", name, sha256.Sum256(content))
		return err
	})
}
