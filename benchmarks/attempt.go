package benchmarks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"patchpilot/agent/event"
	"patchpilot/benchmarks/results"
	"patchpilot/benchmarks/tasks"
	"patchpilot/model"
	"patchpilot/tools/workspace"
)

// attempt is one task under one condition, on its way to a result.
type attempt struct {
	bench     *Bench
	task      tasks.Task
	condition Condition
	run       results.Run
}

// recall reports whether the store has the result already.
func (a *attempt) recall(tell func(results.Update)) (done bool, err error) {
	stored, err := a.bench.Store.Load(a.run.Key)
	if err != nil || stored == nil || !stored.Measured() {
		return false, err
	}
	tell(results.Update{Key: stored.Key, Run: stored, Earlier: true})
	return true, nil
}

func (a *attempt) complete(ctx context.Context, tell func(results.Update)) error {
	release, err := a.bench.Store.Claim(ctx, a.run.Key)
	if err != nil {
		return err
	}
	defer release()
	// Another process may have got there first.
	if done, err := a.recall(tell); done || err != nil {
		return err
	}
	tell(results.Update{Key: a.run.Key})
	if a.task.Broken == nil {
		if err := a.evaluate(ctx); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			a.run.Broken = err.Error()
		}
	}
	if err := a.bench.Store.Save(a.run); err != nil {
		return fmt.Errorf("cannot write the results: %w", err)
	}
	tell(results.Update{Key: a.run.Key, Run: &a.run})
	return nil
}

// evaluate fills in the run. An error means that it says nothing about the condition.
func (a *attempt) evaluate(ctx context.Context) error {
	began := time.Now()
	var repairing time.Duration
	// A process may have been killed between the end of the repair and the saving of its result.
	state, err := a.finishedState()
	if err != nil {
		if repairing, err = a.repair(ctx); err != nil {
			return err
		}
		a.run.Trace = results.TraceName(a.run)
		if state, err = a.finishedState(); err != nil {
			return err
		}
	}
	a.run.Trace, a.run.Metrics = results.TraceName(a.run), measure(state)

	var judging time.Duration
	if a.task.CanJudge() {
		a.run.Hidden = &results.Hidden{}
	}
	if a.task.CanJudge() && a.run.Visible {
		since := time.Now()
		cause, err := a.bench.Judge.Objection(ctx, a.task, state.Changes(state.Checkpoint), state.Fixed())
		if err != nil {
			return fmt.Errorf("cannot judge the patch: %w", err)
		}
		judging = time.Since(since)
		a.run.Hidden = &results.Hidden{Passed: cause == "", Cause: cause, Seconds: judging.Seconds()}
	}
	a.run.HarnessSeconds = (time.Since(began) - repairing - judging).Seconds()
	return nil
}

func (a *attempt) tracePath() string { return a.bench.Store.Path(results.TraceName(a.run)) }

// repair starts from nothing, even after an interruption, so that its time is that of a whole repair.
func (a *attempt) repair(ctx context.Context) (took time.Duration, err error) {
	if err := os.Remove(a.tracePath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	scratch, remove, err := workspace.Temp()
	if err != nil {
		return 0, err
	}
	defer func() { _ = remove() }() // a later run sweeps up what is left
	job := Job{
		Task: a.task, Project: filepath.Join(scratch, "project"), Trace: a.tracePath(),
		Policy: a.condition.Policy, Budget: a.condition.budget(a.run.Settings.Budget), MinEvidence: a.run.Settings.MinEvidence,
	}
	if err := a.task.Extract(job.Project); err != nil {
		return 0, err
	}
	began := time.Now()
	err = a.bench.Repair(ctx, job)
	return time.Since(began), err
}

// finishedState folds the trace, if that holds a whole repair as it was planned.
func (a *attempt) finishedState() (*event.State, error) {
	trace, err := event.ReadTrace(a.tracePath())
	if err != nil {
		return nil, err
	}
	state := event.Fold(trace.Events)
	if state.End == nil || trace.Altered > 0 {
		return nil, errors.New(cmp.Or(trace.Problem(), "the trace has no ending"))
	}
	return state, outsideFault(state, a.run.Settings.Model)
}

// outsideFault says why an ended run is neither to its condition's credit nor to its blame.
func outsideFault(state *event.State, plannedModel string) error {
	var modelFault string
	if n := len(state.Calls); n > 0 && state.Calls[n-1].Reply != nil && state.Calls[n-1].Reply.Error != event.ReplyInterrupted {
		modelFault = state.Calls[n-1].Reply.Error
	}
	switch ending := state.End.Ending; {
	case strings.Contains(modelFault, model.ErrTooLong.Error()):
		return nil // a task that is too large for the model is a miss like any other
	case ending == event.Errored || ending == event.Aborted:
		return errors.New(state.End.Cause)
	case ending == event.Succeeded && !state.Repaired():
		return errors.New("its tests pass before any repair")
	case state.Model != plannedModel:
		return fmt.Errorf("the model was %s, not %s; check that its server stays up", cmp.Or(state.Model, "none"), cmp.Or(plannedModel, "none"))
	case modelFault != "" && !state.Repaired():
		return errors.New("the model could not be asked: " + modelFault)
	}
	return nil
}
