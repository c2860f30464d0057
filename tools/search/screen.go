package search

import (
	"context"
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/evidence"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest/warm"
)

const (
	mostScreened        = 12 // failing tests that run before a candidate has shown promise
	mostForIntermediate = 50 // passing tests
	mostPartials        = 4
)

// threshold is what a candidate must achieve, given what has been found, to be worth the passing tests.
type threshold struct {
	gains         int  // failing tests to fix
	intermediates bool // or it is enough to get a test further
	rival         bool // a sound patch is known already
}

func (r *run) threshold() threshold {
	if len(r.complete()) > 0 {
		return threshold{gains: len(r.suite.failing), rival: slices.ContainsFunc(r.survivors, (*survivor).isSound)}
	}
	b := threshold{gains: 1, intermediates: len(r.intermediates) < mostIntermediates}
	if len(r.survivors) >= mostPartials {
		best := slices.MaxFunc(r.survivors, func(a, b *survivor) int { return len(a.Fixes) - len(b.Fixes) })
		b.gains = len(best.Fixes) + 1
	}
	return b
}

// screen puts attempts through rounds, each dearer and for fewer: their first tests, the quick passing
// tests that run their lines, and then all the rest. It runs beside the search's own goroutine.
func (r *run) screen(ctx context.Context, in *queue, attempts []*attempt, least threshold) error {
	results, err := r.try(ctx, attempts, func(a *attempt) warm.Trial {
		return warm.Trial{Failing: a.first, All: a.thorough, Hasty: a.site.reached && !a.afresh}
	})
	if err != nil {
		return err
	}
	var promising, further []*attempt
	for i, a := range attempts {
		if a.result = results[i]; least.intermediates && in.getsFurther(a) && !r.isWeak(ctx, a) {
			further = append(further, a)
		} else if r.showsPromise(a, least) {
			promising = append(promising, a)
		}
	}
	if err := r.runPassing(ctx, promising, func(quick, _ []string) []string { return quick }); err != nil {
		return err
	}
	for _, a := range promising {
		if err := r.finish(ctx, a, least); err != nil {
			return err
		}
		least.rival = least.rival || r.isComplete(a) && !r.isWeak(ctx, a)
	}
	return r.checkIntermediates(ctx, further)
}

// showsPromise judges the first round, and leaves only failing tests in the result.
func (r *run) showsPromise(a *attempt, least threshold) bool {
	passed := len(a.result.Fixed)
	a.result.Fixed = slices.DeleteFunc(a.result.Fixed, func(test string) bool { return !r.suite.tests[test].Repairable() })
	switch {
	case a.gains() == 0:
		return false
	case passed == len(a.first), len(a.result.Imported) > 0:
		return true
	}
	if stopper := a.first[passed]; !r.suite.tests[stopper].Repairable() {
		a.result.Exhausted = a.result.Exhausted && a.patience == 0 // a passing test gets more steps only once
		return false
	}
	return least.gains < len(r.suite.failing)
}

// finish runs the other failing tests on an attempt that has broken nothing so far. Slow passing tests
// are run only on a patch that would be the first sound one, and only if that leaves the search its
// budget; otherwise they are left to the cold run.
func (r *run) finish(ctx context.Context, a *attempt, least threshold) error {
	// A test that crashed early says nothing of how long it takes to pass, so one that is cut gets more.
	for trial := (warm.Trial{Edits: a.edits, All: true, Patience: a.patience}); a.survives() && !r.isComplete(a); trial.All = false {
		trial.Failing = r.suite.failingExcept(a.result.Fixed)
		results, err := r.pool.Try(ctx, []warm.Trial{trial})
		if err != nil {
			return err
		}
		a.result.Fixed, a.result.Exhausted = append(a.result.Fixed, results[0].Fixed...), results[0].Exhausted
		if trial.All {
			a.result.Imported = results[0].Imported
		}
		if a.patience = trial.Patience; !a.result.Exhausted || a.patience == mostPatience {
			break
		}
		trial.Patience++
	}
	a.checked = a.checked && a.gains() >= least.gains
	if _, slow := r.suite.bySpeed(a.passing); least.rival || len(slow) == 0 || r.suite.seconds(slow) > slowTests || !r.isComplete(a) {
		return nil
	}
	return r.runPassing(ctx, []*attempt{a}, func(_, slow []string) []string { return slow })
}

// isWeak reports whether an attempt only does less, which passes tests without mending anything.
func (r *run) isWeak(ctx context.Context, a *attempt) bool {
	files, _ := r.code.Compare(ctx, a.edits) // they have been applied before
	return a.fix.Weakness != "" || evidence.Weakness(files, r.change, a.fix.Renames...) != ""
}

func (r *run) isComplete(a *attempt) bool {
	return a.survives() && len(a.result.Fixed) == len(r.suite.failing)
}

func (r *run) runPassing(ctx context.Context, attempts []*attempt, choose func(quick, slow []string) []string) error {
	results, err := r.try(ctx, attempts, func(a *attempt) warm.Trial {
		a.passing = r.affectedTests(ctx, a.edits)
		return warm.Trial{Failing: slices.Concat(a.result.Fixed, a.result.Imported)[:1], Passing: choose(r.suite.bySpeed(a.passing))}
	})
	for i, result := range results {
		a := attempts[i]
		a.checked = len(result.Fixed)+len(result.Imported) > 0
		a.result.Broke, a.result.Exhausted = result.Broke, a.result.Exhausted || result.Exhausted
	}
	return err
}

// checkIntermediates runs some passing tests on attempts that only get a test further.
func (r *run) checkIntermediates(ctx context.Context, attempts []*attempt) error {
	results, err := r.try(ctx, attempts, func(a *attempt) warm.Trial {
		quick := slices.DeleteFunc(r.affectedTests(ctx, a.edits), func(test string) bool { return r.suite.tests[test].Seconds > quickTest })
		return warm.Trial{Failing: quick[:min(len(quick), mostForIntermediate)]}
	})
	for i, result := range results {
		attempts[i].isIntermediate = result.Message == "" || result.Exhausted
	}
	return err
}

func (r *run) try(ctx context.Context, attempts []*attempt, plan func(*attempt) warm.Trial) ([]warm.Result, error) {
	if len(attempts) == 0 {
		return nil, nil
	}
	trials := make([]warm.Trial, len(attempts))
	for i, a := range attempts {
		trials[i] = plan(a)
		trials[i].Edits, trials[i].Patience = a.edits, a.patience
	}
	return r.pool.Try(ctx, trials)
}

// gains counts the failing tests that now pass, and the files that can now be imported.
func (a *attempt) gains() int { return len(a.result.Fixed) + len(a.result.Imported) }

func (a *attempt) survives() bool { return a.checked && a.result.Broke == "" }

// affectedTests returns the passing tests that some edits could break.
func (r *run) affectedTests(ctx context.Context, edits []domain.Edit) []string {
	return r.suite.passingThrough(r.extents(ctx, edits))
}

// extents returns the lines of the revision whose tests some edits could affect.
func (r *run) extents(ctx context.Context, edits []domain.Edit) []extent {
	var extents []extent
	for _, edit := range edits {
		file, _ := r.code.File(context.WithoutCancel(ctx), edit.Path) // one that cannot be read counts whole
		first, last := edit.Line, edit.Line+patch.LineCount(edit.Old)-1
		if last < first { // an insertion runs with the line above it or the line below
			first, last = last, first
		}
		extents = append(extents, extentOf(edit.Path, file, first, last))
	}
	return extents
}
