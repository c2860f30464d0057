package agent_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"patchpilot/agent"
	"patchpilot/agent/event"
	"patchpilot/model/modeltest"
	"patchpilot/tools/domain"
	"patchpilot/tools/testkit"
)

func replace(old, with string) [2]string {
	return [2]string{"apply_patch", fmt.Sprintf(`{"edits":[{"path":"cart.py","old":%q,"new":%q}]}`, old, with)}
}

var (
	runTests = [2]string{"run_tests", `{}`}
	giveUp   = [2]string{"finish", `{"outcome":"failed"}`}
)

func TestARepairTakesTheDesignedWayAndLeavesTheProjectAlone(t *testing.T) {
	t.Parallel()
	r := start(t, cart(nil))
	r.ends(event.Succeeded)
	want := []string{"run_tests:ok", "locate_fault:ok", "search_repairs:ok", "apply_patch:ok", "check_syntax:ok", "run_tests:ok", "finish:ok"}
	if !slices.Equal(r.tools(), want) || r.cartIn(r.Checkpoint) != fixed {
		t.Errorf("steps %v gave\n%s", r.tools(), r.cartIn(r.Checkpoint))
	}
	r.leave()
	r.wantOnDisk("cart.py", buggy)
	if trace, err := event.ReadTrace(r.trace); err != nil || trace.Problem() != "" || len(trace.Events) != r.Seq {
		t.Errorf("the trace is not the stream: %v", err)
	}
}

func TestEachBudgetEndsTheRunWithNoPatchLeft(t *testing.T) {
	t.Parallel()
	for cause, limit := range map[string]func(*event.Budget){
		"4 steps":      func(b *event.Budget) { b.Steps = 4 },
		"4 tool calls": func(b *event.Budget) { b.ToolCalls = 4 },
		"time":         func(b *event.Budget) { b.Seconds = 0.001 },
	} {
		r := start(t, cart(nil), func(c *agent.Config) { limit(&c.Started.Budget) })
		r.ends(event.BudgetExhausted)
		if !strings.Contains(r.End.Cause, cause) || r.OnTrial() != nil || len(r.Checkpoint.Changes) > 0 {
			t.Errorf("%s: ended with %q at %+v", cause, r.End.Cause, r.Moment)
		}
	}
}

func TestThePatchBudgetCountsAttempts(t *testing.T) {
	t.Parallel()
	r := start(t, cart(nil), scripted(t, replace("- tax", "* tax"), runTests, giveUp), func(c *agent.Config) { c.Started.Budget.Patches = 1 })
	r.ends(event.BudgetExhausted)
	if !strings.Contains(r.End.Cause, "1 patch attempt") || r.Proposals[0].Verdict.Ruling != domain.Regression {
		t.Errorf("ended with %q after %+v", r.End.Cause, r.Proposals)
	}
}

func TestInvalidCallsAreObservationsAndSuccessCannotBeClaimed(t *testing.T) {
	t.Parallel()
	r := start(t, cart(map[string]string{".env": "TOKEN=hunter2hunter2\n"}), scripted(t,
		[2]string{"read_file", `{"path":".env"}`},
		[2]string{"apply_patch", `{"edits":[{"path":"test_cart.py","old":"386","new":"328"}]}`},
		[2]string{"finish", `{"outcome":"succeeded"}`},
		giveUp))
	r.ends(event.Failed)
	invalid := slices.DeleteFunc(r.Branch(), func(step event.Step) bool { return step.Status != event.Invalid })
	if len(invalid) != 3 || len(r.Proposals) > 0 {
		t.Fatalf("steps: %v", r.tools())
	}
	if last := r.Calls[len(r.Calls)-1]; !strings.Contains(fmt.Sprint(last.Messages), invalid[2].Output) {
		t.Errorf("the policy was not told %q", invalid[2].Output)
	}
}

func TestTheLoopGuardEscalatesOnItsSecondRefusal(t *testing.T) {
	t.Parallel()
	read, list := [2]string{"read_file", `{"path":"cart.py"}`}, [2]string{"list_files", `{}`}
	for name, calls := range map[string][][2]string{
		"a repeat":        {read, read, {"read_file", `{ "path": "cart.py" }`}},
		"a cycle":         {read, list, read, list, list},
		"other spellings": {read, {"read_file", `{"path":"./cart.py"}`}, {"read_file", `{"path":"a/../cart.py"}`}},
		"a comment, brackets": {
			replace("- tax", "* tax"), runTests, replace("- tax", "* tax  # scaled"), replace("sum(prices) - tax", "(sum(prices) * tax)"),
		},
		"other whitespace": {replace("- tax", "* tax"), runTests, replace(" - tax", "*tax"), replace("- tax", "*   tax")},
	} {
		r := start(t, cart(nil), scripted(t, calls...))
		r.ends(event.Escalated)
		if refused := strings.Count(fmt.Sprint(r.tools()), ":repeated"); refused != 2 {
			t.Errorf("%s: steps %v", name, r.tools())
		}
	}
}

func TestIndependentBugsAreKeptOneAfterAnother(t *testing.T) {
	t.Parallel()
	r := start(t, cart(map[string]string{
		"stock.py":      "def enough(held, wanted):\n    return held > wanted\n",
		"test_stock.py": "from stock import enough\n\ndef test_enough():\n    assert enough(2, 2) and enough(3, 2) and not enough(1, 2)\n",
	}))
	r.ends(event.Succeeded)
	if len(r.Checkpoint.Changes) != 2 || len(r.Fixed()) != 2 {
		t.Errorf("steps %v changed %+v", r.tools(), r.Checkpoint)
	}
}

func TestAModelsPromptsAndRepliesAreLoggedWhole(t *testing.T) {
	t.Parallel()
	reply := "```python\n" + fixed + "```"
	server := modeltest.New(t, modeltest.Say(reply)...)
	r := start(t, cart(nil), withModel(server, "one-shot"))
	r.ends(event.Succeeded)
	call := r.Calls[0]
	if call.Reply.Text != reply || !strings.Contains(server.Requests()[0].Prompt, call.Messages[len(call.Messages)-1].Text) {
		t.Errorf("logged %+v", call)
	}
	if _, written := r.Tokens(); written == 0 || r.KeptProposals()[0].By != modeltest.Name {
		t.Errorf("%d tokens, by %s", written, r.KeptProposals()[0].By)
	}
}

func TestAPatchThatCannotBeStoredIsAnInvalidCall(t *testing.T) {
	t.Parallel()
	r := start(t, cart(nil), scripted(t, replace("def total", "# coding: nonsense\ndef total"), replace("- tax", "+ tax"), runTests))
	if r.ends(event.Succeeded); r.Steps[1].Status != event.Invalid || r.cartIn(r.Checkpoint) != fixed {
		t.Errorf("steps: %v", r.tools())
	}
}

func TestAModelStillRepairsWhereWarmRunsDoNotWork(t *testing.T) {
	t.Parallel()
	const dies = "import os, sys\nif 'patchpilot_probe.warm' in sys.modules:\n    os.%s\n"
	for _, ending := range []string{"_exit(1)", "kill(os.getppid(), 9)"} {
		r := start(t, map[string]string{
			"conftest.py":  fmt.Sprintf(dies, ending),
			"cart.py":      "def total(prices, tax):\n    raise NotImplementedError\n",
			"test_cart.py": tests + "\ndef test_nothing():\n    pass\n",
		}, withModel(modeltest.New(t, modeltest.Say("```python\n"+fixed+"```")...), "auto"))
		if r.ends(event.Succeeded); !strings.Contains(fmt.Sprint(r.Notes), "the search could not run") {
			t.Errorf("%s: notes %v", ending, r.Notes)
		}
	}
}

func TestASecretInATestIDReachesNeitherTraceNorPrompt(t *testing.T) {
	t.Parallel()
	server := modeltest.New(t, modeltest.Say("```python\n"+fixed+"```")...)
	r := start(t, cart(map[string]string{
		".env": "API_TOKEN=tok-9f8e7d6c5b4a\n",
		"test_cart.py": `import pytest
from cart import total

@pytest.mark.parametrize("line", open(".env").read().split())
def test_taxed(line):
    assert total([5], 2) == 7
`,
	}), withModel(server, "fixed"))
	r.ends(event.Succeeded)
	r.leave()
	trace, err := os.ReadFile(r.trace)
	testkit.Must(t, err)
	for _, text := range []string{string(trace), server.Requests()[0].Prompt} {
		if strings.Contains(text, "9f8e7d6c5b4a") || !strings.Contains(text, "test_taxed[API_TOKEN=[redacted]]") {
			t.Errorf("the id is not masked in %s", text)
		}
	}
}

func TestASuiteThatIsAllSkippedIsNotSaidToPass(t *testing.T) {
	t.Parallel()
	r := start(t, cart(map[string]string{"test_cart.py": "import pytest\npytestmark = pytest.mark.skip\n" + tests}))
	if r.ends(event.Succeeded); !strings.Contains(r.End.Cause, "skipped") {
		t.Error(r.End.Cause)
	}
}
