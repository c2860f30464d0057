package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"text/tabwriter"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tools/safe"
	"patchpilot/tui"
	"patchpilot/tui/cli/history"
	"patchpilot/tui/plain"
)

type runArg struct {
	Name string `arg:"" name:"run" optional:"" predictor:"run" help:"A run's id, or a trace file. By default the last run of this project."`
}

func here() string {
	dir, _ := os.Getwd() // without it, we are in no project
	dir, _ = filepath.EvalSymlinks(dir)
	return dir
}

func (a runArg) path() (string, error) { return history.Default().Find(a.Name, here()) }

// ownPath is path for the commands that write: another project's run has to be named.
func (a runArg) ownPath(choose func(runs []string) string) (string, error) {
	if a.Name != "" {
		return a.path()
	}
	runs, err := history.Default().OfProject(here())
	if err != nil {
		return "", err
	}
	return choose(runs), nil
}

func (a runArg) read() (*event.Trace, error) {
	path, err := a.path()
	if err != nil {
		return nil, err
	}
	return event.ReadTrace(path)
}

func checkProject(state *event.State) error {
	if _, err := os.Stat(state.Project); err != nil {
		return fmt.Errorf("run %s was a demo, or its project (%s) is gone; patchpilot replay still shows it, and patchpilot runs lists the others", state.Run, state.Project)
	}
	return nil
}

const runsListed = 20

type runsCommand struct {
	All   bool `help:"List every run, not only the newest 20."`
	Clear bool `help:"Remove every stored run."`
}

func (c *runsCommand) Run() error {
	store := history.Default()
	if c.Clear {
		removed, err := store.Clear()
		fmt.Printf("Removed %s from %s\n", domain.Count(removed, "run"), store.Dir)
		return err
	}
	paths := store.List()
	if len(paths) == 0 {
		fmt.Fprintln(os.Stderr, "There are no past runs. Try: patchpilot demo")
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RUN\tWHEN\tPROJECT\tSTEPS\tTIME\tRESULT")
	for i, path := range paths {
		if i == runsListed && !c.All {
			defer fmt.Fprintf(os.Stderr, "%d older; --all lists them\n", len(paths)-i)
			break
		}
		fmt.Fprintf(table, "%s\t%s\n", history.ID(path), describeRun(path))
	}
	return table.Flush()
}

func describeRun(path string) string {
	trace, err := event.ReadTrace(path)
	if err != nil || len(trace.Events) == 0 {
		return "\t\t\t\tunreadable"
	}
	state := event.Fold(trace.Events)
	result := plain.Result(state)
	switch {
	case trace.Altered > 0:
		result = "altered"
	case trace.Cut && event.InUse(path):
		result = "running"
	case len(state.InProject().Changes) > 0:
		result += ", written"
	}
	when := trace.Events[0].Time.Local().Format("Jan _2 15:04")
	return fmt.Sprintf("%s\t%s\t%d\t%.1fs\t%s", when, safe.Line(state.Title), state.Spent.Steps, state.Spent.Seconds, result)
}

type replayCommand struct {
	runArg
	outputFlags
	lookFlags
}

func (c *replayCommand) Run(ctx context.Context) error {
	trace, err := c.read()
	if err != nil {
		return err
	}
	if c.onScreen() && len(trace.Events) > 0 {
		err = tui.Replay(ctx, trace, c.options())
	} else {
		err = plain.Output{Stdout: os.Stdout, Stderr: os.Stderr, JSON: c.JSON, ToTerminal: isTerminal(os.Stdout)}.Replay(trace.Events)
	}
	return cmp.Or(err, problemWith(trace))
}

func problemWith(trace *event.Trace) error {
	if problem := trace.Problem(); problem != "" {
		return errors.New(problem)
	}
	return nil
}

type exportCommand struct {
	runArg
	Format string `enum:"markdown,json,github" default:"markdown" help:"A page for a pull request (markdown), the summary for scripts (json), or annotations for GitHub Actions (github)."`
}

func (c *exportCommand) Run() error {
	trace, err := c.read()
	if err != nil {
		return err
	}
	if trace.Altered > 0 {
		return problemWith(trace)
	}
	switch state := event.Fold(trace.Events); c.Format {
	case "json":
		err = plain.NewReport(state).Write(os.Stdout)
	case "github":
		_, err = fmt.Print(plain.Annotations(plain.NewReport(state), inWorkspace(state.Project)))
	default:
		_, err = fmt.Print(plain.Markdown(state))
	}
	return err
}

// inWorkspace returns a project's folder as seen from the checkout of a GitHub Actions job, or "".
func inWorkspace(project string) string {
	checkout, _ := filepath.EvalSymlinks(os.Getenv("GITHUB_WORKSPACE"))
	if folder, err := filepath.Rel(checkout, project); err == nil && filepath.IsLocal(folder) {
		return folder
	}
	return ""
}
