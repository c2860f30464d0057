package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// Tree is a copy on disk in which tests may run and write.
type Tree struct {
	Root    string // ends in the project's base name
	Top     string // Root, or the copy of a folder above the project
	Scratch string // a writable folder outside Top, for home and temporary files

	mu     sync.Mutex
	holder placed // the folder that holds Top
	synced *Revision
}

// Tree returns the tree of that name, which is empty until its first Sync.
func (w *Workspace) Tree(name string) (*Tree, error) {
	if !filepath.IsLocal(name) || strings.Contains(name, "/") || filepath.Join(w.home.path, name) == w.Private() {
		return nil, fmt.Errorf("%q cannot name a tree", name)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.trees[name] == nil {
		w.trees[name] = w.newTree(name)
	}
	return w.trees[name], nil
}

func (w *Workspace) newTree(name string) *Tree {
	top := filepath.Join(w.home.path, name, filepath.Base(w.surroundings.top))
	t := &Tree{Root: filepath.Join(top, w.surroundings.project), Top: top, Scratch: filepath.Join(w.scratch.path, name, ".run")}
	if t.Scratch == t.Top {
		t.Scratch += "2"
	}
	t.holder.children = map[string]*placed{}
	return t
}

// Sync makes the tree exactly a revision. It returns, sorted, the paths that tests had
// changed, made or removed since the last time, leaving out caches and git's files.
func (t *Tree) Sync(ctx context.Context, want *Revision) (drift []string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := cmp.Or(os.MkdirAll(t.Scratch, 0o700), os.MkdirAll(filepath.Dir(t.Top), 0o700)); err != nil {
		return nil, copyError(err)
	}
	holder, err := os.OpenRoot(filepath.Dir(t.Top))
	if err != nil {
		return nil, copyError(err)
	}
	defer holder.Close()

	strays, _ := namesIn(holder)
	for _, name := range strays {
		if name != filepath.Base(t.Top) && name != filepath.Base(t.Scratch) {
			_ = removeAll(holder, name) // the next pass tries again
		}
	}

	around := want.Workspace.surroundings
	s := newSyncer(ctx, t.synced != nil && t.synced.hash == "")
	_, err = s.entry(place{holder, filepath.Base(t.Top), "."}, &t.holder, around.around(want.root))
	if err = s.wait(err); err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, copyError(err)
	}
	if s.wrote.Load() {
		if err := awaitNextTick(holder); err != nil {
			return nil, copyError(err)
		}
	}
	t.synced = want
	s.drift = slices.DeleteFunc(s.drift, vcsFolders.matchAny)
	for i, name := range s.drift {
		s.drift[i], _ = filepath.Rel(around.project, name) // both are relative to Top
	}
	slices.Sort(s.drift)
	return slices.Compact(s.drift), nil
}

// ClearScratch removes what earlier processes have left in Scratch. None may be running.
func (t *Tree) ClearScratch() error {
	parent, err := os.OpenRoot(filepath.Dir(t.Scratch))
	if err != nil {
		return copyError(err)
	}
	defer parent.Close()
	return copyError(cmp.Or(removeAll(parent, filepath.Base(t.Scratch)), parent.Mkdir(filepath.Base(t.Scratch), 0o700)))
}

// awaitNextTick returns once the file system's clock has moved on, a few milliseconds at most on
// current ones. Any later write then gets a ctime that differs from those just recorded.
func awaitNextTick(dir *os.Root) error {
	var first stamp
	for try := range 2000 {
		if err := dir.Chmod(".", 0o700); err != nil {
			return err
		}
		info, err := dir.Lstat(".")
		if err != nil {
			return err
		}
		switch {
		case try == 0:
			first = stampOf(info)
		case stampOf(info) != first:
			return nil
		default:
			time.Sleep(time.Millisecond)
		}
	}
	return nil
}
