package gate

import (
	"path"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
)

// difference is what became of an earlier run's tests, by id.
type difference struct {
	fixed, broken   []string
	vanished, muted []string
}

func compare(before, after *domain.Tests, flaky map[string]bool) difference {
	var d difference
	pairs, gone, added := match(before.Results, after.Results)
	for _, p := range pairs {
		d.weigh(p.was, p.is, flaky[p.was.ID])
	}
	obstacles := collectionErrors(added)
	var opened []domain.Test // collection errors that have given way to the tests behind them
	for _, was := range gone {
		switch {
		case hiddenBy(obstacles, was.ID): // the obstacle itself counts as broken
		case was.Cause == domain.Collection && onlyMuted(was, added):
			d.muted = append(d.muted, was.ID)
		case was.Cause == domain.Collection:
			opened, d.fixed = append(opened, was), append(d.fixed, was.ID)
		case ran(was):
			d.vanished = append(d.vanished, was.ID)
		}
	}
	for _, test := range added {
		if test.Outcome == domain.Failed && !flaky[test.ID] && !hiddenBy(opened, test.ID) {
			d.broken = append(d.broken, test.ID)
		}
	}
	return d
}

func (d *difference) weigh(was, is domain.Test, flaky bool) {
	switch {
	case ran(was) && muted(is):
		d.muted = append(d.muted, is.ID)
	case flaky:
	case was.Repairable() && is.Outcome != domain.Failed:
		d.fixed = append(d.fixed, is.ID)
	case was.Outcome != domain.Failed && is.Outcome == domain.Failed:
		d.broken = append(d.broken, is.ID)
	}
}

func ran(test domain.Test) bool {
	return test.Outcome == domain.Passed || test.Outcome == domain.Failed
}

func muted(test domain.Test) bool {
	return test.Outcome == domain.Skipped || test.Outcome == domain.XFailed
}

type pair struct{ was, is domain.Test }

// match pairs the tests of two runs by id. Cases whose ids are made afresh in each run, from the
// time or a random number, are paired in order with the other new cases of the same function.
func match(before, after []domain.Test) (pairs []pair, gone, added []domain.Test) {
	known := make(map[string]bool, len(before))
	for _, test := range before {
		known[test.ID] = true
	}
	unpaired := make(map[string]domain.Test, len(after))
	newCases := map[string][]string{}
	for _, test := range after {
		unpaired[test.ID] = test
		if function := pytest.FunctionOf(test.ID); !known[test.ID] {
			newCases[function] = append(newCases[function], test.ID)
		}
	}
	for _, was := range before {
		is, found := unpaired[was.ID]
		if function := pytest.FunctionOf(was.ID); !found && len(newCases[function]) > 0 {
			is, found = unpaired[newCases[function][0]]
			newCases[function] = newCases[function][1:]
		}
		if found {
			pairs = append(pairs, pair{was, is})
			delete(unpaired, is.ID)
		} else {
			gone = append(gone, was)
		}
	}
	for _, test := range after {
		if _, left := unpaired[test.ID]; left {
			added = append(added, test)
		}
	}
	return pairs, gone, added
}

// renamed returns the ids of the cases that match has paired with others.
func renamed(before, after *domain.Tests) []string {
	var ids []string
	pairs, _, _ := match(before.Results, after.Results)
	for _, p := range pairs {
		if p.was.ID != p.is.ID && ran(p.was) {
			ids = append(ids, p.was.ID)
		}
	}
	return ids
}

func collectionErrors(tests []domain.Test) []domain.Test {
	return slices.DeleteFunc(slices.Clone(tests), func(test domain.Test) bool { return test.Cause != domain.Collection })
}

// hiddenBy reports whether one of the collection errors keeps pytest from reaching a test.
func hiddenBy(errors []domain.Test, id string) bool {
	return slices.ContainsFunc(errors, func(failure domain.Test) bool {
		stopsAll := failure.ID == pytest.StartupID || failure.ID == "." || path.Base(failure.ID) == "conftest.py"
		return stopsAll || strings.HasPrefix(id, failure.ID+"::") || strings.HasPrefix(id, failure.ID+"/")
	})
}

// onlyMuted reports whether a collection error gave way to tests of which not one runs.
func onlyMuted(failure domain.Test, added []domain.Test) bool {
	behind := slices.DeleteFunc(slices.Clone(added), func(test domain.Test) bool {
		return !hiddenBy([]domain.Test{failure}, test.ID)
	})
	return len(behind) > 0 && !slices.ContainsFunc(behind, ran)
}
