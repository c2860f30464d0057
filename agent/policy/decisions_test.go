package policy_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"patchpilot/agent/event"
	"patchpilot/agent/policy"
	"patchpilot/model"
	"patchpilot/tools"
	"patchpilot/tools/domain"
	"patchpilot/tools/testkit"
)

// bench asks a policy for one decision at a time, and makes up what came of each.
type bench struct {
	*testing.T
	env      policy.Env
	policy   policy.Policy
	answer   func(model.Request) (model.Reply, error)
	requests []model.Request
}

func newBench(t *testing.T, name string, results ...domain.Test) *bench {
	_, code := testkit.Runner(t, initials)
	b := &bench{T: t, env: policy.Env{State: &event.State{}, Code: code, Window: 8192}}
	b.env.Ask = b.ask
	var err error
	b.policy, err = policy.Named(name)
	testkit.Must(t, err)
	b.emit(event.Started{Budget: event.DefaultBudget}, event.Configured{Model: "coder"})
	b.expect(tools.RunTestsTool, event.Observed{Tests: &domain.Tests{Results: results}})
	return b
}

// located is a bench that has found one failing test and its suspect.
func located(t *testing.T, name string) *bench {
	b := newBench(t, name, domain.Test{ID: "test_names.py::test_two_words", Outcome: domain.Failed})
	suspect := domain.Suspect{Frame: domain.Frame{Place: domain.Place{Path: "names.py", Line: 3}}}
	b.expect(tools.LocateFaultTool, event.Observed{Location: &domain.Location{Lines: []domain.Suspect{suspect}}})
	b.says(returning(solution))
	return b
}

func (b *bench) emit(bodies ...event.Body) {
	for _, body := range bodies {
		b.env.State.Apply(event.Event{Body: body})
	}
}

func (b *bench) says(text string) {
	b.answer = func(model.Request) (model.Reply, error) { return model.Reply{Text: text}, nil }
}

func (b *bench) ask(_ context.Context, _ string, request model.Request) (model.Reply, error) {
	b.requests = append(b.requests, request)
	reply, err := b.answer(request)
	replied := event.Replied{Text: reply.Text}
	if err != nil {
		replied.Error = err.Error()
	}
	b.emit(event.Prompted{}, replied)
	return reply, err
}

func (b *bench) expect(tool string, observed event.Observed) string {
	b.Helper()
	env := b.env
	env.State = env.State.Snapshot()
	action, err := b.policy.Next(b.Context(), env)
	if err != nil || action.Tool != tool {
		b.Fatalf("got %s %s, %v; want %s", action.Tool, action.Args, err, tool)
	}
	observed.Status = event.OK
	b.emit(event.Planned{Action: action}, observed)
	return string(action.Args)
}

// searches expects a search, or with screens the screening of a model's patch.
func (b *bench) searches(screens bool, found domain.Search) (args tools.SearchRepairs) {
	b.Helper()
	testkit.Must(b, json.Unmarshal([]byte(b.expect(tools.SearchRepairsTool, event.Observed{Search: &found})), &args))
	if screens != (len(args.Proposals) > 0) {
		b.Fatalf("got %+v", args)
	}
	return args
}

func (b *bench) wantIn(text string, wants ...string) {
	b.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			b.Errorf("%q is not in\n%s", want, text)
		}
	}
}

// reject takes a candidate through its trial to a person's rejection.
func (b *bench) reject(id, reason string) {
	b.Helper()
	b.wantIn(b.expect(tools.ApplyPatchTool, event.Observed{}), `"candidate":"`+id+`"`)
	b.emit(event.Patched{Candidate: id})
	b.expect(tools.CheckSyntaxTool, event.Observed{})
	b.expect(tools.RunTestsTool, event.Observed{})
	b.emit(event.Judged{Verdict: domain.Verdict{Ruling: domain.Verified}}, event.RolledBack{Rejected: true, Cause: reason})
}

func survivors(strength domain.Strength, ids ...string) domain.Search {
	found := domain.Search{Strength: strength}
	for _, id := range ids {
		found.Survivors = append(found.Survivors, domain.Candidate{ID: id, By: "search", Complete: true})
	}
	return found
}

func TestRunsWithNothingToRepairEndAtOnce(t *testing.T) {
	for _, name := range policy.Names {
		b := newBench(t, name, domain.Test{Outcome: domain.Passed})
		b.wantIn(b.expect(tools.FinishTool, event.Observed{}), "succeeded")
	}
	b := newBench(t, "auto", domain.Test{ID: "test_dice", Outcome: domain.Failed, Cause: domain.Flaky})
	b.wantIn(b.expect(tools.FinishTool, event.Observed{}), "escalated", "test_dice (flaky)")
}

func TestSearchGoesThroughItsSurvivorsAndThenResumes(t *testing.T) {
	b := located(t, "search")
	b.searches(false, survivors(domain.Weak, "a", "b"))
	b.reject("a", "no")
	b.reject("b", "")
	b.searches(false, domain.Search{Tried: 40})
	b.wantIn(b.expect(tools.FinishTool, event.Observed{}), "failed", "40 small edits", "test_two_words", "names.py:3")
	if len(b.requests) > 0 {
		t.Error("the model was asked")
	}
}

func TestAMarkReopensASpentSearch(t *testing.T) {
	b := located(t, "search")
	b.searches(false, domain.Search{Spent: true})
	b.emit(event.Commanded{Command: event.Command{Verb: event.MarkLine, Mark: domain.Mark{Kind: domain.MarkSuspect}}})
	b.searches(false, domain.Search{Spent: true})
	b.expect(tools.FinishTool, event.Observed{})
}

func TestTheModelIsAskedOnlyWhereTheSearchLeavesDoubt(t *testing.T) {
	rivals := survivors(domain.Strong, "a", "b")
	rivals.Disagreement = &domain.Disagreement{}
	for _, c := range []struct {
		found domain.Search
		calls int
	}{{rivals, 0}, {survivors(domain.Moderate, "a"), 2}, {survivors(domain.Weak, "a"), 9}} {
		found, calls := c.found, c.calls
		b := located(t, "auto")
		b.searches(false, found)
		if calls > 0 {
			b.searches(true, found)
		}
		b.expect(tools.ApplyPatchTool, event.Observed{})
		if len(b.requests) != calls {
			t.Errorf("%d calls for a %s patch", len(b.requests), found.Strength)
		}
	}
}

func TestAReasonForRejectingReachesTheModel(t *testing.T) {
	b := located(t, "auto")
	b.searches(false, survivors(domain.Strong, "a", "b"))
	b.reject("a", "keep the dots")
	b.searches(true, survivors(domain.Strong, "b"))
	b.wantIn(b.requests[0].Messages[1].Text, "keep the dots")
}

func TestNonsenseIsSampledAfreshAndThenGivenUpOn(t *testing.T) {
	b := located(t, "auto")
	b.says("Bananas.")
	brief := b.searches(false, domain.Search{})
	full := b.searches(false, domain.Search{})
	b.wantIn(b.expect(tools.FinishTool, event.Observed{}), "18 attempts", "no Python code")
	if first, second := b.requests[0], b.requests[2]; !brief.Brief || full.Brief || first.Temperature != 0 || second.Temperature == 0 || first.Seed == second.Seed {
		t.Errorf("searched with %+v and %+v, and asked %+v", brief, full, b.requests[:3])
	}
}

func TestTheModelLeavesTimeAndStepsToVerifyWhatWasFound(t *testing.T) {
	for _, budget := range []event.Budget{{Steps: 7, ToolCalls: 30, Seconds: 600}, {Steps: 20, ToolCalls: 30, Seconds: 3}} {
		b := located(t, "auto")
		b.env.State.Budget = budget
		b.searches(false, survivors(domain.Weak, "a"))
		if b.expect(tools.ApplyPatchTool, event.Observed{}); len(b.requests) > 0 {
			t.Errorf("%d calls within %+v", len(b.requests), budget)
		}
	}
}

func TestAutoCarriesOnWithoutAModelThatFails(t *testing.T) {
	b := located(t, "auto")
	b.answer = func(model.Request) (model.Reply, error) { return model.Reply{}, errors.New("it is down") }
	b.searches(false, domain.Search{})
	b.searches(false, domain.Search{})
	b.wantIn(b.expect(tools.FinishTool, event.Observed{}), "it is down")
	if len(b.requests) != 1 {
		t.Errorf("%d calls", len(b.requests))
	}
}

func TestAPausedCallIsNoFailure(t *testing.T) {
	b := located(t, "one-shot")
	b.emit(event.Prompted{}, event.Replied{Error: event.ReplyInterrupted})
	b.expect(tools.ApplyPatchTool, event.Observed{})
}

func TestAPromptThatIsTooLongIsShortened(t *testing.T) {
	b := located(t, "one-shot")
	b.emit(event.Commanded{Command: event.Command{Verb: event.Hint, Text: strings.Repeat("long ", 500)}})
	b.answer = func(request model.Request) (model.Reply, error) {
		if request.PromptTokens() >= b.requests[0].PromptTokens() {
			return model.Reply{}, model.ErrTooLong
		}
		return model.Reply{Text: returning(solution)}, nil
	}
	b.expect(tools.ApplyPatchTool, event.Observed{})
}

func TestALineThatIsOffLimitsIsNeverPatched(t *testing.T) {
	b := located(t, "fixed")
	for line, kind := range map[int]domain.MarkKind{1: domain.MarkSuspect, 3: domain.MarkOffLimits} {
		b.emit(event.Commanded{Command: event.Command{Verb: event.MarkLine, Mark: domain.Mark{Place: domain.Place{Path: "names.py", Line: line}, Kind: kind}}})
	}
	b.wantIn(b.expect(tools.FinishTool, event.Observed{}), "must not be changed")
}

func TestAnAgentThatCallsNothingFails(t *testing.T) {
	b := newBench(t, "agent", domain.Test{Outcome: domain.Failed})
	b.says("Bananas.")
	b.wantIn(b.expect(tools.FinishTool, event.Observed{}), "failed", "no tool call")
}

func TestRestylingStaysOutOfThePatch(t *testing.T) {
	b := located(t, "one-shot")
	b.env.Code = testkit.Patch(t, b.env.Code, map[string]string{"names.py": "def initials(name):\n    pair = 1, 'a' 'b'\n\n    return name\n"})
	b.says("```python\ndef initials(name):\n    pair = (1, \"ab\")\n    return name[0]\n```")
	if args := b.expect(tools.ApplyPatchTool, event.Observed{}); strings.Contains(args, "pair") || !strings.Contains(args, "name[0]") {
		t.Errorf("got %s", args)
	}
	b = located(t, "one-shot")
	b.says(returning("(name)"))
	b.wantIn(b.expect(tools.FinishTool, event.Observed{}), "without changing it")
}

func TestTheAgentMayNameASurvivorButNotElideCode(t *testing.T) {
	b := newBench(t, "agent", domain.Test{Outcome: domain.Failed})
	b.says(`search_repairs()`)
	b.searches(false, domain.Search{Survivors: []domain.Candidate{{ID: "c1", Edits: []domain.Edit{{Path: "names.py", New: "found"}}}}})
	b.says(`apply_patch(candidate="c1")`)
	b.wantIn(b.expect(tools.ApplyPatchTool, event.Observed{}), `"new":"found"`)
	b.says(`apply_patch({"edits": [{"path": "names.py", "old": "return name", "new": "# ... rest unchanged"}]})`)
	b.wantIn(b.expect(tools.FinishTool, event.Observed{}), "leaves out")
}

func TestASearchReportsBeforeAShortTimeBudgetCutsItOff(t *testing.T) {
	b := located(t, "search")
	b.env.State.Budget.Seconds = 30
	if args := b.searches(false, domain.Search{}); args.Seconds != 15 {
		t.Errorf("the first search may take %d s", args.Seconds)
	}
	b.searches(false, survivors(domain.Strong, "a"))
}
