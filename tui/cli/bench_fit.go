package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"patchpilot/benchmarks"
	"patchpilot/benchmarks/fit"
	"patchpilot/benchmarks/tasks"
	"patchpilot/tools"
	"patchpilot/tools/domain"
	"patchpilot/tools/locate"
	"patchpilot/tools/safe"
	"patchpilot/tools/search/rank"
)

type benchFitCommand struct {
	Suites []string `arg:"" name:"suite" sep:"none" help:"A folder of tasks with their real fixes, as bench mine writes."`
	Out    string   `required:"" placeholder:"DIR" help:"The folder for weights.json and each task's suspect lines. Those that it already holds are reused."`
	pythonFlags
	sandboxFlags
}

func (c *benchFitCommand) Run(ctx context.Context) error {
	all, err := tasks.Load(c.Suites...)
	if err != nil {
		return err
	}
	setup, err := provision(ctx, c.pythonFlags, c.sandboxFlags)
	if err := errors.Join(err, os.MkdirAll(filepath.Join(c.Out, "lines"), 0o755)); err != nil {
		return err
	}
	var bugs []fit.Bug
	for _, task := range all {
		switch bug, err := c.suspects(ctx, setup, task); {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			fmt.Fprintln(os.Stderr, safe.Line(fmt.Sprintf("%s is left out: %v", task.ID, err)))
		default:
			fmt.Fprintln(os.Stderr, safe.Line(task.ID), " ", domain.Count(len(bug.Lines), "suspect line"))
			bugs = append(bugs, bug)
		}
	}
	if len(bugs) == 0 {
		return errors.New("no task could be used; make some with bench mine")
	}
	return c.fit(bugs)
}

func (c *benchFitCommand) suspects(ctx context.Context, setup tools.Setup, task tasks.Task) (bug fit.Bug, err error) {
	switch {
	case task.Broken != nil:
		return bug, task.Broken
	case task.Fixed == nil:
		return bug, errors.New("it has no fixed_root")
	}
	kept := filepath.Join(c.Out, "lines", url.PathEscape(task.ID)+".json")
	if data, err := os.ReadFile(kept); err == nil && json.Unmarshal(data, &bug) == nil {
		return bug, nil
	}
	if bug, err = benchmarks.Suspects(ctx, taskJob(setup, task).Setup, task); err != nil {
		return bug, err
	}
	data, err := json.Marshal(bug)
	return bug, errors.Join(err, os.WriteFile(kept, data, 0o644))
}

func (c *benchFitCommand) fit(bugs []fit.Bug) error {
	weights := rank.Default().Weights()
	start := weights.Factors
	unseen, errUnseen := fit.CrossValidate(bugs, start, locate.Scaling)
	fitted, errFitted := fit.Weights(bugs, start, locate.Scaling)
	weights.Factors = fitted
	file := filepath.Join(c.Out, "weights.json")
	if err := errors.Join(errUnseen, errFitted); err != nil {
		return fmt.Errorf("cannot fit the weights: %w", err)
	}
	if err := os.WriteFile(file, weights.JSON(), 0o644); err != nil {
		return err
	}
	_, err := fmt.Printf("A faulty function, in %s:\n  in a random order:             %s\n  with the built-in weights:     %s\n  fitted to the other projects:  %s\nWrote %s\n",
		domain.Count(len(bugs), "bug"), fit.ByChance(bugs), fit.Measure(bugs, start), unseen, safe.Line(file))
	return err
}
