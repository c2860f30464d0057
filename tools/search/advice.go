package search

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/failure"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/search/rank"
	"patchpilot/tools/search/template"
)

const (
	mostCauses = 8 // that one patch mends, each found once the last is out of the way
	mostAhead  = 6 // fixes that are run to see what the next error is
)

// advisedCandidates returns the fixes that the errors call for. An upgrade often breaks several things,
// of which a test shows only the first, so a clear fix is tried at once and the next error is read too.
func (r *run) advisedCandidates(ctx context.Context, v *variant) (candidates []candidate) {
	failing, inspect := r.Tests.Repairable(), r.inspector(ctx)
	var base *template.Advised
	for range mostCauses {
		project := template.NewProject(r.ranker, v.Resolver, &failure.Clues{}, nil, v.sources)
		fixes := project.Advise(failing, r.mayEdit, inspect)
		for i := range fixes {
			fixes[i] = r.stacked(ctx, v, base, fixes[i])
		}
		fixes = slices.DeleteFunc(fixes, func(fix template.Advised) bool { return len(fix.Edits) == 0 })
		r.doubtUntested(ctx, fixes)
		candidates = append(lo.Map(fixes, func(fix template.Advised, _ int) candidate {
			at := &site{Place: domain.Place{Path: fix.Edits[0].Path, Line: fix.Edits[0].Line}, score: 1, delay: 1}
			return candidate{site: at, fix: fix.Fix, own: fix.Edits, score: fix.Score, delay: 1, patience: 1}
		}), candidates...)

		var err error
		if base, failing = r.nextError(ctx, fixes, failing); base == nil {
			break
		}
		if v, err = newVariant(ctx, r.code, &survivor{Candidate: domain.Candidate{Edits: base.Edits}}); err != nil {
			break
		}
	}
	return candidates
}

// inspector asks each question once. One that cannot be answered gives no advice.
func (r *run) inspector(ctx context.Context) func(domain.Query) domain.Installed {
	answers := map[string]domain.Installed{}
	return func(query domain.Query) domain.Installed {
		key := fmt.Sprintf("%q", query)
		if _, known := answers[key]; !known {
			answers[key], _ = r.pool.Inspect(ctx, query)
		}
		return answers[key]
	}
}

// stacked spells a fix of a variant, with the fix that made the variant, as one fix of the revision.
func (r *run) stacked(ctx context.Context, v *variant, base *template.Advised, fix template.Advised) template.Advised {
	if base == nil {
		return fix
	}
	code, err := r.code.Edit(ctx, v.baseEdits())
	if err == nil {
		code, err = code.Edit(ctx, fix.Edits)
	}
	if err != nil {
		return template.Advised{}
	}
	fix.Edits, _ = r.code.EditsTo(ctx, code) // both have just been decoded
	fix.Idea, fix.Renames, fix.Score = base.Idea+", and "+fix.Idea, slices.Concat(base.Renames, fix.Renames), min(base.Score, fix.Score)
	return fix
}

// doubtUntested lowers the guesses at a keyword's new name if the tests pass without the keyword:
// they would then pass with any parameter that does no harm.
func (r *run) doubtUntested(ctx context.Context, fixes []template.Advised) {
	dropped := lo.Filter(fixes, func(fix template.Advised, _ int) bool { return fix.Features.Has(template.DroppedKeyword) })
	if !slices.ContainsFunc(r.tryAdvised(ctx, dropped), func(result warm.Result) bool { return result.Message == "" }) {
		return
	}
	untested := rank.Is("installed/untested-keyword")
	for i, fix := range fixes {
		if fix.Features.Has(template.UnlikeKeyword) {
			fixes[i].Features, fixes[i].Score = fix.Features.Plus(untested), fix.Score*r.ranker.Score(untested)
		}
	}
}

// nextError returns the one fix that clears an error and the error that then comes, or nil if there is
// no such fix, if another is about as likely, or if nothing is left to mend.
func (r *run) nextError(ctx context.Context, fixes []template.Advised, failing []domain.Test) (*template.Advised, []domain.Test) {
	fixes = lo.Slice(lo.Filter(fixes, func(fix template.Advised, _ int) bool { return fix.Score >= dictated }), 0, mostAhead)
	var cleared *template.Advised
	var next domain.Test
	for i, result := range r.tryAdvised(ctx, fixes) {
		switch {
		case result.Invalid, result.Message != "" && strings.Contains(result.Message, failing[0].Message):
		case cleared == nil && result.Message != "":
			cleared, next.Message = &fixes[i], result.Message
		case cleared == nil, 2*fixes[i].Score > cleared.Score && slices.Equal(oldNames(fixes[i]), oldNames(*cleared)):
			return nil, nil
		}
	}
	next.Exception, _, _ = strings.Cut(next.Message, ": ")
	return cleared, []domain.Test{next}
}

func oldNames(fix template.Advised) []string {
	return lo.Map(fix.Renames, func(rename domain.Rename, _ int) string { return rename.Old })
}

// tryAdvised runs the failing tests on each fix. It returns nothing if they cannot be run, which the search will then report.
func (r *run) tryAdvised(ctx context.Context, fixes []template.Advised) []warm.Result {
	if len(fixes) == 0 {
		return nil
	}
	results, _ := r.pool.Try(ctx, lo.Map(fixes, func(fix template.Advised, _ int) warm.Trial {
		return warm.Trial{Edits: fix.Edits, Failing: r.suite.failing, Patience: 1}
	}))
	return results
}
