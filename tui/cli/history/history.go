// Package history keeps past runs: one trace file each, in the user's state folder.
package history

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/adrg/xdg"

	"patchpilot/agent/event"
)

const extension = ".jsonl"

// Store is a folder of runs.
type Store struct{ Dir string }

// Default returns the user's store.
func Default() Store { return Store{filepath.Join(xdg.StateHome, "patchpilot", "runs")} }

// NewID names a run. IDs sort by time.
func NewID() string {
	stamp := strings.Replace(time.Now().UTC().Format("20060102-150405.000"), ".", "-", 1)
	return stamp + strings.ToLower(rand.Text()[:3])
}

// Create starts a run's trace. If it is wanted elsewhere, the store holds a link to it.
func (s Store) Create(id, elsewhere string) (*event.Writer, error) {
	path := filepath.Join(s.Dir, id+extension)
	if elsewhere == "" {
		writer, err := event.CreateTrace(path)
		if err != nil {
			return nil, fmt.Errorf("cannot keep the run: %w; set XDG_STATE_HOME or pass --trace FILE", err)
		}
		return writer, nil
	}
	writer, err := event.CreateTrace(elsewhere)
	if err != nil {
		return nil, err
	}
	// The id of a run whose trace has just been replaced must not lead to this one.
	for _, earlier := range s.List() {
		if target, _ := os.Readlink(earlier); target == elsewhere {
			_ = os.Remove(earlier)
		}
	}
	if os.MkdirAll(s.Dir, 0o700) == nil {
		_ = os.Symlink(elsewhere, path) // without it the run is only missing from the list
	}
	return writer, nil
}

// List returns the paths of the runs, newest first.
func (s Store) List() []string {
	entries, _ := os.ReadDir(s.Dir) // no folder, no runs
	var paths []string
	for _, entry := range slices.Backward(entries) {
		if strings.HasSuffix(entry.Name(), extension) {
			paths = append(paths, filepath.Join(s.Dir, entry.Name()))
		}
	}
	return paths
}

// ID returns the id of a run that List gave.
func ID(path string) string { return strings.TrimSuffix(filepath.Base(path), extension) }

// Find returns the trace for a file name, or for a run's id or its start or end. With no name it
// is the newest run of the project that holds the folder here, or else the newest of all.
func (s Store) Find(name, here string) (string, error) {
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return name, nil
	}
	paths := slices.DeleteFunc(s.List(), func(path string) bool {
		_, err := os.Stat(path)
		return err != nil || !strings.HasPrefix(ID(path), name) && !strings.HasSuffix(ID(path), name)
	})
	switch {
	case len(paths) == 0 && name == "":
		return "", errors.New("there are no past runs; start one with patchpilot, or name a trace file")
	case len(paths) == 0:
		return "", fmt.Errorf("%s is neither a trace file nor a run; patchpilot runs lists them", name)
	case len(paths) > 1 && name != "":
		return "", fmt.Errorf("%d runs match %s; give more of the id that patchpilot runs shows", len(paths), name)
	}
	if own, err := s.OfProject(here); name == "" && err == nil {
		paths = own
	}
	return Newest(paths), nil
}

// Prune removes the oldest runs until the rest fit a size. It always keeps the newest.
func (s Store) Prune(size int64) error {
	paths := s.List()
	for i, path := range paths {
		if info, err := os.Lstat(path); err == nil {
			size -= info.Size()
		}
		if size < 0 {
			_, err := remove(paths[max(i, 1):])
			return err
		}
	}
	return nil
}

// Clear removes every run and says how many there were. Traces that were written elsewhere stay there.
func (s Store) Clear() (int, error) {
	removed, err := remove(s.List())
	return removed, errors.Join(err, os.RemoveAll(s.interpreters()))
}

// remove leaves runs that are still going.
func remove(paths []string) (removed int, err error) {
	for _, path := range paths {
		if event.InUse(path) {
			continue
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return removed, err
		}
		removed++
	}
	return removed, nil
}
