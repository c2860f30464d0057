// Package agent runs one repair: a bounded loop that plans, acts, observes and verifies, writes
// every event to a trace, and obeys a person's commands. Start with Start, then read loop.go.
package agent

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"

	"patchpilot/agent/event"
	"patchpilot/agent/policy"
	"patchpilot/model"
	"patchpilot/tools"
	"patchpilot/tools/domain"
	"patchpilot/tools/git"
	"patchpilot/tools/pytest"
	"patchpilot/tools/source"
)

// Config is all that a run needs.
type Config struct {
	Started     event.Started  // ignored when resuming
	Past        []event.Event  // the trace so far, when resuming
	Extension   event.Budget   // added when resuming
	Trace       *event.Writer  // closed when the run is
	Tools       *tools.Toolbox // opened if need be, and left open
	Policy      string
	Model       model.Config
	Mode        event.Mode
	Breakpoints []event.Breakpoint
	// Attended says that a person is at the screen: the run may ask questions, and stays open for
	// commands after its ending, until its context is cancelled.
	Attended bool
	Apply    bool // write an accepted patch to the project without being asked
	// MinEvidence is the least with which a patch is accepted when nobody approves it.
	MinEvidence domain.Strength
	// First, if set, is called before the first step. A person's command can cut it short.
	First     func(context.Context)
	Diagnosis *Diagnosis // nil for a repair
}

type agent struct {
	Config
	*journal
	commands  <-chan event.Command
	posts     chan event.Body        // events from the call that is running
	revisions map[string]source.Code // by hash
	policy    policy.Policy
	advisor   advisor
	// baseline is kept whole, because the trace does not hold what the unpatched tests do to their files.
	baseline *pytest.Run

	runUntil   runUntil
	breakIn    *event.Command // a command that has interrupted a call and is yet to be carried out
	recheck    string         // why the next step must be a full run, whatever the budgets say
	background sync.WaitGroup
}

const commandBuffer = 64

// Start begins a run in a goroutine. Cancelling ctx ends it.
func Start(ctx context.Context, config Config) event.Link {
	commands := make(chan event.Command, commandBuffer)
	a := &agent{Config: config, journal: newJournal(config.Trace, config.Past), commands: commands, posts: make(chan event.Body), revisions: map[string]source.Code{}}
	go a.live(ctx)
	return event.Link{Events: a.events, Commands: commands, Progress: a.progress}
}

func (a *agent) live(parent context.Context) {
	ctx, cancel := context.WithCancel(parent)
	err := guarded(func() error {
		if err := a.prepare(ctx); err != nil {
			return err
		}
		return a.loop(ctx)
	})
	switch {
	case a.state.End != nil && (err == nil || ctx.Err() != nil):
	case ctx.Err() != nil:
		a.stop(event.Aborted, "interrupted")
	default:
		a.stop(event.Errored, err.Error())
	}
	cancel()
	a.background.Wait()
	a.close()
}

// stop ends a run that can be resumed, so a patch on trial stays in the trace.
func (a *agent) stop(ending event.Ending, cause string) {
	a.interruptStep()
	a.emit(event.Ended{Ending: ending, Cause: a.redact(cause)})
}

func (a *agent) prepare(ctx context.Context) error {
	resuming := len(a.Past) > 0
	if resuming {
		a.interruptStep()
		a.emit(event.Resumed{})
		a.emit(event.Commanded{Command: event.Command{Verb: event.SetMode, Mode: a.Mode}})
		if a.Extension != (event.Budget{}) {
			a.emit(event.Commanded{Command: event.Command{Verb: event.Extend, Budget: a.Extension}})
		}
	} else {
		a.Started.Mode = a.Mode
		a.emit(a.Started)
	}
	if len(a.Breakpoints) > 0 || len(a.state.Breakpoints) > 0 && !a.Attended {
		a.emit(event.Commanded{Command: event.Command{Verb: event.SetBreakpoints, Breakpoints: a.Breakpoints}})
	}
	python, box := a.Tools.Python, a.Tools.Sandbox
	hasPast := git.IsCheckout(a.Tools.Project) || a.Tools.Green != nil // a green state serves as a commit would
	a.emit(event.Prepared{Python: python.Path, Label: python.Label, Sandbox: box.Label(), Confinement: box.Describe(), Git: hasPast})
	a.show(domain.Progress{Text: "copying the project"})
	if err := a.Tools.Open(ctx); err != nil {
		return err
	}
	a.mask = a.Tools.Base.Workspace.Redact
	if resuming {
		if err := a.resume(ctx); err != nil {
			return err
		}
	}
	if a.First != nil {
		a.show(domain.Progress{Text: "running the affected tests"})
		if err := a.attend(ctx, func(ctx context.Context) error { a.First(ctx); return nil }); err != nil {
			return err
		}
	}
	if err := a.configure(ctx, a.Policy, a.Model.Name); err != nil || a.Diagnosis == nil {
		return err
	}
	return a.beginDiagnosis(ctx)
}

// Guarded is for other goroutines that work while the screen is up.
func Guarded(work func() error) error { return guarded(work) }

// guarded turns a panic into an error, so that the terminal is restored and the trace is closed.
func guarded(work func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = errors.Join(err, fmt.Errorf("a bug in PatchPilot: %v\n%s", fault, debug.Stack()))
		}
	}()
	return work()
}
