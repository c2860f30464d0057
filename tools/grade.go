package tools

import (
	"cmp"
	"context"
	"slices"
	"time"

	"patchpilot/tools/change"
	"patchpilot/tools/domain"
	"patchpilot/tools/evidence"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/search"
)

// Grade weighs the patch on trial, which the gate would keep. The search that found it may be nil.
// A model's patch that came through no search is given its rivals here.
func (box *Toolbox) Grade(ctx context.Context, now Situation, verdict domain.Verdict, found *domain.Search, candidate, model string) (domain.Evidence, error) {
	now.Progress(domain.Progress{Text: "weighing the evidence"})
	edits, err := now.Checkpoint.EditsTo(ctx, now.Code)
	if err != nil {
		return domain.Evidence{}, err
	}
	facts := box.facts(ctx, now, edits, verdict.Fixed)
	facts.Search, facts.Candidate, facts.Flags = found, found.Survivor(candidate), verdict.Flags
	facts.AllPass = verdict.Ruling == domain.Verified
	if facts.Candidate == nil && model != "" {
		facts.Search, facts.Candidate = box.weigh(ctx, now, domain.Candidate{By: model, Proposed: true, Edits: edits})
	}
	effects, _ := box.engine.Effects(ctx, now.Checkpoint, now.Code, now.Tests, now.Blame, verdict.Fixed) // where tests cannot be traced, the other rules decide
	facts.Drifts, facts.Bypassed, facts.Unraised = effects.Drifts, effects.Bypassed, effects.Unraised
	graded := evidence.Grade(facts)
	box.mask(&graded.Reason)
	for i := range graded.Doubts {
		box.mask(&graded.Doubts[i])
	}
	return graded, ctx.Err()
}

// weigh returns a patch among its rivals. Where warm runs cannot tell, it stands alone.
func (box *Toolbox) weigh(ctx context.Context, now Situation, proposal domain.Candidate) (*domain.Search, *domain.Candidate) {
	const budget = 5 * time.Second
	request := search.Request{
		Code: now.Checkpoint, Tests: now.Tests, Blame: now.Blame, Location: cmp.Or(now.Location, &domain.Location{}),
		Brief: true, Budget: budget, Progress: now.Progress,
	}
	engine := search.New(box.pool) // of its own, or a later search would offer this patch as a find
	// If the search has the same small edit, its score and its rivals count.
	if len(proposal.Edits) == 1 && patch.LineCount(proposal.Edits[0].New) == 1 {
		_, _ = engine.Run(ctx, request)
	}
	request.Proposals, request.OnlyWeigh = []domain.Candidate{proposal}, true
	found, err := engine.Run(ctx, request)
	for i := 0; err == nil && i < len(found.Survivors); i++ {
		if slices.Equal(found.Survivors[i].Edits, proposal.Edits) {
			return found, &found.Survivors[i]
		}
	}
	return &domain.Search{Survivors: []domain.Candidate{proposal}}, &proposal
}

// gradeFirst gives a search the grade that its best patch has before any cold run.
func (box *Toolbox) gradeFirst(ctx context.Context, now Situation, found *domain.Search) {
	best := &found.Survivors[0]
	facts := box.facts(ctx, now, best.Edits, best.Fixes)
	facts.Search, facts.Candidate = found, best
	graded := evidence.Grade(facts)
	found.Strength, found.Evidence = graded.Strength, graded.Reason
}

// facts gathers what can be read off some edits to the checkpoint.
func (box *Toolbox) facts(ctx context.Context, now Situation, edits []domain.Edit, fixed []string) evidence.Facts {
	guilty := change.Read(ctx, now.Checkpoint, now.Blame)
	facts := evidence.Facts{Tests: len(now.Tests.Results), Change: guilty, Undoes: guilty.Undoes(ctx, edits)}
	if now.Location != nil {
		facts.Suspects = len(now.Location.Lines)
	}
	for _, edit := range edits {
		if guilty != nil && !guilty.Explains(ctx, edit) {
			facts.Unexplained = &edit
		}
	}
	facts.Files, _ = now.Checkpoint.Compare(ctx, edits) // they have been applied before
	failed := byID(now.Tests.Failing())
	for _, id := range fixed {
		facts.Fixed = append(facts.Fixed, failed[id])
	}
	for _, test := range now.Tests.Results {
		beside := func(id string) bool { return pytest.FileOf(id) == pytest.FileOf(test.ID) }
		if test.Cause == domain.Sandboxed && slices.ContainsFunc(fixed, beside) {
			facts.Untested = append(facts.Untested, test.ID)
		}
	}
	return facts
}
