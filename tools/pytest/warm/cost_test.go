package warm_test

import (
	"fmt"
	"testing"
	"time"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/testkit"
)

var median = map[string]string{
	"lib.py": `SCALE = 1


def median(values):
    ordered = sorted(values)
    middle = len(ordered) // 2
    while not ordered:
        pass
    if len(ordered) % 2:
        return ordered[middle] * SCALE
    return (ordered[middle] + ordered[middle]) / 2
`,
	"test_lib.py": `import pytest
from lib import median
@pytest.mark.parametrize("values, expected", [([1, 3], 2), *(([n], n) for n in range(7))])
def test_median(values, expected):
    assert median(values) == expected
`,
}

// BenchmarkRejectedCandidate reports how many candidates are rejected in the time of one cold run.
func BenchmarkRejectedCandidate(b *testing.B) {
	for _, c := range []struct {
		name, old, format string
		batch             int
	}{
		{"batched", "/ 2\n    while", "/ 2 + 0 * %d\n    while", 32},
		{"alone", "/ 2\n    while", "/ 2 + 0 * %d\n    while", 1},
		{"endless", "not ordered", "ordered or %d", 32},
		{"module level", "SCALE = 1", "SCALE = %d", 32},
	} {
		b.Run(c.name, func(b *testing.B) {
			p := open(b, median)
			trials := make([]warm.Trial, c.batch)
			for i := range trials {
				trials[i] = warm.Trial{Edits: edit(c.old, fmt.Sprintf(c.format, i)), Failing: domain.IDs(p.cold.Failing())}
			}
			for b.Loop() {
				if got := p.try(b, trials...)[0]; got.Invalid || len(got.Fixed) > 0 {
					b.Fatalf("not a rejected candidate: %+v", got)
				}
			}
			p.reportCost(b, b.N*c.batch)
		})
	}
}

// BenchmarkCompare reports how many comparisons of three rivals take the time of one cold run.
func BenchmarkCompare(b *testing.B) {
	p := open(b, median)
	var rivals []domain.Candidate
	for _, index := range []string{"middle - 1", "0", "-2"} {
		rivals = append(rivals, domain.Candidate{Edits: edit("(ordered[middle]", "(ordered["+index+"]")})
	}
	for b.Loop() {
		_, err := p.Compare(b.Context(), rivals, domain.IDs(p.cold.Results))
		testkit.Must(b, err)
	}
	p.reportCost(b, b.N)
}

func (p project) reportCost(b *testing.B, count int) {
	each := b.Elapsed() / time.Duration(count)
	began := time.Now()
	_, err := p.runner.Cold(b.Context(), p.runner.Workspace.Base(), nil, nil)
	testkit.Must(b, err)
	b.ReportMetric(float64(time.Since(began))/float64(each), "per-cold-run")
	b.ReportMetric(float64(each), "ns/op")
}
