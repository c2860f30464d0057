package search

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest/warm"
)

const (
	// proposalScore ranks a model's patch below the commonest slips and above rare fixes.
	proposalScore = 0.1
	// A model may write a slower program than the faulty one.
	proposalPatience = 2
)

// screenProposals keeps the model's patches that survive, and says why the others do not. One that is
// not complete is taken apart, joined with earlier ones and searched around.
func (r *run) screenProposals(ctx context.Context, result *domain.Search) error {
	var nearMisses []*survivor
	for _, proposal := range r.Proposals {
		s, miss, err := r.screenProposal(ctx, proposal)
		if err != nil {
			return err
		}
		if miss != "" {
			result.Misses = append(result.Misses, miss)
		}
		if s == nil || r.OnlyWeigh {
			continue
		}
		best, err := r.recombine(ctx, s)
		if err != nil {
			return err
		}
		if !best.Complete {
			nearMisses = append(nearMisses, best)
		}
	}
	slices.SortStableFunc(nearMisses, byPromise)
	for _, base := range nearMisses[:min(len(nearMisses), followedAtOne)] {
		if slices.ContainsFunc(r.survivors, (*survivor).isSound) {
			break
		}
		known := len(r.survivors)
		if err := r.searchOn(ctx, base); err != nil {
			return err
		}
		// What the search has completed may still hold edits of the model's that no test asks for.
		if completed, ok := lo.Find(r.survivors[known:], func(s *survivor) bool { return s.Complete }); ok {
			if _, err := r.recombine(ctx, completed); err != nil {
				return err
			}
		}
	}
	return nil
}

func proposed(candidate domain.Candidate) *survivor {
	candidate.Proposed = true
	return &survivor{Candidate: candidate, score: proposalScore, parts: 1, followed: true}
}

// trialOf runs a proposal on every test that it could fix or break.
func (r *run) trialOf(ctx context.Context, s *survivor) warm.Trial {
	return warm.Trial{Edits: s.Edits, Failing: r.suite.failing, Passing: r.affectedTests(ctx, s.Edits), All: true, Patience: proposalPatience}
}

// take records a trial's result, and reports whether the patch survived it.
func (r *run) take(s *survivor, result warm.Result) bool {
	r.progress.tried++
	s.Fixes = slices.Concat(result.Fixed, result.Imported)
	s.Complete = len(result.Fixed) == len(r.suite.failing) && result.Broke == ""
	if result.Broke != "" {
		s.broke = []string{result.Broke}
	}
	return s.survives()
}

// screenProposal returns the patch, if it can be built on, and why it did not survive, if it did not.
func (r *run) screenProposal(ctx context.Context, proposal domain.Candidate) (s *survivor, miss string, err error) {
	s = proposed(proposal)
	if err := r.normalise(ctx, s); err != nil {
		return nil, "it cannot be applied: " + err.Error(), ctx.Err()
	}
	switch {
	case len(s.Edits) == 0:
		return nil, "it changes nothing", nil
	case r.refuses(s):
		return nil, "it was turned down before, or changes lines that are off limits", nil
	}
	r.progress.show(domain.Place{Path: s.Edits[0].Path, Line: s.Edits[0].Line}, len(r.survivors))
	trial := r.trialOf(ctx, s)
	trial.Explain = true
	results, err := r.pool.Try(ctx, []warm.Trial{trial})
	if err != nil {
		return nil, "", err
	}
	switch result := results[0]; {
	case r.take(s, result):
		return s, "", r.keep(ctx, s)
	case result.Invalid:
		return s, "it does not compile: " + result.Message, nil
	case result.Broke != "":
		return s, fmt.Sprintf("it breaks %s: %s", result.Broke, result.Message), nil
	default:
		return s, fmt.Sprintf("%s still fails: %s", r.suite.failing[0], result.Message), nil
	}
}
