package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"patchpilot/agent"
	"patchpilot/tools"
	"patchpilot/tools/domain"
	"patchpilot/tui/plain"
)

const maxPatchBytes = 16 << 20

type verifyCommand struct {
	projectArg
	Patch string `required:"" placeholder:"FILE" help:"A unified diff, or - for standard input."`
	pythonFlags
	ruleFlags
	sandboxFlags
}

func (c *verifyCommand) Run(ctx context.Context, call *invocation) error {
	diff, err := awaitPatch(ctx, c.Patch)
	if err != nil {
		return err
	}
	setup, err := c.setup(ctx, c.pythonFlags, c.sandboxFlags)
	if err != nil {
		return err
	}
	setup.Rules, setup.Pytest, setup.Workers = c.rules(), c.pytest(call.pytestArgs), 1
	box := tools.New(setup)
	defer closeTools(box)
	verdict, before, err := agent.Verify(ctx, box, diff)
	if err != nil {
		return err
	}
	defer plain.Sandboxed(os.Stdout, before)
	if before.Green() && verdict.Ruling == domain.NoProgress {
		fmt.Println("never failing: The tests pass with the patch, and passed without it too.")
		return nil
	}
	plain.Verdict(os.Stdout, verdict)
	if verdict.Ruling != domain.Verified || len(verdict.Flags) > 0 {
		return notRepaired
	}
	return nil
}

// awaitPatch gives way to Ctrl-C, which a read from a terminal or a pipe does not.
func awaitPatch(ctx context.Context, path string) ([]byte, error) {
	var diff []byte
	done := make(chan error, 1)
	go func() {
		var err error
		diff, err = readPatch(path)
		done <- err
	}()
	select {
	case err := <-done:
		return diff, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func readPatch(path string) (diff []byte, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, fmt.Errorf("cannot read the patch: %w", err)
		}
		defer file.Close()
	}
	if diff, err = io.ReadAll(io.LimitReader(file, maxPatchBytes+1)); len(diff) > maxPatchBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MB for a patch", path, maxPatchBytes>>20)
	}
	return diff, err
}
