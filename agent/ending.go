package agent

import (
	"cmp"
	"fmt"
	"time"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
)

// spentBudget names the budget that stands in the way of another step, or returns "".
func (a *agent) spentBudget() string {
	budget, spent := a.state.Budget, a.state.Spent
	switch {
	case a.recheck != "":
		return ""
	case a.timeLeft() <= 0:
		return fmt.Sprintf("the time budget of %s is spent", time.Duration(budget.Seconds*float64(time.Second)))
	case spent.Steps >= budget.Steps:
		return fmt.Sprintf("the budget of %s is spent", domain.Count(budget.Steps, "step"))
	case spent.ToolCalls >= budget.ToolCalls:
		return fmt.Sprintf("the budget of %s is spent", domain.Count(budget.ToolCalls, "tool call"))
	case spent.Patches >= budget.Patches && a.state.OnTrial() == nil && len(a.state.CheckpointTests.Repairable()) > 0:
		return fmt.Sprintf("the budget of %s is spent", domain.Count(budget.Patches, "patch attempt"))
	}
	return ""
}

func (a *agent) timeLeft() time.Duration {
	return time.Duration(a.state.Budget.Seconds*float64(time.Second)) - a.clock()
}

// end closes the repair. The tests and the evidence decide success, whatever a policy says or a budget
// allows, and no ending leaves a patch on trial.
func (a *agent) end(ending event.Ending, cause string) error {
	if a.state.OnTrial() != nil {
		a.emit(event.RolledBack{Cause: "the run ended before it was verified", Unjudged: true})
	}
	tests := a.state.CheckpointTests
	switch {
	case !tests.Green():
		cause = cmp.Or(cause, "the policy gave up")
	case len(tests.Passing()) == 0:
		ending, cause = event.Succeeded, "no test fails, but only because every one is skipped or expected to fail; nothing was changed"
	case len(a.state.Checkpoint.Changes) == 0:
		ending, cause = event.Succeeded, "the tests already pass; nothing was changed"
	case len(a.state.Doubts()) > 0 && a.state.Reverts():
		ending, cause = event.Escalated, "the full suite passes without the guilty hunks, but to undo them is your choice and no repair"
	case len(a.state.Doubts()) > 0:
		ending, cause = event.Escalated, "the full suite passes with a patch, but there is too little evidence that it is right"
	default:
		ending, cause = event.Succeeded, fmt.Sprintf("the full suite passes with the patch (%s)", domain.Count(len(tests.Passing()), "test"))
	}
	a.emit(event.Ended{Ending: ending, Cause: cause})
	if a.Apply && a.state.Repaired() {
		a.write()
	}
	return nil
}
