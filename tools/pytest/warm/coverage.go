package warm

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"patchpilot/tools/domain"
)

const (
	// A right program can take far longer than the faulty one, so limits are a floor plus a multiple.
	leastSteps     = 3000
	stepsPerStep   = 10
	leastSeconds   = 0.05
	secondsPerCold = 4
	stepsPerSecond = 20_000_000 // more than Python manages

	mostPatience       = 5
	secondsPerPatience = 6

	unmeasuredSteps   = 1_000_000
	unmeasuredSeconds = 60
)

// Coverage says which lines each test of a revision runs. It does not change once it is returned.
//
// Failing tests are followed everywhere. Passing tests are followed through the functions that a
// failing test ran; any other function that they call counts whole.
type Coverage struct {
	tests    map[string]*measured
	passing  []*measured // in the order of the suite
	imported lineSteps
	once     lineSteps    // lines that fill a cache or a singleton, which only the first test to need it runs
	partial  bool         // only some failing tests were traced
	forks    atomic.Int64 // that traced the passing tests, each of which filled its own caches
}

// measured is what is known of one test.
type measured struct {
	id      string
	seconds float64
	steps   int64
	spans   map[string][]span // the lines that it ran, in order, by path
	whole   bool              // spans has them all
	spawns  bool
	differs bool // it did not end as it did cold

	// Only for a failing test.
	lastRan      lineSteps
	prelude      []string // earlier tests without which it does not fail as it did cold
	passesAnyway bool     // its failure cannot be had in a worker
}

type span struct{ first, last int32 }

func (m *measured) ran(path string, first, last int) bool {
	return slices.ContainsFunc(m.spans[path], func(s span) bool { return int(s.first) <= last && first <= int(s.last) })
}

// Lines returns the lines that a test ran, its own included, in order of path and line.
func (c *Coverage) Lines(test string) []domain.Place {
	var places []domain.Place
	if m := c.tests[test]; m != nil {
		for _, path := range slices.Sorted(maps.Keys(m.spans)) {
			for _, s := range m.spans[path] {
				for line := s.first; line <= s.last; line++ {
					places = append(places, domain.Place{Path: path, Line: int(line)})
				}
			}
		}
	}
	return slices.Compact(places)
}

// LastStep returns when a failing test last ran a line, counting the lines that it ran from 1, or 0.
func (c *Coverage) LastStep(test string, place domain.Place) int {
	if m := c.tests[test]; m != nil {
		return m.lastRan[place.Path][place.Line]
	}
	return 0
}

// Tests returns the passing tests that a change to these lines could break: those seen to run one of
// them and those that start a process, or all of them for lines that run only once in a process.
// See Unknown too.
func (c *Coverage) Tests(path string, first, last int) []string {
	covered := slices.ContainsFunc(c.passing, func(m *measured) bool { return m.ran(path, first, last) })
	everyone := !covered && c.imported.anyOf(path, first, last) || covered && c.once.anyOf(path, first, last)
	return c.passingWhere(func(m *measured) bool { return everyone || m.spawns || m.ran(path, first, last) })
}

// Passes returns how many passing tests were seen to run each line of a file, by line. A line that
// they needed only once between them counts for all.
func (c *Coverage) Passes(path string) map[int]int {
	passes := map[int]int{}
	for _, m := range c.passing {
		for _, s := range m.spans[path] {
			for line := s.first; line <= s.last; line++ {
				passes[int(line)]++
			}
		}
	}
	for line := range c.once[path] {
		// More tests than that reach it if it is cached by argument, and then they are evidence.
		if 0 < passes[line] && passes[line] <= int(c.forks.Load()) {
			passes[line] = len(c.passing)
		}
	}
	return passes
}

// Unknown returns the passing tests that may run more lines than were seen: they were too slow to
// follow to their end, or there were too many to follow them all.
func (c *Coverage) Unknown() []string {
	return c.passingWhere(func(m *measured) bool { return !m.whole })
}

// AtImport reports whether a line ran while the tests were being collected.
func (c *Coverage) AtImport(place domain.Place) bool {
	return c.imported.anyOf(place.Path, place.Line, place.Line)
}

// Imported returns the files of the project that were imported to collect the tests, in order.
func (c *Coverage) Imported() []string { return slices.Sorted(maps.Keys(c.imported)) }

func (c *Coverage) passingWhere(keep func(*measured) bool) []string {
	var ids []string
	for _, m := range c.passing {
		if keep(m) {
			ids = append(ids, m.id)
		}
	}
	return ids
}

// The methods below also work on a nil Coverage, for a revision that has not been measured.

func (c *Coverage) measured(test string) *measured {
	if c != nil && c.tests[test] != nil {
		return c.tests[test]
	}
	return &measured{id: test, steps: unmeasuredSteps / stepsPerStep, seconds: unmeasuredSeconds / secondsPerCold}
}

func (c *Coverage) allowance(test string, patience int) allowance {
	m, patience := c.measured(test), min(patience, mostPatience)
	return allowance{
		Steps:   (leastSteps + stepsPerStep*m.steps) * int64(math.Pow10(patience)),
		Seconds: leastSeconds*math.Pow(secondsPerPatience, float64(patience)) + secondsPerCold*m.seconds,
	}
}

// checksOf returns what must run for a failing test to run as it did in the suite.
func (c *Coverage) checksOf(test string, patience int) []check {
	var checks []check
	for _, earlier := range c.measured(test).prelude {
		checks = append(checks, check{Test: earlier, Prelude: true, allowance: c.allowance(earlier, patience)})
	}
	return append(checks, check{Test: test, allowance: c.allowance(test, patience)})
}

func (c *Coverage) passesAnyway(test string) bool { return c.measured(test).passesAnyway }

func (c *Coverage) cheapestFirst(tests []string) []string {
	// Tests of about the same cost keep their order, and so go on sharing fixtures.
	cost := func(test string) float64 { return math.Floor(math.Log10(max(c.measured(test).seconds, 0.001))) }
	return slices.SortedStableFunc(slices.Values(tests), func(a, b string) int { return cmp.Compare(cost(a), cost(b)) })
}

// note takes in the trace of a test.
func (m *measured) note(traced outcome) {
	m.spawns, m.spans = traced.Spawned || traced.Forked, map[string][]span{}
	for path, functions := range traced.Functions {
		var spans []span
		for line := range traced.Lines[path] {
			spans = append(spans, span{int32(line), int32(line)})
		}
		for _, f := range functions {
			if !f.Followed {
				spans = append(spans, span{int32(f.First), int32(f.Last)})
			}
		}
		m.spans[path] = merged(spans)
	}
}

func merged(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	var joined []span
	for _, s := range spans {
		if n := len(joined) - 1; n >= 0 && s.first <= joined[n].last+1 {
			joined[n].last = max(joined[n].last, s.last)
		} else {
			joined = append(joined, s)
		}
	}
	return slices.Clip(joined)
}
