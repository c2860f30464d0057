package locate

import (
	"cmp"
	"fmt"
	"math"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/python"
)

// spectrum counts the failing and the passing tests that run each line.
type spectrum struct {
	coverage *warm.Coverage
	failing  int
	failures map[domain.Place]int
	passes   map[string]map[int]int          // by path and line
	byFile   map[*python.Node]map[string]int // for each function, how many passing tests of each file run it
	untraced int                             // passing tests that were not followed to their end
}

func newSpectrum(coverage *warm.Coverage, failing []domain.Test) *spectrum {
	s := &spectrum{
		coverage: coverage, failing: len(failing), untraced: len(coverage.Unknown()),
		byFile: map[*python.Node]map[string]int{}, failures: map[domain.Place]int{}, passes: map[string]map[int]int{},
	}
	for _, test := range failing {
		for _, place := range coverage.Lines(test.ID) {
			s.failures[place]++
			if s.passes[place.Path] == nil {
				s.passes[place.Path] = coverage.Passes(place.Path)
			}
		}
	}
	return s
}

// ochiai is high for a line that many failing tests run and few passing ones.
func (s *spectrum) ochiai(place domain.Place) float64 {
	failures := float64(s.failures[place])
	return failures / math.Sqrt(float64(s.failing)*(failures+float64(s.passes[place.Path][place.Line])))
}

func (s *spectrum) runners(v visit) map[string]int {
	if s.byFile[v.function] == nil {
		s.byFile[v.function] = lo.CountValuesBy(s.coverage.Tests(v.module.Path, cmp.Or(v.function.Child("body"), v.function).FirstLine(), v.function.EndLine), pytest.FileOf)
	}
	return s.byFile[v.function]
}

// whoRuns does not take a test that was not traced for one that misses the line.
func (s *spectrum) whoRuns(place domain.Place) string {
	failures, passes := s.failures[place], s.passes[place.Path][place.Line]
	switch {
	case s.untraced == 0:
		return fmt.Sprintf("run by %d failing and %d passing tests", failures, passes)
	case passes == 0:
		return fmt.Sprintf("run by %d failing tests, and perhaps by %d passing ones that were not traced", failures, s.untraced)
	}
	return fmt.Sprintf("run by %d failing and at least %d passing tests", failures, passes)
}
