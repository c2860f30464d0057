package policy

import (
	"context"

	"patchpilot/agent/event"
)

// samplesPerPatch is how many replies may go by without a new patch before the model is given up on.
const samplesPerPatch = 6

// modelOnly is the workflow in which the search proposes nothing, to show what the model itself can do.
type modelOnly struct {
	oneShot bool // one reply and one patch, in the whole run
}

func (m modelOnly) Next(ctx context.Context, env Env) (event.Action, error) {
	if action, ok := groundwork(env.State); ok {
		return action, nil
	}
	if env.Ask == nil {
		return event.Action{}, errNoModel
	}
	samples := samplesPerPatch
	if m.oneShot {
		if samples = 1; replies(env.State.Calls) > 0 {
			return giveUp(env.State, "the model's one reply did not complete the repair"), nil
		}
	}
	writer := newWriter(ctx, env)
	writer.fault = nil // that of an earlier call ended the run, which has since been resumed
	if candidate, ok := writer.propose(ctx, samples); ok {
		return apply(candidate), nil
	}
	return giveUp(env.State, writer.account("")), writer.fault
}
