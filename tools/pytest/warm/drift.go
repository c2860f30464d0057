package warm

import (
	"context"
	"slices"

	"patchpilot/tools/domain"
)

const mostDriftTests = 40

// callResult is one call that a test made, directly or not.
type callResult struct {
	Function string `json:"function"`
	Given    string `json:"given"` // its operands before the call
	Gave     string `json:"gave"`  // what it returned or raised
	Left     string `json:"left"`  // its operands afterwards
}

// Drift runs passing tests with and without some edits, and returns the calls that are given the same
// and come out differently. The calls are the tests' own and those of the edited functions.
func (p *Pool) Drift(ctx context.Context, edits []domain.Edit, tests []string) ([]domain.Drift, error) {
	return withWorker(ctx, p, func(l *lease) ([]domain.Drift, error) {
		patched, coverage := l.variant(ctx, edits), l.revision.coverage.Load()
		watched := run{All: true, Watch: l.watchOf("results", []*variant{patched}, tests)}
		for i := 0; i < len(tests); i += 1 + len(tests)/mostDriftTests {
			watched.Checks = append(watched.Checks, check{Test: tests[i], allowance: coverage.allowance(tests[i], 1)})
		}
		// The code as it is runs on both sides of the patched code, which shows up clocks, chance and addresses.
		plain := job{variant: &variant{}, way: patched.way, run: watched}
		ran, err := l.execute(ctx, []job{plain, {variant: patched, run: watched}, plain}, true)
		if err != nil {
			return nil, err
		}
		var drifts []domain.Drift
		for i := range min(len(ran[0].Outcomes), len(ran[1].Outcomes), len(ran[2].Outcomes)) {
			if before := ran[0].Outcomes[i].Results; slices.Equal(before, ran[2].Outcomes[i].Results) {
				drifts = append(drifts, driftsOf(watched.Checks[i].Test, before, ran[1].Outcomes[i].Results)...)
			}
		}
		return drifts, nil
	})
}

func driftsOf(test string, before, after []callResult) []domain.Drift {
	var drifts []domain.Drift
	for _, old := range before {
		i := slices.IndexFunc(after, func(now callResult) bool { return now.Function == old.Function && now.Given == old.Given })
		if i < 0 {
			continue
		}
		drift := domain.Drift{Test: test, Function: old.Function, Before: old.Gave, After: after[i].Gave}
		if drift.Before == drift.After {
			drift.Before, drift.After, drift.Effect = old.Left, after[i].Left, true
		}
		if after = slices.Delete(slices.Clone(after), i, i+1); drift.Before != drift.After {
			drifts = append(drifts, drift)
		}
	}
	return drifts
}
