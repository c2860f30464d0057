// Package gate decides whether a patch is a repair. Inspect reads the patch for ways of passing
// tests without mending anything; Judge weighs that and a cold run against the first one.
package gate

import (
	"cmp"
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
)

// Case is all that a verdict rests on.
type Case struct {
	Baseline    *domain.Tests // the unpatched project
	Checkpoint  *domain.Tests // the last revision that was kept; nil means Baseline
	BaselineRun *pytest.Run   // may be nil after a resume
	Run         *pytest.Run   // the full suite on the patched revision
	Findings    Findings
	// Again is a second run of the unpatched project, which tells ids that are made afresh from cases
	// that the patch has replaced. It is needed only if Renames is true.
	Again *domain.Tests
}

// Judge rules on a patch. Fixed is against the checkpoint; nothing may be lost against either
// the checkpoint or the baseline.
func Judge(c Case) domain.Verdict {
	flaky := flakyIn(c.Baseline.Failing())
	overall := compare(c.Baseline, &c.Run.Tests, flaky)
	latest := compare(cmp.Or(c.Checkpoint, c.Baseline), &c.Run.Tests, flaky)

	verdict := domain.Verdict{
		Fixed:    latest.fixed,
		Broken:   union(overall.broken, latest.broken),
		Refusals: slices.Concat(c.Findings.Refusals, c.misconduct()),
	}
	verdict.Remaining = without(domain.IDs(c.Run.Failing()), verdict.Broken)
	verdict.Refusals = listed(verdict.Refusals, "tests no longer run: ", union(overall.vanished, latest.vanished))
	verdict.Refusals = listed(verdict.Refusals, "tests are now skipped or expected to fail: ", union(overall.muted, latest.muted))
	verdict.Flags = listed(slices.Clone(c.Findings.Flags), "other cases run in place of ", c.replaced())

	switch {
	case len(verdict.Refusals) > 0:
		verdict.Ruling = domain.Refused
	case len(verdict.Broken) > 0:
		verdict.Ruling = domain.Regression
	case len(verdict.Remaining) == 0 && len(overall.fixed) > 0 && len(c.Run.Passing()) > 0:
		verdict.Ruling = domain.Verified
	case len(verdict.Remaining) > 0 && len(verdict.Fixed) > 0:
		verdict.Ruling = domain.Partial
	default:
		verdict.Ruling = domain.NoProgress
	}
	return verdict
}

func flakyIn(failing []domain.Test) map[string]bool {
	flaky := map[string]bool{}
	for _, test := range failing {
		flaky[test.ID] = flaky[test.ID] || test.Cause == domain.Flaky
	}
	return flaky
}

// Renames reports whether some cases of the baseline have given way to others with new ids.
func (c Case) Renames() bool { return len(renamed(c.Baseline, &c.Run.Tests)) > 0 }

// replaced returns the cases that are gone although their function's ids are the same in every unpatched run.
func (c Case) replaced() []string {
	fresh := map[string]bool{}
	for _, id := range renamed(c.Baseline, cmp.Or(c.Again, c.Baseline)) {
		fresh[pytest.FunctionOf(id)] = true
	}
	return slices.DeleteFunc(renamed(c.Baseline, &c.Run.Tests), func(id string) bool { return fresh[pytest.FunctionOf(id)] })
}

// misconduct lists what the run did that the unpatched project's did not.
func (c Case) misconduct() []string {
	drift, tampering := c.Run.Drift, c.Run.Tampering
	if c.BaselineRun != nil {
		drift, tampering = without(drift, c.BaselineRun.Drift), without(tampering, c.BaselineRun.Tampering)
	} else {
		// There is no telling which data files the tests have always written.
		drift = slices.DeleteFunc(slices.Clone(drift), func(file string) bool { return !pytest.IsCodeOrConfig(file) })
	}
	var refusals []string
	if c.Run.Target != "" {
		refusals = append(refusals, "only part of the suite was run")
	}
	refusals = listed(refusals, "the run wrote to ", drift)
	return listed(refusals, "the run replaced ", tampering)
}

func listed(reasons []string, lead string, names []string) []string {
	if len(names) == 0 {
		return reasons
	}
	return append(reasons, lead+domain.Few(names))
}

func union(a, b []string) []string { return slices.Concat(a, without(b, a)) }

func without(names, unwanted []string) []string {
	return surplus(names, unwanted, func(name string) string { return name })
}
