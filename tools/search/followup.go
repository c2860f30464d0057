package search

import (
	"context"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/failure"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/search/rank"
)

const (
	mostFollowed      = 6 // partial patches that get a search of their own
	followedAtOne     = 2
	followUpLength    = 1200 // candidates on top of one patch
	deepestStack      = 3    // fixes on top of the first
	mostIntermediates = 8

	// A fix with at least this prior was dictated by an error, so another error after it is progress.
	dictated = 2
	// The least scores for which getting a test to a later line is progress. Many edits dodge a crash.
	pastAssertion, pastCrash = 0.05, 0.25
)

// unfollowed returns the patches that a second fix might complete, best first.
func (r *run) unfollowed() []*survivor {
	all := slices.Concat(r.survivors, r.intermediates)
	partials := slices.DeleteFunc(slices.Clone(all), func(s *survivor) bool { return s.followed })
	allowed := max(mostFollowed-(len(all)-len(partials)), 0)
	slices.SortStableFunc(partials, byPromise)
	return partials[:min(len(partials), allowed)]
}

// followUp searches briefly on top of each patch, until one is completed.
func (r *run) followUp(ctx context.Context, bases []*survivor, depth int) error {
	for _, base := range bases {
		if len(r.complete()) > 0 {
			break
		}
		known := slices.Concat(r.survivors, r.intermediates)
		if err := r.searchOn(ctx, base); err != nil {
			return err
		}
		base.followed = true
		better := slices.DeleteFunc(slices.Concat(r.survivors, r.intermediates), func(s *survivor) bool { return slices.Contains(known, s) })
		for _, s := range better {
			s.followed = true // here or never
		}
		if slices.SortStableFunc(better, byPromise); len(better) > 0 && depth < deepestStack {
			if err := r.followUp(ctx, better[:1], depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) searchOn(ctx context.Context, base *survivor) error {
	v, err := newVariant(ctx, r.code, base)
	if err != nil {
		return err
	}
	failing, err := r.failuresOf(ctx, v)
	if err != nil || len(failing) == 0 {
		return err
	}
	s := r.newQueue(v, r.suspicionsOn(ctx, v, failing), failing)
	end := r.progress.tried + followUpLength
	return r.tryCandidates(ctx, s, func() bool {
		return r.progress.tried >= end || slices.ContainsFunc(r.complete(), func(s *survivor) bool { return r.progress.tried >= s.foundAt+leastAfterFind })
	})
}

// failuresOf returns the tests that fail on a variant, the first with how it fails now.
func (r *run) failuresOf(ctx context.Context, v *variant) ([]domain.Test, error) {
	var failing []domain.Test
	for _, id := range slices.Concat(r.suite.failing, v.base.broke) {
		if test := r.suite.tests[id]; !slices.Contains(v.base.Fixes, id) || test.Cause == domain.Collection {
			test.Frames = slices.Clone(test.Frames)
			for i, frame := range test.Frames {
				test.Frames[i].Line = v.line(frame.Place)
			}
			failing = append(failing, test)
		}
	}
	if len(failing) == 0 {
		return nil, nil
	}
	results, err := r.pool.Try(ctx, []warm.Trial{{Edits: v.base.Edits, Failing: []string{failing[0].ID}, Explain: true}})
	if err != nil {
		return nil, err
	}
	if exception, _, found := strings.Cut(results[0].Message, ": "); found && !strings.Contains(exception, " ") {
		failing[0].Exception, failing[0].Message, failing[0].Detail = exception, results[0].Message, ""
	}
	if frames := failing[0].Frames; len(frames) > 0 && results[0].Line > frames[0].Line {
		frames[0].Line, failing[0].Frames = results[0].Line, frames[:1]
	}
	return failing, nil
}

// suspicionsOn lists the lines of a variant: a model's own lines, or else those that were suspect and
// those that a test reaches only now.
func (r *run) suspicionsOn(ctx context.Context, v *variant, failing []domain.Test) []suspicion {
	var lines []suspicion
	for _, place := range v.written() {
		lines = append(lines, suspicion{place, rank.Is("site/written")})
	}
	others := rank.When(v.base.Proposed, "site/outside-proposal")
	for _, line := range r.suspicions() {
		if r.suite.anyReaches(domain.IDs(failing), extent{line.Path, line.Line, line.Line}) {
			lines = append(lines, suspicion{domain.Place{Path: line.Path, Line: v.line(line.Place)}, others.Plus(line.features)})
		}
	}
	for i, place := range r.newlyReached(ctx, v, failing[0].ID) {
		lines = append(lines, suspicion{place, others.Plus(rank.Log("site/newly-reached", 1+float64(i)/8))})
	}
	return lines
}

// newlyReached returns the lines that a test runs on a variant and did not run before, the last first.
func (r *run) newlyReached(ctx context.Context, v *variant, test string) []domain.Place {
	recording, err := r.pool.Record(ctx, test, v.base.Edits)
	if err != nil {
		return nil // the variant may not compile yet; the lines that were suspect remain
	}
	seen := map[domain.Place]bool{}
	for _, place := range r.coverage.Lines(test) {
		seen[domain.Place{Path: place.Path, Line: v.line(place)}] = true
	}
	var places []domain.Place
	for _, tick := range slices.Backward(recording.Ticks) {
		if place := tick.Stack[len(tick.Stack)-1].Place; !seen[place] && r.mayEdit(place.Path) {
			seen[place], places = true, append(places, place)
		}
	}
	return places
}

// getsFurther reports whether an attempt that fixes no test has still mended one of two faults.
func (q *queue) getsFurther(a *attempt) bool {
	before := q.failures[a.first[0]]
	if a.gains() > 0 || a.result.Invalid || a.result.Exhausted || a.thorough {
		return false
	}
	if len(before.Frames) > 0 && a.result.Line > before.Frames[0].Line {
		return a.score >= pastCrash || a.score >= pastAssertion && !failure.Crashed(before)
	}
	return a.fix.Prior(q.ranker) >= dictated && before.Exception != "" && !strings.Contains(a.result.Message, before.Message)
}

func (r *run) keepIntermediate(ctx context.Context, in *queue, a *attempt) {
	intermediate := r.survivorOf(in, a)
	if len(r.intermediates) < mostIntermediates && r.normalise(ctx, intermediate) == nil && !slices.ContainsFunc(r.intermediates, intermediate.isSame) {
		r.intermediates = append(r.intermediates, intermediate)
	}
}
