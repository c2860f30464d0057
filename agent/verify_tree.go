package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/agent/gate"
	"patchpilot/tools"
	"patchpilot/tools/domain"
	"patchpilot/tools/git"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/source"
)

// VerifyTree puts the project as it is through the gate, against a revision of its repository.
// It also returns the run of the project. Progress may be nil.
func VerifyTree(ctx context.Context, box *tools.Toolbox, base string, progress func(domain.Progress)) (review domain.Review, tests *domain.Tests, err error) {
	repository, err := git.Open(ctx, box.Project)
	if err != nil {
		return review, nil, fmt.Errorf("there is no revision to compare with: %w", err)
	}
	commit, err := repository.Resolve(ctx, base)
	if err != nil {
		return review, nil, err
	}
	if err := box.Open(ctx); err != nil {
		return review, nil, err
	}
	back, left, err := box.ChangesBackTo(ctx, repository, commit)
	if err != nil {
		return review, nil, err
	}
	runs := treeRuns{box: box, progress: progress, made: map[string]*pytest.Run{}}
	tree, err := runs.all(ctx, back)
	if err != nil {
		return review, nil, err
	}
	tree.Left = left
	review, err = gate.JudgeTree(ctx, tree)
	review.Base, review.Files = domain.ShortID(commit), len(back)+len(left)
	return review, &tree.New.Run.Tests, err
}

// treeRuns runs each mix of old and new files once, however many parts it plays.
type treeRuns struct {
	box      *tools.Toolbox
	progress func(domain.Progress)
	made     map[string]*pytest.Run // by the revision's hash
}

type suiteRunner func(context.Context, tools.Situation) (*pytest.Run, error)

func (r treeRuns) all(ctx context.Context, back []patch.Change) (tree gate.Tree, err error) {
	// Today's files go first, since the first run checks the environment.
	tree.New, err = r.version(ctx, nil, r.box.RunSuite)
	isEmpty := errors.Is(err, pytest.ErrNoTests) // which the change may be to blame for
	if err != nil && !isEmpty {
		return tree, err
	}
	if tree.Old, err = r.version(ctx, back, r.box.RunSuite); err != nil {
		return tree, err
	}
	if isEmpty && len(tree.Old.Run.Results) == 0 {
		return tree, pytest.ErrNoTests
	} else if isEmpty {
		tree.New.Run = &pytest.Run{}
		r.made[tree.New.Hash()] = tree.New.Run
	}
	// Only now is every file known in which pytest finds tests.
	tests, code := lo.FilterReject(back, func(change patch.Change, _ int) bool { return tree.IsTest(change.Path) })
	if !slices.ContainsFunc(tests, gate.BearsOnTests) {
		tests, code = nil, back
	}
	if tree.OldSource, err = r.version(ctx, code, r.box.RunOnce); err != nil {
		return tree, err
	}
	tree.OldTests, err = r.version(ctx, tests, r.box.RunSuite)
	tree.Again = func() (*pytest.Run, error) { return r.box.RunOnce(ctx, r.at(tree.Old.Code)) }
	return tree, err
}

func (r treeRuns) version(ctx context.Context, back []patch.Change, run suiteRunner) (v gate.Version, err error) {
	if v.Code, err = r.box.Earlier(back); err != nil {
		return v, err
	}
	if v.Run = r.made[v.Hash()]; v.Run != nil {
		return v, nil
	}
	if v.Run, err = run(ctx, r.at(v.Code)); err != nil {
		return v, err
	}
	// If pytest's arguments name a new file, the old revision has no such tests. That is no failure.
	v.Run.Results = slices.DeleteFunc(v.Run.Results, func(test domain.Test) bool {
		return test.ID == pytest.StartupID && strings.Contains(test.Message+test.Detail, "not found: ")
	})
	r.made[v.Hash()] = v.Run
	return v, nil
}

func (r treeRuns) at(code source.Code) tools.Situation {
	now := tools.At(code)
	if r.progress != nil {
		now.Progress = r.progress
	}
	return now
}
