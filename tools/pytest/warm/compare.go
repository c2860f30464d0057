package warm

import (
	"cmp"
	"context"
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
)

const (
	mostSeedTests = 8
	mostInputs    = 48
	seedSteps     = 20_000
	callSeconds   = 0.05
)

// Comparison is how rival patches behave on inputs that no test gives them. In Crashes and Agrees,
// the index after the last rival's stands for the code as it is.
type Comparison struct {
	Inputs       int
	Crashes      []int               // inputs on which each raised or did not finish
	Agrees       [][]int             // inputs on which two gave the same answer
	NewCrashes   []int               // inputs on which each raised and the code as it is did not
	Differs      []map[string]string // for each rival, by the ID of another, the smallest call that they answer differently
	Disagreement *domain.Disagreement
}

// Compare records the arguments with which the tests call the edited functions, varies them, and
// runs each rival on them. With no arguments that can be copied, Inputs is 0.
func (p *Pool) Compare(ctx context.Context, rivals []domain.Candidate, tests []string) (*Comparison, error) {
	rivals, tests = slices.Clone(rivals), slices.Clone(tests[:min(len(tests), mostSeedTests)])
	return withWorker(ctx, p, func(b *bench) (*Comparison, error) {
		var variants []*variant
		for _, rival := range rivals {
			variants = append(variants, b.variant(ctx, rival.Edits))
		}
		seeds, steps, err := b.recordCalls(ctx, variants, tests)
		if err != nil {
			return nil, err
		}
		table := table{inputs: vary(seeds, mostInputs)}
		if table.outcomes, err = b.answer(ctx, append(variants, &variant{}), table.inputs, steps); err != nil {
			return nil, err
		}
		return table.compare(rivals), nil
	})
}

// recordCalls runs the tests on the first rival, with which they get further than without. It returns
// their calls, shortest first, and the steps that a call like them may take.
func (b *bench) recordCalls(ctx context.Context, variants []*variant, tests []string) ([]term, int64, error) {
	if len(variants) == 0 {
		return nil, 0, nil
	}
	seeding := job{variant: variants[0], run: run{All: true, Watch: b.watchOf("calls", variants, tests)}}
	for _, test := range tests {
		seeding.Checks = append(seeding.Checks, check{Test: test, allowance: allowance{seedSteps, 1}})
	}
	results, err := b.execute(ctx, []job{seeding}, true)
	if err != nil {
		return nil, 0, err
	}
	var seeds []term
	least := int64(seedSteps)
	for _, outcome := range results[0].Outcomes {
		if len(outcome.Calls) > 0 {
			seeds, least = append(seeds, outcome.Calls...), min(least, outcome.Steps)
		}
	}
	slices.SortStableFunc(seeds, func(a, b term) int { return len(a.String()) - len(b.String()) })
	return seeds, min(leastSteps/2+stepsPerStep*least, seedSteps), nil
}

// watchOf asks for the calls of the functions that the variants edit.
func (b *bench) watchOf(kind string, variants []*variant, tests []string) *watch {
	watched := &watch{Kind: kind, Focus: map[string][]int{}}
	for _, v := range variants {
		for path, bodies := range v.bodies {
			for _, f := range bodies {
				watched.Focus[path] = append(watched.Focus[path], f.Node.FirstLine())
			}
		}
	}
	for _, test := range tests {
		if file := pytest.FileOf(test); !slices.Contains(watched.Tests, file) && b.revision.code.Workspace.IsTest(file) {
			watched.Tests = append(watched.Tests, file)
		}
	}
	return watched
}

func (b *bench) answer(ctx context.Context, variants []*variant, inputs []term, steps int64) ([][]outcome, error) {
	calls := run{All: true, Watch: &watch{Kind: "steps"}}
	for _, input := range inputs {
		calls.Checks = append(calls.Checks, check{Call: input.call(), allowance: allowance{steps, callSeconds}})
	}
	jobs := make([]job, len(variants))
	for i, v := range variants {
		jobs[i] = job{variant: v, run: calls}
	}
	results, err := b.execute(ctx, jobs, true)
	outcomes := make([][]outcome, len(results))
	for i, result := range results {
		outcomes[i] = append(result.Outcomes, make([]outcome, len(inputs)-len(result.Outcomes))...)
	}
	return outcomes, err
}

// table holds an outcome for each version of the code and each input.
type table struct {
	inputs   []term
	outcomes [][]outcome
}

func (t table) compare(rivals []domain.Candidate) *Comparison {
	c := &Comparison{Crashes: make([]int, len(t.outcomes)), NewCrashes: make([]int, len(t.outcomes))}
	for range t.outcomes {
		c.Agrees = append(c.Agrees, make([]int, len(t.outcomes)))
		c.Differs = append(c.Differs, map[string]string{})
	}
	var contested []int
	for n := range t.inputs {
		results := t.results(n)
		if t.cutShort(n) == len(rivals) {
			continue // the input is too large to say anything
		}
		c.Inputs++
		for i, result := range results {
			if t.outcomes[i][n].Status != passed {
				c.Crashes[i]++
				if t.outcomes[len(rivals)][n].Status == passed {
					c.NewCrashes[i]++
				}
			}
			for j, other := range results {
				if result == other {
					c.Agrees[i][j]++
				} else if j < len(rivals) {
					if call, known := t.inputs[n].String(), c.Differs[i][rivals[j].ID]; known == "" || len(call) < len(known) {
						c.Differs[i][rivals[j].ID] = call
					}
				}
			}
		}
		if len(slices.Compact(results[:len(rivals)])) > 1 {
			contested = append(contested, n)
		}
	}
	if len(contested) > 0 {
		// An answer that was cut short might have come, so any other disagreement is a better question.
		c.Disagreement = t.disagreement(rivals, slices.MinFunc(contested, func(a, b int) int {
			return cmp.Or(min(t.cutShort(a), 1)-min(t.cutShort(b), 1), len(t.inputs[a].String())-len(t.inputs[b].String()))
		}))
	}
	return c
}

func (t table) results(input int) []string {
	results := make([]string, len(t.outcomes))
	for i, outcomes := range t.outcomes {
		results[i] = outcomes[input].result(t.inputs[input])
	}
	return results
}

// cutShort counts the rivals that did not finish on an input.
func (t table) cutShort(input int) int {
	count := 0
	for _, outcomes := range t.outcomes[:len(t.outcomes)-1] {
		if outcomes[input].Status == exhausted {
			count++
		}
	}
	return count
}

func (t table) disagreement(rivals []domain.Candidate, n int) *domain.Disagreement {
	changedByAny := func(operand string) bool {
		return slices.ContainsFunc(t.outcomes[:len(rivals)], func(outcomes []outcome) bool {
			return outcomes[n].Answer != nil && outcomes[n].Answer.changes(operand)
		})
	}
	split := &domain.Disagreement{Call: t.inputs[n].String()}
	for i, result := range t.results(n)[:len(rivals)] {
		test := t.outcomes[i][n].Answer.test(t.inputs[n], changedByAny)
		split.Answers = append(split.Answers, domain.Answer{Candidate: rivals[i].ID, Result: shortened(result), Test: test})
	}
	return split
}
