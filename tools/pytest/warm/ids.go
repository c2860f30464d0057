package warm

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	"patchpilot/tools/source"
)

// position says which case of a parametrised test is meant, where ids hold a time or a random value.
type position struct {
	Index int `json:"index"`
	Of    int `json:"of"`
}

// casesOf returns the ids of each parametrised test function, in order.
func casesOf(tests *domain.Tests) map[string][]string {
	cases := map[string][]string{}
	for _, test := range tests.Results {
		if function := pytest.FunctionOf(test.ID); function != test.ID {
			cases[function] = append(cases[function], test.ID)
		}
	}
	return cases
}

func positionsOf(tests *domain.Tests) map[string]*position {
	positions := map[string]*position{}
	for _, ids := range casesOf(tests) {
		for i, id := range ids {
			positions[id] = &position{i, len(ids)}
		}
	}
	return positions
}

func (t *trust) isUnstable(test string) bool {
	_, unstable := t.unstable.Load(pytest.FunctionOf(test))
	return unstable
}

// positioned lets a worker find a job's cases by position. An edit can change what is collected,
// so with one that is done only for ids that are known to change by themselves.
func (l *lease) positioned(j job) []check {
	positions := l.revision.positions.Load()
	if positions == nil {
		return j.Checks
	}
	checks := slices.Clone(j.Checks)
	for i, c := range checks {
		if c.Case == nil && (j.way == bySwap || len(j.variant.texts) == 0 || l.trust.isUnstable(c.Test)) {
			checks[i].Case = (*positions)[c.Test]
		}
	}
	return checks
}

// renames pairs, in order, the ids that only one of two runs has, in functions that have as many cases in both.
func renames(earlier, later *domain.Tests) map[string]string {
	before, pairs := casesOf(earlier), map[string]string{}
	for function, ids := range casesOf(later) {
		if len(ids) == len(before[function]) && !slices.Equal(ids, before[function]) {
			gone, added := lo.Difference(before[function], ids)
			for i := range min(len(gone), len(added)) {
				pairs[added[i]] = gone[i]
			}
		}
	}
	return pairs
}

// KeepIDs gives the cases of a cold run of the pool's revision the ids that they had in an earlier
// run, if their ids change with every collection. Ids that only a patch has changed stay as they
// are. The earlier run was of the revision in was.
func (p *Pool) KeepIDs(ctx context.Context, later, earlier *domain.Tests, was source.Code) {
	if earlier == nil {
		return
	}
	pairs := renames(earlier, later)
	if len(pairs) == 0 {
		return
	}
	positions, asked := positionsOf(earlier), map[string]bool{}
	var checks []check
	for _, id := range pairs {
		if function := pytest.FunctionOf(id); !asked[function] && !p.trust.isUnstable(id) {
			asked[function] = true
			checks = append(checks, check{Test: id, Case: positions[id], allowance: allowance{Seconds: leastSeconds}})
		}
	}
	if len(checks) > 0 {
		// If it cannot be shown that the ids change by themselves, the gate will miss the tests.
		_, _ = withWorker(ctx, p.At(was), func(l *lease) ([]outcome, error) {
			return l.executeOne(ctx, job{variant: &variant{}, way: byGraft, run: run{Checks: checks, All: true}})
		})
	}
	for i, test := range later.Results {
		if id, renamed := pairs[test.ID]; renamed && p.trust.isUnstable(id) {
			later.Results[i].ID = id
		}
	}
}
