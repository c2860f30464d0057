// Package locate ranks the places where a fault may be. Each failing test scores the lines that it
// ran, and what those lines read, by how few passing tests run them, by its traceback, and by what
// its failing statement touches. The tests' rankings are then merged.
package locate

import (
	"context"
	"io"
	"slices"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/source"
)

const (
	mostLines     = 400
	mostFunctions = 60
	mostFailing   = 40
	valuedLines   = 8
	valuedTests   = 2

	// Only a person's mark scores 1.
	unmarked = 0.99
)

// Locate ranks lines and functions of the files that may be edited, given a cold run of the
// current revision. Lines marked off limits are left out, and those marked as suspects come first.
// Blame may be nil. Unless dump is nil, it gets each ranked line with its features.
func Locate(ctx context.Context, code source.Code, pool *warm.Pool, tests *domain.Tests, blame *domain.Blame, marks []domain.Mark, dump io.Writer) (*domain.Location, error) {
	files := newFiles(ctx, code)
	failing := lo.Slice(warm.Spread(tests.Repairable(), 1), 0, mostFailing) // different test functions before more cases of one
	parsing := make(chan struct{})
	go func() {
		defer close(parsing)
		for _, test := range failing {
			for _, frame := range test.Frames {
				files.Module(frame.Path)
			}
		}
	}()
	coverage, err := pool.Cover(ctx, tests)
	<-parsing
	if err != nil {
		return nil, err
	}
	spectrum := newSpectrum(coverage, failing)
	found := merge(lo.Map(failing, func(test domain.Test, _ int) suspects { return rankFor(test, files, spectrum) }))
	found.favour(blame, files)
	for _, mark := range marks {
		if mark.Kind == domain.MarkOffLimits {
			delete(found, mark.Place)
		} else if mark.Kind == domain.MarkSuspect && files.editable(mark.Path) != nil {
			found[mark.Place] = suspect{score: 1, why: "marked as a suspect", test: found[mark.Place].test}
		}
	}
	location := locationOf(files, found)
	if dump != nil {
		dumpLines(dump, code.ID(), location.Lines, found)
	}
	if err := addValues(ctx, pool, location.Lines[:min(len(location.Lines), valuedLines)], found); err != nil {
		return nil, err
	}
	return location, ctx.Err()
}

func locationOf(files *files, found suspects) *domain.Location {
	location := &domain.Location{}
	listed := map[domain.Function]bool{}
	for _, place := range found.sorted() {
		function := files.functionAt(place)
		if len(location.Lines) < mostLines {
			frame := domain.Frame{Place: place, Function: function.Name}
			location.Lines = append(location.Lines, domain.Suspect{Frame: frame, Score: found[place].score, Why: found[place].why})
		}
		if !listed[function] && len(location.Functions) < mostFunctions {
			listed[function] = true
			function.Score = found[place].score
			location.Functions = append(location.Functions, function)
		}
	}
	return location
}

func addValues(ctx context.Context, pool *warm.Pool, lines []domain.Suspect, found suspects) error {
	var asked []string
	for i, line := range lines {
		test := found[line.Place].test
		if test == "" || line.Values != nil || slices.Contains(asked, test) || len(asked) == valuedTests {
			continue
		}
		asked = append(asked, test)
		var places []domain.Place
		for _, later := range lines[i:] {
			places = append(places, later.Place)
		}
		values, err := pool.Values(ctx, test, places)
		if err != nil {
			return err
		}
		for j := range lines {
			if lines[j].Values == nil {
				lines[j].Values = values[lines[j].Place]
			}
		}
	}
	return nil
}
