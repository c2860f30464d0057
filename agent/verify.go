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
	findings, err := gate.Inspect(ctx, box.Code, before)
	if err != nil {
		return verdict, before, err
	}
	now.Baseline, now.Tests, now.OnTrial = before, before, true
	run, err := box.RunSuite(ctx, now)
	if err != nil {
		return verdict, before, err
	}
	return gate.Judge(gate.Case{Baseline: before, BaselineRun: baseline, Checkpoint: before, Run: run, Findings: findings}), before, nil
}
