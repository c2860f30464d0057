package watch

import (
	"context"
	"slices"
	"sync"
	"time"

	"patchpilot/agent"
	"patchpilot/agent/event"
	"patchpilot/tools/domain"
)

const (
	// A larger save, such as a checkout, may bring a file that is not meant to compile.
	mostCompiled = 8
	// The affected tests may hold the full run back for a share of its own time, and a little after a failure.
	earlyShare   = 5
	leastEarly   = time.Second
	afterFailure = 300 * time.Millisecond
)

// round is the work on one save.
type round struct {
	cancel   context.CancelFunc
	work     sync.WaitGroup
	commands chan event.Command   // from the screen
	agent    chan<- event.Command // nil without a run
	state    event.State          // the relay's, until work is done
}

func (w *watcher) begin(ctx context.Context, saved []string, when time.Time, notice string) error {
	r := &round{}
	ctx, r.cancel = context.WithCancel(ctx)
	w.current = r
	next := event.Round{Saved: saved, Notice: notice}
	publish := func(shown *event.Round) {
		next.Number, next.Warning = shown.Number+1, shown.Warning
		*shown = next
	}
	if len(saved) <= mostCompiled {
		if next.Syntax = w.Tools.SyntaxError(ctx, saved); next.Syntax != nil {
			w.show(publish)
			return nil
		}
	}
	config, err := w.NewRun()
	if err != nil {
		return err
	}
	// Nothing of this round may be shown before the round itself is.
	published := make(chan struct{})
	defer close(published)
	config.Tools, config.Attended, config.Apply = w.Tools, true, false
	config.First = func(ctx context.Context) {
		<-published
		w.runAffected(ctx, when)
	}
	link, events := agent.Start(ctx, config), make(chan event.Event)
	r.agent, r.commands = link.Commands, make(chan event.Command, cap(link.Commands))
	next.Link = &event.Link{Events: events, Commands: r.commands, Progress: link.Progress}
	w.show(publish)
	r.work.Go(func() { w.relay(ctx, r, link.Events, events) })
	return nil
}

// end stops the round, and returns the id of its run if that wrote to the project. Other runs are
// not kept, but for a last one whose tests fail.
func (w *watcher) end(last bool) (wrote string) {
	r := w.current
	r.cancel()
	r.work.Wait()
	switch w.current = (&round{cancel: func() {}}); {
	case r.state.Written != nil:
		return r.state.Run
	case r.state.Run != "" && (!last || len(r.state.Baseline.Failing()) == 0):
		w.Discard(r.state.Run)
	}
	return ""
}

// runAffected gives up at any error, since the full run comes next.
func (w *watcher) runAffected(ctx context.Context, saved time.Time) {
	known := w.Tools.Known()
	if known == nil {
		return
	}
	deadline := time.Now().Add(max(leastEarly, time.Duration(known.Seconds*float64(time.Second))/earlyShare))
	failedBefore := domain.IDs(known.Failing())
	var took time.Duration
	_ = w.Tools.RunAffected(ctx, func(results []domain.Test) bool {
		failing := (&domain.Tests{Results: results}).Failing()
		if took == 0 && len(failing) > 0 {
			took = time.Since(saved)
		}
		isNew := func(test domain.Test) bool { return !slices.Contains(failedBefore, test.ID) }
		if soon := time.Now().Add(afterFailure); soon.Before(deadline) && slices.ContainsFunc(failing, isNew) {
			deadline = soon
		}
		w.show(func(shown *event.Round) { shown.Early, shown.Took = results, took })
		return time.Now().Before(deadline)
	})
}

// relay passes a run's events to the screen, and acts on those that matter to the watching. Once
// the round is cancelled it reads on to the end, whether the screen does or not.
func (w *watcher) relay(ctx context.Context, r *round, in <-chan event.Event, out chan<- event.Event) {
	defer close(out)
	var stopStudy func()
	seen, learned := false, false
	for e := range in {
		if r.state.Apply(e); !seen && r.state.Baseline != nil {
			seen, learned = true, w.takeIn(ctx, r)
		}
		// The workers are the run's while it works, and the next save's while it stands still.
		switch resting := r.state.End != nil || r.state.Pause != nil; {
		case resting && learned && stopStudy == nil && ctx.Err() == nil:
			stopStudy = agent.Study(ctx, w.Tools, func() { w.show(func(shown *event.Round) { shown.Ready = true }) })
		case !resting && stopStudy != nil:
			stopStudy()
			stopStudy = nil
		}
		// A remark such as that there is no model is worth its room once, and not on every save.
		if note, noted := e.Body.(event.Noted); noted && !note.Warning {
			if w.remarks[note.Text] {
				continue
			}
			w.remarks[note.Text] = true
		}
		select {
		case out <- e:
		case <-ctx.Done():
		}
	}
	if stopStudy != nil {
		stopStudy()
	}
}

// takeIn learns from the round's full run, unless that met a file which does not compile. Half-typed
// code is nothing to search a repair for, so the run then ends.
func (w *watcher) takeIn(ctx context.Context, r *round) (learned bool) {
	var suspects []string
	for _, test := range r.state.Baseline.Failing() {
		if slices.Contains([]string{"SyntaxError", "IndentationError", "TabError"}, test.Exception) {
			for _, frame := range test.Frames {
				suspects = append(suspects, frame.Path)
			}
		}
	}
	slices.Sort(suspects)
	if fault := w.Tools.SyntaxError(ctx, slices.Compact(suspects)); fault != nil {
		r.cancel()
		w.show(func(shown *event.Round) { shown.Syntax = fault })
		return false
	}
	w.Tools.Learn(r.state.Baseline)
	return true
}
