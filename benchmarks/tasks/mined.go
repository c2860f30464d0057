package tasks

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"patchpilot/tools/patch"
)

// Mined is a commit that fixed a bug.
type Mined struct {
	ID, Title  string
	Files      map[string][]byte // all of the commit
	Fix        []patch.Change    // that take its source back
	Failing    int
	Args       []string
	PythonPath []string
}

// Write makes the task's folder in a suite, unless it is there. The manifest comes last, so half a task is no task.
func (m Mined) Write(suite string) error {
	dir := filepath.Join(suite, m.ID)
	if exists(filepath.Join(dir, manifestName)) {
		return nil
	}
	faulty, fixed := maps.Clone(m.Files), map[string][]byte{}
	for _, back := range m.Fix {
		faulty[back.Path], fixed[back.Path] = back.After, back.Before
	}
	text, err := json.MarshalIndent(manifest{
		ID: m.ID, Title: m.Title, Repository: "repository", Fixed: "fixed", Failures: m.Failing, PythonPath: m.PythonPath,
		Command: slices.Concat([]string{"python", "-m", "pytest"}, m.Args),
	}, "", "  ")
	if err := errors.Join(err, WriteFiles(filepath.Join(dir, "repository"), faulty), WriteFiles(filepath.Join(dir, "fixed"), fixed)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, manifestName), append(text, '\n'), 0o644)
}

// WriteFiles makes a folder with some files. It refuses a name that leads outside.
func WriteFiles(dir string, files map[string][]byte) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, content := range files {
		if err := errors.Join(root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}
