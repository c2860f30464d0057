package warm

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
)

const (
	tracingSlowdown   = 10
	hangSteps         = 30_000 // enough to see where a test that hangs goes round
	hangSeconds       = 0.2
	mostTracedSteps   = 3_000_000 // of any other failing test
	mostTracedTests   = 200       // failing ones, each in a fork of its own
	mostImportedTests = 32        // the same, where each fork must import the project
	mostRepeated      = 4         // of them run twice, to show what runs only once in a process
	repeatedSeconds   = 0.5
	casesPerRound     = 16
	mostPreludes      = 3
	preludeSeconds    = 2.0

	// Passing tests are traced in chunks, the most telling first, for about the suite's own time.
	chunkSeconds      = 0.25
	testOverhead      = 0.001
	slowTestSeconds   = 0.05
	slowTracing       = 2 // times a slow test's own time
	leastCoverSeconds = 3.0
	mostCoverSeconds  = 8.0
)

// Cover traces the tests of a cold run of the pool's revision. The result is kept for that revision.
func (p *Pool) Cover(ctx context.Context, tests *domain.Tests) (*Coverage, error) {
	return p.cover(ctx, tests, nil)
}

// CoverOnly is Cover for some of the failing tests, and so takes no time for the size of the suite.
func (p *Pool) CoverOnly(ctx context.Context, tests *domain.Tests, failing []string) (*Coverage, error) {
	return p.cover(ctx, tests, failing)
}

func (p *Pool) cover(ctx context.Context, tests *domain.Tests, only []string) (*Coverage, error) {
	current := p.revision()
	select {
	case current.covering <- struct{}{}:
		defer func() { <-current.covering }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if known := current.coverage.Load(); known != nil && !known.partial && known.accountsFor(tests) {
		return known, nil
	}
	p.Expect(tests)
	// Tracing runs the tests on the code as it is, and so shows whether workers can be trusted with them.
	for {
		survey, err := withWorker(ctx, p, func(l *lease) (*survey, error) { return l.coverFailing(ctx, tests, only) })
		if err == nil && !survey.partial {
			err = p.coverPassing(ctx, survey)
		}
		if err != nil {
			return nil, err
		}
		again, err := withWorker(ctx, p, func(l *lease) (bool, error) { return l.isolate(ctx, survey.doubted()) })
		if err != nil {
			return nil, err
		}
		if !again {
			current.coverage.Store(survey.Coverage)
			return survey.Coverage, nil
		}
	}
}

// doubted returns the tests that did not end as they did cold, the failing ones first.
func (s *survey) doubted() []domain.Test {
	tests := slices.Concat(s.cold.Repairable(), s.cold.Passing())
	return slices.DeleteFunc(tests, func(test domain.Test) bool { return !s.tests[test.ID].differs })
}

func slowest(tests *domain.Tests) time.Duration {
	var seconds float64
	for _, test := range tests.Results {
		if test.Cause == "" {
			seconds = max(seconds, test.Seconds)
		}
	}
	return time.Duration(seconds * float64(time.Second))
}

func (c *Coverage) accountsFor(tests *domain.Tests) bool {
	return !slices.ContainsFunc(tests.Results, func(test domain.Test) bool { return c.tests[test.ID] == nil })
}

// survey is a Coverage in the making.
type survey struct {
	*Coverage
	cold  *domain.Tests
	focus map[string][]int // the first lines of the functions that failing tests ran
}

func newSurvey(cold *domain.Tests, imported lineSteps) *survey {
	s := &survey{Coverage: &Coverage{tests: map[string]*measured{}, imported: imported, once: lineSteps{}}, cold: cold, focus: map[string][]int{}}
	for _, test := range cold.Results {
		m := &measured{id: test.ID, seconds: test.Seconds}
		switch test.Cause {
		case domain.Hang:
			m.seconds = 0
		case domain.Collection:
			m.seconds = 1 // a whole file of tests, none of which has been timed
		}
		m.steps = int64(m.seconds * stepsPerSecond / stepsPerStep)
		s.tests[test.ID] = m
		if test.Outcome == domain.Passed {
			s.passing = append(s.passing, m)
		}
	}
	return s
}

func (l *lease) coverFailing(ctx context.Context, cold *domain.Tests, only []string) (*survey, error) {
	s := newSurvey(cold, l.worker.session().Lines)
	s.partial = only != nil
	failing := slices.DeleteFunc(cold.Repairable(), func(test domain.Test) bool {
		return test.Cause == domain.Collection || s.partial && !slices.Contains(only, test.ID)
	})
	most := mostTracedTests
	if l.mustImport() {
		most = mostImportedTests
	}
	failing = Spread(failing, casesPerRound)[:min(len(failing), most)]
	jobs := make([]job, len(failing))
	for i, test := range failing {
		jobs[i] = s.traceJob(test, nil)
		if test.Cause == "" && test.Seconds < repeatedSeconds && i < mostRepeated {
			jobs[i].Checks, jobs[i].All = slices.Repeat(jobs[i].Checks, 2), true
		}
	}
	results, err := l.execute(ctx, jobs, true)
	if err != nil {
		return nil, err
	}
	preludes := 0
	for i, test := range failing {
		traced := results[i].Outcomes[0]
		if again := results[i].Outcomes[1:]; len(again) > 0 && again[0].Message == traced.Message {
			s.noteOnce(traced, again[0])
		}
		if !failsAlike(test, traced) && (traced.Status == passed || preludes < mostPreludes) {
			preludes++
			if traced, err = l.findPrelude(ctx, s, test, traced); err != nil {
				return nil, err
			}
		}
		if (traced.Spawned || traced.Forked) && i < mostRepeated {
			if traced, err = l.traceFamily(ctx, s, test); err != nil {
				return nil, err
			}
		}
		s.noteFailing(test, traced)
	}
	return s, nil
}

func (s *survey) traceJob(test domain.Test, prelude []string) job {
	traced := job{variant: &variant{}, run: run{Watch: &watch{Kind: "lines"}}}
	for _, id := range append(slices.Clip(prelude), test.ID) {
		limit := allowance{Steps: mostTracedSteps, Seconds: 1 + tracingSlowdown*s.tests[id].seconds}
		traced.Checks = append(traced.Checks, check{Test: id, Prelude: id != test.ID, allowance: limit})
	}
	if test.Cause == domain.Hang {
		traced.Checks[len(prelude)].allowance = allowance{Steps: hangSteps, Seconds: hangSeconds}
	}
	return traced
}

// traceFamily traces a test together with the interpreters that it starts.
func (l *lease) traceFamily(ctx context.Context, s *survey, test domain.Test) (outcome, error) {
	family := s.traceJob(test, s.tests[test.ID].prelude)
	family.Watch.Kind = "family"
	return l.lastOutcome(ctx, family)
}

func failsAlike(cold domain.Test, warm outcome) bool {
	if warm.Status != failed {
		return warm.Status == exhausted
	}
	return cold.Cause != "" || strings.HasPrefix(warm.Message, cold.Exception)
}

// findPrelude looks for earlier tests that make a test fail as it did cold: those of its file, or all.
func (l *lease) findPrelude(ctx context.Context, s *survey, test domain.Test, alone outcome) (outcome, error) {
	for _, prefix := range []string{pytest.FileOf(test.ID) + "::", ""} {
		var prelude []string
		var seconds float64
		for _, earlier := range s.cold.Results {
			if earlier.ID == test.ID {
				break
			}
			if earlier.Cause == "" && strings.HasPrefix(earlier.ID, prefix) {
				prelude, seconds = append(prelude, earlier.ID), seconds+earlier.Seconds+testOverhead
			}
		}
		if len(prelude) == 0 || seconds > preludeSeconds {
			continue
		}
		last, err := l.lastOutcome(ctx, s.traceJob(test, prelude))
		if err != nil {
			return alone, err
		}
		if failsAlike(test, last) {
			s.tests[test.ID].prelude = prelude
			return last, nil
		}
	}
	return alone, nil
}

func (s *survey) noteOnce(first, again outcome) {
	for path, lines := range first.Lines {
		for line, step := range lines {
			if again.Lines.anyOf(path, line, line) {
				continue
			}
			if s.once[path] == nil {
				s.once[path] = map[int]int{}
			}
			s.once[path][line] = step
		}
	}
}

func (s *survey) noteFailing(test domain.Test, traced outcome) {
	m := s.tests[test.ID]
	m.note(traced)
	m.lastRan, m.passesAnyway = traced.Lines, traced.Status == passed
	m.differs = !endsAlike(test, traced)
	if traced.Status != exhausted {
		// On its own it may have work to do, such as an import, that an earlier test did in the suite.
		m.steps, m.seconds = traced.Steps, max(m.seconds, traced.Seconds/2)
	}
	for path, functions := range traced.Functions {
		for _, f := range functions {
			if !slices.Contains(s.focus[path], f.First) {
				s.focus[path] = append(s.focus[path], f.First)
			}
		}
	}
}

func (p *Pool) coverPassing(ctx context.Context, s *survey) error {
	seconds := min(max(s.cold.Seconds, leastCoverSeconds), mostCoverSeconds)
	deadline := time.Now().Add(time.Duration(seconds * float64(time.Second)))
	chunks := s.chunks()
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range min(p.size, len(chunks)) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < len(chunks) && (i == 0 || time.Now().Before(deadline)); i = int(next.Add(1)) - 1 {
				traced := job{variant: &variant{}, run: run{Checks: chunks[i], All: true, Watch: &watch{Kind: "focus", Focus: s.focus}}}
				outcomes, err := withWorker(ctx, p, func(l *lease) ([]outcome, error) { return l.executeOne(ctx, traced) })
				if err != nil {
					return err
				}
				s.forks.Add(1)
				for n, outcome := range outcomes {
					if outcome.Status == exhausted {
						s.forks.Add(1)
					}
					m := s.tests[chunks[i][n].Test]
					m.note(outcome)
					m.whole, m.differs = outcome.Status == passed, outcome.Status != passed && outcome.Status != exhausted
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// chunks orders the passing tests: quick before slow, and then those that share a file with a failure.
func (s *survey) chunks() [][]check {
	near := map[string]bool{}
	for _, test := range s.cold.Repairable() {
		near[pytest.FileOf(test.ID)] = true
	}
	rank := func(test domain.Test) int {
		switch {
		case test.Seconds > slowTestSeconds:
			return 2
		case near[pytest.FileOf(test.ID)]:
			return 0
		}
		return 1
	}
	passing := s.cold.Passing()
	slices.SortStableFunc(passing, func(a, b domain.Test) int { return rank(a) - rank(b) })
	share := max(slowTestSeconds, leastCoverSeconds/float64(max(len(passing), 1)))
	spare := leastCoverSeconds // lets some slow tests beside a failure run to their end
	var chunks [][]check
	filled := chunkSeconds
	for _, test := range Spread(passing, casesPerRound) {
		limit := allowance{Seconds: share}
		if needed := slowTracing * test.Seconds; needed > share && needed <= spare && near[pytest.FileOf(test.ID)] {
			limit.Seconds, spare = needed, spare-test.Seconds
		}
		if filled >= chunkSeconds {
			chunks, filled = append(chunks, nil), 0
		}
		chunks[len(chunks)-1] = append(chunks[len(chunks)-1], check{Test: test.ID, allowance: limit})
		filled += min(test.Seconds, limit.Seconds) + testOverhead
	}
	return chunks
}

// Spread takes the cases of parametrised tests in rounds, so that any first part is a fair sample.
func Spread(tests []domain.Test, perRound int) []domain.Test {
	cases, round := map[string]int{}, map[string]int{}
	for _, test := range tests {
		function := pytest.FunctionOf(test.ID)
		round[test.ID] = cases[function] / perRound
		cases[function]++
	}
	return slices.SortedStableFunc(slices.Values(tests), func(a, b domain.Test) int { return cmp.Compare(round[a.ID], round[b.ID]) })
}
