package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"patchpilot/agent"
	"patchpilot/agent/event"
	"patchpilot/tools"
	"patchpilot/tools/domain"
	"patchpilot/tui/cli/history"
	"patchpilot/tui/plain"
)

type applyCommand struct {
	runArg
	Partial    bool `help:"Write a checkpoint that fixes only some of the failing tests."`
	Suggestion bool `help:"Write a patch that passes but lacked the evidence to be accepted."`
	Revert     bool `help:"Write the revert of the guilty hunks that a run offered."`
	pythonFlags
	sandboxFlags
}

func (c *applyCommand) Run(ctx context.Context) error {
	return c.change(history.Newest, func(state *event.State, began time.Time) (event.Written, error) {
		switch {
		case state.Partial() && !c.Partial && !state.Reverts():
			return event.Written{}, fmt.Errorf("run %s fixed only some of the failing tests; pass --partial to write that much", state.Run)
		case !state.Repaired() && state.Reverts() != c.Revert:
			return event.Written{}, fmt.Errorf("pass --revert if a run offers a revert, and only then; run %s is %s", state.Run, plain.Result(state))
		case state.Suggested() && !state.Reverts() && !c.Suggestion:
			return event.Written{}, fmt.Errorf("the patch of run %s is only a suggestion. %s Pass --suggestion to write it all the same", state.Run, state.Doubts()[0])
		case !state.Partial() && !state.Suggested() && !state.Repaired():
			return event.Written{}, fmt.Errorf("run %s has no verified patch (%s)", state.Run, plain.Result(state))
		}
		if err := c.reverify(ctx, state, began); err != nil {
			return event.Written{}, err
		}
		return agent.WriteBack(state)
	})
}

// reverify keeps a patch from being written on the strength of tests that are no longer the project's.
func (c *applyCommand) reverify(ctx context.Context, state *event.State, began time.Time) error {
	changes, err := agent.Outdated(ctx, state, began)
	if err != nil || len(changes) == 0 {
		return cannotVerify(ctx, err)
	}
	fmt.Fprintln(os.Stderr, "The tests or the code have changed since the run, so the patch is verified again.")
	setup, err := setupOf(ctx, state, c.pythonFlags, c.sandboxFlags)
	if err != nil {
		return cannotVerify(ctx, err)
	}
	setup.Workers = 1
	box := tools.New(setup)
	defer closeTools(box)
	verdict, err := agent.Reverify(ctx, box, changes)
	if err != nil {
		return cannotVerify(ctx, err)
	}
	plain.Verdict(os.Stderr, verdict)
	switch {
	case verdict.Ruling == domain.Partial && !c.Partial && !c.Revert:
		return errors.New("the patch now fixes only some of the failing tests; pass --partial to write it all the same")
	case !verdict.Keeps():
		return errors.New("the patch no longer repairs the project, so nothing was written; start a new run")
	}
	return nil
}

// cannotVerify reports an error that is no refusal of the patch.
func cannotVerify(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return interrupted
	}
	complain(fmt.Errorf("nothing was written, as the patch cannot be verified: %w", err))
	return outsideRepair
}

type undoCommand struct{ runArg }

func (c *undoCommand) Run() error {
	return c.change(history.LastWritten, func(state *event.State, _ time.Time) (event.Written, error) { return agent.Undo(state) })
}

// change alters a run's project and adds that to its trace. A refusal is exit status 1.
func (a runArg) change(choose func(runs []string) string, write func(state *event.State, began time.Time) (event.Written, error)) error {
	path, err := a.ownPath(choose)
	if err != nil {
		return err
	}
	writer, trace, err := event.ExtendTrace(path)
	if err != nil {
		return err
	}
	defer writer.Close()
	state := event.Fold(trace.Events)
	if err := checkProject(state); err != nil {
		return err
	}
	written, err := write(state, trace.Events[0].Time)
	if _, reported := errors.AsType[exitStatus](err); reported {
		return err
	}
	if err != nil {
		complain(err)
		return notRepaired
	}
	fmt.Println(plain.Written(state, written))
	return errors.Join(writer.Append(state.Next(written)), writer.Append(state.Next(event.Closed{})))
}
