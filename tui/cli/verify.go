package cli

import (
	"cmp"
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
	Patch *string `xor:"change" placeholder:"FILE" help:"A unified diff, or - for standard input."`
	Base  *string `xor:"change" placeholder:"REV" help:"Without --patch, the working tree is judged against this revision (HEAD)."`
	pythonFlags
	ruleFlags
	sandboxFlags
}

func (c *verifyCommand) Run(ctx context.Context, call *invocation) (err error) {
	var diff []byte
	if c.Patch != nil {
		if diff, err = awaitPatch(ctx, *c.Patch); err != nil {
			return err
		}
	}
	leaveHook()
	setup, err := c.setup(ctx, c.pythonFlags, c.sandboxFlags)
	if err != nil {
		return err
	}
	setup.Rules, setup.Pytest, setup.Workers = c.rules(), c.pytest(call.pytestArgs), 1
	box := tools.New(setup)
	defer closeTools(box)
	if c.Patch == nil {
		return verifyTree(ctx, box, *cmp.Or(c.Base, new("HEAD")))
	}
	return verifyPatch(ctx, box, diff)
}

// leaveHook drops what git sets for a hook. It would lead any git that the tests run to the commit
// under way, and ours to take a subfolder for the root of a linked worktree.
func leaveHook() {
	if os.Getenv("GIT_INDEX_FILE") != "" {
		for _, name := range []string{"GIT_INDEX_FILE", "GIT_DIR", "GIT_WORK_TREE", "GIT_PREFIX"} {
			os.Unsetenv(name)
		}
	}
}

func verifyTree(ctx context.Context, box *tools.Toolbox, base string) error {
	review, tests, err := agent.VerifyTree(ctx, box, base, nil)
	if err != nil {
		return err
	}
	plain.Review(os.Stdout, review)
	plain.Sandboxed(os.Stdout, tests)
	if !review.Passes() {
		return notRepaired
	}
	return nil
}

func verifyPatch(ctx context.Context, box *tools.Toolbox, diff []byte) error {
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
