package agent_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"patchpilot/agent"
	"patchpilot/agent/event"
	"patchpilot/model/modeltest"
	"patchpilot/tools/domain"
	"patchpilot/tools/testkit"
)

func TestOnlyTheRightAnswerApprovesAndOnlyWriteWrites(t *testing.T) {
	t.Parallel()
	r := start(t, cart(nil), attended(event.ApproveMode))
	r.pausedFor(event.ForApproval)
	if verdict := r.OnTrial().Verdict; verdict.Ruling != domain.Verified || len(verdict.Fixed) != 1 {
		t.Fatalf("asked about %+v", verdict)
	}
	for _, stray := range []event.Command{{Verb: event.RunStep}, {Verb: event.Continue}, {Verb: event.Write}, {Verb: event.Approve, Proposal: r.Trial + 1}} {
		r.send(stray)
	}
	r.send(event.Command{Verb: event.ListFiles})
	if until[event.Listed](r); r.Pause == nil {
		t.Fatal("a stray command ended the pause")
	}
	r.send(event.Command{Verb: event.Approve, Proposal: r.Trial})
	r.ends(event.Succeeded)
	r.wantOnDisk("cart.py", buggy)
	r.send(event.Command{Verb: event.Write})
	until[event.Written](r)
	r.wantOnDisk("cart.py", fixed)
}

func TestARejectedPatchNeverComesBackEvenAfterARewind(t *testing.T) {
	t.Parallel()
	weak := map[string]string{"cart.py": "def big(n):\n    return n > 3\n", "test_cart.py": "from cart import big\n\ndef test_big():\n    assert big(3) and big(9) and not big(0)\n"}
	r := start(t, weak, attended(event.ApproveMode))
	r.pausedFor(event.ForApproval)
	rejected := r.OnTrial().Fingerprint
	r.send(event.Command{Verb: event.Reject, Proposal: r.Trial, Text: "not that"})
	r.pausedFor(event.ForApproval)
	second := r.OnTrial().Fingerprint
	r.send(event.Command{Verb: event.Rewind, Step: 2})
	r.pausedFor(event.ForApproval)
	if second == rejected || r.OnTrial().Fingerprint == rejected || !r.Steps[1].Abandoned || r.Proposals[0].Cause != "not that" {
		t.Errorf("proposals: %+v", r.Proposals)
	}
}

func TestWhatThePersonChangesIsTestedAgain(t *testing.T) {
	t.Parallel()
	r := start(t, cart(nil), attended(event.ApproveMode))
	r.pausedFor(event.ForApproval)
	r.send(event.Command{Verb: event.Amend, Proposal: r.Trial, Files: map[string]string{"cart.py": strings.Replace(fixed, "+", "*", 1)}})
	if judged := until[event.Judged](r); judged.Ruling != domain.Regression {
		t.Fatalf("a breaking amendment is %s", judged.Ruling)
	}
	r.pausedFor(event.ForApproval)
	own := strings.Replace(fixed, "sum(prices) + tax", "tax + sum(prices)  # mine", 1)
	r.send(event.Command{Verb: event.Amend, Proposal: r.Trial, Files: map[string]string{"cart.py": own}})
	r.pausedFor(event.ForApproval)
	if trial := r.OnTrial(); trial.By != event.You || trial.Verdict.Ruling != domain.Verified || r.cartIn(trial.Revision) != own {
		t.Errorf("on trial: %+v", trial)
	}
}

func TestSteppingAndBreakpoints(t *testing.T) {
	t.Parallel()
	r := start(t, cart(nil), attended(event.StepMode))
	for _, tool := range []string{"run_tests", "locate_fault"} {
		if r.pausedFor(event.BeforeStep); r.OpenStep().Tool != tool || r.OpenStep().Reason == "" {
			t.Fatalf("stopped before %+v, want %s", r.OpenStep().Action, tool)
		}
		r.send(event.Command{Verb: event.RunStep})
	}
	r.pausedFor(event.BeforeStep)
	r.send(event.Command{Verb: event.SetBreakpoints, Breakpoints: []event.Breakpoint{{File: "cart.py"}}})
	r.send(event.Command{Verb: event.Continue})
	if r.pausedFor(event.AtBreakpoint); r.OpenStep().Tool != "apply_patch" {
		t.Fatalf("steps: %v", r.tools())
	}
	r.send(event.Command{Verb: event.SetMode, Mode: event.AutoMode})
	r.send(event.Command{Verb: event.Continue})
	r.ends(event.Succeeded)
}

func TestARegressionBreakpointStopsBeforeTheRollback(t *testing.T) {
	t.Parallel()
	r := start(t, cart(nil), attended(event.ApproveMode), scripted(t, replace("- tax", "* tax"), runTests, giveUp),
		func(c *agent.Config) { c.Breakpoints = []event.Breakpoint{{Regression: true}} })
	if r.pausedFor(event.AtBreakpoint); len(r.OnTrial().Verdict.Broken) != 1 {
		t.Errorf("stopped at %+v", r.OnTrial().Verdict)
	}
}

func TestPauseCutsAReplyShortAndAHintReachesTheNextPrompt(t *testing.T) {
	t.Parallel()
	server := modeltest.New(t, modeltest.Turn{Text: "Let me think", Hang: true}, modeltest.Turn{Text: "```python\n" + fixed + "```"})
	r := start(t, cart(nil), attended(event.ApproveMode), withModel(server, "fixed"))
	until[event.Prompted](r)
	for progress := range r.link.Progress {
		if progress.Reply != "" {
			break
		}
	}
	r.send(event.Command{Verb: event.Pause})
	r.pausedFor(event.ByRequest)
	r.send(event.Command{Verb: event.Hint, Text: "tax is added"})
	r.send(event.Command{Verb: event.Continue})
	r.pausedFor(event.ForApproval)
	if r.Calls[0].Reply.Error != event.ReplyInterrupted || !strings.Contains(fmt.Sprint(r.Calls[1].Messages), "tax is added") {
		t.Errorf("calls: %+v", r.Calls)
	}
}

func TestALineThatIsOffLimitsIsNotEdited(t *testing.T) {
	t.Parallel()
	r := start(t, cart(nil), attended(event.StepMode), scripted(t, replace("- tax", "+ tax"), giveUp))
	r.pausedFor(event.BeforeStep)
	r.send(event.Command{Verb: event.MarkLine, Mark: domain.Mark{Place: domain.Place{Path: "cart.py", Line: 2}, Kind: domain.MarkOffLimits}})
	r.send(event.Command{Verb: event.Continue})
	if r.ends(event.Failed); len(r.Proposals) > 0 {
		t.Errorf("proposed %+v", r.Proposals)
	}
}

func TestASpentBudgetCanBeExtended(t *testing.T) {
	t.Parallel()
	r := start(t, cart(nil), attended(event.AutoMode), func(c *agent.Config) { c.Started.Budget.Steps = 4 })
	r.ends(event.BudgetExhausted)
	r.send(event.Command{Verb: event.Extend, Budget: event.Budget{Steps: 20}})
	if r.ends(event.Succeeded); r.Checkpoint.Hash != r.Proposals[0].Revision.Hash || strings.Contains(fmt.Sprint(r.tools()), "repeated") {
		t.Errorf("the patch that the budget cut short was not taken up again: %v", r.tools())
	}
}

func TestATestIsRecordedBeforeAndAfterThePatch(t *testing.T) {
	t.Parallel()
	r := start(t, cart(nil), attended(event.ApproveMode))
	r.pausedFor(event.ForApproval)
	r.send(event.Command{Verb: event.Record, Test: "test_cart.py::test_taxed"})
	recorded := until[event.Recorded](r)
	if !strings.Contains(fmt.Sprint(recorded.Before), "returns 328") || !strings.Contains(fmt.Sprint(recorded.After), "returns 386") {
		t.Errorf("before: %+v\nafter: %+v", recorded.Before, recorded.After)
	}
}

func TestResumingJudgesThePatchOnTrialAfresh(t *testing.T) {
	t.Parallel()
	r := start(t, cart(nil), attended(event.ApproveMode))
	r.pausedFor(event.ForApproval)
	r.leave()
	if r.End.Ending != event.Aborted || r.Repaired() {
		t.Fatalf("leaving ended with %+v", r.End)
	}
	// Meanwhile the project has gained a test that the patch breaks.
	testkit.Write(t, r.project, map[string]string{"test_refund.py": "from cart import total\n\ndef test_refund():\n    assert total([5], 1) == 4\n"})
	resumed := r.resume()
	if judged := until[event.Judged](resumed); judged.Ruling == domain.Verified {
		t.Errorf("the old verdict was trusted: %+v", judged)
	}
}

func TestARunCannotBeResumedOnChangedSource(t *testing.T) {
	t.Parallel()
	r := start(t, cart(nil), attended(event.ApproveMode))
	r.pausedFor(event.ForApproval)
	r.leave()
	testkit.Write(t, r.project, map[string]string{"cart.py": buggy + "# mine\n"})
	resumed := r.resume()
	if resumed.ends(event.Errored); !strings.Contains(resumed.End.Cause, "cart.py has changed") {
		t.Error(resumed.End.Cause)
	}
}

func TestAResumedPatchIsNotCreditedWithATestThatIsGone(t *testing.T) {
	t.Parallel()
	r := start(t, cart(nil), func(c *agent.Config) { c.Attended, c.Breakpoints = true, []event.Breakpoint{{Tool: "finish"}} })
	r.pausedFor(event.AtBreakpoint)
	r.leave()
	testkit.Write(t, r.project, map[string]string{"pytest.ini": "[pytest]\naddopts = -k untaxed\n"})
	resumed := r.resume()
	if resumed.ends(event.Errored); !strings.Contains(resumed.End.Cause, "test_taxed no longer fails") {
		t.Error(resumed.End.Cause)
	}
}

func TestASpentBudgetDoesNotDiscardThePersonsChange(t *testing.T) {
	t.Parallel()
	r := start(t, cart(nil), attended(event.ApproveMode), func(c *agent.Config) { c.Started.Budget.Steps = 5 })
	r.pausedFor(event.ForApproval)
	own := fixed + "# mine\n"
	r.send(event.Command{Verb: event.Amend, Proposal: r.Trial, Files: map[string]string{"cart.py": own}})
	r.pausedFor(event.ForApproval)
	r.send(event.Command{Verb: event.Approve, Proposal: r.Trial})
	if r.ends(event.Succeeded); r.cartIn(r.Checkpoint) != own {
		t.Errorf("kept %q", r.cartIn(r.Checkpoint))
	}
}

func TestACommandIsNotLostToARecording(t *testing.T) {
	t.Parallel()
	record := event.Command{Verb: event.Record, Test: "test_cart.py::test_taxed"}
	r := start(t, cart(nil), attended(event.ApproveMode), func(c *agent.Config) { c.Started.Budget.Steps = 2 })
	r.ends(event.BudgetExhausted)
	r.send(record)
	r.send(event.Command{Verb: event.Extend, Budget: event.Budget{Steps: 20}})
	r.pausedFor(event.ForApproval)
	r.send(record)
	r.send(event.Command{Verb: event.Approve, Proposal: r.Trial})
	r.ends(event.Succeeded)
}

func TestARewindDoesNotReviveAPatchThatWasRejectedLater(t *testing.T) {
	t.Parallel()
	r := start(t, cart(nil), attended(event.ApproveMode))
	r.pausedFor(event.ForApproval)
	rejected := r.OnTrial().Fingerprint
	r.send(event.Command{Verb: event.Rewind, Step: 6})
	r.pausedFor(event.ForApproval)
	r.send(event.Command{Verb: event.SetMode, Mode: event.StepMode})
	r.send(event.Command{Verb: event.Reject, Proposal: r.Trial})
	r.pausedFor(event.BeforeStep)
	r.send(event.Command{Verb: event.Rewind, Step: 5})
	if r.pausedFor(event.BeforeStep); r.OnTrial() != nil && r.OnTrial().Fingerprint == rejected {
		t.Errorf("proposals: %+v", r.Proposals)
	}
}

func TestPausingADownloadBringsTheQuestionBack(t *testing.T) {
	server := modeltest.New(t, modeltest.Say("```python\n"+fixed+"```")...)
	server.StallPull.Store(true)
	t.Setenv("OLLAMA_HOST", server.URL)
	r := start(t, cart(nil), attended(event.ApproveMode), func(c *agent.Config) { c.Policy, c.Model.Name = "fixed", "absent" })
	r.pausedFor(event.ForAnswer)
	r.send(event.Command{Verb: event.Answer, Yes: true})
	for server.StallPull.Load() {
		time.Sleep(time.Millisecond)
	}
	r.send(event.Command{Verb: event.Pause})
	r.pausedFor(event.ForAnswer)
	r.send(event.Command{Verb: event.Answer, Yes: true})
	r.pausedFor(event.ForApproval)
}
