package tools

import (
	"context"
	"slices"
	"time"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest/warm"
)

// widenBlame finds which other failing tests the guilty hunks explain, since only a sample was used
// to find them. The answer only groups the failures, so it is not worth a long wait or an error.
func (box *Toolbox) widenBlame(ctx context.Context, now Situation, found *domain.Blame) {
	const mostTests, patience = 200, 5 * time.Second
	rest := slices.DeleteFunc(domain.IDs(now.Tests.Repairable()), func(id string) bool { return slices.Contains(found.Tests, id) })
	if len(found.Guilty()) == 0 || len(rest) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	trial := warm.Trial{Edits: domain.Undo(found.Guilty()), Failing: rest[:min(len(rest), mostTests)], All: true, Patience: 1}
	if results, err := box.pool.At(now.Code).Try(ctx, []warm.Trial{trial}); err == nil {
		found.AlsoBroken = results[0].Fixed
	}
}
