package policy_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"patchpilot/agent"
	"patchpilot/agent/event"
	"patchpilot/model"
	"patchpilot/model/modeltest"
	"patchpilot/tools"
	"patchpilot/tools/sandbox"
	"patchpilot/tools/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// The fix needs new logic, which no small edit gives.
var initials = map[string]string{
	"names.py": "def initials(name):\n    # One letter a word.\n    return name\n",
	"test_names.py": `from names import initials

def test_two_words():
    assert initials("ada lovelace") == "A.L."
    assert initials("x y z") == "X.Y.Z."

def test_nothing():
    assert initials("") == ""
`,
}

const (
	solution = `"".join(word[0].upper() + "." for word in name.split())`
	repaired = "def initials(name):\n    # One letter a word.\n    return " + solution + "\n"
)

// returning is a reply in which initials returns an expression.
func returning(expression string) string {
	return "It returns the whole name. More words.\n```python\ndef initials(name):\n    return " + expression + "\n```\n"
}

func scripted(server *modeltest.Server) model.Config {
	return model.Config{URL: server.URL, Backoff: time.Millisecond}
}

// repair runs the real loop to its end, with nobody watching.
func repair(t *testing.T, policy string, config model.Config, files map[string]string) *event.State {
	t.Helper()
	project := testkit.Project(t, files)
	box, err := sandbox.New(sandbox.Grants{})
	testkit.Must(t, err)
	trace, err := event.CreateTrace(filepath.Join(t.TempDir(), "trace.jsonl"))
	testkit.Must(t, err)
	toolbox := tools.New(tools.Setup{Project: project, Python: testkit.Python(t), Sandbox: box, Workers: 1})
	defer toolbox.Close()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	link := agent.Start(ctx, agent.Config{
		Started: event.Started{Project: project, Budget: event.DefaultBudget}, Trace: trace,
		Tools: toolbox, Policy: policy, Model: config, Mode: event.AutoMode,
	})
	state := &event.State{}
	for e := range link.Events {
		state.Apply(e)
	}
	return state
}

func toolsCalled(state *event.State) string {
	var names []string
	for _, step := range state.Steps {
		names = append(names, step.Tool)
	}
	return strings.Join(names, " ")
}

func wantRepaired(t *testing.T, state *event.State) {
	t.Helper()
	if got, _ := state.Content(state.Checkpoint, "names.py"); !state.Repaired() || got.Text != repaired {
		t.Fatalf("%s ended with %+v and\n%s", toolsCalled(state), state.End, got.Text)
	}
}
