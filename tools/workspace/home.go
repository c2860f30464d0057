package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/gofrs/flock"
)

const homePrefix = "patchpilot-copy-"

// home is the temporary folder of one workspace. It is locked for as long as its owner lives, so an
// unlocked one was left by a crash.
type home struct {
	path     string
	lock     *flock.Flock
	sweeping sync.WaitGroup
}

// Temp makes a temporary folder that, like a copy, a later run removes if this one crashes.
func Temp() (dir string, remove func() error, err error) {
	h, err := newHome("")
	if err != nil {
		return "", nil, err
	}
	return h.path, h.remove, nil
}

func newHome(project string) (*home, error) {
	temp, err := tempOutside(project)
	if err != nil {
		return nil, err
	}
	return newHomeIn(temp)
}

// short returns a home whose path leaves room for a Unix socket's, which has 104 bytes on a Mac.
// There the usual temporary folder takes over half of them.
func (h *home) short(project string) *home {
	const roomy = len("/private/tmp/" + homePrefix + "1234567890")
	temp, err := realFolder("/tmp")
	if _, inside := relativeTo(project, temp); len(h.path) <= roomy || err != nil || inside {
		return h
	}
	if short, err := newHomeIn(temp); err == nil {
		return short
	}
	return h
}

func newHomeIn(temp string) (*home, error) {
	for {
		folder, err := os.MkdirTemp(temp, homePrefix)
		if err != nil {
			return nil, fmt.Errorf("cannot make the project's copy (%w); set TMPDIR to a folder that you can write", err)
		}
		h := &home{path: folder, lock: folderLock(folder)}
		lockErr := h.lock.Lock()
		if _, err := os.Stat(folder); err == nil {
			return h, nil // on a file system without locks, sweeps cannot lock it either
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, copyError(errors.Join(lockErr, err))
		}
		h.lock.Close() // another run swept it away before it was locked
	}
}

// folderLock locks a folder itself, so that no lock file is needed.
func folderLock(folder string) *flock.Flock { return flock.New(folder, flock.SetFlag(os.O_RDONLY)) }

// tempOutside picks a temporary folder that is not in the project, which must not be written.
func tempOutside(project string) (string, error) {
	for _, candidate := range []string{os.TempDir(), "/tmp", "/var/tmp"} {
		temp, err := realFolder(candidate)
		if _, inside := relativeTo(project, temp); err == nil && !inside {
			return temp, nil
		}
	}
	return "", errors.New("there is no temporary folder outside the project; set TMPDIR to one")
}

// sweep removes, in the background, the homes that this user's crashed runs left behind.
func (h *home) sweep() {
	h.sweeping.Go(func() {
		temp := filepath.Dir(h.path)
		entries, _ := os.ReadDir(temp)
		for _, e := range entries {
			if !e.IsDir() || !strings.HasPrefix(e.Name(), homePrefix) {
				continue
			}
			if info, err := e.Info(); err != nil || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
				continue
			}
			stale := &home{path: filepath.Join(temp, e.Name())}
			stale.lock = folderLock(stale.path)
			if locked, _ := stale.lock.TryLock(); locked {
				_ = stale.remove() // the next run tries again
			}
		}
	})
}

func (h *home) remove() error {
	defer h.lock.Close()
	defer h.sweeping.Wait()
	temp, err := os.OpenRoot(filepath.Dir(h.path))
	if err != nil {
		return err
	}
	defer temp.Close()
	return removeAll(temp, filepath.Base(h.path))
}

// removeAll also removes folders that a test has made read-only.
func removeAll(parent *os.Root, name string) error {
	if parent.RemoveAll(name) == nil {
		return nil
	}
	unlockFolders(parent, name)
	return parent.RemoveAll(name)
}

func unlockFolders(parent *os.Root, name string) {
	if info, err := parent.Lstat(name); err != nil || !info.IsDir() || parent.Chmod(name, 0o700) != nil {
		return
	}
	dir, err := parent.OpenRoot(name)
	if err != nil {
		return
	}
	defer dir.Close()
	names, _ := namesIn(dir)
	for _, name := range names {
		unlockFolders(dir, name)
	}
}

func namesIn(dir *os.Root) ([]string, error) {
	f, err := dir.Open(".")
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Readdirnames(0)
}
