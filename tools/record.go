package tools

import (
	"context"

	"patchpilot/tools/domain"
	"patchpilot/tools/source"
)

// Record runs one test line by line on two revisions. If they are the same, after is nil.
func (box *Toolbox) Record(ctx context.Context, first, second source.Code, test string) (before, after *domain.Recording, err error) {
	if before, err = box.pool.At(first).Record(ctx, test, nil); err == nil && first.Hash() != second.Hash() {
		after, err = box.pool.At(second).Record(ctx, test, nil)
	}
	box.redactRecording(before)
	box.redactRecording(after)
	return before, after, err
}
