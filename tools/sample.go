package tools

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	"patchpilot/tools/pytest/warm"
)

// Each part of a sample may take a share of the time of the last full run.
const (
	affectedShare  = 4 // once a test has failed
	confirmedShare = 10
	contrastShare  = 20
	mostConfirmed  = 24
	// A failure costs pytest about this long to report, whatever the test itself takes.
	reportSeconds = 0.05
)

// Sample is enough of the suite to diagnose the saves since Learn, for a part of the cost of a full run.
type Sample struct {
	Ran int // how many tests were run
	// Run holds those that fail, and some that pass to set against them. As many failures as time
	// allows have been run cold, and have their tracebacks.
	Run *pytest.Run
}

// Sample runs the affected tests. It returns nil if that tells nothing, and the whole suite must be run.
func (box *Toolbox) Sample(ctx context.Context, progress func(domain.Progress)) *Sample {
	known, began := box.Known(), time.Now()
	if known == nil {
		return nil
	}
	var results []domain.Test
	var booting sync.WaitGroup
	defer booting.Wait()
	boot := sync.OnceFunc(func() { booting.Go(func() { _, _ = box.pool.At(box.Base).Try(ctx, nil) }) })
	failedBefore := byID(known.Failing())
	err := box.RunAffected(ctx, func(soFar []domain.Test) bool {
		results = soFar
		progress(domain.Progress{Text: "running the affected tests", Done: int64(len(soFar))})
		failing := (&domain.Tests{Results: soFar}).Failing()
		if len(failing) > 0 {
			boot() // the diagnosis will need it
		}
		isNew := slices.ContainsFunc(failing, func(test domain.Test) bool { return failedBefore[test.ID].ID == "" })
		return !isNew || time.Since(began).Seconds() < known.Seconds/affectedShare
	})
	if err != nil || len(results) == 0 {
		return nil
	}
	ran := &domain.Tests{Results: results}
	sample := &Sample{Ran: len(results), Run: &pytest.Run{}}
	if failing := warm.Spread(ran.Failing(), 1); len(failing) > 0 {
		seconds := known.Seconds / confirmedShare
		first := warm.Leading(lo.Slice(failing, 0, min(1+int(seconds/reportSeconds), mostConfirmed)), seconds)
		now := At(box.Base)
		now.Progress = progress
		if sample.Run, err = box.cold(ctx, now, domain.IDs(first)); err != nil || sample.Run.Green() {
			return nil // the worker is not to be believed
		}
		// A file that cannot be imported fails once, and not for each of its tests.
		if !slices.ContainsFunc(sample.Run.Results, func(test domain.Test) bool { return test.Cause == domain.Collection }) {
			sample.Run.Results = append(sample.Run.Results, failing[len(first):]...)
		}
	}
	sample.Run.Results = lo.UniqBy(append(sample.Run.Results, warm.Leading(ran.Passing(), known.Seconds/contrastShare)...), func(test domain.Test) string { return test.ID })
	sample.Run.Target, sample.Run.Seconds = "", time.Since(began).Seconds()
	return sample
}
