package cli

import (
	"context"

	"patchpilot/agent"
	"patchpilot/tools"
	"patchpilot/tui/cli/mcpserver"
)

// grantSettings count for mcp only as flags, since a coding agent can edit files of settings.
var grantSettings = []string{"allow-write", "allow-env", "allow-network", "no-sandbox"}

type mcpCommand struct {
	followFlags
}

func (c *mcpCommand) Run(ctx context.Context, call *invocation) error {
	if _, err := c.project(); err != nil {
		return err
	}
	return mcpserver.Serve(ctx, mcpserver.Config{
		Version: versionName(),
		Setup:   func(ctx context.Context) (tools.Setup, error) { return c.toolSetup(ctx, call) },
		NewRun: func(setup tools.Setup) (agent.Config, error) {
			c.prune()
			return c.newRun(job{Setup: setup}, 0)
		},
	})
}
