package agent

import (
	"cmp"
	"context"
	"slices"

	"patchpilot/agent/event"
	"patchpilot/agent/gate"
	"patchpilot/tools"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
)

// putOnTrial makes a revision the copy's. One that is no different from the checkpoint ends the trial instead.
func (a *agent) putOnTrial(ctx context.Context, proposed tools.Patch, by string) error {
	if len(patch.Between(a.state.Changes(a.state.Checkpoint), proposed.Changes)) == 0 {
		return a.rollBack(event.RolledBack{Cause: "it was withdrawn"})
	}
	if err := a.box.Workspace.Set(proposed.Changes); err != nil {
		return err
	}
	revision, err := a.storeRevision(ctx)
	if err != nil {
		return err
	}
	if survivor := a.state.Search.Survivor(proposed.Candidate); survivor != nil {
		by = survivor.By
	} else {
		proposed.Candidate = ""
	}
	a.emit(event.Patched{
		By: cmp.Or(by, a.state.Model), Candidate: proposed.Candidate,
		Revision: revision, Fingerprint: patch.Fingerprint(a.box.Workspace.Changes()),
	})
	return nil
}

func (a *agent) rollBack(why event.RolledBack) error {
	a.emit(why)
	return a.followState()
}

// followState makes the copy hold what the log says that it holds.
func (a *agent) followState() error {
	revision := a.state.RevisionAt(a.state.Moment)
	if revision.Hash == a.box.Workspace.Revision() {
		return nil
	}
	return a.box.Workspace.Set(a.state.Changes(revision))
}

// judge takes a full run through the gate, if a patch is on trial.
func (a *agent) judge(ctx context.Context, run *pytest.Run) error {
	a.recheck = ""
	if a.state.OnTrial() == nil {
		if len(a.state.Checkpoint.Changes) == 0 {
			a.baseline = run
		}
		return nil
	}
	verdict, err := rule(ctx, a.box, gate.Case{Baseline: a.state.Baseline, BaselineRun: a.baseline, Checkpoint: a.state.CheckpointTests, Run: run})
	if err != nil {
		return err
	}
	if trial, now := *a.state.OnTrial(), a.situation(); verdict.Keeps() {
		err = a.attend(ctx, func(ctx context.Context) (err error) {
			verdict.Evidence, err = a.box.Grade(ctx, now, verdict, trial.Search, trial.Candidate)
			return err
		})
	}
	if err == nil {
		a.emit(event.Judged{Verdict: verdict})
	}
	return err
}

// settle keeps or rolls back a patch that has its verdict, asking the person if the mode says so.
func (a *agent) settle(ctx context.Context) error {
	trial := *a.state.OnTrial()
	verdict := trial.Verdict
	if !verdict.Keeps() {
		if breakpoint := (event.Breakpoint{Regression: true}); len(verdict.Broken) > 0 && slices.Contains(a.state.Breakpoints, breakpoint) {
			if _, err := a.pause(ctx, event.Paused{Why: event.AtBreakpoint, Text: breakpoint.String()}); err != nil {
				return err
			}
		}
		return a.rollBack(event.RolledBack{Cause: verdict.Grounds()})
	}
	if !a.Attended || a.state.Mode == event.AutoMode && len(verdict.Flags) == 0 {
		// No setting accepts what the gate doubts.
		a.emit(event.Kept{Suggestion: len(verdict.Flags) > 0 || !verdict.Evidence.Strength.AtLeast(a.MinEvidence)})
		return nil
	}
	answer, err := a.pause(ctx, event.Paused{Why: event.ForApproval})
	if err != nil {
		return err
	}
	return a.decide(ctx, answer, trial)
}

func (a *agent) decide(ctx context.Context, answer event.Command, trial event.Proposal) error {
	var changes []patch.Change
	var err error
	texts, base := answer.Files, a.state.Changes(trial.Base)
	switch answer.Verb {
	case event.Approve:
		a.emit(event.Kept{})
		return nil
	case event.Reject:
		return a.rollBack(event.RolledBack{Cause: answer.Text, Rejected: true})
	case event.Choose:
		// A rival's edits refer to the checkpoint.
		if err = a.box.Workspace.Set(base); err == nil {
			texts, err = a.box.Edited(ctx, trial.Search.Survivor(answer.Candidate).Edits)
		}
	}
	if err == nil {
		changes, err = a.box.ChangesOn(ctx, base, texts)
	}
	if err == nil {
		err = a.putOnTrial(ctx, tools.Patch{Changes: changes, Candidate: answer.Candidate}, event.You)
	}
	if err != nil {
		a.warn("the change was not taken: %v", err)
		return a.followState()
	}
	// A spent budget must not throw away what the person has just written.
	if a.state.OnTrial() != nil {
		a.recheck = "Verify your change against the full suite"
	}
	return nil
}
