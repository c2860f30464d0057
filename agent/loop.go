package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"patchpilot/agent/event"
	"patchpilot/agent/policy"
	"patchpilot/tools"
	"patchpilot/tools/domain"
	"patchpilot/tools/source"
)

// loop does whatever the state calls for next, so it can take over at any event: after a rewind, an
// extension or a resume. It returns an error only for what is outside the repair.
func (a *agent) loop(ctx context.Context) error {
	for a.fault == nil && ctx.Err() == nil {
		var err error
		switch trial, spent := a.state.OnTrial(), a.spentBudget(); {
		case a.breakIn != nil:
			err = a.obeyBreakIn(ctx)
		case a.state.End != nil && !a.Attended:
			return nil
		case a.state.End != nil:
			err = a.linger(ctx)
		case trial != nil && trial.Verdict != nil:
			err = a.settle(ctx)
		case spent != "":
			err = a.end(event.BudgetExhausted, spent)
		default:
			err = a.step(ctx)
		}
		if errors.Is(err, errInterrupted) {
			a.interruptStep()
		} else if err != nil {
			return err
		}
	}
	return errors.Join(a.fault, ctx.Err())
}

// step plans one action, carries it out and records what came of it.
func (a *agent) step(ctx context.Context) error {
	now, err := a.situation()
	if err != nil {
		return err
	}
	action, err := a.plan(ctx, now)
	if err != nil {
		return err
	}
	if pulled, err := a.offerModelBeforeGivingUp(ctx, action); pulled || err != nil {
		return err
	}
	repetition := repetition(a.state, action)
	a.emit(event.Planned{Action: action})
	if err := a.stopBefore(ctx, action); err != nil {
		return err
	}
	if repetition != "" {
		return a.refuseRepeat(repetition)
	}

	var result tools.Result
	began := time.Now()
	now.Marks = a.state.Marks // the person may have set some during a pause
	err = a.attend(ctx, func(ctx context.Context) (err error) {
		result, err = a.Tools.Call(ctx, now, action.Tool, action.Args)
		return err
	})
	if tools.IsInvalid(err) {
		return a.refuseInvalid(ctx, err)
	}
	if err != nil {
		return err
	}
	return a.observe(ctx, now, action, result, time.Since(began))
}

func (a *agent) plan(ctx context.Context, now tools.Situation) (action event.Action, err error) {
	if a.recheck != "" {
		return event.Action{Tool: tools.RunTestsTool, Reason: a.recheck}, nil
	}
	env := policy.Env{State: a.state.Snapshot(), Code: now.Code}
	if client := a.advisor.client; client != nil {
		env.Ask, env.Window = a.ask, client.Info().Window
	}
	err = a.attend(ctx, func(ctx context.Context) (err error) {
		action, err = a.policy.Next(ctx, env)
		return err
	})
	action.Args = event.Arguments(action.Args)
	return action, err
}

// situation gives the tools what the log says, so they can never be at another revision.
func (a *agent) situation() (tools.Situation, error) {
	state := a.state
	checkpoint, errCheckpoint := a.code(state.Checkpoint)
	current, errCurrent := a.code(state.RevisionAt(state.Moment))
	return tools.Situation{
		Code: current, Checkpoint: checkpoint, Tests: state.CheckpointTests, Baseline: state.Baseline,
		MinEvidence: a.MinEvidence, Since: state.Since, Blame: state.Blame, Location: state.Location, Marks: state.Marks, Barred: barred(state), Progress: a.show,
	}, errors.Join(errCheckpoint, errCurrent)
}

func (a *agent) code(revision event.Revision) (code source.Code, err error) {
	code, known := a.revisions[revision.Hash]
	if !known {
		if code, err = a.Tools.Base.Revise(a.state.Changes(revision)); err == nil {
			a.revisions[revision.Hash] = code
		}
	}
	return code, err
}

func (a *agent) observe(ctx context.Context, now tools.Situation, action event.Action, result tools.Result, took time.Duration) error {
	if result.Patch != nil {
		if action.Tool == tools.ApplyPatchTool && barred(a.state)(result.Patch.Changes()) {
			return a.refuseRepeat("this patch has been tried already, perhaps in other whitespace")
		}
		if err := a.putOnTrial(ctx, *result.Patch, action.By); err != nil {
			return a.refuseInvalid(ctx, err)
		}
	}
	observed := event.Observed{
		Status: event.OK, Summary: result.Summary, Output: result.Output, Seconds: took.Seconds(),
		Focus: result.Focus, Blame: result.Blame, Location: result.Location, Search: result.Search,
	}
	if result.Run != nil {
		observed.Tests = &result.Run.Tests
		a.learn(observed.Tests)
	}
	for _, text := range result.Notes {
		if note := (event.Noted{Text: text, Warning: true}); !slices.Contains(a.state.Notes, note) {
			a.emit(note)
		}
	}
	a.open(ctx, filesShownBy(observed)...)
	a.emit(observed)

	switch {
	case result.Finish != nil:
		return a.end(event.Ending(result.Finish.Outcome), result.Finish.Summary)
	case result.Unfit != "":
		a.emit(event.Judged{Verdict: domain.Verdict{Ruling: domain.Refused, Refusals: []string{result.Unfit}}})
	case result.Run != nil && result.Run.Target == "":
		return a.judge(ctx, now, result.Run)
	}
	return nil
}

// refuseInvalid closes the open step with what was wrong.
func (a *agent) refuseInvalid(ctx context.Context, why error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	a.emit(event.Observed{Status: event.Invalid, Summary: "invalid call", Output: a.redact(why.Error())})
	return nil
}

// interruptStep closes a step or a model call that was left open.
func (a *agent) interruptStep() {
	if calls := a.state.Calls; len(calls) > 0 && calls[len(calls)-1].Reply == nil {
		a.emit(event.Replied{Error: event.ReplyInterrupted})
	}
	if a.state.OpenStep() != nil {
		a.emit(event.Observed{Status: event.Interrupted, Summary: "interrupted"})
	}
}
