package policy

import (
	"cmp"
	"fmt"

	"github.com/samber/lo"

	"patchpilot/agent/event"
	"patchpilot/tools"
	"patchpilot/tools/domain"
)

// scarceSteps is the number of steps left below which none is spent on check_syntax: the test run
// finds the same faults.
const scarceSteps = 12

// routine returns the next action where it takes no judgement: reproducing the failure, verifying
// a patch on trial, and finishing when nothing is left to repair.
func routine(state *event.State) (event.Action, bool) {
	tests := state.CheckpointTests
	switch {
	case state.OnTrial() != nil:
		return verify(state), true
	case tests == nil:
		return call(tools.RunTestsTool, tools.RunTests{}, "See which tests fail"), true
	case len(tests.Failing()) == 0 && len(state.Checkpoint.Changes) == 0:
		return finish(event.Succeeded, "the tests already pass; nothing was changed"), true
	case len(tests.Failing()) == 0 && len(state.Doubts()) > 0:
		return finish(event.Escalated, "the patch passes, but lacks evidence"), true
	case len(tests.Failing()) == 0:
		return finish(event.Succeeded, "the full suite passes with the patch"), true
	case lo.EveryBy(tests.Failing(), func(test domain.Test) bool { return test.Cause == domain.SuspectTest }):
		return finish(event.Escalated, "the test is probably at fault, so the source was left alone: "+domain.Few(domain.IDs(tests.Failing()))), true
	case len(tests.Repairable()) == 0:
		return finish(event.Escalated, "no change to the source can mend "+withCauses(tests.Failing())), true
	}
	return event.Action{}, false
}

// groundwork is routine, and then finding the guilty change and the suspects.
func groundwork(state *event.State) (event.Action, bool) {
	if action, ok := routine(state); ok {
		return action, true
	}
	if action, ok := followBlame(state); ok || state.Location != nil || len(currentRound(state).calls(tools.LocateFaultTool)) > 0 {
		return action, ok
	}
	return call(tools.LocateFaultTool, tools.LocateFault{}, "Rank the lines that the failing tests run"), true
}

func verify(state *event.State) event.Action {
	last := currentRound(state).last()
	checked := last.Tool == tools.CheckSyntaxTool && last.Before.Trial == state.Trial
	if !checked && stepsLeft(state) >= scarceSteps {
		return call(tools.CheckSyntaxTool, tools.CheckSyntax{}, "Make sure that the patch compiles")
	}
	return call(tools.RunTestsTool, tools.RunTests{}, "Verify the patch against the full suite")
}

func finish(ending event.Ending, cause string) event.Action {
	reason := map[event.Ending]string{
		event.Succeeded: "Nothing fails",
		event.Failed:    "Nothing likely is left to try",
		event.Escalated: "This needs a person",
	}[ending]
	return call(tools.FinishTool, tools.Finish{Outcome: string(ending), Summary: cause}, reason)
}

func apply(candidate domain.Candidate) event.Action {
	reason := "Try a patch: " + cmp.Or(candidate.Idea, "it survived the search")
	action := call(tools.ApplyPatchTool, tools.ApplyPatch{Edits: candidate.Edits, Candidate: candidate.ID}, reason)
	action.By = candidate.By
	return action
}

func withCauses(tests []domain.Test) string {
	var names []string
	for _, test := range tests {
		names = append(names, fmt.Sprintf("%s (%s)", test.ID, test.Cause))
	}
	return domain.Few(names)
}

// giveUp ends the run with what was tried, what still fails, and where a person might look.
func giveUp(state *event.State, tried string) event.Action {
	if state.Location != nil && len(state.Location.Lines) > 0 {
		tried += "; the likeliest line is " + state.Location.Lines[0].String()
	}
	return finish(event.Failed, fmt.Sprintf("%s; still failing: %s", tried, domain.Few(domain.IDs(state.CheckpointTests.Repairable()))))
}
