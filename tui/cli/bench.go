package cli

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"patchpilot/agent"
	"patchpilot/agent/event"
	"patchpilot/agent/policy"
	"patchpilot/benchmarks"
	"patchpilot/benchmarks/results"
	"patchpilot/benchmarks/tasks"
	"patchpilot/model"
	"patchpilot/tools"
	"patchpilot/tools/safe"
)

type benchCommand struct {
	Mine   benchMineCommand   `cmd:"" help:"Make tasks of the bugs that a repository's commits have fixed."`
	Run    benchRunCommand    `cmd:"" help:"Measure repairs on suites of tasks."`
	Fit    benchFitCommand    `cmd:"" help:"Measure how well faulty lines are ranked, and fit the weights to tasks with known fixes."`
	Report benchReportCommand `cmd:"" help:"Merge benchmark results and report on them."`
}

type benchRunCommand struct {
	Suites    []string         `arg:"" optional:"" name:"suite" default:"builtin" sep:"none" help:"builtin (the default), a folder of task.json files, a catalog, or a QuixBugs checkout."`
	Out       string           `required:"" placeholder:"RESULTS" help:"The folder for the results. Runs that it already holds are not repeated."`
	Task      []string         `aliases:"tasks" placeholder:"GLOB" help:"Run only the tasks whose IDs match. Repeatable."`
	Condition []string         `aliases:"conditions,policy" placeholder:"NAME" help:"Any of one-shot, no-retry, fixed, agent, reflect, search, auto. By default all of them, or search alone if there is no model."`
	Jobs      positive         `default:"1" placeholder:"N" help:"Repairs at a time (${default}). They share the cores, so each takes longer."`
	Shard     benchmarks.Shard `placeholder:"I/N" help:"Run only the Ith of N equal parts, counting from 1."`
	Seed      int              `group:"model" setting:"project" placeholder:"N" help:"Seeds the model's sampling."`
	Headless  bool             `group:"screen" help:"No screen: a line for each run on stderr. Implied without a terminal."`
	pythonFlags
	evidenceFlags
	modelFlags
	budgetFlags
	sandboxFlags
	lookFlags
}

// Help is shown by kong.
func (*benchRunCommand) Help() string {
	return `Examples:

	patchpilot bench run --out results
	patchpilot bench run ../QuixBugs --condition search,auto --out quixbugs
	patchpilot bench run --task 'ca*' --shard 2/4 --out part-2`
}

func (c *benchRunCommand) Run(ctx context.Context, call *invocation) error {
	if len(call.pytestArgs) > 0 {
		fmt.Fprintln(os.Stderr, "Your pytest arguments are not used: each task has its own test_command.")
	}
	bench := benchmarks.Bench{Shard: c.Shard, Store: results.Store(c.Out), Machine: results.ThisMachine()}
	all, err := tasks.Load(c.Suites...)
	if err != nil {
		return err
	}
	if bench.Tasks, err = tasks.Select(all, c.Task); err != nil {
		return err
	}
	config := c.model(call)
	var found model.Info
	if bench.Conditions, found, err = c.conditions(ctx, config); err != nil {
		return err
	}
	setup, err := provision(ctx, c.pythonFlags, c.sandboxFlags)
	if err != nil {
		return err
	}
	if c.Jobs > 1 {
		setup.Workers = max(1, runtime.GOMAXPROCS(0)/int(c.Jobs))
	}
	config.Name = found.Name
	bench.Settings = results.Settings{Version: versionName(), Model: found.Name, Window: found.Window, Seed: c.Seed, Budget: c.budget(), MinEvidence: c.MinEvidence}
	bench.Machine.Python, bench.Machine.Sandbox, bench.Machine.Jobs = setup.Python.Label, setup.Sandbox.Label(), int(c.Jobs)
	bench.Repair = benchRepair(setup, config, c.Seed)
	bench.Judge = benchmarks.Judge{Python: setup.Python, Sandbox: setup.Sandbox}
	return c.watch(ctx, bench)
}

// conditions settles what runs, and with which model. The Info is empty if there is none.
func (c *benchRunCommand) conditions(ctx context.Context, config model.Config) ([]benchmarks.Condition, model.Info, error) {
	chosen, err := benchmarks.SelectConditions(c.Condition)
	usesModel := func(condition benchmarks.Condition) bool { return policy.UsesModel(condition.Policy) }
	needsModel := func(condition benchmarks.Condition) bool { return policy.NeedsModel(condition.Policy) }
	if err != nil || !slices.ContainsFunc(chosen, usesModel) {
		return chosen, model.Info{}, err
	}
	client, err := model.Connect(config)
	if err == nil {
		err = client.Check(ctx)
	}
	switch {
	case err == nil:
		if info := client.Info(); info.Remote {
			fmt.Fprintln(os.Stderr, "The tasks' code is sent to", safe.Line(info.Endpoint))
		}
		return chosen, client.Info(), nil
	case ctx.Err() != nil || config.Name != "" || config.URL != "" || len(c.Condition) > 0 && slices.ContainsFunc(chosen, needsModel):
		return nil, model.Info{}, err
	case len(c.Condition) == 0:
		chosen = slices.DeleteFunc(chosen, usesModel) // without a model, auto would only repeat search
	}
	fmt.Fprintf(os.Stderr, "Running only what needs no model (%s): %s\n", strings.Join(benchmarks.ConditionNames(chosen), ", "), safe.Line(err.Error()))
	return chosen, model.Info{}, nil
}

// benchRepair runs the agent as `fix --headless` does, but shows nothing.
func benchRepair(shared tools.Setup, config model.Config, seed int) benchmarks.Repair {
	return func(ctx context.Context, order benchmarks.Job) error {
		work := taskJob(shared, order.Task)
		work.Project = order.Project
		trace, err := event.CreateTrace(order.Trace)
		if err != nil {
			return err
		}
		box := tools.New(work.Setup)
		defer closeTools(box)
		link := agent.Start(ctx, agent.Config{
			Started: work.started(order.Budget, seed), Trace: trace, Tools: box, Policy: order.Policy, Model: config, Mode: event.AutoMode,
			MinEvidence: order.MinEvidence,
		})
		for range link.Events { //nolint:revive // the channel closes when the run is over
		}
		return nil
	}
}
