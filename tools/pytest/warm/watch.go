package warm

import (
	"context"
	"fmt"

	"patchpilot/tools/domain"
)

const (
	watchedSteps   = 100_000
	watchedSeconds = 3
)

// Values runs a test and returns, for each of the lines that it reaches, what that line read when
// it last ran, and what it assigned.
func (p *Pool) Values(ctx context.Context, test string, lines []domain.Place) (map[domain.Place][]domain.Value, error) {
	values := map[domain.Place][]domain.Value{}
	focus := map[string][]int{}
	for _, place := range lines {
		focus[place.Path] = append(focus[place.Path], place.Line)
	}
	if len(focus) == 0 {
		return values, nil
	}
	seen, err := withWorker(ctx, p, func(l *lease) (outcome, error) {
		steps := min(l.revision.coverage.Load().allowance(test, 0).Steps, watchedSteps)
		return l.watch(ctx, job{variant: &variant{}, run: run{Watch: &watch{Kind: "values", Focus: focus}}}, test, steps)
	})
	for path, lines := range seen.Values {
		for line, held := range lines {
			values[domain.Place{Path: path, Line: line}] = held
		}
	}
	return values, err
}

// LinesRun returns the lines that some tests run between them. It is an error if one does not pass.
func (p *Pool) LinesRun(ctx context.Context, tests []string) (map[domain.Place]bool, error) {
	traced := job{variant: &variant{}, run: run{Watch: &watch{Kind: "lines"}}}
	for _, test := range tests {
		traced.Checks = append(traced.Checks, check{Test: test, allowance: allowance{Steps: mostTracedSteps, Seconds: tracingSlowdown}})
	}
	outcomes, err := withWorker(ctx, p, func(l *lease) ([]outcome, error) { return l.executeOne(ctx, traced) })
	ran := map[domain.Place]bool{}
	for i, outcome := range outcomes {
		if outcome.Status != passed {
			return nil, fmt.Errorf("%s could not be followed to its end", tests[i])
		}
		for path, lines := range outcome.Lines {
			for line := range lines {
				ran[domain.Place{Path: path, Line: line}] = true
			}
		}
	}
	return ran, err
}

// Record returns the order in which a test runs its lines, with the edits if there are any. The
// ticks have no values and no callers: RecordValues gives those.
func (p *Pool) Record(ctx context.Context, test string, edits []domain.Edit) (*domain.Recording, error) {
	seen, err := withWorker(ctx, p, func(l *lease) (outcome, error) {
		recorded := job{variant: l.variant(ctx, edits), run: run{Watch: &watch{Kind: "route"}}}
		if len(edits) > 0 {
			recorded.way = bySource // a swap would leave the lines below it with their old numbers
		}
		return l.watch(ctx, recorded, test, watchedSteps)
	})
	return &domain.Recording{Test: test, Ticks: seen.Ticks}, err
}

func (l *lease) watch(ctx context.Context, watched job, test string, steps int64) (outcome, error) {
	watched.Checks = l.revision.coverage.Load().checksOf(test, 0)
	for i := range watched.Checks {
		watched.Checks[i].allowance = allowance{Steps: steps, Seconds: watchedSeconds}
	}
	return l.lastOutcome(ctx, watched)
}
