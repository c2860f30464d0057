package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"patchpilot/agent"
	"patchpilot/agent/event"
	"patchpilot/tools"
	"patchpilot/tools/pytest"
	"patchpilot/tools/workspace"
	"patchpilot/tui/cli/history"
	"patchpilot/tui/plain"
)

type resumeCommand struct {
	runArg
	sessionFlags
	Policy string `group:"model" enum:",${policies}" default:"" placeholder:"NAME" help:"Go on with another policy."`
	Extend bool   `group:"budget" help:"Double the budgets. Implied if one of them ended the run."`
}

func (c *resumeCommand) Run(ctx context.Context, call *invocation) error {
	path, err := c.path()
	if c.Apply {
		path, err = c.ownPath(history.Newest)
	}
	if err != nil {
		return err
	}
	writer, trace, err := event.ExtendTrace(path)
	if err != nil {
		return err
	}
	config, err := c.config(ctx, call, event.Fold(trace.Events))
	if err != nil {
		return errors.Join(err, writer.Close())
	}
	config.Trace, config.Past = writer, trace.Events
	return statusOf(c.watch(ctx, config, false))
}

// config takes the job from the trace, but what tests and prompts may reach only from the flags.
func (c *resumeCommand) config(ctx context.Context, call *invocation, state *event.State) (config agent.Config, err error) {
	if !state.Resumable() {
		return config, fmt.Errorf("run %s has ended (%s); there is nothing to resume", state.Run, plain.Result(state))
	}
	if err := checkProject(state); err != nil {
		return config, err
	}
	if config.Mode, err = c.mode(); err != nil {
		return config, err
	}
	setup, err := setupOf(ctx, state, c.pythonFlags, c.sandboxFlags)
	config.Tools = tools.New(setup)
	config.Policy, config.Model = cmp.Or(c.Policy, state.Policy, "auto"), c.model(call)
	if config.Model.Name == "" {
		config.Model.Name, config.Model.NoCloud = state.Model, true
	}
	if c.Extend || state.End != nil && state.End.Ending == event.BudgetExhausted {
		config.Extension = state.Budget
	}
	return config, err
}

// setupOf finds what is needed to run a past run's tests again.
func setupOf(ctx context.Context, state *event.State, python pythonFlags, confinement sandboxFlags) (setup tools.Setup, err error) {
	if setup.Project, err = (projectArg{state.Project}).project(); err != nil {
		return setup, err
	}
	if setup.Python, err = interpreterOf(ctx, setup.Project, state.Python, python.Python); err != nil {
		return setup, err
	}
	python.TestTimeout = max(python.TestTimeout, duration(state.TestSeconds*float64(time.Second)))
	setup.Rules, setup.Pytest = workspace.Rules{Allow: state.Allow, Protect: state.Protect}, python.pytest(state.PytestArgs)
	setup.Sandbox, err = confinement.sandbox()
	return setup, err
}

// interpreterOf never starts a program on a trace's word alone. That includes the environment in
// a folder that only the trace calls a project.
func interpreterOf(ctx context.Context, project, traced, given string) (pytest.Interpreter, error) {
	switch {
	case given != "":
	case history.Default().KnowsInterpreter(project, traced):
		given = traced
	case !history.Holds(project, here()):
		project = ""
	}
	return pytest.Find(ctx, project, given)
}
