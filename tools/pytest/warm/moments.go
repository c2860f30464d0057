package warm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"patchpilot/tools/domain"
)

const (
	keptAtEachEnd   = 2000 // ticks
	recordedSteps   = 3_000_000
	recordedSeconds = 40
)

// momentsWanted is the part of a watch of the kind "moments".
type momentsWanted struct {
	Stretches [][2]int  `json:"stretches,omitempty"` // the first and last numbers of the ticks to keep
	Question  *question `json:"question,omitempty"`
	Imports   bool      `json:"imports,omitempty"` // begin before the project is imported
}

type question struct {
	Tick       int    `json:"tick"`
	Call       int    `json:"call"`
	Expression string `json:"expression"`
}

// moments is the part of an outcome that answers it.
type moments struct {
	Ticks      []domain.Tick      `json:"ticks"`
	Objects    []domain.Object    `json:"objects"`
	Total      int                `json:"total"` // of ticks, kept or not
	Evaluation *domain.Evaluation `json:"evaluation"`
}

// RecordValues runs a test line by line. Values are slow to read, so a first run only counts the
// lines, and the next keeps those at the two ends.
func (p *Pool) RecordValues(ctx context.Context, test string) (*domain.Recording, error) {
	const tries = 3 // a test may run for longer or shorter each time
	seen, err := p.runMoments(ctx, test, momentsWanted{})
	for try := 0; err == nil && seen.Total > 0 && try < tries; try++ {
		from := max(seen.Total-keptAtEachEnd, 1)
		to := from + 2*keptAtEachEnd
		stretches := [][2]int{{1, keptAtEachEnd}, {from, to}}
		if from <= keptAtEachEnd+1 {
			from, stretches = 1, [][2]int{{1, to}}
		}
		if seen, err = p.runMoments(ctx, test, momentsWanted{Stretches: stretches}); from <= seen.Total && seen.Total <= to {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	if len(seen.Ticks) == 0 && seen.Status != passed {
		return nil, fmt.Errorf("no line of the project was recorded: %s", cmp.Or(seen.Message, seen.Status))
	}
	recording := &domain.Recording{Test: test, Outcome: domain.Outcome(seen.Status), Ticks: seen.Ticks, Objects: seen.Objects, Cut: seen.Total > len(seen.Ticks)}
	if seen.Status == exhausted {
		recording.Outcome, recording.Endless = domain.Failed, true
	}
	return recording, nil
}

// Evaluate runs a test again up to a tick's number, and there evaluates an expression in one of the
// calls on the stack. It also returns that call as it found it.
func (p *Pool) Evaluate(ctx context.Context, test string, number, call int, expression string) (*domain.Evaluation, domain.Tick, error) {
	seen, err := p.runMoments(ctx, test, momentsWanted{Question: &question{number, call, expression}})
	switch {
	case err != nil:
		return nil, domain.Tick{}, err
	case seen.Lost != "":
		return nil, domain.Tick{}, errors.New(cmp.Or(seen.Message, "the interpreter ended"))
	case seen.Evaluation == nil || len(seen.Ticks) == 0:
		return nil, domain.Tick{}, ErrOtherRoute
	}
	return seen.Evaluation, seen.Ticks[0], nil
}

// ErrOtherRoute says that a test does not run the same lines each time.
var ErrOtherRoute = errors.New("the test took another route this time, and did not come to that moment")

// runMoments shares no fork: each run must start alike, and an expression may change anything.
func (p *Pool) runMoments(ctx context.Context, test string, wanted momentsWanted) (outcome, error) {
	return withWorker(ctx, p, func(l *lease) (outcome, error) {
		wanted.Imports = !strings.Contains(test, "::")
		checks := l.revision.coverage.Load().checksOf(test, 0)
		for i := range checks {
			checks[i].allowance = allowance{Steps: recordedSteps, Seconds: recordedSeconds}
		}
		results, err := l.execute(ctx, []job{{variant: &variant{}, run: run{Checks: checks, Watch: &watch{Kind: "moments", momentsWanted: wanted}}}}, false)
		if err != nil {
			return outcome{}, err
		}
		if refused := results[0].Refusal; refused != nil {
			return outcome{}, refused
		}
		return results[0].Outcomes[len(results[0].Outcomes)-1], nil
	})
}
