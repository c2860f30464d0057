package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"patchpilot/agent/event"
	"patchpilot/agent/policy"
	"patchpilot/model"
	"patchpilot/tools"
	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	"patchpilot/tools/sandbox"
	"patchpilot/tools/workspace"
	"patchpilot/tui"
)

// A flag with a setting tag can also come from the environment and the user's config file, and, if
// the tag is "project", from pyproject.toml. A project may set nothing that widens what its tests
// or PatchPilot can reach.

var flagGroups = []kong.Group{
	{Key: "project", Title: "The project:"},
	{Key: "model", Title: "Who proposes patches:"},
	{Key: "budget", Title: "Budgets:"},
	{Key: "sandbox", Title: "The sandbox:"},
	{Key: "screen", Title: "Screen and output:"},
}

type pythonFlags struct {
	Python      string   `group:"project" setting:"user" placeholder:"PATH" help:"The interpreter that runs pytest. Found by default."`
	TestTimeout duration `group:"project" setting:"project" default:"${hang}" placeholder:"DURATION" help:"A test that takes longer has hung (${default})."`
}

func (f pythonFlags) pytest(args []string) pytest.Options {
	return pytest.Options{Args: args, TestTimeout: time.Duration(f.TestTimeout)}
}

type ruleFlags struct {
	Allow   []string `group:"project" setting:"project" placeholder:"GLOB" sep:"none" help:"Edit only these files or folders. Repeatable."`
	Protect []string `group:"project" setting:"project" placeholder:"GLOB" sep:"none" help:"Never edit these, beside the tests. Repeatable."`
}

func (f ruleFlags) rules() workspace.Rules {
	return workspace.Rules{Allow: f.Allow, Protect: f.Protect}
}

type evidenceFlags struct {
	MinEvidence domain.Strength `group:"project" setting:"user" enum:"weak,moderate,strong" default:"strong" placeholder:"GRADE" help:"The least that is accepted with nobody there: ${enum} (${default})."`
}

type sandboxFlags struct {
	AllowWrite   []string `group:"sandbox" setting:"user" placeholder:"PATH" sep:"none" type:"path" help:"Let tests write there too. Repeatable."`
	AllowEnv     []string `group:"sandbox" setting:"user" placeholder:"NAME" help:"Pass a credential-like variable to tests. Repeatable."`
	AllowNetwork bool     `group:"sandbox" setting:"user" help:"Let tests reach the network and this machine's services."`
	NoSandbox    bool     `group:"sandbox" setting:"user" help:"Run thousands of untried variants of the code unconfined."`
}

func (f sandboxFlags) sandbox() (*sandbox.Sandbox, error) {
	return sandbox.New(sandbox.Grants{Write: f.AllowWrite, Env: f.AllowEnv, Network: f.AllowNetwork, Off: f.NoSandbox})
}

type modelFlags struct {
	Model    string `group:"model" setting:"project" placeholder:"NAME" help:"The model. By default, the best coder model that Ollama has."`
	Endpoint string `group:"model" setting:"user" placeholder:"URL" help:"An OpenAI-compatible server, instead of Ollama. Its key comes from PATCHPILOT_API_KEY."`
	Window   int    `group:"model" setting:"user" placeholder:"TOKENS" help:"The model's context window."`
}

func (f modelFlags) model(call *invocation) model.Config {
	return model.Config{Name: f.Model, URL: f.Endpoint, APIKey: os.Getenv("PATCHPILOT_API_KEY"), Window: f.Window, NoCloud: call.modelFromProject}
}

type budgetFlags struct {
	MaxSteps     positive `group:"budget" setting:"project" default:"${steps}" placeholder:"N" help:"Actions that the policy may propose (${default})."`
	MaxToolCalls positive `group:"budget" setting:"project" default:"${calls}" placeholder:"N" help:"Tool calls (${default})."`
	MaxPatches   positive `group:"budget" setting:"project" default:"${patches}" placeholder:"N" help:"Patch attempts (${default})."`
	MaxTime      duration `group:"budget" setting:"project" default:"${time}" placeholder:"DURATION" help:"Time, not counting yours (${default})."`
}

func (f budgetFlags) budget() event.Budget {
	return event.Budget{Steps: int(f.MaxSteps), ToolCalls: int(f.MaxToolCalls), Patches: int(f.MaxPatches), Seconds: time.Duration(f.MaxTime).Seconds()}
}

type positive int

// Validate is called by kong.
func (n positive) Validate() error {
	if n < 1 {
		return errors.New("must be at least 1")
	}
	return nil
}

// duration is a time such as 90s or 2m. A bare number is seconds.
type duration time.Duration

// UnmarshalText is called by kong.
func (d *duration) UnmarshalText(text []byte) error {
	written := string(text)
	if _, err := strconv.ParseFloat(written, 64); err == nil {
		written += "s"
	}
	parsed, err := time.ParseDuration(written)
	if err != nil || parsed < 0 {
		return fmt.Errorf("expected a time such as 90s or 2m, but got %q", text)
	}
	*d = duration(parsed)
	return nil
}

type lookFlags struct {
	Theme string    `group:"screen" setting:"user" enum:"auto,dark,light" default:"auto" help:"The colours: ${enum}."`
	Pace  *duration `group:"screen" setting:"user" placeholder:"DURATION" help:"Hold each step on screen this long, for an audience (demo: 0.6s)."`
}

func (f lookFlags) options() tui.Options {
	options := tui.Options{Theme: f.Theme, Tools: tools.Names(), Policies: policy.Names}
	if f.Pace != nil {
		options.Pace = time.Duration(*f.Pace)
	}
	return options
}

type outputFlags struct {
	Headless bool `group:"screen" help:"No screen: progress on stderr, the diff alone on stdout. Implied without a terminal."`
	JSON     bool `group:"screen" help:"No screen: events as JSON Lines on stdout."`
}

func (f outputFlags) onScreen() bool {
	return !f.Headless && !f.JSON && isTerminal(os.Stdin) && isTerminal(os.Stdout) && os.Getenv("TERM") != "dumb"
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// sessionFlags are those of every command that runs the agent before a person or a script.
type sessionFlags struct {
	pythonFlags
	evidenceFlags
	modelFlags
	sandboxFlags
	outputFlags
	lookFlags
	Mode  event.Mode `group:"screen" setting:"user" enum:",approve,step,auto" default:"" placeholder:"MODE" help:"Stop for each patch (approve, the default in a terminal), before each call (step), or never (auto)."`
	Break []string   `group:"screen" placeholder:"AT" sep:"none" help:"Stop at a tool, at a file, or at a regression. Repeatable."`
	Apply bool       `group:"project" help:"Write an accepted patch to the project."`
	Keep  positive   `group:"screen" setting:"user" name:"keep-mb" default:"200" placeholder:"N" help:"Megabytes of past runs to keep (${default})."`

	Summary string `group:"screen" placeholder:"FILE" help:"Write a JSON summary of the run there. With -, it takes the diff's place on stdout."`
}

func (f sessionFlags) onScreen() bool { return f.Summary != "-" && f.outputFlags.onScreen() }

// mode also checks the flags that cannot go together.
func (f sessionFlags) mode() (event.Mode, error) {
	if err := f.checkSummary(); err != nil {
		return "", err
	}
	switch {
	case f.onScreen() && f.Mode == "":
		return event.ApproveMode, nil
	case f.onScreen():
		return f.Mode, nil
	case f.Mode != "" && f.Mode != event.AutoMode || len(f.Break) > 0:
		return "", errors.New("--mode approve, --mode step and --break need a person at a terminal; leave them out, or run in one without --headless")
	}
	return event.AutoMode, nil
}

func (f sessionFlags) breakpoints() []event.Breakpoint {
	var breakpoints []event.Breakpoint
	for _, at := range f.Break {
		switch {
		case at == "regression":
			breakpoints = append(breakpoints, event.Breakpoint{Regression: true})
		case slices.Contains(tools.Names(), at):
			breakpoints = append(breakpoints, event.Breakpoint{Tool: at})
		default:
			breakpoints = append(breakpoints, event.Breakpoint{File: at})
		}
	}
	return breakpoints
}

// repairFlags are those of every command that starts a new run.
type repairFlags struct {
	sessionFlags
	ruleFlags
	budgetFlags
	Policy string `group:"model" setting:"project" enum:"${policies}" default:"auto" help:"One of ${enum}."`
	Seed   int    `group:"model" setting:"project" placeholder:"N" help:"Seeds the model's sampling."`
	Goal   string `group:"project" setting:"project" placeholder:"TEXT" help:"What the code should do, for the model."`
	Trace  string `group:"screen" type:"path" placeholder:"FILE" help:"Write the trace here instead of among the past runs."`
	Dump   string `group:"screen" name:"dump-candidates" type:"path" placeholder:"FILE" help:"Append each candidate that is tried, with its features and result, as JSON Lines."`
}
