package warm

import (
	"context"

	"patchpilot/tools/domain"
)

// Inspect asks the installed packages about a name, in a worker's tree.
func (p *Pool) Inspect(ctx context.Context, query domain.Query) (domain.Installed, error) {
	return withWorker(ctx, p, func(l *lease) (domain.Installed, error) { return p.runner.Inspect(ctx, l.worker.tree, query) })
}
