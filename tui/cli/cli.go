// Package cli is the command line: commands, flags and settings. It is the one place that wires
// the parts together. Start with Main, then fix.go.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"patchpilot/agent/event"
	"patchpilot/agent/policy"
	"patchpilot/tools/pytest"
	"patchpilot/tools/safe"
	"patchpilot/tools/sandbox"
	"patchpilot/tui/earlyterm"
)

// version is set by release builds.
var version string

const description = `Watch, steer and approve the repair of a Python project's failing pytest tests.

Examples:

	patchpilot demo                          watch a built-in repair
	patchpilot                               repair the project in this folder
	patchpilot watch                         stay open, and test each save
	patchpilot ../shop -- -k checkout        arguments after -- go to pytest
	patchpilot fix --headless | git apply    no screen; the diff alone on stdout
	patchpilot verify --patch fix.diff       put anyone's patch through the gate

Exit status: 0 the tests pass, 1 not repaired, 2 something else is wrong, 130 interrupted.`

type commandLine struct {
	Fix        fixCommand        `cmd:"" default:"withargs" help:"Repair a project (the default command)."`
	Watch      watchCommand      `cmd:"" help:"Follow a project's saves, and debug whatever turns red."`
	Demo       demoCommand       `cmd:"" help:"Repair a built-in task."`
	Verify     verifyCommand     `cmd:"" help:"Put a patch through the gate."`
	MCP        mcpCommand        `cmd:"" name:"mcp" help:"Offer the tools to a coding agent, over standard input and output."`
	Runs       runsCommand       `cmd:"" help:"List or clear past runs."`
	Replay     replayCommand     `cmd:"" help:"Play a past run."`
	Resume     resumeCommand     `cmd:"" help:"Continue an interrupted run."`
	Apply      applyCommand      `cmd:"" help:"Write a run's verified patch to its project."`
	Undo       undoCommand       `cmd:"" help:"Take a written patch out of its project."`
	Export     exportCommand     `cmd:"" help:"Print a run as Markdown, for a pull request."`
	Bench      benchCommand      `cmd:"" help:"Measure repairs on suites of tasks, and report."`
	Doctor     doctorCommand     `cmd:"" help:"Check the interpreter, pytest, the sandbox and the model."`
	Completion completionCommand `cmd:"" help:"Print the shell code that turns on tab completion."`

	Version kong.VersionFlag `help:"Print the version."`
}

// invocation is what commands know beside their flags.
type invocation struct {
	pytestArgs       []string
	modelFromProject bool
}

// exitStatus ends the program with a status whose cause has been printed already.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// The exit statuses, beside 0.
const (
	notRepaired   exitStatus = 1
	outsideRepair exitStatus = 2
	interrupted   exitStatus = 130
)

// Main runs the program and returns its exit status.
func Main(args []string) int {
	sandbox.Init()
	earlyterm.Restore()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A closed stdout must be an error to handle, not the end of the process: there is a copy to remove.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	var status exitStatus
	switch err := run(ctx, args); {
	case err == nil, errors.As(err, &status):
	case errors.Is(err, context.Canceled) || ctx.Err() != nil:
		status = interrupted
	default:
		complain(err)
		status = outsideRepair
	}
	return int(status)
}

func complain(err error) { fmt.Fprintln(os.Stderr, "patchpilot:", safe.Line(err.Error())) }

func run(ctx context.Context, args []string) error {
	call := &invocation{}
	if split := slices.Index(args, "--"); split >= 0 {
		args, call.pytestArgs = args[:split], args[split+1:]
	}
	// Which project's settings count is known only once the command line has been read.
	line, parsed, err := parse(args)
	if err != nil {
		return err
	}
	found, err := loadSettings(parsed, line)
	if err != nil {
		return err
	}
	if _, parsed, err = parse(args, kong.Resolvers(found)); err != nil {
		return found.blame(err)
	}
	if call.pytestArgs == nil {
		call.pytestArgs = found.pytestArgs
	}
	call.modelFromProject = found.fromProject("model")
	parsed.BindTo(ctx, (*context.Context)(nil))
	return parsed.Run(call)
}

func parse(args []string, options ...kong.Option) (*commandLine, *kong.Context, error) {
	line, budget := &commandLine{}, event.DefaultBudget
	parser := kong.Must(line, append(options,
		kong.Name("patchpilot"), kong.Description(description), kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.ExplicitGroups(flagGroups), kong.Vars{
			"version": "patchpilot " + versionName(), "policies": strings.Join(policy.Names, ","),
			"steps": strconv.Itoa(budget.Steps), "calls": strconv.Itoa(budget.ToolCalls),
			"patches": strconv.Itoa(budget.Patches), "time": fmt.Sprintf("%gs", budget.Seconds),
			"hang": fmt.Sprintf("%gs", pytest.DefaultTestTimeout.Seconds()),
		})...)
	registerCompletion(parser)
	parsed, err := parser.Parse(args)
	if err != nil {
		return nil, nil, fmt.Errorf("%w (see patchpilot --help)", err)
	}
	return line, parsed, nil
}

func versionName() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && info.Main.Version != "" {
		return strings.Trim(info.Main.Version, "()")
	}
	return version
}
