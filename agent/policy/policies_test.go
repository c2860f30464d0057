package policy_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"patchpilot/agent/event"
	"patchpilot/model/modeltest"
	"patchpilot/tools/domain"
)

func TestAutoScreensRepliesUntilOneSurvives(t *testing.T) {
	t.Parallel()
	server := modeltest.New(t, modeltest.Say(returning("name.upper()"), returning("name . upper( )"), returning(solution))...)
	state := repair(t, "auto", scripted(server), initials)
	wantRepaired(t, state)
	if got := toolsCalled(state); got != "run_tests locate_fault search_repairs search_repairs search_repairs apply_patch check_syntax run_tests finish" {
		t.Errorf("the duplicate should cost no step: %s", got)
	}
	if state.Spent.Patches != 1 || state.Proposals[0].By != modeltest.Name {
		t.Errorf("got %+v", state.Proposals)
	}
	for _, want := range []string{`assert initials("ada lovelace") == "A.L."`, "# One letter a word.", "name='ada lovelace'"} {
		if prompt := server.Requests()[0].Prompt; !strings.Contains(prompt, want) {
			t.Errorf("%q is not in\n%s", want, prompt)
		}
	}
}

func TestAutoMendsANearMiss(t *testing.T) {
	t.Parallel()
	server := modeltest.New(t, modeltest.Say(returning(strings.Replace(solution, "upper", "lower", 1)))...)
	state := repair(t, "auto", scripted(server), initials)
	wantRepaired(t, state)
	if state.Spent.Patches != 1 || !state.Proposals[0].Search.Survivors[0].Proposed {
		t.Errorf("got %+v", state.Proposals)
	}
}

func TestFixedUsesNoSearchAndAppliesOnlyWholeReplies(t *testing.T) {
	t.Parallel()
	cutOff := modeltest.Turn{Text: strings.TrimSuffix(returning("name[0]"), "```\n"), CutOff: true}
	server := modeltest.New(t, cutOff, cutOff, // once more with room to think
		modeltest.Turn{Text: returning("name[0]\n    # ... rest unchanged")},
		modeltest.Turn{Text: returning("name[")},
		modeltest.Turn{Text: returning("name[0]")},
		modeltest.Turn{Text: returning(solution)})
	state := repair(t, "fixed", scripted(server), initials)
	wantRepaired(t, state)
	if strings.Contains(toolsCalled(state), "search") || len(state.Proposals) != 2 {
		t.Errorf("%d patches in %s", len(state.Proposals), toolsCalled(state))
	}
	for i, want := range []string{"cut off", "leaves out", "does not compile", "IndexError"} {
		if prompt := server.Requests()[i+2].Prompt; !strings.Contains(prompt, want) {
			t.Errorf("%q is not in\n%s", want, prompt)
		}
	}
}

func TestAModelsPatchIsGradedUnderEveryPolicy(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"auto", "fixed"} {
		state := repair(t, name, scripted(modeltest.New(t, modeltest.Say("```diff\n-    return name\n+    return "+solution+"\n```")...)), initials)
		wantRepaired(t, state)
		if graded := state.Proposals[0].Evidence(); graded.Strength != domain.Moderate || !strings.Contains(graded.Reason, "Only the model") {
			t.Errorf("%s: got %+v", name, graded)
		}
	}
}

func TestOneShotHasOneReply(t *testing.T) {
	t.Parallel()
	server := modeltest.New(t, modeltest.Say(returning("name.upper()"), returning(solution))...)
	if state := repair(t, "one-shot", scripted(server), initials); state.End.Ending != event.Failed || len(state.Calls) != 1 || len(state.Proposals) != 1 {
		t.Errorf("%d calls ended with %+v", len(state.Calls), state.End)
	}
}

func TestAModelThatFailsEndsARunThatNeedsIt(t *testing.T) {
	t.Parallel()
	server := modeltest.New(t, modeltest.Turn{Status: http.StatusServiceUnavailable})
	if end := repair(t, "fixed", scripted(server), initials).End; end.Ending != event.Errored || !strings.Contains(end.Cause, "503") {
		t.Errorf("ended with %+v", end)
	}
}

func TestTheAgentChoosesToolsNativelyOrAsText(t *testing.T) {
	t.Parallel()
	edit, _ := json.Marshal(map[string]any{"edits": []map[string]string{{"path": "names.py", "old": "return name", "new": "return " + solution}}})
	server := modeltest.New(t,
		modeltest.Turn{Text: "Let me think about it."},
		modeltest.Turn{Text: `I need the code. {"name": "read_file", "arguments": {"file": "names.py"}}`},
		modeltest.Turn{Text: `read_file(path="names.py")`},
		modeltest.Turn{Tool: "apply_patch", Args: string(edit)},
		modeltest.Turn{Tool: "run_tests", Args: "{}"})
	state := repair(t, "agent", scripted(server), initials)
	wantRepaired(t, state)
	if got := toolsCalled(state); got != "run_tests read_file read_file apply_patch run_tests finish" || state.Steps[1].Reason != "I need the code" {
		t.Errorf("got %s, for %q", got, state.Steps[1].Reason)
	}
	for i, want := range []string{"no tool call", "wrong arguments", "# One letter a word."} {
		if prompt := server.Requests()[i+1].Prompt; !strings.Contains(prompt, want) {
			t.Errorf("%q is not in\n%s", want, prompt)
		}
	}
}

func TestReflectRecordsANewHypothesisAfterEachRollback(t *testing.T) {
	t.Parallel()
	const first, second = "It must split the words.", "Each letter needs a dot."
	server := modeltest.New(t, modeltest.Say(
		`read_file(path="names.py")`, returning("name.upper()"), "run_tests()",
		first, returning("name.title()"), "run_tests()",
		first, second, returning(solution), "run_tests()")...)
	state := repair(t, "reflect", scripted(server), initials)
	wantRepaired(t, state)
	if state.Steps[4].Hypothesis != first || state.Steps[6].Hypothesis != second {
		t.Errorf("got %+v", state.Steps)
	}
	if sent := server.Requests(); !strings.Contains(sent[3].Prompt, "+ return name.upper()") || !strings.Contains(sent[8].Prompt, second) {
		t.Errorf("the prompts were\n%s\n%s", sent[3].Prompt, sent[8].Prompt)
	}
}
