// Package workspace keeps the private copy of a project. Start with Open.
//
// Open takes a snapshot that nothing can change afterwards. A revision is that snapshot plus some
// changes, held in memory. A Tree is a revision laid out on disk for tests to run in, and is never
// read back. Only WriteBack writes to the project itself.
package workspace

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"patchpilot/tools/patch"
)

// Workspace is the private copy of one project. It is safe for concurrent use.
type Workspace struct {
	project      string
	rules        Rules
	home         *home
	scratch      *home // home itself, unless its path is too long
	store        *store
	surroundings *surroundings
	original     *node
	current      atomic.Pointer[revision]
	tests        sync.Map // paths given to ProtectTests
	secrets      func() []string

	mu       sync.Mutex
	trees    map[string]*Tree
	lastEdit time.Time
}

// revision is immutable.
type revision struct {
	root    *node
	changes []patch.Change
	id      string
}

// Open copies the project as it is now, and lays out the tree named "main".
func Open(ctx context.Context, project string, rules Rules) (*Workspace, error) {
	project, err := realFolder(project)
	if err != nil {
		return nil, err
	}
	if rules, err = rules.within(project); err != nil {
		return nil, err
	}
	w := &Workspace{project: project, rules: rules, trees: map[string]*Tree{}, lastEdit: time.Now()}
	w.secrets = sync.OnceValue(w.findSecrets)
	if w.home, err = newHome(project); err != nil {
		return nil, err
	}
	w.scratch = w.home.short(project)
	if err := w.fill(ctx); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	w.home.sweep()
	if w.scratch != w.home {
		w.scratch.sweep()
	}
	return w, nil
}

func (w *Workspace) fill(ctx context.Context) (err error) {
	if err = os.Mkdir(w.Private(), 0o700); err != nil {
		return copyError(err)
	}
	if w.store, err = newStore(w.home.path); err != nil {
		return copyError(err)
	}
	if w.original, err = snapshot(ctx, w.project, w.store, defaultLimits); err != nil {
		return err
	}
	if w.surroundings, err = surround(ctx, w.project, w.original, w.store); err != nil {
		return err
	}
	w.current.Store(&revision{root: w.original})
	_, err = w.Tree(ctx, "main")
	return err
}

func realFolder(project string) (string, error) {
	folder, err := filepath.Abs(project)
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return "", fmt.Errorf("cannot open the project: %w", err)
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder; give the project's folder", project)
	}
	if folder == "/" {
		return "", errors.New("/ is not a project; give the project's folder")
	}
	return folder, nil
}

// Project is the user's folder, as an absolute path without symlinks.
func (w *Workspace) Project() string { return w.project }

// Private is a folder that tests can read but not write.
func (w *Workspace) Private() string { return filepath.Join(w.home.path, "private") }

// Close removes every copy.
func (w *Workspace) Close() error {
	if w.store != nil {
		w.store.file.Close()
	}
	if w.scratch != w.home {
		return errors.Join(w.scratch.remove(), w.home.remove())
	}
	return w.home.remove()
}

// Files lists the readable files of the current revision, sorted.
func (w *Workspace) Files() []string {
	var files []string
	w.current.Load().root.walk("", func(name string, n *node) {
		if n.kind == file && !isSecret(name) {
			files = append(files, name)
		}
	})
	slices.Sort(files)
	return files
}

// LinksData reports whether a tree has links in place of large files.
func (w *Workspace) LinksData() (links bool) {
	w.original.walk("", func(_ string, n *node) { links = links || n.kind == bulky && n.size > 0 })
	return links
}

// Read returns a file of the current revision.
func (w *Workspace) Read(path string) ([]byte, error) { return w.read(w.current.Load().root, path) }

// Original returns a file as it was when the workspace was opened.
func (w *Workspace) Original(path string) ([]byte, error) { return w.read(w.original, path) }

func (w *Workspace) read(root *node, path string) ([]byte, error) {
	_, n, err := reach(root, path)
	if err != nil {
		return nil, err
	}
	if n == nil {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	return n.bytes()
}

// Changes is how the current revision differs from the original, sorted by path.
func (w *Workspace) Changes() []patch.Change { return slices.Clone(w.current.Load().changes) }

// Revision is a hash of the changes, or "" if there are none.
func (w *Workspace) Revision() string { return w.current.Load().id }

// Set makes the current revision the original plus changes, or changes nothing. A change made
// through a symlink is recorded under the file's real path. Trees follow when they are synced.
func (w *Workspace) Set(changes []patch.Change) error {
	next := &revision{root: w.original}
	modified := w.nextEditTime()
	for _, change := range changes {
		if patch.Same(change.Before, change.After) {
			continue
		}
		if err := w.add(next, change, modified); err != nil {
			return err
		}
	}
	slices.SortFunc(next.changes, func(a, b patch.Change) int { return strings.Compare(a.Path, b.Path) })
	next.id = hashOf(next.changes)
	w.current.Store(next)
	return nil
}

func (w *Workspace) add(r *revision, change patch.Change, modified time.Time) error {
	if err := w.CanEdit(change.Path); err != nil {
		return err
	}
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
	w.mu.Lock()
	defer w.mu.Unlock()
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
