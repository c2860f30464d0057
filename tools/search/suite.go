package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/python"
)

// In seconds of the cold run.
const (
	quickTest  = 0.02 // one of unknown coverage that is no slower is run anyway
	quickTests = 0.5  // as many as take this long together are run on every candidate that fixes a test
	slowTests  = 10   // more than this together are left to the cold run, which would only repeat them
)

// suite chooses the tests that a change is run on.
type suite struct {
	coverage *warm.Coverage
	failing  []string // the most telling first
	tests    map[string]domain.Test
	ran      map[string]map[string][]int // for each failing test, its lines in order, by path
}

func newSuite(tests *domain.Tests, coverage *warm.Coverage) *suite {
	s := &suite{coverage: coverage, tests: map[string]domain.Test{}, ran: map[string]map[string][]int{}}
	for _, test := range tests.Results {
		s.tests[test.ID] = test
	}
	s.failing = domain.IDs(tests.Repairable())
	reach := map[string]int{}
	for _, id := range s.failing {
		s.ran[id] = map[string][]int{}
		for _, place := range coverage.Lines(id) {
			s.ran[id][place.Path] = append(s.ran[id][place.Path], place.Line)
			reach[id]++
		}
	}
	// A test that runs few lines is the least likely to need two fixes at once.
	cost := func(id string) float64 { return math.Floor(math.Log10(max(s.tests[id].Seconds, 0.05) / 0.05)) }
	slices.SortStableFunc(s.failing, func(a, b string) int { return cmp.Or(cmp.Compare(cost(a), cost(b)), reach[a]-reach[b]) })
	return s
}

// extent is some lines of a file of the revision.
type extent struct {
	path        string
	first, last int
}

// extentOf widens lines to the statements on them. Lines between statements give the block around them.
func extentOf(path string, file *python.File, first, last int) extent {
	e := extent{path, first, last}
	if file == nil || file.Root == nil {
		return extent{path, 1, math.MaxInt32}
	}
	for _, line := range []int{first, last} {
		if statement := file.Root.StatementAt(line); statement != nil {
			e.first, e.last = min(e.first, statement.FirstLine()), max(e.last, statement.EndLine)
		}
	}
	return e
}

func (s *suite) reaches(test string, e extent) bool {
	lines := s.ran[test][e.path]
	at, _ := slices.BinarySearch(lines, e.first)
	return at < len(lines) && lines[at] <= e.last
}

// failingFrom orders the tests that a variant fails for a change: first those that run its lines.
func (s *suite) failingFrom(e extent, failures map[string]domain.Test) []string {
	var through, past []string
	for _, test := range s.failing {
		if _, fails := failures[test]; fails && s.reaches(test, e) {
			through = append(through, test)
		} else {
			past = append(past, test)
		}
	}
	slices.SortStableFunc(past, func(a, b string) int { return first(failures[a].ID != "", failures[b].ID != "") })
	return append(through, past...)
}

// passingThrough returns the passing tests that changes to these lines could break.
func (s *suite) passingThrough(extents []extent) []string {
	var tests []string
	for _, e := range extents {
		tests = append(tests, s.coverage.Tests(e.path, e.first, e.last)...)
	}
	for _, test := range s.coverage.Unknown() {
		if s.tests[test].Seconds < quickTest {
			tests = append(tests, test)
		}
	}
	return lo.Uniq(tests)
}

// bySpeed splits tests into those that are quickly run, in their order, and the rest.
func (s *suite) bySpeed(tests []string) (quick, slow []string) {
	seconds := make([]float64, len(tests))
	for i, test := range tests {
		seconds[i] = s.tests[test].Seconds
	}
	slices.Sort(seconds)
	total, longest := 0.0, quickTest
	for i, each := range seconds {
		if total += each; i == 0 || total <= quickTests {
			longest = max(longest, each)
		}
	}
	for _, test := range tests {
		if s.tests[test].Seconds <= longest {
			quick = append(quick, test)
		} else {
			slow = append(slow, test)
		}
	}
	return quick, slow
}

func (s *suite) seconds(tests []string) (total float64) {
	for _, test := range tests {
		total += s.tests[test].Seconds
	}
	return total
}

// anyReaches reports whether one of some failing tests runs one of some lines.
func (s *suite) anyReaches(tests []string, extents ...extent) bool {
	return slices.ContainsFunc(tests, func(test string) bool {
		return slices.ContainsFunc(extents, func(e extent) bool { return s.reaches(test, e) })
	})
}

// failingExcept returns the failing tests that are not among those given.
func (s *suite) failingExcept(fixed []string) []string {
	return slices.DeleteFunc(slices.Clone(s.failing), func(test string) bool { return slices.Contains(fixed, test) })
}
