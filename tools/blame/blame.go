// Package blame finds the change that made tests fail: the last state in which they passed, the
// commit after it, and the fewest hunks that are to blame. Old source runs against today's tests, on
// warm workers. Start at Find.
package blame

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"patchpilot/tools/change"
	"patchpilot/tools/domain"
	"patchpilot/tools/git"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/source"
	"patchpilot/tools/workspace"
)

const (
	mostTests  = 4 // failing ones, that each state is tried on
	mostDrifts = 3
	// Old source may take more steps than today's, which can have crashed early.
	patience = 2
)

// Request is a revision whose tests fail.
type Request struct {
	Code     source.Code
	Pool     *warm.Pool
	Tests    *domain.Tests
	Since    string              // a commit at which the tests passed, or "" to look for one
	Green    *workspace.Revision // an earlier snapshot on which they passed, or nil; it is tried before any commit
	Progress func(domain.Progress)
}

type finder struct {
	Request
	repository  history
	coverage    *warm.Coverage
	failing     []string
	paths       []string         // the files that could matter to those tests
	states      map[string]state // by commit
	wholeStates bool             // bisection takes back all of a commit's differences, not only those that the tests run
}

// Find never fails for want of history: the result's Note says what was missing.
func Find(ctx context.Context, request Request) (*domain.Blame, error) {
	repository, err := git.Open(ctx, request.Code.Workspace.Project())
	if err != nil && request.Green == nil {
		return &domain.Blame{Note: err.Error()}, ctx.Err()
	}
	f := &finder{Request: request, repository: history{repository, request.Green, request.Code.Revision}, states: map[string]state{}}
	found, err := f.find(ctx)
	if err != nil {
		return &domain.Blame{Note: "the history could not be searched: " + err.Error()}, ctx.Err()
	}
	return found, nil
}

func (f *finder) find(ctx context.Context) (found *domain.Blame, err error) {
	failing := warm.Spread(f.Tests.Repairable(), 1)
	f.failing = domain.IDs(failing[:min(len(failing), mostTests)])
	if f.coverage, err = f.Pool.CoverOnly(ctx, f.Tests, f.failing); err != nil {
		return nil, err
	}
	f.paths = f.relevantPaths()

	if found, err = f.blameSinceGreen(ctx); found != nil || err != nil {
		return found, err
	}
	if found, err = f.blameUncommitted(ctx); err != nil {
		return nil, err
	}
	if len(found.Tests) > 0 {
		return f.explain(ctx, found, "HEAD", ""), nil
	}
	found.Updated = f.testsChanged(ctx, "HEAD", nil)
	// A new test of new code has no past. The slip is then likeliest in the lines of the change that it runs.
	if found.Updated && f.Since == "" && len(f.run(found.Hunks)) > 0 {
		found.Note, found.Crashes = "the failing tests are new or changed, and run the uncommitted change", f.crashes(ctx)
		f.suspect(found.Hunks)
		return found, nil
	}
	guilty, fixed, err := f.bisect(ctx)
	if err != nil || guilty == nil {
		return &domain.Blame{Note: f.whyNot(found.Updated)}, err
	}
	if found, err = f.blameCommit(ctx, *guilty, fixed); err != nil {
		return nil, err
	}
	return f.explain(ctx, found, guilty.Parents[0], guilty.ID), nil
}

// blameUncommitted returns the hunks since HEAD. Those since the index are suspected first.
func (f *finder) blameUncommitted(ctx context.Context) (*domain.Blame, error) {
	head, err := f.stateAt(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	index, err := f.stateAt(ctx, git.Index)
	if err != nil {
		return nil, err
	}
	if len(index.undoable()) > 0 && !slices.Equal(index.hunks, head.hunks) {
		if found, err := f.blameAmong(ctx, index, git.Index); err != nil || len(found.Tests) > 0 {
			return found, err
		}
	}
	return f.blameAmong(ctx, head, "HEAD")
}

// blameAmong marks the guilty hunks, if to undo some makes a failing test pass.
func (f *finder) blameAmong(ctx context.Context, since state, name string) (*domain.Blame, error) {
	found := &domain.Blame{Hunks: slices.Clone(since.hunks)}
	guilty, fixed, err := f.minimise(ctx, since.undoable())
	for i, hunk := range found.Hunks {
		found.Hunks[i].Guilty = slices.Contains(guilty, hunk)
	}
	if found.Tests = fixed; len(fixed) > 0 {
		found.Good = name
	}
	return found, err
}

// blameCommit looks among the differences between the commit's parent and today, so that the hunks
// can be undone as they stand. Those that later commits made are left out unless they are guilty.
func (f *finder) blameCommit(ctx context.Context, commit git.Commit, fixed []string) (*domain.Blame, error) {
	before, err := f.stateAt(ctx, commit.Parents[0])
	if err != nil {
		return nil, err
	}
	after, err := f.stateAt(ctx, commit.ID)
	if err != nil {
		return nil, err
	}
	f.failing = fixed
	isLater := func(hunk domain.Hunk) bool { return slices.Contains(after.hunks, hunk) }
	name := domain.ShortID(commit.Parents[0])
	found, err := f.blameAmong(ctx, state{hunks: slices.DeleteFunc(slices.Clone(before.hunks), isLater), added: before.added}, name)
	if err == nil && len(found.Tests) == 0 {
		found, err = f.blameAmong(ctx, before, name)
		found.Hunks = slices.DeleteFunc(found.Hunks, func(hunk domain.Hunk) bool { return isLater(hunk) && !hunk.Guilty })
	}
	found.Good, found.Commit = name, &commit.Commit
	return found, err
}

// explain adds how the good run differs from the bad one, and whether the change looks meant.
// The change runs from the good commit to another or, if that is "", to today.
func (f *finder) explain(ctx context.Context, found *domain.Blame, good, commit string) *domain.Blame {
	guilty := found.Guilty()
	if len(guilty) == 0 {
		return &domain.Blame{Note: "the tests pass before " + found.Culprit() + ", but not in every run"}
	}
	drifts, _ := f.Pool.Drift(ctx, domain.Undo(guilty), found.Tests[:1]) // the hunks are worth having without
	for _, drift := range drifts[:min(len(drifts), mostDrifts)] {
		drift.Before, drift.After = drift.After, drift.Before
		found.Drifts = append(found.Drifts, drift)
	}
	found.Updated, found.Crashes = f.testsChanged(ctx, good, guilty), f.crashes(ctx)
	if !found.Crashes && len(found.Tests) == len(f.failing) {
		found.Intent = f.intent(ctx, found, good, commit)
		found.OnlyRevert = change.Read(ctx, f.Code, found).LeavesNothingToMend(ctx)
	}
	return found
}

func (f *finder) whyNot(testIsNew bool) string {
	earlier := cmp.Or(f.Since, "the earlier commits tried")
	switch exception := f.test(f.failing[0]).Exception; {
	case len(f.states) <= 2 && len(f.states["HEAD"].hunks) == 0 && f.Since == "":
		return "no commit has changed the source that the failing tests run"
	case testIsNew:
		return "the failing test is new or changed, and fails with the source of " + earlier + " too"
	case exception == "ImportError", exception == "ModuleNotFoundError", strings.HasSuffix(exception, "Warning"):
		return "the tests fail with the source of " + earlier + " too, so the cause may be a dependency or the version of Python"
	}
	return "the tests fail with the source of " + earlier + " too, so the cause is older, or in the environment"
}

func (f *finder) test(id string) domain.Test {
	return f.Tests.Results[slices.IndexFunc(f.Tests.Results, func(test domain.Test) bool { return test.ID == id })]
}

// try runs the failing tests with each set of hunks undone.
func (f *finder) try(ctx context.Context, sets ...[]domain.Hunk) ([]warm.Result, error) {
	trials := make([]warm.Trial, len(sets))
	for i, hunks := range sets {
		trials[i] = warm.Trial{Edits: domain.Undo(hunks), Failing: f.failing, All: true, Patience: patience}
	}
	results, err := f.Pool.Try(ctx, trials)
	for i := range results {
		results[i].Fixed = append(results[i].Fixed, results[i].Imported...)
	}
	return results, err
}
