package pytest

import (
	"context"
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/sandbox"
)

// peeks returns the withheld variables that a library read for a test, and the project never names.
func peeks(test result) []sandbox.Request {
	if test.Cause == domain.Sandboxed {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(test.Requests), func(request sandbox.Request) bool { return request.Kind != "peek" })
}

// tryPeeks tells a library that needs a withheld variable from one that merely looks: it runs the
// tests concerned once more, with a made-up value, and blames the sandbox if they end otherwise.
// Only the unpatched project is tried, and later runs go by what it showed.
func (c *coldRun) tryPeeks(ctx context.Context) error {
	r := c.runner
	if r.needs == nil && c.revision.Hash() == "" {
		needs, err := c.findNeeds(ctx)
		if err != nil {
			return err
		}
		r.needs = needs
	}
	for i, test := range c.results {
		if denial := r.needs[test.ID]; denial != "" && len(peeks(test)) > 0 {
			c.results[i].Cause, c.results[i].Message = domain.Sandboxed, denial
		}
	}
	return nil
}

// findNeeds returns the denial, by test id, of each test that a made-up value changes.
func (c *coldRun) findNeeds(ctx context.Context) (map[string]string, error) {
	again := &coldRun{runner: c.runner, revision: c.revision, tree: c.tree, plan: c.plan, tidy: c.tidy, index: map[string]int{}}
	again.plan.Targets = nil
	needs := map[string]string{}
	for _, test := range c.results {
		for _, request := range peeks(test) {
			request.Kind = "variable"
			denial := c.runner.sandbox.Denial(c.tree.Scratch, []sandbox.Request{request})
			if denial == "" {
				continue
			}
			again.plan.env = append(again.plan.env, request.What+"=made-up-by-patchpilot")
			if needs[test.ID] == "" {
				needs[test.ID], again.plan.Targets = denial, append(again.plan.Targets, test.ID)
			}
		}
	}
	if len(needs) == 0 {
		return needs, nil
	}
	if err := again.untilDone(ctx); err != nil {
		return nil, err
	}
	for _, test := range again.results {
		if at, ran := c.index[test.ID]; ran && c.results[at].Outcome == test.Outcome && c.results[at].Message == test.Message {
			delete(needs, test.ID)
		}
	}
	return needs, nil
}
