package agent

import (
	"context"
	"errors"

	"patchpilot/agent/gate"
	"patchpilot/tools"
	"patchpilot/tools/patch"
	"patchpilot/tools/report"
)

// Verify puts anyone's patch through the gate, unattended, in a private copy. It also returns the
// run of the project as it was.
func Verify(ctx context.Context, setup tools.Setup, diff []byte) (verdict report.Verdict, before *report.Tests, err error) {
	box, err := tools.Open(ctx, setup)
	if err != nil {
		return verdict, nil, err
	}
	defer func() { err = errors.Join(err, box.Close()) }()

	changes, err := patch.Parse(diff, box.Workspace.Original)
	if err != nil {
		return verdict, nil, err
	}
	return verifyChanges(ctx, box, changes)
}

func verifyChanges(ctx context.Context, box *tools.Toolbox, changes []patch.Change) (verdict report.Verdict, before *report.Tests, err error) {
	now := tools.Situation{Progress: func(report.Progress) {}}
	baseline, err := box.RunSuite(ctx, now)
	if err != nil {
		return verdict, nil, err
	}
	before = &baseline.Tests
	if err := box.Workspace.Set(changes); err != nil {
		return report.Verdict{Ruling: report.Refused, Refusals: []string{err.Error()}}, before, nil
	}
	now.Baseline, now.Tests, now.OnTrial = before, before, true
	run, err := box.RunSuite(ctx, now)
	if err != nil {
		return verdict, before, err
	}
	verdict, err = rule(ctx, box, gate.Case{Baseline: before, BaselineRun: baseline, Run: run})
	return verdict, before, err
}

// rule reads the patch that the copy holds, and has the gate judge it by that and by its run.
func rule(ctx context.Context, box *tools.Toolbox, c gate.Case) (verdict report.Verdict, err error) {
	if c.Findings, err = gate.Inspect(ctx, box.Code, c.Baseline); err != nil {
		return verdict, err
	}
	if len(c.Findings.Refusals) == 0 && c.Renames() {
		if c.Again, err = runUnpatched(ctx, box); err != nil {
			return verdict, err
		}
	}
	return gate.Judge(c), nil
}

func runUnpatched(ctx context.Context, box *tools.Toolbox) (tests *report.Tests, err error) {
	changes := box.Workspace.Changes()
	if err := box.Workspace.Set(nil); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, box.Workspace.Set(changes)) }()
	run, err := box.RunSuite(ctx, tools.Situation{Progress: func(report.Progress) {}})
	if err != nil {
		return nil, err
	}
	return &run.Tests, nil
}
