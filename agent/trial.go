package agent

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"patchpilot/agent/event"
	"patchpilot/agent/gate"
	"patchpilot/tools"
	"patchpilot/tools/evidence"
	"patchpilot/tools/pytest"
	"patchpilot/tools/python"
)

// putOnTrial logs a revision as the one to judge. One that is no different from the checkpoint ends the trial instead.
func (a *agent) putOnTrial(ctx context.Context, proposed tools.Patch, by string) error {
	if proposed.Hash() == a.state.Checkpoint.Hash {
		a.emit(event.RolledBack{Cause: "it was withdrawn"})
		return nil
	}
	revision, err := a.storeRevision(ctx, proposed.Code)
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
		Revision: revision, Fingerprint: python.Fingerprint(proposed.Changes()),
	})
	return nil
}

// judge takes a full run through the gate, if a patch is on trial.
func (a *agent) judge(ctx context.Context, now tools.Situation, run *pytest.Run) error {
	a.recheck = ""
	if a.state.OnTrial() == nil {
		if len(a.state.Checkpoint.Changes) == 0 {
			a.baseline = run
			if note := (event.Noted{Text: "the project is not in a git repository, so no change can be blamed"}); !a.state.Git && len(run.Repairable()) > 0 && !slices.Contains(a.state.Notes, note) {
				a.emit(note)
			}
		}
		return nil
	}
	verdict, err := rule(ctx, a.Tools, now.Code, gate.Case{Baseline: a.state.Baseline, BaselineRun: a.baseline, Checkpoint: a.state.CheckpointTests, Run: run})
	if err != nil {
		return err
	}
	if trial := *a.state.OnTrial(); verdict.Keeps() && trial.By == event.Revert {
		verdict.Evidence = evidence.OfRevert()
	} else if verdict.Keeps() {
		model := lo.Ternary(trial.By == event.You, "", trial.By)
		err = a.attend(ctx, func(ctx context.Context) (err error) {
			verdict.Evidence, err = a.Tools.Grade(ctx, now, verdict, trial.Search, trial.Candidate, model)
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
	// What a person wrote is never thrown away unasked.
	if own := trial.By == event.You && a.Attended; !verdict.Keeps() && !own {
		if breakpoint := (event.Breakpoint{Regression: true}); len(verdict.Broken) > 0 && slices.Contains(a.state.Breakpoints, breakpoint) {
			if _, err := a.pause(ctx, event.Paused{Why: event.AtBreakpoint, Text: breakpoint.String()}); err != nil {
				return err
			}
		}
		a.emit(event.RolledBack{Cause: verdict.Grounds()})
		return nil
	}
	if !a.Attended || a.state.Mode == event.AutoMode && len(verdict.Flags) == 0 && verdict.Keeps() {
		// No setting accepts what the gate doubts, or a revert.
		a.emit(event.Kept{Suggestion: len(verdict.Flags) > 0 || verdict.Evidence.Reverts || !verdict.Evidence.Strength.AtLeast(a.MinEvidence)})
		return nil
	}
	answer, err := a.pause(ctx, event.Paused{Why: event.ForApproval})
	if err != nil {
		return err
	}
	switch answer.Verb {
	case event.Approve:
		a.emit(event.Kept{})
	case event.Reject:
		a.emit(event.RolledBack{Cause: answer.Text, Rejected: true})
	default:
		if err := a.replace(ctx, trial, answer); err != nil {
			a.warn("the change was not taken: %v", err)
		}
	}
	return nil
}

// replace puts the person's own text, or the rival that they chose, on trial in the place of a patch.
func (a *agent) replace(ctx context.Context, trial event.Proposal, answer event.Command) error {
	code, err := a.code(trial.Base)
	texts := answer.Files
	if err == nil && answer.Verb == event.Choose {
		texts, err = code.Edited(ctx, trial.Search.Survivor(answer.Candidate).Edits)
	}
	if err == nil {
		code, err = code.With(ctx, texts)
	}
	if err == nil {
		err = a.putOnTrial(ctx, tools.Patch{Code: code, Candidate: answer.Candidate}, event.You)
	}
	// A spent budget must not throw away what the person has just written.
	if err == nil && a.state.OnTrial() != nil {
		a.recheck = recheckOwn
	}
	return err
}
