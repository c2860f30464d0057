package pytest

import (
	"context"
	"encoding/json"

	"patchpilot/tools/domain"
)

// retrySuspects settles the failures that the probe thinks may be the tests' own. It runs their
// files again while the probe mends the tests in memory, and takes from that run only the blame.
func (c *coldRun) retrySuspects(ctx context.Context) error {
	retrial := c.plan
	retrial.Targets, retrial.Done, retrial.Doubted = nil, nil, map[string]json.RawMessage{}
	files := map[string]bool{}
	for _, test := range c.results {
		if file := FileOf(test.ID); test.Doubt != nil {
			retrial.Doubted[test.ID], files[file] = test.Doubt, true
		}
	}
	if len(files) == 0 {
		return nil
	}
	// With its neighbours, so that a test meets what they leave behind, as it did the first time.
	for _, test := range c.ordered() {
		runs := test.Cause != domain.Hang && test.Cause != domain.Crash && test.Cause != domain.Collection
		if file := FileOf(test.ID); files[file] && runs {
			retrial.Targets = append(retrial.Targets, test.ID)
		}
	}
	return c.runner.runSession(ctx, c.tree, &session{plan: retrial, onResult: func(again result) {
		if at, ran := c.index[again.ID]; ran && again.Cause == domain.SuspectTest && retrial.Doubted[again.ID] != nil {
			c.results[at].Cause, c.results[at].Message = again.Cause, c.tidy(again.Message)
		}
	}})
}
