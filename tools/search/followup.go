package search

import (
	"context"
	"slices"
	"strings"

	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/report"
)

const (
	followUpLength = 1200 // candidates on top of one patch
	deepestStack   = 3    // fixes on top of the first
	mostStones     = 8

	// A fix with at least this prior was dictated by an error, so another error after it is progress.
	dictated = 2
	// The least scores for which getting a test to a later line is progress. Many edits dodge a crash.
	pastAssertion, pastCrash = 0.05, 0.25
)

// followUp searches briefly on top of each patch, until one is completed.
func (r *run) followUp(ctx context.Context, bases []*survivor, depth int) error {
	for _, base := range bases {
		if len(r.complete()) > 0 {
			break
		}
		known := slices.Concat(r.survivors, r.stones)
		if err := r.searchOn(ctx, base); err != nil {
			return err
		}
		base.followed = true
		better := slices.DeleteFunc(slices.Concat(r.survivors, r.stones), func(s *survivor) bool { return slices.Contains(known, s) })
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
	d, err := newDraft(ctx, r.code, base)
	if err != nil {
		return err
	}
	failing, err := r.failuresOf(ctx, d)
	if err != nil || len(failing) == 0 {
		return err
	}
	s := r.newSpace(ctx, d, r.suspicionsOn(ctx, d, failing), failing)
	end := r.meter.tried + followUpLength
	return r.explore(ctx, s, func() bool {
		return r.meter.tried >= end || slices.ContainsFunc(r.complete(), func(s *survivor) bool { return r.meter.tried >= s.foundAt+rivalLook })
	})
}

// failuresOf returns the tests that fail on a draft, the first with how it fails now.
func (r *run) failuresOf(ctx context.Context, d *draft) ([]report.Test, error) {
	var failing []report.Test
	for _, id := range slices.Concat(r.suite.failing, d.base.broke) {
		if test := r.suite.tests[id]; !slices.Contains(d.base.Fixes, id) || test.Cause == report.Collection {
			test.Frames = slices.Clone(test.Frames)
			for i, frame := range test.Frames {
				test.Frames[i].Line = d.line(frame.Place)
			}
			failing = append(failing, test)
		}
	}
	if len(failing) == 0 {
		return nil, nil
	}
	results, err := r.pool.Try(ctx, []warm.Trial{{Edits: d.base.Edits, Failing: []string{failing[0].ID}, Explain: true}})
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

// suspicionsOn weighs the lines of a draft: a model's own lines, or else those that were suspect and
// those that a test reaches only now.
func (r *run) suspicionsOn(ctx context.Context, d *draft, failing []report.Test) []suspicion {
	var lines []suspicion
	for _, place := range d.written() {
		lines = append(lines, suspicion{place, 1})
	}
	others := 1.0
	if d.base.By != bySearch {
		others = 0.15
	}
	for _, line := range r.suspicions() {
		if r.suite.anyReaches(report.IDs(failing), extent{line.Path, line.Line, line.Line}) {
			lines = append(lines, suspicion{report.Place{Path: line.Path, Line: d.line(line.Place)}, others * line.weight})
		}
	}
	for i, place := range r.newlyReached(ctx, d, failing[0].ID) {
		lines = append(lines, suspicion{place, others / (1 + float64(i)/8)})
	}
	return lines
}

// newlyReached returns the lines that a test runs on a draft and did not run before, the last first.
func (r *run) newlyReached(ctx context.Context, d *draft, test string) []report.Place {
	recording, err := r.pool.Record(ctx, test, d.base.Edits)
	if err != nil {
		return nil // the draft may not compile yet; the lines that were suspect remain
	}
	seen := map[report.Place]bool{}
	for _, place := range r.coverage.Lines(test) {
		seen[report.Place{Path: place.Path, Line: d.line(place)}] = true
	}
	var places []report.Place
	for _, tick := range slices.Backward(recording.Ticks) {
		if place := tick.Stack[len(tick.Stack)-1].Place; !seen[place] && r.mayEdit(place.Path) {
			seen[place], places = true, append(places, place)
		}
	}
	return places
}

// getsFurther reports whether an attempt that fixes no test has still mended one of two faults.
func (s *space) getsFurther(a *attempt) bool {
	before := s.failures[a.first[0]]
	if a.gains() > 0 || a.result.Invalid || a.result.Exhausted || a.thorough {
		return false
	}
	if len(before.Frames) > 0 && a.result.Line > before.Frames[0].Line {
		return a.score >= pastCrash || a.score >= pastAssertion && !cutShort(before)
	}
	return a.fix.Prior(s.ranker) >= dictated && before.Exception != "" && !strings.Contains(a.result.Message, before.Message)
}

func (r *run) keepStone(ctx context.Context, in *space, a *attempt) {
	stone := r.survivorOf(in, a)
	if len(r.stones) < mostStones && r.settle(ctx, stone) == nil && !slices.ContainsFunc(r.stones, stone.isSame) {
		r.stones = append(r.stones, stone)
	}
}
