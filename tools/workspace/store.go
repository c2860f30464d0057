package workspace

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// store holds the snapshot's bytes in one file. The file has no name, so tests cannot find it and
// a crash does not leave it behind. A later snapshot's file is closed when no node refers to it any more.
type store struct {
	file *os.File
	size atomic.Int64

	began   time.Time
	files   sync.Map         // of *node, by absolute path
	earlier map[string]*node // the files of the snapshot before, while this one is being taken
	held    atomic.Int64     // bytes in memory
}

func newStore(folder string) (*store, error) {
	f, err := os.CreateTemp(folder, "store")
	if err != nil {
		return nil, err
	}
	return &store{file: f, began: time.Now()}, os.Remove(f.Name())
}

// add reads measured files of a project into one stretch of the store, in a few large writes.
func (s *store) add(project string, entries []entry) error {
	var room int64
	for _, e := range entries {
		if name := filepath.Join(project, e.name); e.kind == file {
			if s.files.Store(name, e.node); !s.reuse(name, e.node) {
				room += e.size
			}
		}
	}
	offset := s.size.Add(room) - room
	out := bufio.NewWriterSize(io.NewOffsetWriter(s.file, offset), 256<<10)
	for _, e := range entries {
		if e.kind != file || e.content != nil {
			continue
		}
		size, err := appendFile(out, filepath.Join(project, e.name), e.size)
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
			e.kind = leftOut // the user's own test run could not read it either
		} else if err != nil {
			return err
		}
		e.content, e.size = io.NewSectionReader(s.file, offset, size), size
		offset += size
	}
	return out.Flush()
}

// appendFile copies no more than limit, in case the file has grown since it was measured.
func appendFile(out io.ReaderFrom, name string, limit int64) (int64, error) {
	f, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	return out.ReadFrom(io.LimitReader(f, limit))
}
