package tui_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"patchpilot/agent/event"
	"patchpilot/model/modeltest"
	"patchpilot/tools/domain"
	"patchpilot/tools/testkit"
	"patchpilot/tui/earlyterm"
)

var binary string

func TestMain(m *testing.M) {
	earlyterm.Restore()
	if scenario := os.Getenv(scenarioVariable); scenario != "" {
		os.Exit(play(scenario))
	}
	testkit.MainWithBinary(m, &binary)
}

const (
	brokenLine = "return subtotal - tax"
	fixedLine  = "return subtotal + tax"
)

// shop has one bug, which the search repairs.
var shop = map[string]string{
	"cart.py": `def subtotal_of(prices):
    return sum(prices)


def total(prices, tax):
    subtotal = subtotal_of(prices)
    ` + brokenLine + `


def label(name):
    return name.title()
`,
	"notes.txt": "needle one\nhay\nNeedle two \x1b[2J\x1b]0;owned\x07\n",
	"test_cart.py": `from cart import label, total


def test_two():
    assert total([310, 47], 29) == 386


def test_empty():
    assert total([], 5) == 5


def test_label():
    assert label("tea") == "Tea"
`,
}

// run is a repair of a project, in a terminal.
type run struct {
	*terminal
	project, trace string
}

func (s setup) repair(t *testing.T, files map[string]string, flags ...string) run {
	t.Helper()
	r := run{project: testkit.Project(t, files), trace: filepath.Join(t.TempDir(), "trace.jsonl")}
	r.terminal = s.start(t, slices.Concat([]string{binary, r.project, "--python", testkit.Python(t).Path, "--trace", r.trace}, flags)...)
	return r
}

func repair(t *testing.T, flags ...string) run {
	t.Helper()
	return setup{}.repair(t, shop, flags...)
}

// withModel starts a repair of the shop in which a scripted model chooses the tools.
func withModel(t *testing.T, turns []modeltest.Turn, flags ...string) (run, *modeltest.Server) {
	t.Helper()
	server := modeltest.New(t, turns...)
	flags = append([]string{"--policy", "agent", "--model", modeltest.Name}, flags...)
	return setup{env: []string{"OLLAMA_HOST=" + server.URL}}.repair(t, shop, flags...), server
}

// patches is a model's turns for replacing texts in cart.py, given as old and new in turn, and testing that.
func patches(texts ...string) []modeltest.Turn {
	var edits []domain.Edit
	for pair := range slices.Chunk(texts, 2) {
		edits = append(edits, domain.Edit{Path: "cart.py", Old: pair[0], New: pair[1]})
	}
	args, _ := json.Marshal(map[string]any{"edits": edits})
	return []modeltest.Turn{{Tool: "apply_patch", Args: string(args)}, {Tool: "run_tests", Args: "{}"}}
}

func (r run) holds(path, text string) {
	r.t.Helper()
	content, err := os.ReadFile(filepath.Join(r.project, path))
	if err != nil || !strings.Contains(string(content), text) {
		r.t.Errorf("%s lacks %q (%v):\n%s", path, text, err, content)
	}
}

// approveAndWrite takes a run from its approval to its exit.
func (r run) approveAndWrite() {
	r.t.Helper()
	r.sees("a approve").press("a").sees("REPAIRED", "w write").press("w").sees("WRITTEN").press("q").exits(0)
}

// commands returns the commands of one verb that the agent accepted.
func (r run) commands(verb event.Verb) (found []event.Command) {
	r.t.Helper()
	trace, err := event.ReadTrace(r.trace)
	testkit.Must(r.t, err)
	if problem := trace.Problem(); problem != "" {
		r.t.Error(problem)
	}
	for _, e := range trace.Events {
		if commanded, ok := e.Body.(event.Commanded); ok && commanded.Verb == verb {
			found = append(found, commanded.Command)
		}
	}
	return found
}
