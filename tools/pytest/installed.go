package pytest

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"patchpilot/tools/domain"
	"patchpilot/tools/workspace"
)

const longestQuery = 15 * time.Second

// Inspect answers a query. That imports packages, so it is done in the sandbox, by a process of its own.
func (r *Runner) Inspect(ctx context.Context, tree *workspace.Tree, query domain.Query) (domain.Installed, error) {
	ctx, cancel := context.WithTimeout(ctx, longestQuery)
	defer cancel()
	var answer domain.Installed
	asked, _ := json.Marshal(query) // strings cannot fail
	cmd, err := r.Command(ctx, Launch{Tree: tree, Python: []string{"-m", "patchpilot_probe.installed", string(asked)}})
	if err != nil {
		return answer, err
	}
	output, err := cmd.Output()
	if err != nil {
		return answer, fmt.Errorf("looking for %s in the installed packages: %w", query.Name, err)
	}
	err = json.Unmarshal(output, &answer)
	return answer, err
}
