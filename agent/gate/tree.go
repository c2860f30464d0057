package gate

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/source"
)

// Version is a revision with its full run.
type Version struct {
	source.Code
	Run *pytest.Run
}

// Tree is all that the review of a working tree rests on.
type Tree struct {
	Old, New  Version
	OldSource Version // under the new tests
	OldTests  Version // on the new source
	Left      []string
	Again     func() (*pytest.Run, error) // runs Old once more, as for Case.Again
}

// IsTest reports whether a file judges the code, before the change or after it.
func (t Tree) IsTest(file string) bool { return t.New.Workspace.IsTest(file) || t.Old.IsTest(file) }

// JudgeTree rules on a change that, unlike a patch, may touch the tests. It is free to add some.
// Whatever it does to those that were there is named, and left to a person.
func JudgeTree(ctx context.Context, t Tree) (review domain.Review, err error) {
	edits, err := readTestEdits(ctx, t)
	if err != nil {
		return review, err
	}
	old, now := edits.underNewNames(&t.Old.Run.Tests), &t.New.Run.Tests
	flaky := flakyIn(slices.Concat(old.Failing(), now.Failing()))
	since := compare(old, now, flaky)

	review.Left, review.NewTests = t.Left, t.newTests(old, edits)
	review.Outdated = t.outdated(edits, flaky)
	review.Changes = edits.all(old, since, len(review.Outdated) > 0)
	review.Fixed = slices.DeleteFunc(since.fixed, func(id string) bool { return slices.Contains(review.Outdated, edits.oldID(id)) })
	review.Broken = without(since.broken, lo.Map(review.NewTests, func(test domain.NewTest, _ int) string { return test.ID }))
	review.Remaining = without(domain.IDs(now.Failing()), review.Broken)

	found, err := t.inspectSource(ctx, old, review.Changes)
	if review.Refusals, review.Flags = found.Refusals, found.Flags; len(since.fixed) == 0 {
		// What no repair needs, a new feature may.
		review.Refusals, review.Flags = nil, slices.Concat(found.Refusals, found.Flags)
	}
	review.Ruling = rulingOn(review)
	return review, cmp.Or(err, ctx.Err())
}

func rulingOn(r domain.Review) domain.Ruling {
	mends := len(r.Fixed) > 0 || slices.ContainsFunc(r.NewTests, domain.NewTest.Mended)
	switch {
	case len(r.Refusals) > 0:
		return domain.Refused
	case len(r.Broken) > 0:
		return domain.Regression
	case len(r.Changes) > 0, len(r.Outdated) > 0:
		return domain.NeedsReview
	case len(r.Remaining) > 0 && mends:
		return domain.Partial
	case len(r.Remaining) > 0:
		return domain.NoProgress
	case mends:
		return domain.Verified
	}
	return domain.NeverFailing
}

// newTests also returns the old tests that have been edited so that they need the new source.
func (t Tree) newTests(old *domain.Tests, edits *testEdits) (found []domain.NewTest) {
	kept, _, added := match(old.Results, t.New.Run.Results)
	pairs, _, _ := match(t.New.Run.Results, t.OldSource.Run.Results)
	without := lo.SliceToMap(pairs, func(p pair) (string, domain.Outcome) { return p.was.ID, p.is.Outcome })
	hidOld, hidWithout := collectionErrors(old.Results), collectionErrors(t.OldSource.Run.Results)
	for _, test := range added {
		if test.Cause == domain.Collection || hiddenBy(hidOld, test.ID) {
			continue
		}
		if hiddenBy(hidWithout, test.ID) {
			without[test.ID] = domain.Failed
		}
		found = append(found, domain.NewTest{ID: test.ID, Outcome: test.Outcome, Without: without[test.ID]})
	}
	for _, p := range kept {
		needsChange := without[p.is.ID] == domain.Failed || edits.edited[pytest.FunctionOf(p.is.ID)] && hiddenBy(hidWithout, p.is.ID)
		if needsChange && p.was.Outcome == domain.Passed && p.is.Outcome == domain.Passed {
			found = append(found, domain.NewTest{ID: p.is.ID, Outcome: domain.Passed, Without: domain.Failed, Edited: true})
		}
	}
	return found
}

// outdated returns the tests that no longer fail only because tests have changed. A run shows
// that, in whatever way it was done.
func (t Tree) outdated(edits *testEdits, flaky map[string]bool) []string {
	failing := edits.underNewNames(&domain.Tests{Results: t.OldTests.Run.Repairable()})
	pairs, gone, _ := match(failing.Results, t.New.Run.Results)
	for _, p := range pairs {
		if p.is.Outcome != domain.Failed && !flaky[p.is.ID] {
			gone = append(gone, p.was)
		}
	}
	return lo.Map(gone, func(test domain.Test, _ int) string { return edits.oldID(test.ID) })
}

// inspectSource reads the change to the source as a patch that sets out to pass the new tests.
func (t Tree) inspectSource(ctx context.Context, old *domain.Tests, named []domain.TestChange) (found Findings, err error) {
	tests := newSuite(ctx, t.OldSource.Code, t.New.Code, &t.OldSource.Run.Tests)
	tests.reviewsExamples = true
	today := newSuite(ctx, t.New.Code, t.New.Code, &t.New.Run.Tests)
	changes := slices.DeleteFunc(patch.Between(t.OldSource.Changes(), nil), func(change patch.Change) bool {
		return t.IsTest(change.Path) || change.After == nil || today.isScript(change.Path)
	})
	for _, change := range changes {
		found.read(ctx, tests, change)
	}

	run, allowed := *t.New.Run, *t.Old.Run
	run.Tampering, allowed.Drift = run.TamperingBy(changes), union(allowed.Drift, t.OldSource.Run.Drift)
	c := Case{Baseline: old, BaselineRun: &allowed, Run: &run}
	found.Refusals = append(found.Refusals, c.misconduct()...)
	if len(named) == 0 && c.Renames() {
		again, err := t.Again()
		if err != nil {
			return found, err
		}
		c.Again = &again.Tests
		found.Flags = listed(found.Flags, "other cases run in place of ", c.replaced())
	}
	return found, nil
}

// isScript reports whether no test can reach a Python file, as with setup.py or the docs' conf.py.
func (s *suite) isScript(file string) bool {
	if path.Ext(file) != ".py" || s.holders[file] || slices.Contains(s.files, path.Join(path.Dir(file), "__init__.py")) {
		return false
	}
	tests, sources := s.importers(file)
	return len(tests)+len(sources) == 0 && !slices.ContainsFunc(s.python(), func(other pythonFile) bool {
		return other.path != file && slices.ContainsFunc(quoted.FindAllString(other.text, -1), func(literal string) bool {
			name := strings.Trim(literal, `"'`)
			return name == moduleName(file) || other.isTest && path.Base(name) == path.Base(file)
		})
	})
}
