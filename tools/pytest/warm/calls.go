package warm

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/fuzz"
	"patchpilot/tools/pytest"
)

const (
	mostSeedTests = 8
	mostInputs    = 48
	seedSteps     = 20_000
	callSeconds   = 0.05
)

// Compare records the arguments with which the tests call the edited functions, varies them, and
// runs each rival on them. With no arguments that can be copied, Inputs is 0.
func (p *Pool) Compare(ctx context.Context, rivals []domain.Candidate, tests []string) (*fuzz.Comparison, error) {
	rivals, tests = slices.Clone(rivals), slices.Clone(tests[:min(len(tests), mostSeedTests)])
	return withWorker(ctx, p, func(l *lease) (*fuzz.Comparison, error) {
		var variants []*variant
		for _, rival := range rivals {
			variants = append(variants, l.variant(ctx, rival.Edits))
		}
		seeds, steps, err := l.recordCalls(ctx, variants, tests)
		if err != nil {
			return nil, err
		}
		inputs := lo.UniqBy(append(fuzz.Mutate(seeds, mostInputs), fuzz.Neighbours(seeds, mostInputs/2)...), fuzz.Term.String)
		outcomes, err := l.runCalls(ctx, append(variants, &variant{}), inputs, steps)
		if err != nil {
			return nil, err
		}
		return fuzz.Compare(rivals, inputs, outcomes), nil
	})
}

// recordCalls runs the tests on the first rival, with which they get further than without. It returns
// their calls, shortest first, and the steps that a call like them may take.
func (l *lease) recordCalls(ctx context.Context, variants []*variant, tests []string) ([]fuzz.Term, int64, error) {
	if len(variants) == 0 {
		return nil, 0, nil
	}
	seeding := job{variant: variants[0], run: run{All: true, Watch: l.watchOf("calls", variants, tests)}}
	for _, test := range tests {
		seeding.Checks = append(seeding.Checks, check{Test: test, allowance: allowance{seedSteps, 1}})
	}
	results, err := l.execute(ctx, []job{seeding}, true)
	if err != nil {
		return nil, 0, err
	}
	var seeds []fuzz.Term
	least := int64(seedSteps)
	for _, outcome := range results[0].Outcomes {
		if len(outcome.Calls) > 0 {
			seeds, least = append(seeds, outcome.Calls...), min(least, outcome.Steps)
		}
	}
	slices.SortStableFunc(seeds, func(a, b fuzz.Term) int { return len(a.String()) - len(b.String()) })
	return seeds, min(leastSteps/2+stepsPerStep*least, seedSteps), nil
}

// watchOf asks for the calls of the functions that the variants edit.
func (l *lease) watchOf(kind string, variants []*variant, tests []string) *watch {
	watched := &watch{Kind: kind, Focus: map[string][]int{}}
	for _, v := range variants {
		for path, bodies := range v.bodies {
			for _, f := range bodies {
				watched.Focus[path] = append(watched.Focus[path], f.Node.FirstLine())
			}
		}
	}
	for _, test := range tests {
		if file := pytest.FileOf(test); !slices.Contains(watched.Tests, file) && l.revision.code.Workspace.IsTest(file) {
			watched.Tests = append(watched.Tests, file)
		}
	}
	return watched
}

func (l *lease) runCalls(ctx context.Context, variants []*variant, inputs []fuzz.Term, steps int64) ([][]fuzz.Outcome, error) {
	calls := run{All: true, Watch: &watch{Kind: "steps"}}
	for _, input := range inputs {
		calls.Checks = append(calls.Checks, check{Call: input.Call(), allowance: allowance{steps, callSeconds}})
	}
	jobs := make([]job, len(variants))
	for i, v := range variants {
		jobs[i] = job{variant: v, run: calls}
	}
	results, err := l.execute(ctx, jobs, true)
	outcomes := make([][]fuzz.Outcome, len(results))
	for i, result := range results {
		outcomes[i] = make([]fuzz.Outcome, len(inputs))
		for n, o := range result.Outcomes {
			outcomes[i][n] = fuzz.Outcome{Returned: o.Status == passed, CutShort: o.Status == exhausted, Answer: o.Answer}
		}
	}
	return outcomes, err
}
