package tools

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/search"
)

// canaries is how many passing tests show whether warm runs work.
const canaries = 5

// checkWarmRuns tells a search that found nothing from one in which nothing could have passed.
func (box *Toolbox) checkWarmRuns(ctx context.Context, now Situation) error {
	passing := now.Tests.Passing()
	if len(passing) == 0 {
		return nil
	}
	passing = slices.CompactFunc(passing, func(a, b domain.Test) bool { return pytest.FunctionOf(a.ID) == pytest.FunctionOf(b.ID) })
	slices.SortStableFunc(passing, func(a, b domain.Test) int { return cmp.Compare(a.Seconds, b.Seconds) })
	results, err := box.pool.At(now.Code).Try(ctx, []warm.Trial{{Failing: domain.IDs(passing[:min(len(passing), canaries)]), All: true, Patience: 1}})
	if err == nil && len(results[0].Fixed) == 0 {
		err = fmt.Errorf("tests that pass in a new interpreter fail in a forked one (%s)", results[0].Message)
	}
	return err
}

// unscreened stands in for a search that cannot run. It lets a model's patches through, to be judged by cold runs alone.
func unscreened(request search.Request) *domain.Search {
	found := &domain.Search{Spent: true}
	for _, proposal := range request.Proposals {
		if len(proposal.Edits) > 0 && !request.Refused(proposal.Edits) {
			proposal.ID = fmt.Sprintf("%.4x", sha256.Sum256(must(json.Marshal(proposal.Edits))))
			found.Survivors = append(found.Survivors, proposal)
		}
	}
	return found
}
