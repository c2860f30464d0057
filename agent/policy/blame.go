package policy

import (
	"slices"

	"patchpilot/agent/event"
	"patchpilot/tools"
	"patchpilot/tools/domain"
)

// A slip in a known change is among the first candidates, or is not to be found.
const secondsInChange = 20

// followBlame asks history what broke the tests, and acts on the answers that leave nothing to search for.
func followBlame(state *event.State) (event.Action, bool) {
	first, found := state.FirstBlame(), state.Blame
	switch {
	case found == nil && state.Git && len(currentRound(state).calls(tools.FindChangeTool)) == 0 && (first == nil || len(first.Hunks) > 0):
		return call(tools.FindChangeTool, tools.FindChange{}, "Find the change that broke the tests"), true
	case found == nil, len(state.Hints) > 0:
		return event.Action{}, false
	case found.Intent != "":
		return finish(event.Escalated, "the test looks out of date, since the change looks meant: "+found.Intent), true
	case found.OnlyRevert:
		return revert(state)
	}
	return event.Action{}, false
}

// revert proposes, once, to take the guilty hunks back. On top of a doubtful patch it would be neither one thing nor the other.
func revert(state *event.State) (event.Action, bool) {
	guilty := state.Blame.Guilty()
	if len(guilty) == 0 || len(state.Doubts()) > 0 || slices.ContainsFunc(currentRound(state), func(step event.Step) bool { return step.By == event.Revert }) {
		return event.Action{}, false
	}
	action := call(tools.ApplyPatchTool, tools.ApplyPatch{Edits: domain.Undo(guilty)}, "Try a revert of the guilty hunks, which is no repair")
	action.By = event.Revert
	return action, true
}
