package benchmarks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"patchpilot/benchmarks/tasks"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/python"
	"patchpilot/tools/source"
	"patchpilot/tools/workspace"
)

// unlikeFix says how a patch differs from a task's real fix, or returns "" if it is the same code or
// answers alike. Where that cannot be told, the patch does not count as right.
func (j Judge) unlikeFix(ctx context.Context, task tasks.Task, changes []patch.Change, fixed []string) (difference string, err error) {
	fix, err := changesOfFix(task)
	if err != nil || python.Fingerprint(fix) == python.Fingerprint(changes) {
		return "", err
	}
	scratch, remove, err := workspace.Temp()
	if err != nil {
		return "", err
	}
	defer func() { _ = remove() }() // a later run sweeps up what is left
	project := filepath.Join(scratch, "project")
	if err := task.Extract(project); err != nil {
		return "", err
	}
	err = j.inCopy(ctx, project, workspace.Rules{}, pytest.Options{Args: task.Args, PythonPath: task.PythonPath}, func(runner *pytest.Runner) error {
		code := source.Code{Revision: runner.Workspace.Base(), Parser: python.NewParser(j.Python.Path)}
		defer code.Parser.Close()
		upstream, errUpstream := candidateOf(ctx, code, "fix", fix)
		own, errOwn := candidateOf(ctx, code, "patch", changes)
		if err := errors.Join(errUpstream, errOwn); err != nil {
			return err
		}
		pool := warm.Start(runner, code, 1)
		defer pool.Close()
		switch compared, err := pool.Compare(ctx, []domain.Candidate{upstream, own}, fixed); {
		// Inputs on which the fix changes nothing cannot show that the patch does its work.
		case err != nil, compared.Agrees[0][2] == compared.Inputs:
			difference = "it is other code than the real fix, and the two could not be compared"
		case compared.Differs[0][own.ID] != "":
			difference = fmt.Sprintf("it answers %s differently from the real fix", compared.Differs[0][own.ID])
		}
		return ctx.Err()
	})
	return difference, err
}

func changesOfFix(task tasks.Task) (changes []patch.Change, err error) {
	err = fs.WalkDir(task.Fixed, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		before, _ := fs.ReadFile(task.Repository(), name) // the fix may add the file
		after, err := fs.ReadFile(task.Fixed, name)
		changes = append(changes, patch.Change{Path: name, Before: before, After: after})
		return err
	})
	return slices.DeleteFunc(changes, func(change patch.Change) bool { return patch.Same(change.Before, change.After) }), err
}

func candidateOf(ctx context.Context, code source.Code, id string, changes []patch.Change) (domain.Candidate, error) {
	changed, err := code.Revise(changes)
	if err != nil {
		return domain.Candidate{}, err
	}
	edits, err := code.EditsTo(ctx, changed)
	return domain.Candidate{ID: id, Edits: edits}, err
}
