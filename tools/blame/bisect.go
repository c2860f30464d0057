package blame

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/git"
	"patchpilot/tools/pytest/warm"
)

const (
	mostCommits = 256 // that change a relevant file; with Since, there is no limit worth the name
	mostScanned = 48  // that change a file in which the tests run a function
	stride      = 4   // by which the distance back grows
)

// bisect returns the commit that broke the tests, and those that pass just before it, or nil.
func (f *finder) bisect(ctx context.Context) (*git.Commit, []string, error) {
	var until string
	most := mostCommits
	if f.Since != "" {
		var err error
		if until, err = f.repository.Resolve(ctx, f.Since); err != nil {
			return nil, nil, err
		}
		most *= mostCommits
	}
	// To take back only the lines that the tests run is quicker, and works where they import something newer.
	guilty, fixed, err := f.bisectLine(ctx, "HEAD", until, most)
	if err == nil && (guilty == nil || f.isRefuted(ctx, *guilty)) {
		f.wholeStates = true
		guilty, fixed, err = f.bisectLine(ctx, "HEAD", until, most)
	}
	if err == nil && guilty == nil {
		guilty, fixed, err = f.scan(ctx, until)
	}
	// A merge only brings in what some commit of its branch did, if that branch fails by itself.
	for err == nil && guilty != nil && len(guilty.Parents) > 1 {
		branch, err := f.tryCommit(ctx, guilty.Parents[1])
		if err != nil || len(branch.Fixed) > 0 {
			break
		}
		inner, innerFixed, err := f.bisectLine(ctx, guilty.Parents[1], guilty.Parents[0], most)
		if err != nil || inner == nil {
			break
		}
		guilty, fixed = inner, innerFixed
	}
	return guilty, fixed, err
}

// isRefuted tries the whole source on both sides of a commit. With only some lines taken back, a test can
// pass because the mixture does nothing.
func (f *finder) isRefuted(ctx context.Context, commit git.Commit) bool {
	before, errBefore := f.stateAt(ctx, commit.Parents[0])
	after, errAfter := f.stateAt(ctx, commit.ID)
	results, err := f.try(ctx, before.undoable(), after.undoable())
	if errors.Join(errBefore, errAfter, err) != nil {
		return false
	}
	test := f.test(f.failing[0])
	return len(results[0].Fixed) == 0 && strings.Contains(results[0].Message, test.Message) ||
		len(results[1].Fixed) > 0 && len(results[1].Fixed) >= len(results[0].Fixed)
}

// log lists the commits that change the relevant files, newest first.
func (f *finder) log(ctx context.Context, from, until string, most int) ([]git.Commit, error) {
	paths := lo.Map(f.paths, func(file string, _ int) string { return ":(literal)" + file })
	commits, err := f.repository.Log(ctx, from, until, paths, most)
	return slices.DeleteFunc(commits, func(commit git.Commit) bool { return len(commit.Parents) == 0 }), err
}

// scan takes back one commit at a time, and only what the tests run of it, or may read. That finds what bisection
// cannot: a short good stretch, or one behind a refactoring that old source does not fit.
func (f *finder) scan(ctx context.Context, until string) (*git.Commit, []string, error) {
	narrow := *f
	narrow.states = map[string]state{}
	ran := map[string]bool{}
	for _, test := range f.failing {
		for _, place := range f.coverage.Lines(test) {
			ran[place.Path] = ran[place.Path] || !f.coverage.AtImport(place)
		}
	}
	narrow.paths = lo.Filter(f.paths, func(file string, _ int) bool { return ran[file] })
	if len(narrow.paths) == 0 {
		return nil, nil, nil
	}
	commits, err := narrow.log(ctx, "HEAD", until, mostScanned)
	if err != nil {
		return nil, nil, err
	}
	later, err := narrow.stateAt(ctx, "HEAD")
	for _, commit := range commits {
		before, errBefore := narrow.stateAt(ctx, commit.Parents[0])
		if err = errors.Join(err, errBefore); err != nil {
			break
		}
		own := lo.Filter(lo.Without(before.undoable(), later.hunks...), func(hunk domain.Hunk, _ int) bool { return f.isRun(hunk) || f.isData(ctx, hunk) })
		if later = before; len(own) == 0 {
			continue
		}
		results, err := f.try(ctx, own)
		if err != nil {
			return nil, nil, err
		}
		if len(results[0].Fixed) > 0 && !f.isRefuted(ctx, commit) {
			return &commit, results[0].Fixed, nil
		}
	}
	return nil, nil, err
}

// bisectLine searches the first parents of a commit at which the tests fail. Far enough back they fail
// in another way, for lack of what they test, and any good stretch lies on this side of that.
func (f *finder) bisectLine(ctx context.Context, from, until string, most int) (*git.Commit, []string, error) {
	commits, err := f.log(ctx, from, until, most)
	var fixed []string
	// The tests still fail before commits[bad]. Before commits[far] they pass, if fixed is set, or fail otherwise.
	bad, far := -1, len(commits)
	for err == nil && far-bad > 1 {
		next := (bad + far) / 2
		if far == len(commits) {
			next = min(max(stride*(bad+1)-1, 0), far-1)
		}
		if far == len(commits) && until != "" {
			next = far - 1
		}
		f.Progress(domain.Progress{Text: "trying the source before " + domain.ShortID(commits[next].ID)})
		var result warm.Result
		result, err = f.tryCommit(ctx, commits[next].Parents[0])
		switch {
		case len(result.Fixed) > 0:
			far, fixed = next, result.Fixed
		case fixed == nil && !f.failsAsToday(commits[next].Parents[0], result):
			far = next
		default:
			bad = next
		}
	}
	if err != nil || fixed == nil {
		return nil, nil, err
	}
	return &commits[far], fixed, nil
}

func (f *finder) tryCommit(ctx context.Context, commit string) (warm.Result, error) {
	then, err := f.stateAt(ctx, commit)
	if err != nil {
		return warm.Result{}, err
	}
	hunks := then.undoable()
	if !f.wholeStates {
		hunks = f.run(hunks)
	}
	if len(hunks) == 0 {
		return warm.Result{}, nil
	}
	results, err := f.try(ctx, hunks)
	if err != nil {
		return warm.Result{}, err
	}
	return results[0], nil
}

// failsAsToday says no for a commit that lacks the module in which the test ends, since today's stood in for it.
func (f *finder) failsAsToday(commit string, result warm.Result) bool {
	test := f.test(f.failing[0])
	ended := lo.MaxBy(slices.DeleteFunc(f.coverage.Lines(test.ID), func(place domain.Place) bool { return !slices.Contains(f.paths, place.Path) }),
		func(a, b domain.Place) bool { return f.coverage.LastStep(test.ID, a) > f.coverage.LastStep(test.ID, b) })
	return !slices.Contains(f.states[commit].added, ended.Path) && (result.Message == "" || strings.HasPrefix(result.Message, test.Exception))
}
