// Package watch follows a project's folder. Each save ends the run that is going on and begins
// another, on the same toolbox. Start with Start, then read round.go.
package watch

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"patchpilot/agent"
	"patchpilot/agent/event"
	"patchpilot/tools"
)

// Config is all that watching needs.
type Config struct {
	Tools   *tools.Toolbox // open, and left open
	Outputs []string       // where tests or PatchPilot write: see Toolbox.Look
	// NewRun returns a run that is ready to start. Discard is given the id of one that is not worth keeping.
	NewRun  func() (agent.Config, error)
	Discard func(run string)
}

type watcher struct {
	Config
	notifier *notifier
	current  *round
	remarks  map[string]bool // that the screen has been given

	mu     sync.Mutex
	shown  event.Round
	rounds chan event.Round
}

// Start watches until ctx ends. The channel holds the newest state of the newest round, and is
// closed at the end. Wait then says why that came, if it was not ctx.
func Start(ctx context.Context, config Config) (rounds <-chan event.Round, wait func() error) {
	return start(ctx, config, newNotifier(config.Tools.Base.Workspace.Project()))
}

func start(ctx context.Context, config Config, files *notifier) (<-chan event.Round, func() error) {
	w := &watcher{Config: config, notifier: files, remarks: map[string]bool{}, rounds: make(chan event.Round, 1)}
	done := make(chan error, 1)
	go func() {
		defer close(w.rounds)
		defer files.close()
		done <- agent.Guarded(func() error { return w.loop(ctx) })
	}()
	return w.rounds, func() error { return <-done }
}

func (w *watcher) loop(ctx context.Context) error {
	w.warn(w.notifier.follow(w.Tools.Base.Workspace.Folders()))
	err := w.begin(ctx, nil, time.Now(), "")
	defer func() { w.end(true) }()
	for err == nil {
		select {
		case when := <-w.notifier.stirred:
			_, err = w.look(ctx, when, "")
		case when := <-w.notifier.polling.C:
			_, err = w.look(ctx, when, "")
		case command := <-w.current.commands:
			err = w.pass(ctx, command)
		case <-ctx.Done():
			return nil
		}
	}
	return err
}

// pass gives the run a command. A write is for the folder as it is now, whatever events have yet to come.
func (w *watcher) pass(ctx context.Context, command event.Command) error {
	if command.Verb == event.Write {
		if same, err := w.look(ctx, time.Now(), "The folder had changed, so nothing was written."); !same {
			return err
		}
	}
	select {
	case w.current.agent <- command:
	default: // the run has ended
	}
	return nil
}

// look begins a new round if something has been saved. Same is set only if nothing has.
func (w *watcher) look(ctx context.Context, when time.Time, notice string) (same bool, err error) {
	save, err := w.Tools.Look(ctx, w.Outputs...)
	if err != nil {
		if _, err := os.Stat(w.Tools.Project); err != nil {
			return false, fmt.Errorf("%s is gone, so there is nothing to watch", w.Tools.Project)
		}
		w.warn("The last save could not be read: " + err.Error())
		return false, nil
	}
	if len(save.Paths) > 0 {
		if wrote := w.end(false); wrote != "" {
			notice = "Written. To take it back: patchpilot undo " + wrote
		}
		w.Tools.Advance(save)
		err = w.begin(ctx, save.Paths, when, notice)
	}
	w.warn(w.notifier.follow(save.Folders()))
	return len(save.Paths) == 0, err
}

func (w *watcher) warn(warning string) {
	w.mu.Lock()
	known := w.shown.Warning == warning
	w.mu.Unlock()
	if !known {
		w.show(func(shown *event.Round) { shown.Warning = warning })
	}
}

// show replaces whatever state has not been read yet.
func (w *watcher) show(change func(*event.Round)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.shown)
	select {
	case <-w.rounds:
	default:
	}
	w.rounds <- w.shown
}
