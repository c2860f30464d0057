package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"patchpilot/benchmarks"
	"patchpilot/tools/domain"
	"patchpilot/tools/safe"
)

type benchMineCommand struct {
	Repositories []string `arg:"" name:"repository" type:"existingdir" sep:"none" help:"A git checkout of a Python project."`
	Out          string   `required:"" placeholder:"SUITE" help:"The folder for the tasks. Those that it already holds are kept."`
	Each         positive `default:"8" placeholder:"N" help:"Bugs to take from each repository (${default})."`
	Commits      positive `default:"600" placeholder:"N" help:"How many commits to look at (${default})."`
	pythonFlags
	sandboxFlags
}

// Help is shown by kong.
func (*benchMineCommand) Help() string {
	return `Examples:

	patchpilot bench mine . --python .venv --out suite
	patchpilot bench run suite --python .venv --out results`
}

func (c *benchMineCommand) Run(ctx context.Context, call *invocation) error {
	setup, err := provision(ctx, c.pythonFlags, c.sandboxFlags)
	if err != nil {
		return err
	}
	miner := benchmarks.Miner{
		Judge: benchmarks.Judge{Python: setup.Python, Sandbox: setup.Sandbox}, Pytest: c.pytest(call.pytestArgs),
		Out: c.Out, Each: int(c.Each), Commits: int(c.Commits), Say: func(line string) { fmt.Fprintln(os.Stderr, safe.Line(line)) },
	}
	total := 0
	for _, repository := range c.Repositories {
		found, err := miner.Mine(ctx, repository)
		if err != nil {
			return fmt.Errorf("cannot mine %s: %w", repository, err)
		}
		total += found
	}
	if total == 0 {
		return errors.New("no commit made a task; check that --python has the project's dependencies, or raise --commits")
	}
	miner.Say(fmt.Sprintf("%s in %s", domain.Count(total, "task"), c.Out))
	return nil
}
