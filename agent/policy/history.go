package policy

import (
	"slices"

	"patchpilot/agent/event"
	"patchpilot/tools"
	"patchpilot/tools/domain"
)

// round is the steps taken since the checkpoint last changed, oldest first.
type round []event.Step

func currentRound(state *event.State) round {
	return slices.DeleteFunc(state.Branch(), func(step event.Step) bool { return step.Before.Accepted != state.Accepted })
}

func (r round) calls(tool string) round {
	return slices.DeleteFunc(slices.Clone(r), func(step event.Step) bool { return step.Tool != tool })
}

func (r round) last() event.Step {
	if len(r) == 0 {
		return event.Step{}
	}
	return r[len(r)-1]
}

// searches returns the searches through templates, leaving out those that screened a model's patches.
func (r round) searches() round {
	return slices.DeleteFunc(r.calls(tools.SearchRepairsTool), func(step event.Step) bool {
		return len(argsOf[tools.SearchRepairs](step).Proposals) > 0
	})
}

// untried returns the survivors of the newest search that have not had their trial, best first.
func untried(state *event.State) []domain.Candidate {
	if state.Search == nil {
		return nil
	}
	tried := map[string]bool{}
	for _, step := range currentRound(state).calls(tools.ApplyPatchTool) {
		// A patch that a spent budget rolled back unjudged is still the best once the budget is extended.
		if p := state.Proposal(step.Proposal); p == nil || p.Fate != event.WasRolledBack || p.Verdict != nil {
			tried[argsOf[tools.ApplyPatch](step).Candidate] = true
		}
	}
	for _, proposal := range state.Proposals {
		if proposal.Barred() && proposal.Base.Hash == state.Checkpoint.Hash {
			tried[proposal.Candidate] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(state.Search.Survivors), func(c domain.Candidate) bool { return tried[c.ID] })
}

// answered returns the model calls that ran to their end and were not rewound.
func answered(calls []event.Call) []event.Call {
	return slices.DeleteFunc(slices.Clone(calls), func(call event.Call) bool {
		return call.Abandoned || call.Reply == nil || call.Reply.Error == event.ReplyInterrupted
	})
}

// callsSinceNews returns the model calls since a verdict or a person last changed what is known.
func callsSinceNews(state *event.State) []event.Call {
	return slices.DeleteFunc(answered(state.Calls), func(call event.Call) bool { return call.Step <= state.Stirred })
}

// replies counts the calls that the model answered without a fault.
func replies(calls []event.Call) int {
	return len(slices.DeleteFunc(answered(calls), func(call event.Call) bool { return call.Reply.Error != "" }))
}

func stepsLeft(state *event.State) int {
	return min(state.Budget.Steps-state.Spent.Steps, state.Budget.ToolCalls-state.Spent.ToolCalls)
}
