package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"patchpilot/agent"
	"patchpilot/agent/event"
	"patchpilot/tools"
	"patchpilot/tools/sandbox"
	"patchpilot/tools/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var files = map[string]string{
	"twice.py":      "def twice(x):\n    return 2 * x\n",
	"test_twice.py": "from twice import twice\n\ndef test_twice():\n    assert twice(4) == 8\n",
}

type watching struct {
	testing.TB
	project, copies string
	rounds          <-chan event.Round
	wait            func() error
	read            int // the round whose events are being read
}

func watchWith(t testing.TB, prepare func(*notifier)) *watching {
	confined, err := sandbox.New(sandbox.Grants{})
	testkit.Must(t, err)
	project, traces := testkit.Project(t, files), t.TempDir()
	box := tools.New(tools.Setup{Project: project, Python: testkit.Python(t), Sandbox: confined, Workers: 1})
	testkit.Must(t, box.Open(t.Context()))
	w, events := &watching{TB: t, project: project, copies: filepath.Dir(box.Base.Workspace.Private())}, newNotifier(project)
	prepare(events)
	var runs atomic.Int64
	ctx, stop := context.WithCancel(t.Context())
	w.rounds, w.wait = start(ctx, Config{
		Tools: box, Discard: func(run string) { _ = os.Remove(filepath.Join(traces, run)) },
		NewRun: func() (config agent.Config, err error) {
			config = agent.Config{Started: event.Started{Run: fmt.Sprint(runs.Add(1)), Project: project, Budget: event.DefaultBudget}, Policy: "search", Mode: event.ApproveMode}
			config.Trace, err = event.CreateTrace(filepath.Join(traces, config.Started.Run))
			return config, err
		},
	}, events)
	t.Cleanup(func() {
		stop()
		for range w.rounds {
			continue
		}
		testkit.Must(t, box.Close())
	})
	return w
}

// until reads the rounds, and their events as a screen would.
func (w *watching) until(what string, holds func(event.Round) bool) {
	w.Helper()
	for deadline := time.After(90 * time.Second); ; {
		select {
		case round := <-w.rounds:
			if round.Number > w.read && round.Link != nil {
				w.read = round.Number
				go func() {
					for range round.Link.Events {
						continue
					}
				}()
			}
			if holds(round) {
				return
			}
		case <-deadline:
			w.Fatalf("waited in vain for %s", what)
		}
	}
}

func TestOutOfWatchesGivesTheCureAndPolls(t *testing.T) {
	t.Parallel()
	w := watchWith(t, func(n *notifier) { n.add = func(string) error { return syscall.ENOSPC } })
	w.until("the cure", func(r event.Round) bool { return r.Ready && strings.Contains(r.Warning, "max_user_watches") })
	testkit.Write(t, w.project, map[string]string{"twice.py": "def twice(x):\n    return 3 * x\n"})
	w.until("the failure", func(r event.Round) bool { return len(r.Early) == 1 && r.Took > 0 })
}

func TestAProjectThatIsGoneEndsTheWatch(t *testing.T) {
	t.Parallel()
	w := watchWith(t, func(*notifier) {})
	w.until("the first run", func(r event.Round) bool { return r.Ready })
	testkit.Must(t, os.Rename(w.project, w.project+".moved"))
	if err := w.wait(); err == nil || !strings.Contains(err.Error(), "is gone") {
		t.Errorf("got %v", err)
	}
}

// use measures what a watch holds: bytes of heap and of disk, goroutines and open files.
func (w *watching) use() (use [4]float64) {
	runtime.GC()
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	open, _ := os.ReadDir("/dev/fd")
	use = [...]float64{float64(memory.HeapAlloc), 0, float64(runtime.NumGoroutine()), float64(len(open))}
	testkit.Must(w, filepath.WalkDir(w.copies, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil && !entry.IsDir() {
			use[1] += float64(info.Size())
		} else if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}))
	return use
}

// BenchmarkSaves gives what a watch holds after its saves, as a multiple of what it held after the
// first three. Each save is followed to its end. Run it with -benchtime 500x.
func BenchmarkSaves(b *testing.B) {
	w, saves := watchWith(b, func(*notifier) {}), 0
	save := func() {
		saves++
		before := w.read
		testkit.Write(b, w.project, map[string]string{"twice.py": fmt.Sprintf("%sSAVE = '%06d%s'\n", files["twice.py"], saves, strings.Repeat("x", 20_000))})
		w.until("a round", func(r event.Round) bool { return r.Number > before && r.Ready })
	}
	w.until("the first run", func(r event.Round) bool { return r.Ready })
	for range 3 {
		save()
	}
	first := w.use()
	for b.Loop() {
		save()
	}
	last := w.use()
	for i, unit := range []string{"heap", "disk", "goroutines", "files"} {
		b.ReportMetric(last[i]/first[i], "x-"+unit)
	}
	b.ReportMetric(last[0]/(1<<20), "heap-MB")
}
