package pytest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"patchpilot/tools/domain"
)

// ErrNoTests is the error of a first run in which nothing is collected.
var ErrNoTests = errors.New("pytest found no tests here: run PatchPilot in the project's folder, or name the tests after `--`")

// diagnose returns what is wrong outside the repair, if anything, in the first run of a project.
func (c *coldRun) diagnose() error {
	for _, test := range c.results {
		if err := c.obstacle(test); err != nil {
			return err
		}
	}
	if len(c.results) == 0 {
		return ErrNoTests
	}
	for _, path := range c.strays {
		if c.runner.Workspace.CanEdit(path) == nil {
			return fmt.Errorf("the tests load %s from the project itself, where no patch would reach it: import it by name, not by its absolute path", path)
		}
	}
	return nil
}

func (c *coldRun) obstacle(test result) error {
	python := c.runner.python
	plugin := func(need string) error {
		return fmt.Errorf("%s needs %s: install the project's test plugins into %s, or choose another interpreter with --python", test.ID, need, python.Path)
	}
	switch {
	case test.Missing != "":
		return fmt.Errorf("%s needs the module %q, which %s (%s) lacks: install the project's dependencies there, or choose another interpreter with --python",
			test.ID, test.Missing, python.Path, python.Label)
	case test.Exception == "FixtureLookupError" && strings.HasSuffix(test.Message, " not found"):
		return plugin("the " + strings.TrimSuffix(test.Message, " not found"))
	case strings.Contains(test.Message, "async def functions are not natively supported"):
		return plugin("a plugin for async tests, such as pytest-asyncio")
	case test.ID == StartupID && !slices.ContainsFunc(test.Frames, c.editable):
		return fmt.Errorf("pytest could not start: %s: check its arguments, its configuration and the plugins that they need", strings.TrimRight(test.Message, ".:"))
	}
	return nil
}

func (c *coldRun) editable(frame domain.Frame) bool {
	return c.runner.Workspace.CanEdit(frame.Path) == nil
}
