package agent

import (
	"context"
	"errors"
	"fmt"

	"patchpilot/agent/event"
	"patchpilot/agent/gate"
	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
)

// obeyUpdate carries out a command about an update of the tests, and reports whether it was one.
// An update never goes on trial or into the checkpoint, so no policy, setting or later command
// can build on it or write it.
func (a *agent) obeyUpdate(ctx context.Context, command event.Command) bool {
	update := a.state.Update
	switch {
	case !a.Attended:
		return false
	case command.Verb == event.UpdateTests && a.state.CanUpdate():
		a.emit(event.Commanded{Command: command})
		if err := a.updateTests(ctx); err != nil && ctx.Err() == nil {
			a.warn("the test cannot be updated safely: %s", a.redact(err.Error()))
		}
	case command.Verb == event.UpdateTests && a.state.CanPin():
		a.emit(event.Commanded{Command: command})
		if err := a.pinAnswer(ctx); err != nil && ctx.Err() == nil {
			a.warn("the regression test cannot be added: %v", err)
		}
	case update == nil || a.state.UpdateWritten():
		return false
	case command.Verb == event.Approve:
		a.emit(event.Commanded{Command: command})
		approved := *update
		approved.Approved = true
		a.emit(approved)
	case command.Verb == event.Reject:
		a.emit(event.Commanded{Command: command})
		a.emit(event.Updated{})
	case command.Verb == event.Write && update.Approved && a.fault == nil:
		a.emit(event.Commanded{Command: command})
		if a.state.Repaired() && a.testsChanged() {
			break
		}
		if err := writeProject(a.state, a.state.Between(a.state.InProject(), update.Revision)); err != nil {
			a.warn("%v", err)
		} else {
			a.emit(event.Written{Revision: update.Revision})
		}
	default:
		return false
	}
	return true
}

func (a *agent) updateTests(ctx context.Context) error {
	now, err := a.situation()
	if err != nil {
		return err
	}
	judged := gate.Case{Baseline: a.state.Baseline, BaselineRun: a.baseline}
	err = a.attend(ctx, func(ctx context.Context) (err error) {
		now.Code, judged.Run, err = a.Tools.UpdateTests(ctx, now)
		return err
	})
	if errors.Is(err, errInterrupted) {
		return errors.New("its run was interrupted")
	} else if err != nil {
		return err
	}
	verdict := gate.Judge(judged)
	if !verdict.Keeps() {
		return fmt.Errorf("the update %s", verdict.Grounds())
	}
	verdict.Flags = nil // they only say that an updated row has a new id
	revision, err := a.storeRevision(ctx, now.Code)
	if err == nil {
		a.emit(event.Updated{Revision: revision, Verdict: verdict, Tests: &judged.Run.Tests})
	}
	return err
}

// pinAnswer offers the checkpoint with a test of the answer that was chosen, beside a test that it fixed.
func (a *agent) pinAnswer(ctx context.Context) error {
	now, err := a.situation()
	if err != nil {
		return err
	}
	answer, _ := a.state.Pinned()
	path := pytest.FileOf(a.state.Fixed()[0])
	var run *pytest.Run
	var id string
	if err := a.attend(ctx, func(ctx context.Context) (err error) {
		now.Code, run, id, err = a.Tools.AddTest(ctx, now, path, answer.Test)
		return err
	}); err != nil {
		return err
	}
	revision, err := a.storeRevision(ctx, now.Code)
	if err == nil {
		a.emit(event.Updated{Revision: revision, Verdict: domain.Verdict{Ruling: domain.Verified, Fixed: []string{id}}, Tests: &run.Tests})
	}
	return err
}
