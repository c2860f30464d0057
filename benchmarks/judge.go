package benchmarks

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"patchpilot/agent/gate"
	"patchpilot/benchmarks/tasks"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/sandbox"
	"patchpilot/tools/workspace"
)

// projectFolder holds the patched project, below the hidden tests. They are thus pytest's root, and
// none of the project's own tests, conftest files or settings take part.
const projectFolder = "_project"

// Judge runs hidden tests, in a tree of their own that exists only once the repair is over.
type Judge struct {
	Python  pytest.Interpreter
	Sandbox *sandbox.Sandbox
}

// Objection says why a patch that has fixed some tests is not right, or returns "". A task without
// hidden tests is judged by its real fix.
func (j Judge) Objection(ctx context.Context, task tasks.Task, changes []patch.Change, fixed []string) (string, error) {
	if task.HiddenTests == 0 {
		return j.unlikeFix(ctx, task, changes, fixed)
	}
	run, err := j.run(ctx, task, changes)
	if err != nil {
		return "", err
	}
	owed := owedTests(run.Results)
	verdict := gate.Judge(gate.Case{Baseline: owed, Checkpoint: owed, Run: run})
	switch failing, passing := run.Failing(), len(run.Passing()); {
	case len(failing) > 0:
		return fmt.Sprintf("hidden tests: %s; %s: %s", run.Tally(), failing[0].ID, failing[0].Message), nil
	case passing < task.HiddenTests:
		return fmt.Sprintf("hidden tests: only %d of the expected %d ran and passed", passing, task.HiddenTests), nil
	case verdict.Ruling != domain.Verified:
		return "hidden tests: " + verdict.Grounds(), nil
	}
	return "", nil
}

// owedTests stands in for a run on the faulty code, which would double the cost: it asks the gate
// to see every test that ran go from failing to passing. Skipped ones are held to the expected count.
func owedTests(results []domain.Test) *domain.Tests {
	owed := &domain.Tests{Results: slices.Clone(results)}
	for i, test := range owed.Results {
		if test.Outcome == domain.Passed {
			owed.Results[i].Outcome = domain.Failed
		}
	}
	return owed
}

func (j Judge) run(ctx context.Context, task tasks.Task, changes []patch.Change) (run *pytest.Run, err error) {
	scratch, remove, err := workspace.Temp()
	if err != nil {
		return nil, err
	}
	defer func() { _ = remove() }() // a later run sweeps up what is left
	root := filepath.Join(scratch, "hidden")
	if err := errors.Join(task.ExtractHidden(root), task.Extract(filepath.Join(root, projectFolder))); err != nil {
		return nil, err
	}
	options := pytest.Options{Args: []string{"--ignore=" + projectFolder}}
	for _, folder := range slices.Concat([]string{".", "src"}, task.PythonPath) {
		options.PythonPath = append(options.PythonPath, path.Join(projectFolder, folder))
	}
	err = j.inCopy(ctx, root, workspace.Rules{Allow: []string{projectFolder}}, options, func(runner *pytest.Runner) error {
		patched, err := runner.Workspace.Revise(movedIntoProject(changes))
		if err == nil {
			run, err = runner.Cold(ctx, patched, nil, nil)
		}
		return err
	})
	return run, err
}

// inCopy lends a runner for a private copy of a project.
func (j Judge) inCopy(ctx context.Context, project string, rules workspace.Rules, options pytest.Options, use func(*pytest.Runner) error) error {
	copied, err := workspace.Open(ctx, project, rules)
	if err != nil {
		return err
	}
	runner, err := pytest.NewRunner(j.Python, copied, j.Sandbox, options)
	if err == nil {
		err = use(runner)
	}
	return errors.Join(err, copied.Close())
}

func movedIntoProject(changes []patch.Change) []patch.Change {
	moved := slices.Clone(changes)
	for i := range moved {
		moved[i].Path = path.Join(projectFolder, moved[i].Path)
	}
	return moved
}
