package tools

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/git"
	"patchpilot/tools/pytest"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/workspace"
)

// A toolbox follows its project like this: Look finds what has been saved, Advance makes that the
// Base, RunAffected gives a first answer, Learn takes in the full run, and Study prepares for the
// next save. Look may be called beside a repair. The others take turns, and Advance needs the box to itself.

// Save is the project as it is now.
type Save struct {
	*workspace.Workspace
	Paths []string // that differ from the Base, and could matter to a test
}

// Look takes a snapshot of the project. Outputs are absolute paths at or below which tests or
// PatchPilot write, so that only a change of code or settings counts there.
func (box *Toolbox) Look(ctx context.Context, outputs ...string) (Save, error) {
	now, err := box.Base.Workspace.Refresh(ctx)
	if err != nil {
		return Save{}, err
	}
	changed := slices.DeleteFunc(now.Base().ChangedSince(box.Base.Revision), workspace.IsLitter)
	program, data := lo.FilterReject(changed, func(path string, _ int) bool { return workspace.IsProgram(path) })
	data = slices.DeleteFunc(data, func(path string) bool {
		return slices.ContainsFunc(outputs, func(output string) bool {
			inside, err := filepath.Rel(output, filepath.Join(now.Project(), path))
			return err == nil && filepath.IsLocal(inside)
		})
	})
	return Save{now, append(program, lo.Without(data, git.Ignored(ctx, now.Project(), data)...)...)}, ctx.Err()
}

// Advance makes a save the Base. The workers live on, unless pytest would now start differently.
func (box *Toolbox) Advance(save Save) {
	earlier := box.Base
	if earlier.Workspace.Branch() != save.Branch() {
		box.Green = nil // what passed on another branch is no earlier state of this one
	}
	runner, same := box.runner.For(save.Workspace)
	box.runner, box.Base.Revision = runner, save.Base()
	box.reach.Age()
	for _, path := range save.Paths {
		before, _ := earlier.Read(path) // a file that is missing has no lines
		after, _ := box.Base.Read(path)
		// The person's arguments may leave a new file out.
		box.reach.Edit(path, string(before), string(after), before == nil && workspace.HoldsTests(path) && len(box.Pytest.Args) == 0)
	}
	if scouting := box.scout != nil; !same || slices.ContainsFunc(save.Paths, workspace.StartsPytest) {
		box.stopWorkers()
		if box.startWorkers(); scouting {
			box.scout = warm.NewScout(box.runner, box.Base)
		}
	}
}

// Learn takes in a full cold run of the Base.
func (box *Toolbox) Learn(tests *domain.Tests) {
	if box.reach.Learn(tests); tests.Green() && len(tests.Passing()) > 0 {
		box.Green = box.Base.Revision
	}
}

// Known returns the run that was given to Learn last, or nil.
func (box *Toolbox) Known() *domain.Tests { return box.reach.Cold() }

// Study finds which functions the tests run, and readies a worker for RunAffected. It must follow
// Learn on the same Base. What it has found before it is cancelled is kept.
func (box *Toolbox) Study(ctx context.Context) error {
	if box.scout == nil {
		box.scout = warm.NewScout(box.runner, box.Base)
	}
	box.scout.CatchUp(box.Base)
	return errors.Join(box.pool.At(box.Base).Survey(ctx, &box.reach), box.scout.Wait(ctx))
}

// RunAffected runs the tests on which the saves since Learn bear, in a warm worker, so its results
// are no verdict. It gives the results so far to a function that says whether to go on.
func (box *Toolbox) RunAffected(ctx context.Context, goOn func([]domain.Test) bool) error {
	files := box.Base.Files()
	tests := slices.DeleteFunc(box.reach.Affected(), func(test domain.Test) bool {
		_, exists := slices.BinarySearch(files, pytest.FileOf(test.ID))
		return !exists
	})
	if len(tests) == 0 {
		return nil
	}
	if box.scout == nil {
		box.scout = warm.NewScout(box.runner, box.Base)
	}
	masked := 0
	return box.scout.Run(ctx, box.Base, box.Known(), tests, func(results []domain.Test) bool {
		for ; masked < len(results); masked++ {
			box.redactTest(&results[masked])
		}
		return goOn(results)
	})
}

// SyntaxError returns the first of some files of the Base that is Python and does not compile, or nil.
func (box *Toolbox) SyntaxError(ctx context.Context, paths []string) *domain.SyntaxError {
	for _, path := range paths {
		if !strings.HasSuffix(path, ".py") {
			continue
		}
		text, err := box.Base.Text(ctx, path)
		if err != nil {
			continue // it is gone, or the tests will say what is wrong with it
		}
		if complaint, _ := box.Base.Parser.Check(ctx, text); complaint != nil {
			box.mask(&text, &complaint.Message)
			return &domain.SyntaxError{Place: domain.Place{Path: path, Line: complaint.Line}, Column: complaint.Column, Message: complaint.Message, Text: text}
		}
	}
	return nil
}
