package agent

import (
	"context"
	"errors"

	"patchpilot/agent/event"
	"patchpilot/tools"
)

// takeEdit puts the person's own texts on trial, at any step or after any ending. If it cannot, the
// run stays as it was.
func (a *agent) takeEdit(ctx context.Context, command event.Command) error {
	if a.state.CheckpointTests == nil {
		return errors.New("the tests have not been run yet")
	}
	code, err := a.code(command.Revision)
	if err == nil {
		code, err = code.With(ctx, command.Files)
	}
	if err != nil {
		return err
	}
	a.interruptStep()
	a.emit(event.Commanded{Command: event.Command{Verb: event.Edit}}) // the texts follow as a patch
	a.emit(event.Continued{})
	if err := a.putOnTrial(ctx, tools.Patch{Code: code}, event.You); err != nil {
		a.warn("the change was not taken: %v", err)
	} else if a.state.OnTrial() != nil {
		a.recheck = recheckOwn
	}
	return nil
}

const recheckOwn = "Verify your change against the full suite"
