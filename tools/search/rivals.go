package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/fuzz"
)

// What behaviour on new inputs is worth, against the logarithm of a patch's score. Each is for a
// share of 1: crashing on every input, or agreeing on all of them.
const (
	crashCost      = 8
	consensusWorth = 1.5 // with the other rivals
	stabilityWorth = 1   // with the code as it is

)

// rankRivals ranks the survivors, and records the standing of each.
func (r *run) rankRivals(ctx context.Context, result *domain.Search) error {
	if len(r.survivors) == 0 {
		return nil
	}
	rivals := slices.SortedStableFunc(slices.Values(r.survivors), byPromise)
	best := rivals[0]
	rivals = slices.DeleteFunc(rivals, func(s *survivor) bool { return best.Complete && !s.Complete })
	rivals = rivals[:min(len(rivals), mostRivals)]

	for _, s := range rivals {
		s.Standing = domain.Standing{
			Score: s.score, Merit: s.score, Parts: s.parts, Covering: s.covering,
			Seconded: s.seconded, FromChange: s.fromChange, Entangled: !s.Complete && !s.independent,
		}
	}
	// Patches that fix other tests are no rivals: they may mend another bug.
	apart := func(s *survivor) bool { return !sameTests(s.Fixes, best.Fixes) }
	others := slices.DeleteFunc(slices.Clone(rivals), func(s *survivor) bool { return !apart(s) })
	if rivals = slices.DeleteFunc(rivals, apart); len(rivals) > 1 {
		r.progress.say("comparing " + domain.Count(len(rivals), "rival") + " on new inputs")
		comparison, err := r.pool.Compare(ctx, candidates(rivals), slices.Concat(best.Fixes, r.affectedTests(ctx, best.Edits)))
		if err == nil { // otherwise the order of the search stands, and the evidence says so
			rivals = r.ranked(rivals, comparison)
			result.Disagreement = inOrder(comparison.Disagreement, rivals)
		}
	}
	result.Survivors = candidates(append(rivals, others...))
	return ctx.Err()
}

func sameTests(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func candidates(survivors []*survivor) []domain.Candidate {
	list := make([]domain.Candidate, len(survivors))
	for i, s := range survivors {
		list[i] = s.Candidate
	}
	return list
}

func (r *run) ranked(rivals []*survivor, c *fuzz.Comparison) []*survivor {
	if c.Inputs == 0 {
		return rivals
	}
	share := func(count int) float64 { return float64(count) / float64(c.Inputs) }
	cost := float64(crashCost)
	if slices.ContainsFunc(rivals, (*survivor).addsRaise) { // the tests want an exception, so one is no sign of a fault
		cost = 0
	}
	for i, s := range rivals {
		weight := stabilityWorth*share(c.Agrees[i][len(rivals)]) - cost*share(c.Crashes[i])
		for j := range rivals {
			if j != i {
				weight += consensusWorth * share(c.Agrees[i][j]) / float64(len(rivals)-1)
			}
		}
		s.Standing.Merit, s.Standing.Inputs, s.Standing.Differs = s.score*math.Exp(weight), c.Inputs, c.Differs[i]
		if c.Agrees[i][len(rivals)] == c.Inputs && len(c.Differs[i]) == 0 {
			s.Standing.Inputs = 0 // inputs on which a patch changes nothing cannot tell it from a rival
		}
		s.Standing.Seconded = s.seconded || s.Standing.Inputs > 0 && slices.ContainsFunc(rivals, func(other *survivor) bool {
			return r.areIndependent(s, other) && other.Weakness == "" && c.Differs[i][other.ID] == ""
		})
	}
	return slices.SortedStableFunc(slices.Values(rivals), func(a, b *survivor) int {
		return cmp.Or(byClass(a, b), cmp.Compare(b.Standing.Merit, a.Standing.Merit))
	})
}

// inOrder sorts the answers as their rivals are ranked.
func inOrder(split *domain.Disagreement, rivals []*survivor) *domain.Disagreement {
	if split != nil {
		rank := func(answer domain.Answer) int {
			return slices.IndexFunc(rivals, func(s *survivor) bool { return s.ID == answer.Candidate })
		}
		slices.SortStableFunc(split.Answers, func(a, b domain.Answer) int { return rank(a) - rank(b) })
	}
	return split
}
