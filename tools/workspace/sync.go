package workspace

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sync/errgroup"
)

const bytecodeFolder = "__pycache__"

// stamp changes whenever a file does. Its ctime is the part that a test cannot put back.
type stamp struct {
	inode              uint64
	size, mtime, ctime int64
	mode               fs.FileMode
}

func stampOf(info fs.FileInfo) stamp {
	stat := info.Sys().(*syscall.Stat_t)
	return stamp{stat.Ino, info.Size(), info.ModTime().UnixNano(), changeTime(stat), info.Mode()}
}

// placed records what was put on disk.
type placed struct {
	node     *node
	stamp    stamp
	children map[string]*placed
	bytecode map[string]stamp // the files in this folder's __pycache__ that may stay
}

// place is one name in an open folder. Going through os.Root one name at a time means that no
// symlink planted by a test is ever followed.
type place struct {
	dir  *os.Root
	name string
	path string // from the root of the tree
}

// syncer is one pass over a tree.
type syncer struct {
	ctx         context.Context
	group       errgroup.Group
	ranOriginal bool // only the user's own code has run since the last pass
	wrote       atomic.Bool

	mu    sync.Mutex
	drift []string
}

func newSyncer(ctx context.Context, ranOriginal bool) *syncer {
	s := &syncer{ctx: ctx, ranOriginal: ranOriginal}
	s.group.SetLimit(runtime.GOMAXPROCS(0))
	return s
}

func (s *syncer) wait(err error) error { return cmp.Or(s.group.Wait(), err) }

func (s *syncer) drifted(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drift = append(s.drift, name)
}

// entry makes one name be want, or be gone if want is nil, and reports whether it was right already.
func (s *syncer) entry(at place, parent *placed, want *node) (kept bool, err error) {
	if want != nil && want.kind == leftOut {
		want = nil
	}
	had := parent.children[at.name]
	info, err := at.dir.Lstat(at.name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	if info != nil && had != nil && want != nil {
		if info.IsDir() && had.node.kind == folder && want.kind == folder {
			return true, s.folder(at, had, want, info.Mode().Perm())
		}
		if had.node.sameAs(want) && had.stamp == stampOf(info) {
			return true, nil
		}
	}
	s.compare(at, had, info)
	delete(parent.children, at.name)
	if info != nil {
		if err := removeAll(at.dir, at.name); err != nil {
			return false, err
		}
	}
	return false, s.create(at, parent, want)
}

// compare notes as drift all that differs between what was put at a place and what is there.
func (s *syncer) compare(at place, had *placed, info fs.FileInfo) {
	if had == nil && (info == nil || isCache(at.name)) || had != nil && info != nil && had.stamp == stampOf(info) {
		return
	}
	var dir *os.Root
	if info != nil && info.IsDir() && at.dir.Chmod(at.name, 0o700) == nil {
		if dir, _ = at.dir.OpenRoot(at.name); dir != nil {
			defer dir.Close()
		}
	}
	if dir == nil || had == nil || had.node.kind != folder {
		s.drifted(at.path)
	}
	below := map[string]fs.FileInfo{}
	if had == nil {
		had = &placed{}
	}
	for name := range had.children {
		below[name] = nil
	}
	if dir != nil {
		names, _ := namesIn(dir)
		for _, name := range names {
			below[name], _ = dir.Lstat(name)
		}
	}
	for name, info := range below {
		s.compare(place{dir, name, path.Join(at.path, name)}, had.children[name], info)
	}
}

// create puts want, if there is one, at a place that is free.
func (s *syncer) create(at place, parent *placed, want *node) (err error) {
	if want == nil || want.kind == leftOut {
		return nil
	}
	s.wrote.Store(true)
	switch want.kind {
	case folder:
		if err := at.dir.Mkdir(at.name, 0o700); err != nil {
			return err
		}
		made := &placed{node: want, children: make(map[string]*placed, len(want.children))}
		parent.children[at.name] = made
		return s.folder(at, made, want, 0o700)
	case file:
		err = writeFile(at, want)
	default:
		err = at.dir.Symlink(want.link, at.name)
	}
	if err != nil {
		_ = at.dir.Remove(at.name) // or the next pass would blame the tests for it
		return err
	}
	info, err := at.dir.Lstat(at.name)
	if err == nil {
		parent.children[at.name] = &placed{node: want, stamp: stampOf(info)}
	}
	return err
}

type copyBuffer [128 << 10]byte

var buffers = sync.Pool{New: func() any { return new(copyBuffer) }}

func writeFile(at place, n *node) error {
	// O_NONBLOCK means nothing to a file, but saves Go four system calls.
	f, err := at.dir.OpenFile(at.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL|syscall.O_NONBLOCK, n.mode)
	if err != nil {
		return err
	}
	buffer := buffers.Get().(*copyBuffer)
	defer buffers.Put(buffer)
	_, err = io.CopyBuffer(struct{ io.Writer }{f}, n.reader(), buffer[:]) // File.ReadFrom would make its own
	return cmp.Or(err, f.Chmod(n.mode), f.Close(), at.dir.Chtimes(at.name, n.modified, n.modified))
}

// folder syncs what is in a folder, on another processor if one is free.
func (s *syncer) folder(at place, state *placed, want *node, mode fs.FileMode) error {
	if mode != want.mode {
		if err := at.dir.Chmod(at.name, want.mode); err != nil {
			return err
		}
	}
	dir, err := at.dir.OpenRoot(at.name)
	if err != nil {
		return err
	}
	work := func() error {
		defer dir.Close()
		return s.contents(dir, at.path, state, want)
	}
	if s.group.TryGo(work) {
		return nil
	}
	return work()
}

func (s *syncer) contents(dir *os.Root, dirPath string, state *placed, want *node) error {
	found, err := namesIn(dir)
	if err != nil {
		return err
	}
	known := make(map[string]bool, len(want.children)) // true for names that are or were on disk
	for name := range want.children {
		known[name] = false
	}
	for name := range state.children {
		known[name] = true
	}
	for _, name := range found {
		known[name] = true
	}
	hasBytecode := known[bytecodeFolder]
	delete(known, bytecodeFolder)

	intact := map[string]bool{}
	for name, existed := range known {
		at := place{dir, name, path.Join(dirPath, name)}
		if existed {
			intact[name], err = s.entry(at, state, want.children[name])
		} else {
			err = s.create(at, state, want.children[name])
		}
		if err := cmp.Or(err, s.ctx.Err()); err != nil {
			return err
		}
	}
	if !hasBytecode {
		return nil
	}
	return s.pruneBytecode(dir, state, intact)
}

// pruneBytecode keeps the .pyc files that can be trusted, since compiling tests is slow: those whose
// source is intact and that were written while no patch was there to forge them.
func (s *syncer) pruneBytecode(dir *os.Root, state *placed, intact map[string]bool) error {
	trusted := state.bytecode
	state.bytecode = map[string]stamp{}
	if info, err := dir.Lstat(bytecodeFolder); err != nil || !info.IsDir() || info.Mode()&0o700 != 0o700 {
		return removeAll(dir, bytecodeFolder)
	}
	cache, err := dir.OpenRoot(bytecodeFolder)
	if err != nil {
		return err
	}
	defer cache.Close()
	names, err := namesIn(cache)
	for _, name := range names {
		module, _, _ := strings.Cut(name, ".")
		info, statErr := cache.Lstat(name)
		if statErr == nil && info.Mode().IsRegular() && intact[module+".py"] && (s.ranOriginal || trusted[name] == stampOf(info)) {
			state.bytecode[name] = stampOf(info)
		} else {
			err = cmp.Or(err, removeAll(cache, name))
		}
	}
	return err
}
