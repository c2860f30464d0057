package warm

import (
	"context"

	"patchpilot/tools/pytest"
)

// Inspect asks the installed packages about a name, in a worker's tree.
func (p *Pool) Inspect(ctx context.Context, query pytest.Query) (pytest.Installed, error) {
	return withWorker(ctx, p, func(l *lease) (pytest.Installed, error) { return p.runner.Inspect(ctx, l.worker.tree, query) })
}
