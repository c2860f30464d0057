package results

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Merge reads stores as one set of runs, sorted by task and condition. It refuses runs that must
// not be counted together.
func Merge(stores ...Store) ([]Run, error) {
	byKey := map[Key]Run{}
	var all []Run
	for _, store := range stores {
		runs, err := store.Runs()
		if err != nil {
			return nil, err
		}
		if len(runs) == 0 {
			return nil, fmt.Errorf("%s holds no results; name a folder that `patchpilot bench run --out` wrote", store)
		}
		all = append(all, runs...)
	}
	if err := Compatible(all); err != nil {
		return nil, fmt.Errorf("%w; report on them separately", err)
	}
	for _, run := range all {
		switch earlier, seen := byKey[run.Key]; {
		case !seen || !earlier.Measured():
			byKey[run.Key] = run
		case run.Measured() && run.Metrics != earlier.Metrics:
			return nil, fmt.Errorf("%s was run twice under %s; name only one of the folders that have it", run.Task, run.Condition)
		}
	}
	return slices.SortedFunc(maps.Values(byKey), func(a, b Run) int {
		return cmp.Or(cmp.Compare(a.Task, b.Task), cmp.Compare(a.Condition, b.Condition))
	}), nil
}

// Compatible names the first difference that forbids counting runs together. A condition that
// uses no model goes with any model. Broken runs count for nothing, so they go with anything.
func Compatible(runs []Run) error {
	first := map[string]string{}
	for _, run := range runs {
		if !run.Measured() {
			continue
		}
		for _, fact := range facts(run) {
			if earlier, seen := first[fact.name]; seen && earlier != fact.value {
				return fmt.Errorf("the runs differ in %s: %s against %s", fact.name, earlier, fact.value)
			}
			first[fact.name] = fact.value
		}
	}
	return nil
}

type fact struct{ name, value string }

func facts(run Run) []fact {
	settings := run.Settings
	all := []fact{
		{"the version of PatchPilot", settings.Version},
		{"--min-evidence", cmp.Or(string(settings.MinEvidence), "none (results of format 1)")},
		{"--seed", fmt.Sprint(settings.Seed)},
		{"--max-steps", fmt.Sprint(settings.Budget.Steps)},
		{"--max-tool-calls", fmt.Sprint(settings.Budget.ToolCalls)},
		{"--max-patches", fmt.Sprint(settings.Budget.Patches)},
		{"--max-time", fmt.Sprintf("%gs", settings.Budget.Seconds)},
		{"the model for " + run.Condition, cmp.Or(settings.Model, "none")},
		{"the content of the task " + run.Task, run.Digest},
	}
	if settings.Model != "" {
		all = append(all, fact{"the model", settings.Model}, fact{"--window", fmt.Sprint(settings.Window)})
	}
	return all
}
