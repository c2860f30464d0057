package workspace

import (
	"bytes"
	"context"
	"maps"
	"path"
	"slices"
	"time"
)

const (
	// A file that was this new when it was read may be written again within the same tick of a coarse clock.
	coarsestClock = 2 * time.Second
	// A later snapshot keeps this much of what it has had to read in memory, so that it needs no file.
	mostHeld = 1 << 20
)

// Refresh takes another snapshot of the project, and reads only what has changed. The two share
// their trees, and closing either closes both. The earlier one's revisions stay valid.
func (w *Workspace) Refresh(ctx context.Context) (*Workspace, error) {
	earlier := map[string]*node{}
	for name, value := range w.store.files.Range {
		if n := *value.(*node); n.kind == file {
			if w.store.began.Sub(time.Unix(0, n.stamp.ctime)) < coarsestClock {
				n.stamp = stamp{}
			}
			earlier[name.(string)] = &n
		}
	}
	next := &Workspace{site: w.site, number: w.snapshots.Add(1)}
	if err := next.fill(ctx, earlier); err != nil {
		return nil, err
	}
	// The trees are laid out for the first snapshot's surroundings.
	if next.surroundings.top != w.surroundings.top {
		next.surroundings = w.surroundings
	}
	return next, nil
}

// reuse gives a file of a later snapshot its content without a place in the store, if it can.
func (s *store) reuse(name string, n *node) bool {
	switch known := s.earlier[name]; {
	case s.earlier == nil:
	case known != nil && known.size == n.size && (known.stamp == n.stamp || known.isOnDisk(name)):
		n.content = known.content
	case n.size <= mostHeld && s.held.Add(n.size) <= mostHeld:
		var content bytes.Buffer
		if size, err := appendFile(&content, name, n.size); err == nil {
			n.content, n.size = bytes.NewReader(content.Bytes()), size
		}
	}
	return n.content != nil
}

// seal lets go of what was needed only to take the snapshot.
func (s *store) seal() {
	if s.earlier != nil && s.size.Load() == 0 {
		s.file.Close()
	}
	s.earlier = nil
}

// isOnDisk reports whether a file has exactly the node's content.
func (n *node) isOnDisk(name string) bool {
	var now bytes.Buffer
	_, err := appendFile(&now, name, n.size+1)
	return err == nil && bytes.Equal(now.Bytes(), contentOf(n))
}

// ChangedSince lists, sorted, the files and links that differ from those of a revision of an earlier snapshot.
func (r *Revision) ChangedSince(earlier *Revision) []string {
	changed := map[string]bool{}
	for _, pair := range [][2]*node{{r.root, earlier.root}, {earlier.root, r.root}} {
		pair[0].walk("", func(name string, n *node) {
			if n.kind == folder || n.kind == leftOut {
				return
			}
			if other := pair[1].at(name); other == nil || !n.sameAs(other) {
				changed[name] = true
			}
		})
	}
	return slices.Sorted(maps.Keys(changed))
}

// Folders lists the folders that the snapshot has copied, the project's own first.
func (w *Workspace) Folders() []string {
	folders := []string{w.project}
	w.original.walk("", func(name string, n *node) {
		if n.kind == folder && !IsLitter(name) {
			folders = append(folders, path.Join(w.project, name))
		}
	})
	return folders
}

// Branch is what git's HEAD held in the checkout around the project, or "".
func (w *Workspace) Branch() string {
	for dir := w.surroundings.project; ; dir = path.Dir(dir) {
		if repository := w.surroundings.git[path.Join(dir, gitFolder)]; repository != nil {
			return string(contentOf(repository.at("HEAD")))
		} else if dir == "." {
			return ""
		}
	}
}
