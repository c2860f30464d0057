package summary

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Interval is a range of proportions.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Wilson returns the 95% score interval for successes out of trials.
func Wilson(successes, trials int) Interval {
	if trials == 0 {
		return Interval{0, 1}
	}
	z := distuv.UnitNormal.Quantile(0.975)
	k, n := float64(successes), float64(trials)
	centre := (k + z*z/2) / (n + z*z)
	reach := z * math.Sqrt(k*(n-k)/n+z*z/4) / (n + z*z)
	return Interval{max(0, centre-reach), min(1, centre+reach)}
}

// Outcomes holds a row for each task, which says for each condition whether it succeeded.
type Outcomes [][]bool

// Cochran is the test of whether any of the conditions differ.
type Cochran struct {
	Q       float64 `json:"q"`
	Degrees int     `json:"degrees_of_freedom"`
	P       float64 `json:"p"`
}

// Cochran computes Cochran's Q. It needs at least one task.
func (o Outcomes) Cochran() Cochran {
	k := len(o[0])
	columns := make([]int, k)
	var total, rowSquares, columnSquares int
	for _, row := range o {
		successes := 0
		for i, success := range row {
			if success {
				columns[i]++
				successes++
			}
		}
		total, rowSquares = total+successes, rowSquares+successes*successes
	}
	for _, successes := range columns {
		columnSquares += successes * successes
	}
	test := Cochran{Degrees: k - 1, P: 1}
	if disagreement := k*total - rowSquares; disagreement > 0 {
		test.Q = float64((k-1)*(k*columnSquares-total*total)) / float64(disagreement)
		test.P = distuv.ChiSquared{K: float64(test.Degrees)}.Survival(test.Q)
	}
	return test
}

// columnPair is the exact McNemar test between the conditions in columns A and B.
type columnPair struct {
	A, B         int
	OnlyA, OnlyB int // tasks on which that condition alone succeeded
	P, Holm      float64
}

// pairs tests every two conditions, and corrects for their number by Holm's method.
func (o Outcomes) pairs() []columnPair {
	var pairs []columnPair
	for a := range o[0] {
		for b := a + 1; b < len(o[0]); b++ {
			pairs = append(pairs, o.mcNemar(a, b))
		}
	}
	holm(pairs)
	return pairs
}

func (o Outcomes) mcNemar(a, b int) columnPair {
	pair := columnPair{A: a, B: b}
	for _, row := range o {
		if row[a] && !row[b] {
			pair.OnlyA++
		} else if row[b] && !row[a] {
			pair.OnlyB++
		}
	}
	coin := distuv.Binomial{N: float64(pair.OnlyA + pair.OnlyB), P: 0.5}
	pair.P = min(1, 2*coin.CDF(float64(min(pair.OnlyA, pair.OnlyB))))
	return pair
}

func holm(pairs []columnPair) {
	ascending := make([]*columnPair, len(pairs))
	for i := range pairs {
		ascending[i] = &pairs[i]
	}
	slices.SortFunc(ascending, func(a, b *columnPair) int { return cmp.Compare(a.P, b.P) })
	floor := 0.0
	for rank, pair := range ascending {
		floor = max(floor, min(1, pair.P*float64(len(pairs)-rank)))
		pair.Holm = floor
	}
}

// Median returns the middle value, or 0 for none.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
