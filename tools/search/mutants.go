package search

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/search/rank"
)

const (
	mostMutants     = 60
	mostMutantsKept = 3
	// mutantShare puts a mutant below its patch, and yet of like rank.
	mutantShare = 0.6
)

// mutators are the templates that alter one token, as mutation testing does.
var mutators = []string{"comparison", "connective", "negate", "number", "operator"}

// addMutants gives a model's best patch its rivals. The search meets the rivals of its own patches as it
// goes; for a model's, they are the slight changes to its lines that the tests do not notice.
func (r *run) addMutants(ctx context.Context) error {
	sound := lo.Filter(r.survivors, func(s *survivor, _ int) bool { return s.Proposed && !s.mutant && s.isSound() })
	if len(sound) == 0 {
		return nil
	}
	base := slices.MinFunc(sound, byPromise)
	if base.mutated {
		return nil
	}
	mutants, err := r.mutantsOf(ctx, base)
	if err != nil || len(mutants) == 0 {
		return err
	}
	results, err := r.pool.Try(ctx, lo.Map(mutants, func(s *survivor, _ int) warm.Trial {
		return warm.Trial{Edits: s.Edits, Failing: slices.Concat(r.suite.failing, r.affectedTests(ctx, s.Edits))}
	}))
	if err != nil {
		return err
	}
	base.mutated, r.progress.tried = true, r.progress.tried+len(mutants)
	known := len(r.survivors)
	for i, s := range mutants {
		if result := results[i]; err == nil && result.Message == "" && !result.Exhausted && len(r.survivors) < known+mostMutantsKept {
			err = r.keep(ctx, s)
		}
	}
	return err
}

func (r *run) mutantsOf(ctx context.Context, base *survivor) (mutants []*survivor, err error) {
	v, err := newVariant(ctx, r.code, base)
	if err != nil {
		return nil, err
	}
	written := v.written()
	q := r.newQueue(v, lo.Map(written, func(place domain.Place, _ int) suspicion { return suspicion{place, rank.Is("site/written")} }), nil)
	for range firstPage {
		c, ok := q.next(ctx)
		if !ok || len(mutants) == mostMutants {
			break
		}
		if slices.Contains(mutators, c.fix.Template) && slices.Contains(written, domain.Place{Path: c.own[0].Path, Line: c.own[0].Line}) {
			s := proposed(base.Candidate)
			s.Edits, s.Idea, s.score, s.mutant = v.edits(c), base.Idea+", and "+c.fix.Idea, base.score*mutantShare, true
			mutants = append(mutants, s)
		}
	}
	return mutants, ctx.Err()
}
