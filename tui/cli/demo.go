package cli

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"patchpilot/agent/event"
	"patchpilot/benchmarks/tasks"
	"patchpilot/tools"
	"patchpilot/tools/pytest"
	"patchpilot/tools/safe"
	"patchpilot/tools/workspace"
	"patchpilot/tui"
)

// demoPace lets a first-time viewer follow a repair that takes under a second.
const demoPace = duration(600 * time.Millisecond)

type demoCommand struct {
	Task string `arg:"" optional:"" predictor:"task" help:"A built-in task. By default you pick one; headless, it is the first."`
	repairFlags
}

func (c *demoCommand) Run(ctx context.Context, call *invocation) error {
	suite := tasks.Demos()
	chosen := slices.IndexFunc(suite, func(task tasks.Task) bool { return c.Task == "" || task.ID == c.Task })
	if chosen < 0 {
		return fmt.Errorf("there is no built-in task %q; the tasks are %s", c.Task, strings.Join(builtinIDs(), ", "))
	}
	c.Pace = cmp.Or(c.Pace, new(demoPace))
	// The picker needs no Python, so it does not wait for one.
	setup := sync.OnceValues(func() (tools.Setup, error) { return provision(ctx, c.pythonFlags, c.sandboxFlags) })
	if c.Task != "" || !c.onScreen() {
		return statusOf(c.repairTask(ctx, call, setup, suite[chosen]))
	}
	demos, err := previews(suite)
	for picked := false; err == nil; {
		if chosen, picked, err = tui.Pick(ctx, demos, chosen, c.options()); !picked {
			break
		}
		_, err = c.repairTask(ctx, call, setup, suite[chosen])
	}
	return err
}

// provision prepares for tasks that need nothing but pytest, making an environment if none is at hand.
func provision(ctx context.Context, python pythonFlags, confinement sandboxFlags) (setup tools.Setup, err error) {
	if setup.Sandbox, err = confinement.sandbox(); err != nil {
		return setup, err
	}
	setup.Pytest = python.pytest(nil)
	setup.Python, err = pytest.Provision(ctx, python.Python, func(line string) { fmt.Fprintln(os.Stderr, safe.Line(line)) })
	return setup, err
}

func (c *demoCommand) repairTask(ctx context.Context, call *invocation, prepare func() (tools.Setup, error), task tasks.Task) (*event.State, error) {
	setup, err := prepare()
	if err != nil {
		return nil, err
	}
	scratch, remove, err := workspace.Temp()
	if err != nil {
		return nil, err
	}
	defer func() { _ = remove() }() // the next run sweeps up what is left
	setup.Project = filepath.Join(scratch, task.ID)
	if err := task.CheckOut(ctx, setup.Project); err != nil {
		return nil, err
	}
	work := taskJob(setup, task)
	work.goal, work.demo = cmp.Or(c.Goal, work.goal), true
	work.Pytest.Args, work.Rules.Protect = slices.Concat(task.Args, call.pytestArgs), slices.Concat(task.Protect, c.Protect)
	if len(c.Allow) > 0 {
		work.Rules.Allow = c.Allow
	}
	return c.repair(ctx, call, work)
}

// taskJob is the repair of a task that has been extracted to setup.Project.
func taskJob(setup tools.Setup, task tasks.Task) job {
	setup.Rules = workspace.Rules{Allow: task.Allow, Protect: task.Protect}
	setup.Pytest.Args, setup.Pytest.PythonPath = task.Args, task.PythonPath
	return job{Setup: setup, title: task.ID, goal: task.Goal}
}

func previews(suite []tasks.Task) ([]tui.Demo, error) {
	demos := make([]tui.Demo, len(suite))
	for i, task := range suite {
		demos[i] = tui.Demo{ID: task.ID, Title: task.Title, Goal: task.Goal, Difficulty: task.Difficulty}
		err := fs.WalkDir(task.Repository(), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := fs.ReadFile(task.Repository(), path)
			if len(text) > 0 {
				demos[i].Files = append(demos[i].Files, tui.DemoFile{Path: path, Text: string(text)})
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return demos, nil
}

func builtinIDs() (ids []string) {
	for _, task := range tasks.Demos() {
		ids = append(ids, task.ID)
	}
	return ids
}
