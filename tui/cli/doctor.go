package cli

import (
	"context"
	"errors"
	"fmt"

	"patchpilot/model"
	"patchpilot/tools/pytest"
	"patchpilot/tools/safe"
)

type doctorCommand struct {
	projectArg
	pythonFlags
	modelFlags
	sandboxFlags
}

// checkup prints findings as they come, and remembers whether any stands in the way of a repair.
type checkup struct{ failed bool }

func (c *checkup) ok(part, finding string) { c.print("ok", part, finding) }

func (c *checkup) fault(part string, err error, blocks bool) {
	c.failed = c.failed || blocks
	c.print(map[bool]string{true: "FAIL", false: "note"}[blocks], part, err.Error())
}

func (*checkup) print(mark, part, text string) {
	fmt.Printf("%-5s %-13s %s\n", mark, part, safe.Line(text))
}

func (c *doctorCommand) Run(ctx context.Context, call *invocation) error {
	project, err := c.project()
	if err != nil {
		return err
	}
	var report checkup
	if python, err := pytest.Find(ctx, project, c.Python); err != nil {
		report.fault("python", err, true)
	} else {
		report.ok("python", fmt.Sprintf("%s (%s)", python.Path, python.Label))
		report.ok("pytest", python.Pytest)
	}
	if box, err := c.sandbox(); err != nil {
		report.fault("sandbox", err, true)
	} else {
		report.ok("sandbox", box.Describe())
	}
	report.checkModel(ctx, c.model(call))
	if report.failed && ctx.Err() == nil {
		return outsideRepair
	}
	return ctx.Err()
}

// checkModel fails only over a model that was asked for: repairs work without one.
func (c *checkup) checkModel(ctx context.Context, config model.Config) {
	wanted := config.Name != "" || config.URL != ""
	client, err := model.Connect(config)
	if err == nil {
		err = client.Check(ctx)
	}
	if err != nil && !errors.Is(err, model.ErrMissing) {
		c.fault("model server", err, wanted)
		return
	}
	info := client.Info()
	if info.Remote {
		info.Endpoint += " (code leaves this machine)"
	}
	c.ok("model server", info.Endpoint)
	if err != nil {
		c.fault("model", err, wanted)
		return
	}
	c.ok("model", fmt.Sprintf("%s, with a window of %d tokens", info.Name, info.Window))
}
