package search

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest/warm"
)

const (
	mostPieces       = 6  // edits of one reply that are tried apart
	mostCombinations = 96 // for one reply
)

// recombine tries the edits of a proposal apart, and beside those of earlier replies and of the search's
// partial patches: a small model often has half of a fix, or a fix and a slip. It returns the best
// of these and the proposal.
func (r *run) recombine(ctx context.Context, whole *survivor) (*survivor, error) {
	own := subsets(whole.Edits)
	combinations := slices.Clone(own[1:])
	if !whole.Complete {
		partials := lo.FilterMap(r.survivors, func(s *survivor, _ int) ([]domain.Edit, bool) { return s.Edits, !s.Complete && s.Weakness == "" })
		for _, earlier := range slices.Concat(partials, r.pieces) {
			for _, edits := range own {
				if !overlap(edits, earlier) {
					combinations = append(combinations, slices.Concat(earlier, edits))
				}
			}
		}
	}
	r.pieces = lo.UniqBy(slices.Concat(own, r.pieces), hashOf)

	var tried []*survivor
	var trials []warm.Trial
	for i, edits := range combinations {
		s := proposed(domain.Candidate{By: whole.By, Idea: whole.Idea, Edits: edits})
		if s.score, s.parts = whole.score, whole.parts; i >= len(own)-1 {
			s.parts++
		}
		if len(tried) < mostCombinations && r.normalise(ctx, s) == nil && len(s.Edits) > 0 && !r.refuses(s) && !slices.ContainsFunc(tried, s.isSame) {
			tried, trials = append(tried, s), append(trials, r.trialOf(ctx, s))
		}
	}
	if len(trials) == 0 {
		return whole, ctx.Err()
	}
	results, err := r.pool.Try(ctx, trials)
	if err != nil {
		return nil, err
	}
	best := whole
	for i, s := range tried {
		// Of two that do as much, the smaller holds fewer edits that no test asked for.
		if r.take(s, results[i]) && (!best.survives() || len(s.Fixes) > len(best.Fixes) || len(s.Fixes) == len(best.Fixes) && s.size() < best.size()) {
			best = s
		}
	}
	if best == whole {
		return whole, nil
	}
	return best, r.keep(ctx, best)
}

// subsets returns some edits whole, then each piece alone, then all but each piece.
func subsets(edits []domain.Edit) [][]domain.Edit {
	all := [][]domain.Edit{edits}
	pieces := lo.FlatMap(edits, func(edit domain.Edit, _ int) []domain.Edit { return byLine(edit) })
	if len(pieces) > mostPieces {
		pieces = edits
	}
	if len(pieces) > mostPieces {
		return all
	}
	for i := range pieces {
		all = append(all, pieces[i:i+1])
	}
	for i := 0; i < len(pieces) && len(pieces) > 2; i++ {
		all = append(all, slices.Delete(slices.Clone(pieces), i, i+1))
	}
	return lo.UniqBy(all, hashOf)
}

// byLine splits an edit that puts one line for each of several.
func byLine(edit domain.Edit) (edits []domain.Edit) {
	old, written := slices.Collect(strings.Lines(edit.Old)), slices.Collect(strings.Lines(edit.New))
	if len(old) != len(written) {
		return []domain.Edit{edit}
	}
	for i := range old {
		edits = append(edits, domain.Edit{Path: edit.Path, Line: edit.Line + i, Old: old[i], New: written[i]})
	}
	return edits
}

func overlap(a, b []domain.Edit) bool {
	end := func(edit domain.Edit) int { return edit.Line + max(patch.LineCount(edit.Old), 1) }
	return slices.ContainsFunc(a, func(x domain.Edit) bool {
		return slices.ContainsFunc(b, func(y domain.Edit) bool { return x.Path == y.Path && x.Line < end(y) && y.Line < end(x) })
	})
}

func (s *survivor) survives() bool { return len(s.Fixes) > 0 && len(s.broke) == 0 }

// size counts the lines that a patch removes and writes.
func (s *survivor) size() int {
	return lo.SumBy(s.Edits, func(edit domain.Edit) int { return patch.LineCount(edit.Old) + patch.LineCount(edit.New) })
}
