package prompt_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"patchpilot/agent/event"
	"patchpilot/agent/policy/prompt"
	"patchpilot/model"
	"patchpilot/tools/domain"
	"patchpilot/tools/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var shop = map[string]string{
	"cart.py": `import os
from money import cents

FEE = 2
OTHER = 3

class Cart:
    def __init__(self):
        self.prices = []

    def clear(self):
        self.prices.clear()

    @property
    def total(self):
        """Add it all up.
` + strings.Repeat("        More about it.\n", 200) + `        """
        return cents(sum(self.prices)) - FEE
`,
	"money.py":  "def cents(x):\n    return round(x * 100)\n\ndef a():\n    return 1\n\ndef b():\n    return 2\n",
	"long.py":   "def long(x):\n" + numbered("    x += %d\n", 900) + "    return x\n",
	"broken.py": "def fine():\n    return 1\n\ndef f(x):\n    return (x\n\n",
	"test_cart.py": `def test_total():
    cart = Cart()
    assert cart.total == 2
    assert never_reached()
`,
}

const totalLine = 218

func numbered(format string, n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i+1)
	}
	return out.String()
}

func at(path string, line int) domain.Place { return domain.Place{Path: path, Line: line} }

func failing(suspects ...domain.Place) *event.State {
	state := &event.State{}
	state.Goal = "Charge the fee."
	state.CheckpointTests = &domain.Tests{Results: []domain.Test{{
		ID: "test_cart.py::test_total", Outcome: domain.Failed, Place: at("test_cart.py", 1),
		Detail: ">   assert cart.total == 2\nE   assert -2 == 2\n", Frames: []domain.Frame{{Place: at("test_cart.py", 3)}},
	}}}
	state.Location = &domain.Location{}
	for _, place := range suspects {
		suspect := domain.Suspect{Frame: domain.Frame{Place: place}, Values: []domain.Value{{Name: "FEE", Repr: "2"}}}
		state.Location.Lines = append(state.Location.Lines, suspect)
	}
	return state
}

func builder(t *testing.T, state *event.State, window int) *prompt.Builder {
	_, code := testkit.Runner(t, shop)
	return prompt.New(t.Context(), state, code, window)
}

func question(repair prompt.Repair) string { return repair.Request.Messages[1].Text }

func wantInOrder(t *testing.T, text string, wants ...string) {
	t.Helper()
	rest := text
	for _, want := range wants {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order in\n%s", want, text)
		}
	}
}

func TestThePromptHoldsWhatTheSuspectNeedsAndNoMore(t *testing.T) {
	state := failing(at("cart.py", totalLine), at("long.py", 5), at("money.py", 2))
	state.Hints = []string{"fees are added"}
	state.Marks = []domain.Mark{{Place: at("cart.py", 4), Kind: domain.MarkOffLimits}}
	state.Proposals = []event.Proposal{{Fate: event.WasRejected, Cause: "too clever"}}
	text := question(builder(t, state, 8192).Repair(0, nil))
	wantInOrder(t, text,
		"Charge the fee.", "assert cart.total == 2", "assert -2 == 2",
		"Related code", "from money import cents", "FEE = 2", "self.prices = []", "# file: money.py\ndef cents",
		"Suspect code", "class Cart:\n    @property", "Add it all up.", "\"\"\"\n        return cents(", "FEE=2",
		"fees are added", "too clever", "Do not change `FEE = 2`", "`Cart.total`")
	for _, unwanted := range []string{"import os", "OTHER", "def clear", "never_reached", strings.Repeat("        More about it.\n", 30)} {
		if strings.Contains(text, unwanted) {
			t.Errorf("%q is in\n%s", unwanted, text)
		}
	}
}

func TestAttemptsReturnToTheLikeliestSuspectsAndShareTheirStart(t *testing.T) {
	s := builder(t, failing(at("cart.py", totalLine), at("money.py", 2), at("money.py", 5), at("money.py", 8)), 8192)
	var got []string
	for turn := range 5 {
		repair := s.Repair(2*turn, nil)
		if asDiff := s.Repair(2*turn+1, nil); asDiff.Subject != repair.Subject || !strings.HasPrefix(asDiff.Request.Begun, "```diff") {
			t.Errorf("turn %d goes on with %+v", turn, asDiff)
		}
		got = append(got, fmt.Sprint(repair.Subject, " ", repair.Fresh))
	}
	if want := "Cart.total, cents, a true|Cart.total, cents, a false|b true|Cart.total, cents, a false|b false"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
	first := question(s.Repair(0, nil))
	evidence, _, _ := strings.Cut(first, "The bug is probably")
	failure, _, _ := strings.Cut(first, "Related code")
	if !strings.HasPrefix(question(s.Repair(1, errors.New("bad"))), evidence) || !strings.HasPrefix(question(s.Repair(4, nil)), failure) {
		t.Error("later prompts do not start as the first does")
	}
}

func TestALaterAttemptNamesAFailureThatTheBestPatchLeaves(t *testing.T) {
	state := failing(at("cart.py", totalLine))
	state.CheckpointTests.Results = append(state.CheckpointTests.Results, domain.Test{ID: "test_cart.py::test_empty", Outcome: domain.Failed, Message: "assert 2 == 0"})
	state.Search = &domain.Search{Survivors: []domain.Candidate{{Fixes: []string{state.CheckpointTests.Results[0].ID}}}}
	wantInOrder(t, question(builder(t, state, 8192).Repair(1, nil)), "Suspect code", "mend test_empty: assert 2 == 0")
}

func TestAMarkedLineComesFirstAndTestsAreNoSuspects(t *testing.T) {
	state := failing(at("test_cart.py", 3))
	if builder(t, state, 8192).HasSuspects() {
		t.Error("a test is a suspect")
	}
	state = failing(at("money.py", 2))
	state.Marks = []domain.Mark{{Place: at("cart.py", 4), Kind: domain.MarkSuspect}}
	if subject := builder(t, state, 8192).Repair(0, nil).Subject; subject != "FEE, cents" {
		t.Errorf("got %s", subject)
	}
}

func TestALongFunctionIsRewrittenInPart(t *testing.T) {
	repair := builder(t, failing(at("long.py", 501)), 4096).Repair(0, nil)
	wantInOrder(t, question(repair), "`def long(x):`", "x += 499\n    x += 500\n", "only those lines")
	part := repair.Task.Suspects[0]
	shown := repair.Task.Open("long.py").Text(part.First, part.Last)
	edits, err := repair.Task.Edits("```python\n" + strings.Replace(shown, "+= 500", "-= 500", 1) + "```")
	if err != nil || len(edits) != 1 || edits[0].Line != 501 {
		t.Errorf("got %+v, %v", edits, err)
	}
}

func TestAFileThatDoesNotCompileIsShownAroundItsError(t *testing.T) {
	if subject := builder(t, failing(at("broken.py", 7)), 4096).Repair(0, nil).Subject; subject != "f" {
		t.Errorf("got %s", subject)
	}
}

func TestEveryPromptLeavesRoomForItsReply(t *testing.T) {
	huge := strings.Repeat("é word\n", 9000)
	state := failing(at("cart.py", totalLine), at("long.py", 501), at("money.py", 2))
	state.Goal, state.Hints = huge, []string{huge, huge, huge}
	for i := range 50 {
		state.CheckpointTests.Results = append(state.CheckpointTests.Results, domain.Test{ID: huge, Outcome: domain.Failed, Place: at("test_cart.py", i), Message: huge})
		state.Steps = append(state.Steps, event.Step{Action: event.Action{Tool: "read_file"}, Observed: event.Observed{Status: event.OK, Output: fmt.Sprint("step ", i, huge)}})
	}
	for _, window := range []int{2048, 4096, 8192, 131072} {
		s := builder(t, state, window)
		agent, _ := s.Agent(huge[:400], errors.New(huge))
		wantInOrder(t, agent.Messages[len(agent.Messages)-1].Text, "step 49", "Hint from the developer")
		requests := []model.Request{agent, s.Hypothesis(event.Proposal{Cause: huge}, []string{huge})}
		for attempt := range 6 {
			requests = append(requests, s.Repair(attempt, errors.New(huge)).Request)
		}
		for i, request := range requests {
			if total := request.PromptTokens() + request.MaxTokens; total > window {
				t.Errorf("request %d takes %d tokens of %d", i, total, window)
			}
		}
	}
}
