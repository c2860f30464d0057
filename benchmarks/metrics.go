package benchmarks

import (
	"encoding/json"
	"strings"

	"patchpilot/agent/event"
	"patchpilot/benchmarks/results"
	"patchpilot/tools"
	"patchpilot/tools/domain"
)

// measure reads the metrics off the fold of a trace that has ended.
func measure(state *event.State) results.Metrics {
	m := results.Metrics{
		Ending:     state.End.Ending,
		Cause:      state.End.Cause,
		Visible:    state.Repaired() || state.Suggested(),
		Suggestion: state.Suggested(),
		Seconds:    state.Spent.Seconds,
		Steps:      state.Spent.Steps,
		ToolCalls:  state.Spent.ToolCalls,
		Attempts:   state.Spent.Patches,
		ModelCalls: len(state.Calls),
	}
	if m.Suggestion {
		m.Doubt = strings.Join(state.Doubts(), " ")
	}
	m.PromptTokens, m.ReplyTokens = state.Tokens()
	for _, step := range state.Steps {
		countStep(&m, step)
		m.Discarded += discardedReplies(state, step)
	}
	for _, proposal := range state.Proposals {
		countProposal(&m, proposal)
	}
	return m
}

func countStep(m *results.Metrics, step event.Step) {
	if step.Search != nil {
		m.Candidates += step.Search.Tried
	}
	if step.Tool == tools.ApplyPatchTool {
		m.Offered++
		if step.Status == event.Invalid {
			m.Invalid++
		}
	}
}

// discardedReplies counts the replies that led up to a step, less those that the step was made from.
func discardedReplies(state *event.State, step event.Step) (count int) {
	for _, call := range state.Calls {
		if call.Step == step.Number && call.Reply != nil && call.Reply.Error == "" {
			count++
		}
	}
	var search tools.SearchRepairs
	if step.By == state.Model || json.Unmarshal(step.Args, &search) == nil && len(search.Proposals) > 0 {
		count--
	}
	if step.Hypothesis != "" {
		count--
	}
	return max(count, 0)
}

func countProposal(m *results.Metrics, proposal event.Proposal) {
	if proposal.Fate == event.WasRolledBack {
		m.RolledBack++
	}
	switch verdict := proposal.Verdict; {
	case verdict == nil:
	case proposal.Tests == nil: // only check_syntax rules without running the tests
		m.Invalid++
	default:
		m.Tested++
		if len(verdict.Broken) == 0 && verdict.Ruling != domain.Refused {
			m.Harmless++
		}
	}
}
