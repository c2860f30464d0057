package workspace

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"patchpilot/tools/patch"
)

// Revision is a workspace's snapshot with some changes. It never changes.
type Revision struct {
	Workspace *Workspace

	root    *node
	changes []patch.Change
	hash    string
}

// Base returns the project as it was when the workspace was opened.
func (w *Workspace) Base() *Revision { return w.base }

// Revise returns the base with changes. One made through a symlink is recorded under the file's real path.
func (w *Workspace) Revise(changes []patch.Change) (*Revision, error) {
	return w.revise(changes, w.CanEdit)
}

func (w *Workspace) revise(changes []patch.Change, allowed func(path string) error) (*Revision, error) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(change patch.Change) bool { return patch.Same(change.Before, change.After) })
	if len(changes) == 0 {
		return w.base, nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	next, modified := &Revision{Workspace: w, root: w.original}, w.nextEditTime()
	for _, change := range changes {
		if err := allowed(change.Path); err != nil {
			return nil, err
		}
		if err := next.add(change, modified); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(next.changes, func(a, b patch.Change) int { return strings.Compare(a.Path, b.Path) })
	next.hash = hashOf(next.changes)
	return next, nil
}

// Hash identifies the changes. It is "" if there are none.
func (r *Revision) Hash() string { return r.hash }

// ID identifies the snapshot and the changes together.
func (r *Revision) ID() string {
	return fmt.Sprintf("%s.%d+%s", filepath.Base(r.Workspace.home.path), r.Workspace.number, r.hash)
}

// Changes is how the revision differs from the base, sorted by path.
func (r *Revision) Changes() []patch.Change { return slices.Clone(r.changes) }

// Files lists the readable files of the revision, sorted.
func (r *Revision) Files() []string {
	var files []string
	r.root.walk("", func(name string, n *node) {
		if n.kind == file && !isSecret(name) {
			files = append(files, name)
		}
	})
	slices.Sort(files)
	return files
}

// Read returns a file of the revision.
func (r *Revision) Read(path string) ([]byte, error) {
	_, n, err := reach(r.root, path)
	if err != nil {
		return nil, err
	}
	if n == nil {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	return n.bytes()
}

func (r *Revision) add(change patch.Change, modified time.Time) error {
	name, old, err := reach(r.root, change.Path)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(r.changes, func(c patch.Change) bool { return c.Path == name }) {
		return fmt.Errorf("%s is changed twice; join the changes into one", name)
	}
	var before []byte
	mode := fs.FileMode(0o644)
	if old != nil {
		if before, err = old.bytes(); err != nil {
			return err
		}
		mode = old.mode
	}
	if !patch.Same(before, change.Before) {
		return fmt.Errorf("%s has changed since the patch was made; start a new run", name)
	}
	after := bytes.Clone(change.After)
	var edited *node
	if after != nil {
		edited = &node{kind: file, mode: mode, modified: modified, size: int64(len(after)), content: bytes.NewReader(after)}
	}
	r.root = r.root.with(name, edited)
	r.changes = append(r.changes, patch.Change{Path: name, Before: before, After: after})
	return nil
}

// nextEditTime gives each revision a second of its own. Python trusts a .pyc whose source has the
// same size and the same mtime in whole seconds.
func (w *Workspace) nextEditTime() time.Time {
	w.lastEdit = time.Unix(max(time.Now().Unix(), w.lastEdit.Unix()+1), 0)
	return w.lastEdit
}

func hashOf(changes []patch.Change) string {
	if len(changes) == 0 {
		return ""
	}
	hash := sha256.New()
	for _, c := range changes {
		fmt.Fprintf(hash, "%q %t %d %s", c.Path, c.After == nil, len(c.After), c.After)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
