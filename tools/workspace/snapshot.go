package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"
)

type limits struct {
	entries       int   // files and folders in the copy
	seen          int   // entries looked at, bulky data included
	codeBytes     int64 // of Python and compiled extensions
	databaseBytes int64 // of databases, which are opened to write even to be read
	dataBytes     int64 // of all other files; past it, the largest are linked
	dataFile      int64 // a larger data file is linked
	dataEntries   int   // a folder with more entries than this and no code is linked
}

var defaultLimits = limits{
	entries: 100_000, seen: 1_000_000, codeBytes: 2 << 30, databaseBytes: 1 << 30,
	dataBytes: 128 << 20, dataFile: 16 << 20, dataEntries: 10_000,
}

// entry is a node and its path.
type entry struct {
	name string
	*node
}

type scanner struct {
	project string
	limits
	seenSoFar, keptSoFar int
}

// snapshot decides what the copy holds and reads those files into the store.
func snapshot(ctx context.Context, project string, store *store, limits limits) (*node, error) {
	s := &scanner{project: project, limits: limits}
	root := newFolder()
	if _, _, err := s.scan(ctx, ".", root); err != nil {
		return nil, err
	}
	return root, s.read(ctx, root, store)
}

// read fills in the files and links of what has been scanned.
func (s *scanner) read(ctx context.Context, root *node, store *store) error {
	var files, links []entry
	root.walk("", func(name string, n *node) {
		switch n.kind {
		case file:
			files = append(files, entry{name, n})
		case external:
			links = append(links, entry{name, n})
		}
	})
	if err := inParallel(ctx, files, s.measure); err != nil {
		return err
	}
	if err := s.linkBulkyFiles(files); err != nil {
		return err
	}
	if err := inParallel(ctx, files, func(batch []entry) error { return store.add(s.project, batch) }); err != nil {
		return err
	}
	for _, link := range links {
		s.retarget(link, root)
	}
	return nil
}

func (s *scanner) abs(name string) string { return filepath.Join(s.project, name) }

// scan fills in a folder from names alone, which is quick enough to refuse a huge one at once. It
// returns how many entries below are data that may yet be linked, and whether there is code.
func (s *scanner) scan(ctx context.Context, name string, n *node) (data int, code bool, err error) {
	entries, err := os.ReadDir(s.abs(name))
	if name == "." && err != nil {
		return 0, false, fmt.Errorf("cannot read the project: %w", err)
	}
	if name != "." && (err != nil || s.isCache(name, entries)) {
		n.kind = leftOut
		return 0, false, nil
	}
	if name != "." && isEnvironment(name, entries) {
		*n = node{kind: bulky, link: s.abs(name)}
		return 0, false, nil
	}
	for _, e := range entries {
		child := nodeFor(e)
		n.children[e.Name()] = child
		data++
		code = code || child.kind == file && isCode(e.Name())
		if child.kind == folder {
			moreData, moreCode, err := s.scan(ctx, path.Join(name, e.Name()), child)
			if err != nil {
				return 0, false, err
			}
			data, code = data+moreData, code || moreCode
		}
	}
	s.seenSoFar += len(entries)
	if code || name == "." {
		s.keptSoFar, data = s.keptSoFar+data, 0
	} else if data > s.dataEntries {
		*n, data = node{kind: bulky, link: s.abs(name)}, 0
	}
	if s.keptSoFar > s.entries || s.seenSoFar > s.seen {
		return 0, false, fmt.Errorf("%s has more than %d files, too many to copy; give the folder of one project", s.project, s.entries)
	}
	return data, code, ctx.Err()
}

func nodeFor(e fs.DirEntry) *node {
	switch {
	case isVCS(e.Name()) || isCache(e.Name()):
		return &node{kind: leftOut}
	case e.IsDir():
		n := newFolder()
		if info, err := e.Info(); err == nil {
			n.mode = info.Mode().Perm() | 0o700
		}
		return n
	case e.Type() == fs.ModeSymlink:
		return &node{kind: external}
	case e.Type().IsRegular():
		return &node{kind: file}
	}
	return &node{kind: leftOut} // a socket, FIFO or device
}

func has(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
}

// isCache recognises a cache by what it holds, whatever it is called.
func (s *scanner) isCache(name string, entries []fs.DirEntry) bool {
	if strings.HasPrefix(name, "lib/python") { // the project's folder may itself be a virtualenv
		_, err := os.Stat(s.abs("pyvenv.cfg"))
		return err == nil
	}
	return has(entries, "CACHEDIR.TAG") && !isEnvironment(name, entries)
}

// isEnvironment recognises installed packages, which tests may run but nobody repairs.
func isEnvironment(name string, entries []fs.DirEntry) bool {
	return path.Base(name) == "node_modules" || has(entries, "conda-meta") || has(entries, "pyvenv.cfg") && !has(entries, "__init__.py")
}

func (s *scanner) measure(files []entry) error {
	for _, e := range files {
		if info, err := os.Lstat(s.abs(e.name)); err == nil {
			e.mode, e.size, e.modified, e.stamp = info.Mode().Perm(), info.Size(), info.ModTime(), stampOf(info)
		} else {
			e.kind = leftOut
		}
	}
	return nil
}

// linkBulkyFiles leaves the largest data files in the project, until the rest fit.
func (s *scanner) linkBulkyFiles(files []entry) error {
	var code, databases, data int64
	for _, e := range slices.SortedFunc(slices.Values(files), func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.size, b.size), strings.Compare(a.name, b.name))
	}) {
		if isCode(e.name) {
			code += e.size
		} else if databaseFiles.match(path.Base(e.name)) && databases+e.size <= s.databaseBytes {
			databases += e.size
		} else if data += e.size; e.size > s.dataFile || data > s.dataBytes {
			*e.node = node{kind: bulky, size: e.size, link: s.abs(e.name)}
		}
	}
	if code > s.codeBytes {
		return fmt.Errorf("%s has more than %d MiB of code, too much to copy; give the folder of one project", s.project, s.codeBytes>>20)
	}
	return nil
}

// retarget makes a symlink mean in the copy what it means in the project.
func (s *scanner) retarget(e entry, root *node) {
	text, err := os.Readlink(s.abs(e.name))
	if err != nil {
		e.kind = leftOut
		return
	}
	e.link = text
	staysInside := !filepath.IsAbs(text) && filepath.IsLocal(path.Join(path.Dir(e.name), text))
	end, err := filepath.EvalSymlinks(s.abs(e.name))
	dangling := err != nil
	if dangling {
		if end = text; !filepath.IsAbs(text) {
			end = s.abs(path.Join(path.Dir(e.name), text))
		}
	}
	target, inside := relativeTo(s.project, end)
	if n := root.at(target); inside && !dangling && n != nil && (n.kind == file || n.kind == folder) {
		e.kind, e.target = alias, target
	} else if !inside || !dangling {
		e.link = end
		return
	}
	if !staysInside {
		e.link, _ = filepath.Rel(path.Dir(e.name), target)
	}
}

// relativeTo returns an absolute path as seen from a folder, and whether it is inside that folder.
func relativeTo(folder, name string) (string, bool) {
	relative, err := filepath.Rel(folder, name)
	return relative, err == nil && filepath.IsLocal(relative)
}

// inParallel hands out entries in batches, to as many goroutines as there are processors.
func inParallel(ctx context.Context, entries []entry, do func([]entry) error) error {
	const batchSize = 512
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for batch := range slices.Chunk(entries, batchSize) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return copyError(do(batch))
		})
	}
	return group.Wait()
}

func copyError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("no room for the project's copy (%w); free some space, or set TMPDIR to a folder on another disk", err)
	}
	return fmt.Errorf("cannot copy the project: %w", err)
}
