package agent

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"patchpilot/agent/event"
	"patchpilot/tools"
	"patchpilot/tools/pytest"
)

// rewind goes back to just before a step. A patch that was on trial then must be judged afresh.
func (a *agent) rewind(ctx context.Context, command event.Command) error {
	if !a.state.CanRewind(command.Step) {
		return nil
	}
	a.emit(event.Commanded{Command: command})
	if trial := a.state.Proposal(a.state.Steps[command.Step-1].Before.Trial); trial != nil && !a.wasRejected(trial.Fingerprint) {
		a.emit(trial.Patched)
	}
	if command.Policy == "" && command.Model == "" {
		return nil
	}
	err := a.configure(ctx, cmp.Or(command.Policy, a.Policy), cmp.Or(command.Model, a.Model.Name))
	if err != nil && ctx.Err() == nil && a.breakIn == nil {
		a.warn("going on as before: %v", err)
		return nil
	}
	return err
}

func (a *agent) wasRejected(fingerprint string) bool {
	return slices.ContainsFunc(a.state.Proposals, func(p event.Proposal) bool {
		return p.Fate == event.WasRejected && p.Fingerprint == fingerprint
	})
}

// resume checks that the trace still fits the project, and has whatever it says of the tests confirmed.
func (a *agent) resume(ctx context.Context) error {
	if err := a.checkUnchanged(); err != nil {
		return err
	}
	if a.state.Baseline != nil {
		a.recheck = "The project may have changed since the run was interrupted"
	}
	if len(a.state.RevisionAt(a.state.Moment).Changes) > 0 {
		if err := a.checkStillFailing(ctx); err != nil {
			return err
		}
	}
	if trial := a.state.OnTrial(); trial != nil && trial.Verdict != nil {
		a.emit(trial.Patched)
	}
	return nil
}

// checkStillFailing keeps a patch from being credited with a test that has since been mended or removed.
// Its run also tells the workspace which files hold tests, and the gate what those do unpatched.
func (a *agent) checkStillFailing(ctx context.Context) (err error) {
	now := tools.At(a.Tools.Base)
	now.Progress = a.show
	if a.baseline, err = a.Tools.RunSuite(ctx, now); err != nil {
		return err
	}
	failing := map[string]bool{}
	for _, test := range a.baseline.Failing() {
		failing[pytest.FunctionOf(test.ID)] = true
	}
	for _, test := range a.state.Baseline.Repairable() {
		if name := pytest.FunctionOf(test.ID); !failing[name] {
			return fmt.Errorf("%s no longer fails without the patch, so this run cannot be resumed; start a new run", name)
		}
	}
	return nil
}

func (a *agent) checkUnchanged() error {
	for path, hash := range a.state.Originals {
		if now, _ := a.Tools.Base.Read(path); !bytes.Equal(now, a.state.Contents[hash].Bytes()) {
			return fmt.Errorf("%s has changed since this run began, so it cannot be resumed; start a new run", path)
		}
	}
	return nil
}
