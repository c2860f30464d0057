package agent

import (
	"errors"
	"fmt"

	"patchpilot/agent/event"
	"patchpilot/tools/patch"
	"patchpilot/tools/workspace"
)

// WriteBack writes a run's checkpoint to its project, in place of any that the run wrote before.
func WriteBack(state *event.State) (event.Written, error) {
	return event.Written{Revision: state.Checkpoint}, writeProject(state, unwritten(state))
}

func unwritten(state *event.State) []patch.Change {
	if earlier := state.InProject(); earlier.Hash != state.Checkpoint.Hash && !state.UpdateWritten() {
		return state.Between(earlier, state.Checkpoint)
	}
	return state.Changes(state.Checkpoint)
}

// Undo takes what a run wrote out of its project.
func Undo(state *event.State) (event.Written, error) {
	written := state.InProject()
	if len(written.Changes) == 0 {
		return event.Written{}, fmt.Errorf("run %s has written nothing, so there is nothing to undo; patchpilot runs shows which have", state.Run)
	}
	return event.Written{Revision: written, Undone: true}, writeProject(state, state.Between(written, event.Revision{}))
}

// writeProject counts a change that is there already, through git apply perhaps, as written, so that undo works.
func writeProject(state *event.State, changes []patch.Change) error {
	if err := workspace.WriteBack(state.Project, changes); !errors.Is(err, workspace.ErrAlreadyThere) {
		return err
	}
	return nil
}
