package workspace

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"strings"
	"time"
)

type kind uint8

const (
	file     kind = iota
	folder        // always writable by its owner in a tree
	alias         // a symlink to something in the copy
	external      // a symlink to anything else
	bulky         // data or an environment that stays in the project, behind a symlink
	leftOut       // in the project but not in the copy
)

// node is one entry of a revision. Revisions and snapshots share the content in which they do not
// differ, so pointers tell whether two files are the same.
type node struct {
	kind     kind
	mode     fs.FileMode
	modified time.Time
	size     int64
	content  io.ReaderAt
	stamp    stamp // of the project's file, when it was read
	children map[string]*node
	link     string // the text of a symlink
	target   string // where an alias ends, relative to the project
}

func newFolder() *node { return &node{kind: folder, mode: 0o755, children: map[string]*node{}} }

// sameAs does not look inside folders.
func (n *node) sameAs(other *node) bool {
	return n.kind == other.kind && n.content == other.content && n.mode == other.mode && n.size == other.size && n.link == other.link
}

func (n *node) reader() io.Reader { return io.NewSectionReader(n.content, 0, n.size) }

// bytes is never nil, even for an empty file.
func (n *node) bytes() ([]byte, error) {
	content := make([]byte, n.size)
	_, err := io.ReadFull(n.reader(), content)
	return content, err
}

// at returns the node at a path without following symlinks, or nil.
func (n *node) at(name string) *node {
	for part := range strings.SplitSeq(name, "/") {
		if n != nil && part != "." {
			n = n.children[part]
		}
	}
	return n
}

// with returns a copy of this folder in which name is leaf, or is gone if leaf is nil.
func (n *node) with(name string, leaf *node) *node {
	if n == nil {
		n = newFolder()
	}
	changed := *n
	changed.children = maps.Clone(n.children)
	switch first, rest, deeper := strings.Cut(name, "/"); {
	case deeper:
		changed.children[first] = n.children[first].with(rest, leaf)
	case leaf == nil:
		delete(changed.children, first)
	default:
		changed.children[first] = leaf
	}
	return &changed
}

// walk visits everything below a folder, in no particular order.
func (n *node) walk(prefix string, visit func(name string, n *node)) {
	for name, child := range n.children {
		visit(prefix+name, child)
		if child.kind == folder {
			child.walk(prefix+name+"/", visit)
		}
	}
}

// reach follows a path that came from outside to the real name of a file, and to its node if it
// exists. It refuses whatever may be neither read nor written.
func reach(root *node, given string) (string, *node, error) {
	name, err := localPath(given)
	if err != nil {
		return "", nil, err
	}
	resolved, n := ".", root
	for part := range strings.SplitSeq(name, "/") {
		if n != nil && n.kind == file {
			return "", nil, fmt.Errorf("%s is a file, so %s: %w", resolved, given, fs.ErrNotExist)
		}
		resolved, n = path.Join(resolved, part), n.at(part)
		if n != nil && n.kind == alias {
			resolved, n = n.target, root.at(n.target)
		}
		if n != nil && unreachable[n.kind] != "" {
			return "", nil, fmt.Errorf("%s %s", resolved, unreachable[n.kind])
		}
	}
	switch {
	case isSecret(name) || isSecret(resolved):
		return "", nil, fmt.Errorf("%s may hold secrets, so it is neither read nor changed", given)
	case n != nil && n.kind == folder:
		return "", nil, fmt.Errorf("%s is a folder; name a file", given)
	}
	return resolved, n, nil
}

var unreachable = map[kind]string{
	external: "is a symlink that leads outside the project's files",
	bulky:    "is bulky data or an environment, which only tests read",
	leftOut:  "is left out of the copy (a cache, or not a readable file)",
}

// localPath cleans a path and refuses one that leaves the project or enters version control.
func localPath(given string) (string, error) {
	if !filepath.IsLocal(given) || strings.ContainsRune(given, 0) {
		return "", fmt.Errorf("%q is outside the project; give a path relative to its folder", given)
	}
	name := path.Clean(given)
	for part := range strings.SplitSeq(name, "/") {
		if isVCS(part) {
			return "", fmt.Errorf("%s belongs to version control, so it is neither read nor changed", given)
		}
	}
	return name, nil
}
