package search

import (
	"context"
	"fmt"
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest/warm"
)

const (
	// proposalScore ranks a model's patch below the commonest slips and above rare fixes.
	proposalScore = 0.1
	// A model may write a slower program than the faulty one.
	proposalPatience = 2
)

// screenProposals keeps the model's patches that survive, says why the others do not, and searches
// on top of those that are not complete.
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
		if s != nil && !s.Complete {
			nearMisses = append(nearMisses, s)
		}
	}
	slices.SortStableFunc(nearMisses, byPromise)
	for _, base := range nearMisses[:min(len(nearMisses), followedAtOne)] {
		if slices.ContainsFunc(r.survivors, (*survivor).isSound) {
			break
		}
		if err := r.searchOn(ctx, base); err != nil {
			return err
		}
	}
	return nil
}

// screenProposal returns the patch, if it can be built on, and why it did not survive, if it did not.
func (r *run) screenProposal(ctx context.Context, proposal domain.Candidate) (s *survivor, miss string, err error) {
	s = &survivor{Candidate: proposal, score: proposalScore, parts: 1, followed: true}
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
	results, err := r.pool.Try(ctx, []warm.Trial{{
		Edits: s.Edits, Failing: r.suite.failing, Passing: r.affectedTests(ctx, s.Edits),
		All: true, Patience: proposalPatience, Explain: true,
	}})
	if err != nil {
		return nil, "", err
	}
	r.progress.tried++
	result := results[0]
	s.Fixes = slices.Concat(result.Fixed, result.Imported)
	s.Complete = len(result.Fixed) == len(r.suite.failing) && result.Broke == ""
	switch {
	case result.Invalid:
		return s, "it does not compile: " + result.Message, nil
	case result.Broke != "":
		s.broke = []string{result.Broke}
		return s, fmt.Sprintf("it breaks %s: %s", result.Broke, result.Message), nil
	case len(s.Fixes) == 0:
		return s, fmt.Sprintf("%s still fails: %s", r.suite.failing[0], result.Message), nil
	}
	return s, "", r.keep(ctx, s)
}
