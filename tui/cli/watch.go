package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"patchpilot/agent"
	"patchpilot/agent/event"
	"patchpilot/agent/watch"
	"patchpilot/tools"
	"patchpilot/tui"
	"patchpilot/tui/cli/history"
)

// followFlags are those of the commands that stay open and make one run after another. None writes unasked.
type followFlags struct {
	projectArg
	pythonFlags
	ruleFlags
	evidenceFlags
	budgetFlags
	sandboxFlags
	Keep positive `group:"screen" setting:"user" name:"keep-mb" default:"200" placeholder:"N" help:"Megabytes of past runs to keep (${default})."`
}

func (f followFlags) toolSetup(ctx context.Context, call *invocation) (tools.Setup, error) {
	setup, err := f.setup(ctx, f.pythonFlags, f.sandboxFlags)
	setup.Rules, setup.Pytest = f.rules(), f.pytest(call.pytestArgs)
	return setup, err
}

// newRun returns a run with a trace among the past runs.
func (f followFlags) newRun(work job, seed int) (config agent.Config, err error) {
	store := history.Default()
	work.title = filepath.Base(work.Project)
	store.NoteInterpreter(work.Project, work.Python.Path)
	config = agent.Config{Started: work.started(f.budget(), seed), MinEvidence: f.MinEvidence}
	config.Trace, err = store.Create(config.Started.Run, "")
	return config, err
}

// outputs returns the places in which a change is more likely a run's own than a person's.
func (f followFlags) outputs(project string) []string {
	outputs := append([]string{filepath.Dir(history.Default().Dir)}, f.AllowWrite...)
	if f.NoSandbox {
		outputs = append(outputs, project)
	}
	for i, output := range outputs {
		if resolved, err := filepath.EvalSymlinks(output); err == nil {
			outputs[i] = resolved
		}
	}
	return outputs
}

func (f followFlags) prune() {
	if err := history.Default().Prune(int64(f.Keep) << 20); err != nil {
		complain(fmt.Errorf("old runs could not be removed: %w", err))
	}
}

type watchCommand struct {
	followFlags
	modelFlags
	Policy string `group:"model" setting:"project" enum:"${policies}" default:"auto" help:"One of ${enum}."`
	Seed   int    `group:"model" setting:"project" placeholder:"N" help:"Seeds the model's sampling."`
	Goal   string `group:"project" setting:"project" placeholder:"TEXT" help:"What the code should do, for the model."`
	Theme  string `group:"screen" setting:"user" enum:"auto,dark,light" default:"auto" help:"The colours: ${enum}."`
}

func (c *watchCommand) Run(ctx context.Context, call *invocation) error {
	if !(outputFlags{}).onScreen() {
		return errors.New("watch needs a terminal; without one, use patchpilot fix --headless")
	}
	setup, err := c.toolSetup(ctx, call)
	if err != nil {
		return err
	}
	box := tools.New(setup)
	defer closeTools(box)
	if err := box.Open(ctx); err != nil {
		return err
	}
	defer c.prune()
	watching, stop := context.WithCancel(ctx)
	defer stop()
	rounds, wait := watch.Start(watching, watch.Config{
		Tools: box, Outputs: c.outputs(setup.Project), Discard: history.Default().Discard,
		NewRun: func() (agent.Config, error) {
			config, err := c.newRun(job{Setup: setup, goal: c.Goal}, c.Seed)
			config.Policy, config.Model, config.Mode = c.Policy, c.model(call), event.ApproveMode
			return config, err
		},
	})
	err = tui.Watch(ctx, rounds, lookFlags{Theme: c.Theme}.options())
	stop()
	return cmp.Or(wait(), err)
}
