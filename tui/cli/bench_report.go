package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"patchpilot/benchmarks"
	"patchpilot/benchmarks/results"
	"patchpilot/benchmarks/summary"
	"patchpilot/tools/safe"
	"patchpilot/tui/benchview"
)

type benchReportCommand struct {
	Results []results.Store `arg:"" sep:"none" help:"Folders that bench run wrote, such as one for each shard."`
	Out     string          `placeholder:"DIR" help:"Where to write the report's files. By default, the first of the folders."`
}

func (c *benchReportCommand) Run() error {
	dir := cmp.Or(c.Out, string(c.Results[0]))
	written, err := writeBenchReport(dir, c.Results...)
	if err != nil {
		return err
	}
	return printBenchReport(dir, written)
}

func writeBenchReport(dir string, stores ...results.Store) (*summary.Summary, error) {
	runs, err := results.Merge(stores...)
	if err != nil {
		return nil, err
	}
	sum := summary.New(runs, benchmarks.ConditionNames(benchmarks.Conditions))
	return sum, sum.Write(dir)
}

func printBenchReport(dir string, written *summary.Summary) error {
	if _, err := fmt.Print(written.Text()); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "\nWrote %s, %s, %s and %s in %s\n", summary.MarkdownFile, summary.CSVFile, summary.JSONFile, summary.ChartFile, safe.Line(dir))
	return nil
}

// watch runs a benchmark before the front end that the flags call for, and then reports on it.
func (c *benchRunCommand) watch(ctx context.Context, bench benchmarks.Bench) error {
	plan, err := bench.Plan()
	if err != nil {
		return err
	}
	if len(plan.Keys()) == 0 {
		fmt.Fprintln(os.Stderr, "This shard has nothing to do: there are more shards than tasks.")
		return nil
	}
	board := benchview.NewBoard(plan.Keys())
	var written *summary.Summary
	run := func(ctx context.Context, watch func(results.Update)) (err error) {
		defer board.End()
		if err = plan.Run(ctx, watch); err == nil {
			written, err = writeBenchReport(c.Out, bench.Store)
		}
		return err
	}
	if (outputFlags{Headless: c.Headless}).onScreen() {
		subject := strings.Join(c.Suites, ", ") + "  " + cmp.Or(bench.Settings.Model, "no model")
		err = behindScreen(ctx,
			func(ctx context.Context) error { return run(ctx, board.Update) },
			func(ctx context.Context) error { return benchview.Show(ctx, board, bench.Store, subject, c.options()) })
	} else {
		err = run(ctx, benchview.Lines(os.Stderr, board))
	}

	if errors.Is(err, context.Canceled) {
		finished, total := board.Progress()
		fmt.Fprintf(os.Stderr, "Stopped after %d of %d runs. The same command carries on from here.\n", finished, total)
	}
	if err != nil {
		return err
	}
	if err := printBenchReport(c.Out, written); err != nil {
		return err
	}
	if !slices.ContainsFunc(written.Runs, results.Run.Measured) {
		return errors.New("nothing could be measured; the report says why")
	}
	return nil
}

// behindScreen does work while a screen is shown. Leaving the screen stops the work, and a failure
// of the work closes the screen. Work that is complete leaves it open.
func behindScreen(parent context.Context, work, screen func(context.Context) error) error {
	ctx, stop := context.WithCancel(parent)
	defer stop()
	result := make(chan error, 1)
	go func() {
		err := work(ctx)
		if err != nil {
			stop()
		}
		result <- err
	}()
	shown := screen(ctx)
	stop()
	if err := <-result; errors.Is(shown, context.Canceled) || shown == nil {
		return err
	}
	return shown
}
