package agent

import (
	"context"

	"patchpilot/agent/gate"
	"patchpilot/tools"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/source"
)

// Verify puts anyone's patch through the gate, unattended, in a private copy. It also returns the
// run of the project as it was.
func Verify(ctx context.Context, box *tools.Toolbox, diff []byte) (verdict domain.Verdict, before *domain.Tests, err error) {
	if err := box.Open(ctx); err != nil {
		return verdict, nil, err
	}
	changes, err := patch.Parse(diff, box.Base.Read)
	if err != nil {
		return verdict, nil, err
	}
	return verifyChanges(ctx, box, changes)
}

func verifyChanges(ctx context.Context, box *tools.Toolbox, changes []patch.Change) (verdict domain.Verdict, before *domain.Tests, err error) {
	now := tools.At(box.Base)
	baseline, err := box.RunSuite(ctx, now)
	if err != nil {
		return verdict, nil, err
	}
	before = &baseline.Tests
	if now.Code, err = box.Base.Revise(changes); err != nil {
		return domain.Verdict{Ruling: domain.Refused, Refusals: []string{err.Error()}}, before, nil
	}
	now.Baseline, now.Tests = before, before
	run, err := box.RunSuite(ctx, now)
	if err != nil {
		return verdict, before, err
	}
	verdict, err = rule(ctx, box, now.Code, gate.Case{Baseline: before, BaselineRun: baseline, Run: run})
	return verdict, before, err
}

// rule reads a patch, and has the gate judge it by that and by its run.
func rule(ctx context.Context, box *tools.Toolbox, patched source.Code, c gate.Case) (verdict domain.Verdict, err error) {
	if c.Findings, err = gate.Inspect(ctx, patched, c.Baseline); err != nil {
		return verdict, err
	}
	if len(c.Findings.Refusals) == 0 && c.Renames() {
		again, err := box.RunSuite(ctx, tools.At(box.Base))
		if err != nil {
			return verdict, err
		}
		c.Again = &again.Tests
	}
	return gate.Judge(c), nil
}
