package agent

import (
	"context"
	"errors"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tools/timeline"
)

func (a *agent) record(ctx context.Context, test string) {
	recorded := event.Recorded{Revision: a.state.RevisionAt(a.state.Moment)}
	patched, err := a.code(recorded.Revision)
	if guilty := a.state.Blame.Guilty(); err == nil && len(guilty) > 0 && patched.Hash() == "" {
		if patched, err = patched.Edit(ctx, domain.Undo(guilty)); err == nil {
			recorded.Revision, err = a.storeRevision(ctx, patched)
			recorded.Good = true
		}
	}
	if err == nil {
		err = a.attend(ctx, func(ctx context.Context) (err error) {
			recorded.Before, recorded.After, err = a.Tools.Record(ctx, a.Tools.Base, patched, test)
			return err
		})
	}
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		a.warn("could not record %s: %v", test, err)
		return
	}
	a.open(ctx, filesRunIn(recorded.Before, recorded.After)...)
	a.emit(recorded)
}

// evaluate always answers, so that the person is never left waiting.
func (a *agent) evaluate(ctx context.Context, command event.Command) {
	answer := event.Evaluated{Spot: command.Spot}
	found, err := a.evaluation(ctx, command)
	if err != nil {
		found = &domain.Evaluation{Error: a.redact(err.Error())}
	}
	if answer.Evaluation, answer.Value.Name = *found, a.redact(command.Text); ctx.Err() == nil {
		a.emit(answer)
	}
}

func (a *agent) evaluation(ctx context.Context, command event.Command) (found *domain.Evaluation, err error) {
	recorded := a.state.Recorded
	if recorded == nil {
		return nil, errors.New("no test has been recorded")
	}
	recording, revision := recorded.Side(command.Spot.After)
	code, err := a.code(revision)
	if err != nil {
		return nil, err
	}
	err = a.attend(ctx, func(ctx context.Context) (err error) {
		at := timeline.Moment{Tick: command.Spot.Tick, Up: command.Spot.Up}
		found, err = a.Tools.Evaluate(ctx, code, timeline.New(recording), at, command.Text)
		return err
	})
	return found, err
}
