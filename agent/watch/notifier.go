package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/samber/lo"

	"patchpilot/tools/workspace"
)

const (
	// One save is several events, and a formatter or a checkout is many. A burst has ended after
	// this much quiet, or is taken as it is after the longest wait.
	quiet       = 15 * time.Millisecond
	longestWait = 500 * time.Millisecond
	pollEvery   = time.Second
)

// notifier says when a project may have changed. Only a snapshot says what has, so no event needs
// to be understood, and to lose some does no harm.
type notifier struct {
	project string
	watcher *fsnotify.Watcher // nil if the system had none left
	add     func(folder string) error
	stirred chan time.Time // when the last event of a burst came
	polling *time.Ticker   // runs only while some folder cannot be watched
	done    chan struct{}
}

func newNotifier(project string) *notifier {
	n := &notifier{project: project, stirred: make(chan time.Time, 1), polling: time.NewTicker(pollEvery), done: make(chan struct{})}
	n.polling.Stop()
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		n.add = func(string) error { return err }
		close(n.done)
		return n
	}
	n.watcher, n.add = watcher, watcher.Add
	go n.listen()
	return n
}

func (n *notifier) close() {
	if n.polling.Stop(); n.watcher != nil {
		_ = n.watcher.Close()
	}
	<-n.done
}

func (n *notifier) listen() {
	defer close(n.done)
	var last time.Time
	var ended, overdue <-chan time.Time
	for {
		heard := false
		select {
		case e, open := <-n.watcher.Events:
			if !open {
				return
			}
			// Indexers and virus scanners change attributes all the time.
			if name, _ := filepath.Rel(n.project, e.Name); e.Op == fsnotify.Chmod || workspace.IsLitter(name) {
				continue
			}
			heard = true
		case _, heard = <-n.watcher.Errors: // such as a queue that has overflowed
			if !heard {
				return
			}
		case <-ended:
		case <-overdue:
		}
		if !heard {
			n.stir(last)
			ended, overdue = nil, nil
		} else if last, ended = time.Now(), time.After(quiet); overdue == nil {
			overdue = time.After(longestWait)
		}
	}
}

func (n *notifier) stir(when time.Time) {
	select {
	case n.stirred <- when:
	default:
	}
}

// follow watches the folders, and no others. If it cannot, it polls, and returns a warning with the cure.
func (n *notifier) follow(folders []string) (warning string) {
	var watched []string
	if n.watcher != nil {
		watched = n.watcher.WatchList()
	}
	gone, added := lo.Difference(watched, folders)
	for _, folder := range gone {
		_ = n.watcher.Remove(folder) // the system may have dropped it already
	}
	// All of them, since a folder that was removed and made again has lost its watch.
	for _, folder := range folders {
		if err := n.add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
			n.polling.Reset(pollEvery)
			return cure(err)
		}
	}
	if n.polling.Stop(); len(added) > 0 {
		n.stir(time.Now()) // a file may have come between the snapshot and the watch
	}
	return ""
}

func cure(err error) string {
	const outOfWatches = "The system is out of file watches, so the folder is read once a second. The cure: "
	switch linux := runtime.GOOS == "linux"; {
	case errors.Is(err, syscall.ENOSPC):
		return outOfWatches + "sudo sysctl fs.inotify.max_user_watches=524288"
	case errors.Is(err, syscall.EMFILE) && linux:
		return outOfWatches + "sudo sysctl fs.inotify.max_user_instances=1024, and start again"
	case errors.Is(err, syscall.EMFILE), errors.Is(err, syscall.ENFILE):
		return outOfWatches + "ulimit -n 65536, and start again"
	}
	return fmt.Sprintf("The folder cannot be watched (%v), so it is read once a second.", err)
}
