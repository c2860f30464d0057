package agent

import (
	"context"
	"slices"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
)

// obey carries out a command that neither interrupts a call nor ends a pause. It drops one that does not fit.
func (a *agent) obey(ctx context.Context, command event.Command) {
	switch command.Verb {
	case event.SetMode:
		if slices.Contains([]event.Mode{event.StepMode, event.ApproveMode, event.AutoMode}, command.Mode) {
			a.runUntil = byMode
			a.emit(event.Commanded{Command: command})
		}
	case event.SetBreakpoints, event.Extend, event.Hint, event.MarkLine:
		a.emit(event.Commanded{Command: command})
	case event.ListFiles:
		a.emit(event.Listed{Paths: a.Tools.Base.Files()})
	case event.OpenFile:
		if err := a.openFile(ctx, command.Path); err != nil {
			a.warn("%v", err)
		}
	case event.Write:
		if a.state.Repaired() || a.state.Suggested() || a.state.Partial() {
			a.emit(event.Commanded{Command: command})
			a.write()
		}
	}
}

// write leaves the ending as it is even if it fails, so that the patch can still be applied later.
func (a *agent) write() {
	if a.fault != nil {
		return // what the trace does not hold cannot be undone
	}
	if test := a.Tools.Base.Workspace.EditedTest(); test != "" {
		a.warn("%s has changed since the run began, so nothing was written; patchpilot apply verifies the patch again", test)
	} else if written, err := WriteBack(a.state); err != nil {
		a.warn("%v", err)
	} else {
		a.emit(written)
	}
}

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
