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

// Objection says why a task's hidden tests do not accept a patch, or returns "".
func (j Judge) Objection(ctx context.Context, task tasks.Task, changes []patch.Change) (string, error) {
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

func (j Judge) run(ctx context.Context, task tasks.Task, changes []patch.Change) (_ *pytest.Run, err error) {
	scratch, remove, err := workspace.Temp()
	if err != nil {
		return nil, err
	}
	defer func() { _ = remove() }() // a later run sweeps up what is left
	root := filepath.Join(scratch, "hidden")
	if err := errors.Join(task.ExtractHidden(root), task.Extract(filepath.Join(root, projectFolder))); err != nil {
		return nil, err
	}
	copied, err := workspace.Open(ctx, root, workspace.Rules{Allow: []string{projectFolder}})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, copied.Close()) }()
	patched, err := copied.Revise(movedIntoProject(changes))
	if err != nil {
		return nil, err
	}
	options := pytest.Options{Args: []string{"--ignore=" + projectFolder}}
	for _, folder := range slices.Concat([]string{".", "src"}, task.PythonPath) {
		options.PythonPath = append(options.PythonPath, path.Join(projectFolder, folder))
	}
	runner, err := pytest.NewRunner(j.Python, copied, j.Sandbox, options)
	if err != nil {
		return nil, err
	}
	return runner.Cold(ctx, patched, nil, nil)
}

func movedIntoProject(changes []patch.Change) []patch.Change {
	moved := slices.Clone(changes)
	for i := range moved {
		moved[i].Path = path.Join(projectFolder, moved[i].Path)
	}
	return moved
}
