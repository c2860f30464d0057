package agent_test

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"go.uber.org/goleak"

	"patchpilot/agent"
	"patchpilot/agent/event"
	"patchpilot/model"
	"patchpilot/model/modeltest"
	"patchpilot/tools"
	"patchpilot/tools/sandbox"
	"patchpilot/tools/testkit"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"), goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"))
}

const (
	buggy = "def total(prices, tax):\n    return sum(prices) - tax\n"
	fixed = "def total(prices, tax):\n    return sum(prices) + tax\n"
	tests = `from cart import total

def test_taxed():
    assert total([310, 47], 29) == 386
    assert total([5], 2) == 7

def test_untaxed():
    assert total([1, 2], 0) == 3
`
)

// cart returns a project with one bug, and any further files.
func cart(more map[string]string) map[string]string {
	files := map[string]string{"cart.py": buggy, "test_cart.py": tests}
	maps.Copy(files, more)
	return files
}

// run is a live agent, seen as a front end sees it.
type run struct {
	*testing.T
	event.State
	link    event.Link
	stop    context.CancelFunc
	project string
	trace   string
}

func configFor(t *testing.T, project string) agent.Config {
	box, err := sandbox.New(sandbox.Grants{})
	testkit.Must(t, err)
	toolbox := tools.New(tools.Setup{Project: project, Python: testkit.Python(t), Sandbox: box, Workers: 1})
	t.Cleanup(func() { testkit.Must(t, toolbox.Close()) })
	return agent.Config{
		Started: event.Started{Run: "test", Project: project, Budget: event.DefaultBudget},
		Tools:   toolbox,
		Policy:  "search", Mode: event.AutoMode,
	}
}

func start(t *testing.T, files map[string]string, options ...func(*agent.Config)) *run {
	config := configFor(t, testkit.Project(t, files))
	trace := filepath.Join(t.TempDir(), "trace.jsonl")
	var err error
	config.Trace, err = event.CreateTrace(trace)
	testkit.Must(t, err)
	return launch(t, config, trace, options)
}

func launch(t *testing.T, config agent.Config, trace string, options []func(*agent.Config)) *run {
	for _, option := range options {
		option(&config)
	}
	ctx, stop := context.WithCancel(t.Context())
	r := &run{T: t, link: agent.Start(ctx, config), stop: stop, project: config.Tools.Project, trace: trace}
	t.Cleanup(r.leave)
	return r
}

func (r *run) resume(options ...func(*agent.Config)) *run {
	config := configFor(r.T, r.project)
	writer, trace, err := event.ExtendTrace(r.trace)
	testkit.Must(r, err)
	config.Trace, config.Past = writer, trace.Events
	resumed := launch(r.T, config, r.trace, options)
	until[event.Resumed](resumed)
	return resumed
}

func attended(mode event.Mode) func(*agent.Config) {
	return func(config *agent.Config) { config.Attended, config.Mode = true, mode }
}

// scripted has a model that chooses the tools make these calls, each a tool's name and its arguments.
func scripted(t *testing.T, calls ...[2]string) func(*agent.Config) {
	var turns []modeltest.Turn
	for _, call := range calls {
		turns = append(turns, modeltest.Turn{Tool: call[0], Args: call[1]})
	}
	return withModel(modeltest.New(t, turns...), "agent")
}

func withModel(server *modeltest.Server, policy string) func(*agent.Config) {
	return func(config *agent.Config) {
		config.Policy, config.Model = policy, model.Config{Name: modeltest.Name, URL: server.URL + "/v1"}
	}
}

// until reads events up to the next of a kind.
func until[Kind event.Body](r *run) Kind {
	r.Helper()
	for e := range r.link.Events {
		r.Apply(e)
		if body, ok := e.Body.(Kind); ok {
			return body
		}
		if end, ok := e.Body.(event.Ended); ok && end.Ending != event.Aborted {
			if _, wanted := any(event.Closed{}).(Kind); !wanted && r.Mode != event.AutoMode {
				break
			}
		}
	}
	var wanted Kind
	r.Fatalf("the run ended with %+v before any %T", r.End, wanted)
	return wanted
}

func (r *run) send(command event.Command) { r.link.Commands <- command }

func (r *run) pausedFor(why event.Why) {
	r.Helper()
	if pause := until[event.Paused](r); pause.Why != why {
		r.Fatalf("paused for %+v, want %s", pause, why)
	}
}

func (r *run) ends(ending event.Ending) {
	r.Helper()
	if end := until[event.Ended](r); end.Ending != ending {
		r.Fatalf("ended with %+v, want %s; steps: %v", end, ending, r.tools())
	}
}

func (r *run) leave() {
	r.stop()
	for e := range r.link.Events {
		r.Apply(e)
	}
}

func (r *run) tools() (names []string) {
	for _, step := range r.Steps {
		names = append(names, step.Tool+":"+string(step.Status))
	}
	return names
}

func (r *run) cartIn(revision event.Revision) string {
	content, _ := r.Content(revision, "cart.py")
	return content.Text
}

func (r *run) wantOnDisk(path, want string) {
	r.Helper()
	if data, err := os.ReadFile(filepath.Join(r.project, path)); err != nil || string(data) != want {
		r.Errorf("%s holds %q (%v), want %q", path, data, err, want)
	}
}
