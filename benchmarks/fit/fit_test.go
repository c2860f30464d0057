package fit_test

import (
	"fmt"
	"math"
	"testing"

	"patchpilot/benchmarks/fit"
	"patchpilot/tools/testkit"
)

// bugs have the fault in the function that is "telling", and a "loud" one that starts out likelier.
func bugs(count int) (all []fit.Bug) {
	for i := range count {
		all = append(all, fit.Bug{Project: fmt.Sprint(i % 4), Lines: []fit.Line{
			{Function: "a", Features: map[string]float64{"loud": 1, "held": 1}},
			{Function: "b", Features: map[string]float64{"telling": 1}, Fixed: true, InFunction: true},
			{Function: "c"},
			{Function: "d"},
		}})
	}
	return all
}

var start = fit.Factors{"loud": 1.2, "held": 1.01, "other": 7}

func TestFittingMovesOnlyWhatTheBugsShow(t *testing.T) {
	fitted, err := fit.Weights(bugs(60), start, "held")
	testkit.Must(t, err)
	if fitted["telling"] <= fitted["loud"] || fitted["loud"] >= 1.2 || fitted["held"] != 1.01 || fitted["other"] != 7 || start["loud"] != 1.2 {
		t.Errorf("fitted %v from %v", fitted, start)
	}
	if few, _ := fit.Weights(bugs(3), start); few["loud"] != 1.2 {
		t.Errorf("three bugs moved a weight: %v", few)
	}
}

func TestAProjectIsMeasuredWithoutItsOwnBugs(t *testing.T) {
	all := bugs(60)
	unseen, err := fit.CrossValidate(all, start)
	testkit.Must(t, err)
	if before := fit.Measure(all, start); before.First != 0 || before.InFive != 60 || unseen.First != 60 {
		t.Errorf("before: %v; fitted: %v", before, unseen)
	}
	for i := range all {
		all[i].Project = "one"
	}
	if alone, _ := fit.CrossValidate(all, start); alone.First != 0 {
		t.Errorf("a project learnt from itself: %v", alone)
	}
}

func TestChanceIsTheShareOfFaultyFunctions(t *testing.T) {
	if chance := fit.ByChance(bugs(8)); math.Abs(chance.First-2) > 1e-9 || chance.InFive != 8 {
		t.Errorf("got %+v, want 2 first and all 8 in five", chance)
	}
}
