package fit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"
)

// Accuracy counts the bugs for which a faulty function is ranked first, and among the first five.
type Accuracy struct{ Bugs, First, InFive float64 }

func (a Accuracy) String() string {
	return fmt.Sprintf("first for %.0f%%, among the first five for %.0f%%", 100*a.First/a.Bugs, 100*a.InFive/a.Bugs)
}

// Measure ranks the functions of each bug by their best lines.
func Measure(bugs []Bug, factors Factors) (a Accuracy) {
	for _, bug := range bugs {
		a.add(bug, factors)
	}
	return a
}

func (a *Accuracy) add(bug Bug, factors Factors) {
	scored := lo.Map(bug.Lines, func(line Line, _ int) lo.Tuple2[Line, float64] { return lo.T2(line, factors.logScore(line)) })
	slices.SortStableFunc(scored, func(x, y lo.Tuple2[Line, float64]) int { return cmp.Compare(y.B, x.B) })
	lines, _ := lo.Unzip2(scored)
	place := slices.IndexFunc(functionsOf(lines), isFaulty)
	a.Bugs++
	a.First += lo.Ternary(place == 0, 1.0, 0)
	a.InFive += lo.Ternary(0 <= place && place < 5, 1.0, 0)
}

func functionsOf(lines []Line) []Line {
	return lo.UniqBy(lines, func(line Line) string { return line.Function })
}

func isFaulty(line Line) bool { return line.InFunction }

// ByChance is the accuracy to expect of the suspect functions in a random order.
func ByChance(bugs []Bug) (a Accuracy) {
	for _, bug := range bugs {
		functions := functionsOf(bug.Lines)
		innocent, missed := len(functions)-lo.CountBy(functions, isFaulty), 1.0
		for drawn := range min(5, len(functions)) {
			if missed *= float64(max(innocent-drawn, 0)) / float64(len(functions)-drawn); drawn == 0 {
				a.First += 1 - missed
			}
		}
		a.Bugs, a.InFive = a.Bugs+1, a.InFive+1-missed
	}
	return a
}

// CrossValidate measures the bugs of each project with weights that were fitted to the other projects.
func CrossValidate(bugs []Bug, start Factors, held ...string) (a Accuracy, err error) {
	for _, own := range lo.PartitionBy(bugs, func(bug Bug) string { return bug.Project }) {
		factors, err := Weights(lo.Reject(bugs, func(bug Bug, _ int) bool { return bug.Project == own[0].Project }), start, held...)
		if err != nil {
			return a, err
		}
		for _, bug := range own {
			a.add(bug, factors)
		}
	}
	return a, nil
}
