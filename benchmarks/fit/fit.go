// Package fit finds the weights that rank faulty lines first, from bugs whose fixes are known. The
// model is a softmax over each bug's suspect lines. Start at Weights and CrossValidate.
package fit

import (
	"maps"
	"math"
	"slices"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

const (
	// sharpness is the power to which the search raises a line's score, in effect. With it fixed,
	// fitted scores stay on the scale that the search expects.
	sharpness = 4
	// stiffness pulls each weight towards where it started, so that a rare feature stays there.
	stiffness = 100
	// besideTheFix is the credit for a line of a faulty function that the fix left alone.
	besideTheFix = 0.3
	// leastBugs must show a feature before its weight moves.
	leastBugs = 10
)

// Line is a suspect line.
type Line struct {
	Function   string             `json:"function"` // with its file
	Features   map[string]float64 `json:"features"`
	Fixed      bool               `json:"fixed"`       // the real fix changes it, or inserts beside it
	InFunction bool               `json:"in_function"` // the real fix changes its function
}

// Bug is the suspect lines of one task.
type Bug struct {
	Project string `json:"project"`
	Lines   []Line `json:"lines"`
}

// Factors holds what each feature multiplies a score by.
type Factors map[string]float64

func (f Factors) logScore(line Line) (sum float64) {
	for _, name := range slices.Sorted(maps.Keys(line.Features)) {
		if factor, known := f[name]; known {
			sum += math.Log(factor) * line.Features[name]
		}
	}
	return sum
}

func (l Line) credit() float64 {
	return lo.Ternary(l.Fixed, 1, lo.Ternary(l.InFunction, besideTheFix, 0))
}

// Weights returns new factors for the features that enough of the bugs show, except those that are held.
func Weights(bugs []Bug, start Factors, held ...string) (Factors, error) {
	bugs = lo.Filter(bugs, func(bug Bug, _ int) bool { return lo.SumBy(bug.Lines, Line.credit) > 0 })
	shown := lo.CountValues(lo.FlatMap(bugs, func(bug Bug, _ int) []string {
		return lo.Uniq(lo.FlatMap(bug.Lines, func(line Line, _ int) []string { return lo.Keys(line.Features) }))
	}))
	names := lo.Filter(slices.Sorted(maps.Keys(shown)), func(name string, _ int) bool { return shown[name] >= leastBugs && !slices.Contains(held, name) })
	fitted := maps.Clone(start)
	if len(names) == 0 {
		return fitted, nil
	}
	model := likelihood(lo.Map(bugs, func(bug Bug, _ int) []row {
		return lo.Map(bug.Lines, func(line Line, _ int) row {
			return row{start.logScore(line), line.credit(), lo.Map(names, func(name string, _ int) float64 { return line.Features[name] })}
		})
	}))
	result, err := optimize.Minimize(optimize.Problem{
		Func: func(shift []float64) float64 { return model.loss(make([]float64, len(shift)), shift) },
		Grad: func(gradient, shift []float64) { model.loss(gradient, shift) },
	}, make([]float64, len(names)), &optimize.Settings{GradientThreshold: 0.01}, &optimize.LBFGS{})
	if err != nil {
		return nil, err
	}
	for i, name := range names {
		fitted[name] = math.Round(lo.ValueOr(start, name, 1)*math.Exp(result.X[i])*1000) / 1000
	}
	return fitted, nil
}

// row is a line, with the values of the features that are being fitted.
type row struct {
	logScore, credit float64
	values           []float64
}

// likelihood holds the rows of each bug.
type likelihood [][]row

// loss is the surprise at where the fixes are, once the logarithms of the factors are shifted.
func (l likelihood) loss(gradient, shift []float64) float64 {
	floats.ScaleTo(gradient, 2*stiffness, shift)
	loss := stiffness * floats.Dot(shift, shift)
	for _, rows := range l {
		odds := lo.Map(rows, func(r row, _ int) float64 { return sharpness * (r.logScore + floats.Dot(r.values, shift)) })
		credited := lo.Map(rows, func(r row, i int) float64 { return odds[i] + math.Log(r.credit) })
		all, faulty := floats.LogSumExp(odds), floats.LogSumExp(credited)
		loss += all - faulty
		for i, r := range rows {
			floats.AddScaled(gradient, sharpness*(math.Exp(odds[i]-all)-math.Exp(credited[i]-faulty)), r.values)
		}
	}
	return loss
}
