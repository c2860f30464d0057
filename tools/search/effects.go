package search

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
	"patchpilot/tools/source"
)

// mostCompared keeps the tests that are known to run the lines, which come first, from being crowded out.
const mostCompared = 200

// Effects is how a patch changes the running of the tests, beyond their outcomes.
type Effects struct {
	Drifts []domain.Drift // what passing tests compute differently
	// Bypassed holds statements of the edited functions, or at which a test crashed, that only the fixed
	// tests ran and that no test runs now. Those that leave a function or a loop count only if they use a name that is not there,
	// or are in a guilty hunk.
	Bypassed []domain.Place
	Unraised []domain.Place // the same for raise statements, whichever other tests ran them
}

// Effects compares the tests of a revision with those of a patched one, in which some are fixed.
func (e *Engine) Effects(ctx context.Context, before, after source.Code, tests *domain.Tests, blame *domain.Blame, fixed []string) (effects Effects, err error) {
	edits, err := before.EditsTo(ctx, after)
	if err != nil {
		return effects, err
	}
	r := &run{Request: Request{Blame: blame}, code: before, pool: e.pool.At(before)}
	if r.coverage, err = r.pool.Cover(ctx, tests); err != nil {
		return effects, err
	}
	r.suite = newSuite(tests, r.coverage)
	if quick, _ := r.suite.bySpeed(r.affectedTests(ctx, edits)); len(quick) > 0 {
		if effects.Drifts, err = r.pool.Drift(ctx, edits, lo.Slice(quick, 0, mostCompared)); err != nil {
			return effects, err
		}
	}
	if alone := r.runOnlyBy(ctx, fixed, edits); len(alone) > 0 {
		// A passing test may have reached a raise too, and now get its exception from elsewhere.
		others := lo.FlatMap(alone, func(place domain.Place, _ int) []string { return r.coverage.Tests(place.Path, place.Line, place.Line) })
		ran, err := e.pool.At(after).LinesRun(ctx, slices.Concat(lo.Slice(fixed, 0, mostScreened), lo.Slice(lo.Uniq(others), 0, mostScreened)))
		if err != nil {
			return effects, err
		}
		alone = slices.DeleteFunc(alone, func(place domain.Place) bool {
			return ran[domain.Place{Path: place.Path, Line: lineAfter(edits, place)}]
		})
		effects.Unraised, effects.Bypassed = lo.FilterReject(alone, func(place domain.Place, _ int) bool {
			file, _ := before.File(ctx, place.Path) // it has just been read
			return file != nil && file.Root.StatementAt(place.Line).Is(python.Raise)
		})
	}
	return effects, nil
}

// runOnlyBy returns the statements that could count as bypassed.
func (r *run) runOnlyBy(ctx context.Context, fixed []string, edits []domain.Edit) (places []domain.Place) {
	for _, test := range fixed[:min(len(fixed), mostScreened)] {
		frames := r.suite.tests[test].Frames
		for _, place := range r.coverage.Lines(test) {
			isCrash := len(frames) > 0 && frames[len(frames)-1].Place == place && !r.code.Workspace.IsTest(place.Path)
			here := slices.DeleteFunc(slices.Clone(edits), func(edit domain.Edit) bool { return edit.Path != place.Path })
			if !isCrash && len(here) == 0 || slices.Contains(places, place) {
				continue
			}
			file, err := r.code.File(ctx, place.Path)
			if err != nil || file.Root == nil {
				continue
			}
			statement := file.Root.StatementAt(place.Line)
			isBroken := isCrash && r.suite.tests[test].Exception == "NameError" || r.isGuilty(place)
			if statement == nil || statement.Line != place.Line ||
				!isBroken && !statement.Is(python.Expr, python.Assign, python.AugAssign, python.AnnAssign, python.Raise) ||
				statement.Enclosing(python.ExceptHandler) != nil {
				continue
			}
			touches := func(n *python.Node) bool {
				return n != nil && slices.ContainsFunc(here, func(edit domain.Edit) bool {
					return edit.Line <= n.EndLine && n.Line < edit.Line+max(patch.LineCount(edit.Old), 1)
				})
			}
			// A guard just above a statement belongs to it. A return that cuts it off does not.
			isIntruded := slices.ContainsFunc(here, func(edit domain.Edit) bool {
				return edit.Old == "" && edit.Line == statement.Line && strings.HasPrefix(strings.TrimSpace(edit.New), "return")
			})
			if (isCrash || touches(statement.EnclosingFunction())) && (!touches(statement) || isIntruded) &&
				(statement.Is(python.Raise) || len(r.coverage.Tests(place.Path, place.Line, statement.EndLine)) == 0) {
				places = append(places, place)
			}
		}
	}
	return places
}

func (r *run) isGuilty(place domain.Place) bool {
	return slices.ContainsFunc(r.Blame.Guilty(), func(hunk domain.Hunk) bool {
		return hunk.Path == place.Path && hunk.Line <= place.Line && place.Line < hunk.Line+patch.LineCount(hunk.New)
	})
}
