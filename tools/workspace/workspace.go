// Package workspace keeps the private copy of a project. Start with Open.
//
// Open takes a snapshot that nothing can change afterwards. A Revision is that snapshot plus some
// changes, held in memory. A Tree is a revision laid out on disk for tests to run in, and is never
// read back. Refresh takes a later snapshot for the same trees. Only WriteBack writes to the project itself.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"
)

// Workspace is the private copy of one project. It is safe for concurrent use.
type Workspace struct {
	*site
	number       int64 // of the snapshot
	store        *store
	surroundings *surroundings
	original     *node
	base         *Revision
	secrets      func() []string
}

// site is what all the snapshots of a project share.
type site struct {
	project   string
	rules     Rules
	home      *home
	scratch   *home    // home itself, unless its path is too long
	tests     sync.Map // paths given to ProtectTests
	snapshots atomic.Int64

	mu       sync.Mutex
	trees    map[string]*Tree
	lastEdit time.Time
}

// Open copies the project as it is now.
func Open(ctx context.Context, project string, rules Rules) (*Workspace, error) {
	project, err := realFolder(project)
	if err != nil {
		return nil, err
	}
	if rules, err = rules.within(project); err != nil {
		return nil, err
	}
	w := &Workspace{site: &site{project: project, rules: rules, trees: map[string]*Tree{}, lastEdit: time.Now()}}
	if w.home, err = newHome(project); err != nil {
		return nil, err
	}
	w.scratch = w.home.short(project)
	if err = copyError(os.Mkdir(w.Private(), 0o700)); err == nil {
		err = w.fill(ctx, nil)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	w.home.sweep()
	if w.scratch != w.home {
		w.scratch.sweep()
	}
	return w, nil
}

// fill takes the snapshot. It reads only the files that are not among the earlier ones.
func (w *Workspace) fill(ctx context.Context, earlier map[string]*node) (err error) {
	w.secrets = sync.OnceValue(w.findSecrets)
	if w.store, err = newStore(w.home.path); err != nil {
		return copyError(err)
	}
	w.store.earlier = earlier
	defer w.store.seal()
	if w.original, err = snapshot(ctx, w.project, w.store, defaultLimits); err != nil {
		return err
	}
	if w.surroundings, err = surround(ctx, w.project, w.original, w.store); err != nil {
		return err
	}
	w.base = &Revision{Workspace: w, root: w.original}
	return nil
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

// LinksData reports whether a tree has links in place of large files.
func (w *Workspace) LinksData() (links bool) {
	w.original.walk("", func(_ string, n *node) { links = links || n.kind == bulky && n.size > 0 })
	return links
}

// Original returns a file as it was when the workspace was opened.
func (w *Workspace) Original(path string) ([]byte, error) { return w.base.Read(path) }
