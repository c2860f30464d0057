package summary

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "patchpilot/tools/testkit/seeded"
)

// published is how often each pattern of outcomes occurs in the results of the original PatchPilot
// (tivdzualubem/patchpilot-agentic-ai at 109ec79, MIT). The columns are its one-shot, fixed
// workflow, tool agent and reflective agent. The expected figures below are the ones it reports.
var published = slices.Concat(
	slices.Repeat(Outcomes{{true, true, true, true}}, 28),
	slices.Repeat(Outcomes{{true, true, true, false}}, 3),
	slices.Repeat(Outcomes{{true, true, false, true}}, 6),
	slices.Repeat(Outcomes{{false, false, false, false}}, 16),
)

func near(a, b float64) bool { return math.Abs(a-b) < 5e-5 }

func TestCochranMatchesThePublishedFigures(t *testing.T) {
	if got := published.Cochran(); !near(got.Q, 11) || got.Degrees != 3 || !near(got.P, 0.0117) {
		t.Errorf("got %+v, want Q(3) = 11.00, p = 0.0117", got)
	}
}

func TestPairsMatchThePublishedFigures(t *testing.T) {
	want := []columnPair{
		{0, 1, 0, 0, 1, 1},
		{0, 2, 6, 0, 0.03125, 0.1875},
		{0, 3, 3, 0, 0.25, 1},
		{1, 2, 6, 0, 0.03125, 0.1875},
		{1, 3, 3, 0, 0.25, 1},
		{2, 3, 3, 6, 0.5078125, 1},
	}
	same := func(a, b columnPair) bool {
		return a.A == b.A && a.B == b.B && a.OnlyA == b.OnlyA && a.OnlyB == b.OnlyB && near(a.P, b.P) && near(a.Holm, b.Holm)
	}
	if got := published.pairs(); !slices.EqualFunc(got, want, same) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestWilsonMatchesThePublishedFigures(t *testing.T) {
	for successes, want := range map[int]Interval{37: {0.56463, 0.80482}, 31: {0.45094, 0.70739}} {
		if got := Wilson(successes, 53); !near(got.Low, want.Low) || !near(got.High, want.High) {
			t.Errorf("%d/53: got %v, want %v", successes, got, want)
		}
	}
}

func TestAnyOutcomesGiveProbabilities(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := rapid.IntRange(2, 7).Draw(t, "conditions")
		outcomes := Outcomes(rapid.SliceOfN(rapid.SliceOfN(rapid.Bool(), k, k), 1, 60).Draw(t, "outcomes"))
		if p := outcomes.Cochran().P; !(p >= 0 && p <= 1) {
			t.Fatalf("Cochran's p = %v", p)
		}
		for _, pair := range outcomes.pairs() {
			if !(pair.P > 0 && pair.P <= pair.Holm && pair.Holm <= 1) {
				t.Fatalf("%+v", pair)
			}
		}
	})
}

func TestMedian(t *testing.T) {
	got := []float64{Median(nil), Median([]float64{9, 1, 2}), Median([]float64{4, 1, 9, 2})}
	if !slices.Equal(got, []float64{0, 2, 3}) {
		t.Errorf("got %v", got)
	}
}
