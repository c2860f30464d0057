package agent

import (
	"context"
	"sync"

	"patchpilot/tools"
)

// Study has a toolbox prepare for the next save, in the background, and calls done unless it is
// stopped first. It drops any error: without it, the first answer to a save is only later.
func Study(ctx context.Context, box *tools.Toolbox, done func()) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var work sync.WaitGroup
	work.Go(func() {
		if _ = guarded(func() error { return box.Study(ctx) }); ctx.Err() == nil {
			done()
		}
	})
	return func() {
		cancel()
		work.Wait()
	}
}
