package policy

import (
	"context"

	"patchpilot/agent/event"
	"patchpilot/tools"
)

// Diagnosis finds the guilty change and the suspects, and proposes no patch.
type Diagnosis struct{}

// Next implements Policy.
func (Diagnosis) Next(_ context.Context, env Env) (event.Action, error) {
	action, ok := groundwork(env.State)
	if ok && action.Tool != tools.ApplyPatchTool {
		return action, nil
	}
	if env.State.Location == nil && len(currentRound(env.State).calls(tools.LocateFaultTool)) == 0 {
		return call(tools.LocateFaultTool, tools.LocateFault{}, "Rank the lines that the failing tests run"), nil
	}
	return finish(event.Escalated, "only a diagnosis was asked for"), nil
}
