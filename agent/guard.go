package agent

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"patchpilot/agent/event"
	"patchpilot/tools"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
)

const (
	longestCycle = 4
	maxRefusals  = 2
)

// repetition says why an action would only go round in a circle, or returns "".
func repetition(state *event.State, action event.Action) string {
	resumesSearch := action.Tool == tools.SearchRepairsTool && (state.Search == nil || !state.Search.Spent)
	if resumesSearch && !hasProposals(action) {
		return ""
	}
	var history []string
	ran := slices.DeleteFunc(stepsSinceChange(state), func(step event.Step) bool { return step.Status == event.Repeated })
	for _, step := range ran[max(0, len(ran)-2*longestCycle):] {
		history = append(history, signature(step.Action, state.RevisionAt(step.Before)))
	}
	history = append(history, signature(action, state.RevisionAt(state.Moment)))
	for n, period := len(history), 1; period <= longestCycle && 2*period <= n; period++ {
		if !slices.Equal(history[n-period:], history[n-2*period:n-period]) {
			continue
		}
		if period == 1 {
			return "this call repeats the last one, and nothing has changed"
		}
		return fmt.Sprintf("the last %d calls repeat the %d before them, and nothing has changed", period, period)
	}
	return ""
}

func hasProposals(action event.Action) bool {
	var args tools.SearchRepairs
	return json.Unmarshal(action.Args, &args) != nil || len(args.Proposals) > 0
}

// signature is the same for the same call on the same code, however its arguments are spelled.
func signature(action event.Action, revision event.Revision) string {
	var args any = map[string]any{}
	_ = json.Unmarshal(action.Args, &args) // none at all reads as {}
	if named, ok := args.(map[string]any); ok {
		if file, ok := named["path"].(string); ok {
			named["path"] = path.Clean(file)
		}
	}
	return fmt.Sprint(revision.Hash, action.Tool, args)
}

func stepsSinceChange(state *event.State) []event.Step {
	return slices.DeleteFunc(state.Branch(), func(step event.Step) bool { return step.Number <= state.Stirred })
}

// refuseRepeat closes the open step, and hands over to a person if the policy has been refused before.
func (a *agent) refuseRepeat(why string) error {
	a.emit(event.Observed{Status: event.Repeated, Summary: "a repeat", Output: "Refused: " + why + ". Do something else."})
	refusals := slices.DeleteFunc(stepsSinceChange(a.state), func(step event.Step) bool { return step.Status != event.Repeated })
	if len(refusals) >= maxRefusals {
		return a.end(event.Escalated, "the policy is going round in circles: "+why)
	}
	return nil
}

// barred returns a test for whether a revision has been refused already, by a person or by the gate.
func barred(state *event.State) func([]patch.Change) bool {
	refused, failed := map[string]bool{}, map[string]bool{}
	for _, proposal := range state.Proposals {
		if proposal.Barred() {
			refused[proposal.Fingerprint] = true
		}
		// A person may have rejected a patch for want of a comment. The tests have not.
		if proposal.Barred() && proposal.Fate != event.WasRejected {
			failed[python.Gist(state.Changes(proposal.Revision))] = true
		}
	}
	return func(changes []patch.Change) bool {
		return len(refused) > 0 && refused[python.Fingerprint(changes)] || len(failed) > 0 && failed[python.Gist(changes)]
	}
}
