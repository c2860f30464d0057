package pytest

import (
	"cmp"
	"time"

	"patchpilot/tools/domain"
)

// DefaultTestTimeout is how long a test about which nothing is known may run.
const DefaultTestTimeout = time.Minute

const (
	briskLimit = 10.0 // seconds: the least that a test which has passed before is given
	slowdown   = 10   // times the slowest passing test
	slowTest   = 0.2  // seconds, from which a test that has passed is never cut on suspicion
)

// history is what earlier runs have shown about how long tests take.
type history struct {
	long    float64            // seconds
	passed  map[string]float64 // the longest time of each test that has passed
	failed  map[string]bool    // tests that have never passed
	hung    map[string]bool    // tests that have hung: whether that was confirmed
	partial bool               // some file could not be collected, so there may be unknown tests
}

func newHistory(timeout time.Duration) history {
	return history{
		long:   cmp.Or(timeout, DefaultTestTimeout).Seconds(),
		passed: map[string]float64{}, failed: map[string]bool{}, hung: map[string]bool{}, partial: true,
	}
}

// plan sets the limits of the next run.
func (h *history) plan(targets []string) plan {
	next := plan{Targets: targets, Limit: h.long, LongLimit: h.long, Hasty: true}
	slowest := 0.0
	for id, seconds := range h.passed {
		slowest = max(slowest, seconds)
		if seconds >= slowTest {
			next.Slow = append(next.Slow, id)
		}
	}
	if !h.partial {
		next.Limit = min(h.long, max(briskLimit, slowdown*slowest))
	}
	for id := range h.failed {
		next.Unproven = append(next.Unproven, id)
	}
	return next
}

func (h *history) learn(results []result, full bool) {
	h.partial = h.partial && !full
	for _, test := range results {
		h.partial = h.partial || test.Cause == domain.Collection
		if _, known := h.passed[test.ID]; test.Outcome == domain.Passed {
			h.passed[test.ID] = max(h.passed[test.ID], test.Seconds)
			delete(h.failed, test.ID)
		} else if !known {
			h.failed[test.ID] = true
		}
		if test.Cause == domain.Hang {
			h.hung[test.ID] = h.hung[test.ID] || !test.Provisional
		}
	}
}

// doubts reports whether tests that were cut short on suspicion deserve their full time: when
// nothing else fails, or when the suspicion has outlived a run.
func (h *history) doubts(results []result) bool {
	suspected, lasting, others := false, false, false
	for _, test := range results {
		confirmed, before := h.hung[test.ID]
		switch {
		case test.Provisional && !confirmed:
			suspected, lasting = true, lasting || before
		case test.Repairable():
			others = true
		}
	}
	return lasting || suspected && !others
}
