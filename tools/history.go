package tools

import (
	"context"
	"strings"

	"patchpilot/tools/blame"
	"patchpilot/tools/domain"
)

// findChange names the commit and the hunks that made the tests fail.
func (box *Toolbox) findChange(ctx context.Context, now Situation, _ FindChange) (Result, error) {
	if err := diagnosable(now); err != nil {
		return Result{}, err
	}
	now.Progress(domain.Progress{Text: "reading the history"})
	found, err := blame.Find(ctx, blame.Request{Code: now.Code, Pool: box.pool.At(now.Code), Tests: now.Tests, Since: now.Since, Green: box.Green, Progress: now.Progress})
	if err != nil {
		return Result{}, err
	}
	box.widenBlame(ctx, now, found)
	box.redactBlame(found)
	result := Result{Summary: "no guilty change", Output: strings.Join(found.Account(), "\n"), Blame: found}
	if hunks := found.Suspected(); len(hunks) > 0 {
		result.Summary, result.Focus = brief(hunks[0].Place), hunks[0].Place
	}
	return result, nil
}
