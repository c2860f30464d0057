package warm

import (
	"context"
	"slices"
)

// contender is a trial that has fixed something, and the passing tests that it has yet to face.
type contender struct {
	job
	result *Result
}

// control is a passing test, run with no edits. In a fork that imports the project anew it has
// fewer files around it than in the session.
type control struct {
	test, verb string
}

// findBreaks runs the passing tests. One that fails here without the edits too proves nothing.
func (l *lease) findBreaks(ctx context.Context, contenders []contender) error {
	for len(contenders) > 0 {
		jobs := make([]job, len(contenders))
		for i, h := range contenders {
			jobs[i] = h.job
			jobs[i].Checks = slices.DeleteFunc(h.Checks, func(c check) bool {
				reliable, known := l.revision.reliable.Load(control{c.Test, h.way.verb()})
				return known && !reliable.(bool)
			})
		}
		ran, err := l.execute(ctx, jobs, true)
		if err != nil {
			return err
		}
		var again []contender
		for i, h := range contenders {
			h.job = jobs[i]
			done := len(ran[i].Outcomes)
			if done == 0 || ran[i].Outcomes[done-1].Status == passed {
				continue
			}
			reliable, err := l.passesUnedited(ctx, h.way, h.Checks[:done])
			if err != nil {
				return err
			}
			if last := ran[i].Outcomes[done-1]; reliable {
				h.result.Broke, h.result.Message = h.Checks[done-1].Test, last.Message
				h.result.Exhausted = h.result.Exhausted || last.Status == exhausted
			} else {
				h.Checks = h.Checks[done:]
				again = append(again, h)
			}
		}
		contenders = again
	}
	return nil
}

// passesUnedited reports whether the last of the checks passes after the others, with no edits.
func (l *lease) passesUnedited(ctx context.Context, by way, checks []check) (bool, error) {
	if reliable, known := l.revision.reliable.Load(control{checks[len(checks)-1].Test, by.verb()}); known {
		return reliable.(bool), nil
	}
	outcomes, err := l.executeOne(ctx, job{variant: &variant{}, way: by, run: run{Checks: checks, All: true}})
	if err != nil {
		return false, err
	}
	for i, outcome := range outcomes {
		l.revision.reliable.Store(control{checks[i].Test, by.verb()}, outcome.Status == passed)
	}
	return outcomes[len(outcomes)-1].Status == passed, nil
}
