package locate

import (
	"fmt"
	"math"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest/warm"
)

// spectrum counts the failing and the passing tests that run each line.
type spectrum struct {
	coverage *warm.Coverage
	failing  int
	failures map[domain.Place]int
	passes   map[string]map[int]int // by path and line
	untraced int                    // passing tests that were not followed to their end
}

func newSpectrum(coverage *warm.Coverage, failing []domain.Test) *spectrum {
	s := &spectrum{
		coverage: coverage, failing: len(failing), untraced: len(coverage.Unknown()),
		failures: map[domain.Place]int{}, passes: map[string]map[int]int{},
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
