package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"patchpilot/agent"
	"patchpilot/agent/event"
	"patchpilot/tools"
	"patchpilot/tools/git"
	"patchpilot/tools/pytest"
	"patchpilot/tui"
	"patchpilot/tui/cli/history"
	"patchpilot/tui/plain"
)

type projectArg struct {
	Dir string `arg:"" optional:"" default:"." help:"The project's folder."`
}

// project returns the folder's real, absolute path.
func (a projectArg) project() (string, error) {
	if info, err := os.Stat(a.Dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder; name the folder in which you run pytest, and put pytest's arguments after --", a.Dir)
	}
	dir, err := filepath.Abs(a.Dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// setup finds what is needed to run the folder's tests.
func (a projectArg) setup(ctx context.Context, python pythonFlags, confinement sandboxFlags) (setup tools.Setup, err error) {
	if setup.Project, err = a.project(); err != nil {
		return setup, err
	}
	if setup.Python, err = pytest.Find(ctx, setup.Project, python.Python); err != nil {
		return setup, err
	}
	setup.Sandbox, err = confinement.sandbox()
	return setup, err
}

type fixCommand struct {
	projectArg
	repairFlags
	Since string `group:"project" placeholder:"REV" help:"A commit at which the tests passed. Found by default."`
}

func (c *fixCommand) Run(ctx context.Context, call *invocation) error {
	setup, err := c.setup(ctx, c.pythonFlags, c.sandboxFlags)
	if err != nil {
		return err
	}
	setup.Rules, setup.Pytest = c.rules(), c.pytest(call.pytestArgs)
	if c.Since != "" {
		repository, err := git.Open(ctx, setup.Project)
		if err == nil {
			_, err = repository.Resolve(ctx, c.Since)
		}
		if err != nil {
			return fmt.Errorf("--since: %w", err)
		}
	}
	state, err := c.repair(ctx, call, job{Setup: setup, title: filepath.Base(setup.Project), goal: c.Goal, since: c.Since})
	return statusOf(state, err)
}

// job is a project to repair.
type job struct {
	tools.Setup
	title, goal, since string
	demo               bool
}

// started returns the first event of a new run.
func (j job) started(budget event.Budget, seed int) event.Started {
	return event.Started{
		Run: history.NewID(), Version: versionName(), Project: j.Project, Title: j.title, Goal: j.goal, Since: j.since, Budget: budget, Seed: seed,
		PytestArgs: j.Pytest.Args, Allow: j.Rules.Allow, Protect: j.Rules.Protect, TestSeconds: j.Pytest.TestTimeout.Seconds(),
	}
}

func (f repairFlags) repair(ctx context.Context, call *invocation, work job) (*event.State, error) {
	mode, err := f.mode()
	if err != nil {
		return nil, err
	}
	if f.Dump != "" {
		file, err := os.OpenFile(f.Dump, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return nil, fmt.Errorf("--dump-candidates: %w", err)
		}
		dump := bufio.NewWriter(file) // which keeps its first error for Flush
		defer func() {
			if err := errors.Join(dump.Flush(), file.Close()); err != nil {
				complain(fmt.Errorf("the dump of candidates is not complete: %w", err))
			}
		}()
		work.Dump = dump
	}
	config := agent.Config{Started: work.started(f.budget(), f.Seed), Tools: tools.New(work.Setup), Policy: f.Policy, Model: f.model(call), Mode: mode}
	if config.Trace, err = history.Default().Create(config.Started.Run, f.Trace); err != nil {
		return nil, err
	}
	return f.watch(ctx, config, work.demo)
}

// watch runs the agent before the front end that the flags call for, and then says how it went.
func (f sessionFlags) watch(ctx context.Context, config agent.Config, demo bool) (*event.State, error) {
	config.Attended, config.Apply, config.Breakpoints, config.MinEvidence = f.onScreen(), f.Apply, f.breakpoints(), f.MinEvidence
	if !demo {
		history.Default().NoteInterpreter(config.Tools.Project, config.Tools.Python.Path)
	}
	defer closeTools(config.Tools)
	runCtx, stop := context.WithCancel(ctx)
	defer stop()
	link := agent.Start(runCtx, config)

	var state *event.State
	var err error
	output := plain.Output{Stdout: os.Stdout, Stderr: os.Stderr, JSON: f.JSON, ToTerminal: isTerminal(os.Stdout), Throwaway: demo}
	if f.Summary == "-" {
		output.Stdout = io.Discard
	}
	if config.Attended {
		options := f.options()
		options.Demo = demo
		if state, err = tui.Live(ctx, link, stop, options); state != nil && !demo {
			output.Summarise(state)
		}
	} else {
		state, err = output.Follow(link, stop)
	}
	if unwritten := f.writeSummary(state); unwritten != nil {
		err = unwritten
	}
	if err == nil && f.Apply && state.Repaired() && len(state.InProject().Changes) == 0 {
		err = notRepaired // the write was refused, and a warning has said why
	}
	if err := history.Default().Prune(int64(f.Keep) << 20); err != nil {
		complain(fmt.Errorf("old runs could not be removed: %w", err))
	}
	return state, err
}

func closeTools(box *tools.Toolbox) {
	if err := box.Close(); err != nil {
		complain(err)
	}
}

// statusOf turns the end of a run into the end of the program. Ctrl-C after the ending changes nothing.
func statusOf(state *event.State, err error) error {
	if state == nil || err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	return exitStatus(state.ExitStatus())
}
