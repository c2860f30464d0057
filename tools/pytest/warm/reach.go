package warm

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
)

// How closely the edits since the last full run bear on a test.
const (
	unaffected = iota
	remotely   // something changed that no test was seen to run, such as a constant
	nearby     // it runs other code of such a file, or ran what an earlier save changed, or was never traced
	lastFailed
	directly // it runs a function that changed
)

// Reach knows which functions each test runs, and follows them through a project's edits. It only
// puts tests in order, so it may be out of date. The zero Reach knows no test. It has one user at a time.
type Reach struct {
	cold    *domain.Tests
	tests   map[string]*measured
	bearing map[string]int  // by test
	files   map[string]bool // that may hold tests which cold lacks
}

// Learn takes in a full cold run of the project as it is now.
func (r *Reach) Learn(cold *domain.Tests) {
	known := r.tests
	*r = Reach{cold: cold, tests: make(map[string]*measured, len(cold.Results)), bearing: map[string]int{}, files: map[string]bool{}}
	// While a file cannot be collected, its tests are missing but not gone.
	if slices.ContainsFunc(cold.Results, func(test domain.Test) bool { return test.Cause == domain.Collection }) {
		maps.Copy(r.tests, known)
	}
	for _, test := range cold.Results {
		r.tests[test.ID] = cmp.Or(known[test.ID], &measured{id: test.ID})
	}
}

// Cold returns the run that was learned last, or nil.
func (r *Reach) Cold() *domain.Tests { return r.cold }

// Age begins a save, whose tests go before those of the earlier ones.
func (r *Reach) Age() {
	for id, bearing := range r.bearing {
		r.bearing[id] = min(bearing, nearby)
	}
}

// Edit takes in the change of a file. IsNew says that pytest may find tests in it for the first time.
func (r *Reach) Edit(path, before, after string, isNew bool) {
	if r.cold == nil {
		return
	}
	var hunks []patch.Hunk
	if strings.HasSuffix(path, ".py") {
		hunks = patch.Hunks(before, after)
	}
	entered := make([]bool, len(hunks))
	for id, m := range r.tests {
		for i, hunk := range hunks {
			first, last := hunk.Line, hunk.Line+len(hunk.Old)-1
			if last < first && slices.ContainsFunc(hunk.New, isOutdented) {
				continue // a new definition, and no part of the function above it
			}
			if m.ran(path, min(first, last), last) {
				r.bearing[id], m.whole, entered[i] = directly, false, true
			}
		}
	}
	elsewhere := len(hunks) == 0 || slices.Contains(entered, false)
	for id, m := range r.tests {
		if elsewhere && len(m.spans[path]) > 0 {
			r.bearing[id] = max(r.bearing[id], nearby)
		} else if elsewhere {
			r.bearing[id] = max(r.bearing[id], remotely)
		}
		for i, s := range m.spans[path] {
			m.spans[path][i] = span{moved(s.first, hunks), moved(s.last+1, hunks) - 1}
		}
		isNew = isNew || pytest.FileOf(id) == path
	}
	if isNew && (elsewhere || definitions(before) != definitions(after)) {
		r.files[path] = true
	}
}

func isOutdented(line string) bool { return strings.TrimSpace(line) != "" && patch.Indent(line) == "" }

func definitions(text string) int { return strings.Count(text, "def ") + strings.Count(text, "@") }

// moved returns where a line is after some hunks.
func moved(line int32, hunks []patch.Hunk) int32 {
	shift := 0
	for _, hunk := range hunks {
		if hunk.Line+len(hunk.Old) <= int(line) {
			shift += len(hunk.New) - len(hunk.Old)
		}
	}
	return line + int32(shift)
}

// Affected returns the tests on which the edits since Learn may bear, the likeliest and quickest
// first. A file that may hold new tests is among them, under its path.
func (r *Reach) Affected() []domain.Test {
	if r.cold == nil {
		return nil
	}
	bearing := func(test domain.Test) int {
		switch m := r.tests[test.ID]; {
		case test.Repairable():
			return max(r.bearing[test.ID], lastFailed)
		case test.Outcome != domain.Passed || m.differs:
			return unaffected
		case m.spans == nil || m.spawns:
			return max(r.bearing[test.ID], nearby)
		}
		return r.bearing[test.ID]
	}
	var tests []domain.Test
	for _, file := range slices.Sorted(maps.Keys(r.files)) {
		tests = append(tests, domain.Test{ID: file})
	}
	known := slices.DeleteFunc(slices.Clone(r.cold.Results), func(test domain.Test) bool { return bearing(test) == unaffected || r.files[test.ID] })
	known = Spread(known, casesPerRound)
	slices.SortStableFunc(known, func(a, b domain.Test) int {
		return cmp.Or(bearing(b)-bearing(a), cmp.Compare(max(a.Seconds, slowTestSeconds), max(b.Seconds, slowTestSeconds)))
	})
	return append(tests, known...)
}

// Survey traces the tests that are new or run changed code. If it is cancelled, the next goes on from there.
func (p *Pool) Survey(ctx context.Context, r *Reach) error {
	p.Expect(r.cold)
	pending := slices.DeleteFunc(slices.Clone(r.cold.Results), func(test domain.Test) bool {
		return r.tests[test.ID].whole || test.Cause != "" || test.Outcome != domain.Passed && test.Outcome != domain.Failed
	})
	for len(pending) > 0 {
		tests := Leading(pending, chunkSeconds)
		traced := job{variant: &variant{}, run: run{Checks: checksFor(tests, tracingSlowdown), All: true, Watch: &watch{Kind: "focus"}}}
		outcomes, err := withWorker(ctx, p, func(l *lease) ([]outcome, error) { return l.executeOne(ctx, traced) })
		if err != nil {
			return err
		}
		for i, outcome := range outcomes {
			m, ran := r.tests[tests[i].ID], r.tests[tests[i].ID].spans
			m.note(outcome)
			if tests[i].Outcome == domain.Failed { // it may have stopped short of what it ran before
				for path, spans := range ran {
					m.spans[path] = merged(append(m.spans[path], spans...))
				}
			}
			m.whole, m.differs = tests[i].Outcome == domain.Passed, tests[i].Outcome == domain.Passed && outcome.Status == failed
		}
		pending = pending[len(tests):]
	}
	return nil
}

// Leading returns the first test, and those after it that fit a time.
func Leading(tests []domain.Test, seconds float64) []domain.Test {
	for i, test := range tests {
		if seconds -= test.Seconds + testOverhead; seconds < 0 {
			return tests[:max(i, 1)]
		}
	}
	return tests
}

// checksFor allows each test a multiple of its time in the cold run.
func checksFor(tests []domain.Test, slowdown float64) []check {
	checks := make([]check, len(tests))
	for i, test := range tests {
		checks[i] = check{Test: test.ID, allowance: allowance{Seconds: 1 + slowdown*test.Seconds}}
		if test.Cause == domain.Hang {
			checks[i].Seconds = 1
		}
	}
	return checks
}
