package agent

import (
	"context"
	"slices"

	"patchpilot/agent/event"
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
	case event.GoOn:
		if a.state.Stuck() {
			a.emit(event.Commanded{Command: command})
		}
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
	if a.testsChanged() {
		return
	}
	if written, err := WriteBack(a.state); err != nil {
		a.warn("%v", err)
	} else {
		a.emit(written)
	}
}

// testsChanged warns if the verdict is about tests that the project no longer has.
func (a *agent) testsChanged() bool {
	test := a.Tools.Base.Workspace.EditedTest()
	if test != "" {
		a.warn("%s has changed since the run began, so nothing was written; patchpilot apply verifies the patch again", test)
	}
	return test != ""
}
