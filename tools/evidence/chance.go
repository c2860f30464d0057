package evidence

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/failure"
	"patchpilot/tools/python"
)

// This file holds the doubts that a patch passes by chance.

// Bounds on a candidate's score, which is about 1 for the commonest slip at the likeliest line.
const (
	plain   = 1
	typical = 0.125
	common  = 0.05
	unusual = 0.01
)

const (
	// manyResults is how many different wrong results a patch must mend before chance is no explanation.
	manyResults = 5
	// manyLines is how many suspect lines offer so many edits that some one of them tends to pass a test.
	manyLines = 40
	// manyTests is a suite of which a plain slip would break more than one.
	manyTests = 20
)

// LeastScore returns the score that a candidate needs, as a rule, to reach a grade.
func LeastScore(grade domain.Strength) float64 {
	return map[domain.Strength]float64{domain.Strong: common, domain.Moderate: unusual}[grade]
}

func passesByChance(f Facts) string {
	if f.Candidate == nil {
		return ""
	}
	switch standing := f.Candidate.Standing; {
	case f.Candidate.Proposed && standing.Parts == 0:
		return "It could not be tried beside any rival, so it may pass by chance."
	case standing.Entangled && !f.AllPass:
		return "Tests that run the same code still fail, so it may pass the others by luck."
	case standing.Score < unusual:
		return "It is an unusual edit, found among so many that it may pass by chance."
	case standing.Score < common && standing.Parts > 1:
		return fmt.Sprintf("It joins %d edits, and among so many combinations one may pass by chance.", standing.Parts)
	}
	return ""
}

func isUncommon(f Facts) string {
	if f.Candidate == nil || f.Candidate.Standing.Score < unusual || f.Candidate.Standing.Seconded || f.isBeyondChance() {
		return ""
	}
	switch score := f.Candidate.Standing.Score; {
	case f.Candidate.Proposed:
		return "Only the model gives it, and the tests check too few results to rule out another reading."
	case score < common:
		return "It is not a common kind of fix for that place."
	case score < typical && f.Suspects > manyLines && !f.isInChange():
		return fmt.Sprintf("It is not a typical fix for that place, and the fault could be on any of %d lines.", f.Suspects)
	}
	return ""
}

// isBeyondChance knows three cases in which the only edit that passes is right, however rare its kind. A line
// that crashes whenever it runs is wrong for certain; chance does not give many different results that tests
// expect; and a change offers few places for a slip of one token.
func (f Facts) isBeyondChance() bool {
	c := f.Candidate
	wrongResults := lo.UniqBy(lo.Reject(f.Fixed, func(test domain.Test, _ int) bool { return failure.Crashed(test) }),
		func(test domain.Test) string { return test.Message })
	if len(c.Edits) != 1 || len(f.Search.Survivors) != 1 {
		return c.Proposed && len(wrongResults) >= manyResults
	}
	crashesThere := lo.EveryBy(f.Fixed, func(test domain.Test) bool {
		return failure.Crashed(test) && len(test.Frames) > 0 && test.Frames[len(test.Frames)-1].Place == domain.Place{Path: c.Edits[0].Path, Line: c.Edits[0].Line}
	})
	return crashesThere && len(f.Fixed) == c.Standing.Covering || len(wrongResults) >= manyResults ||
		f.isInChange() && f.swapsWithin(python.Name, python.Attribute, python.Compare, python.BinOp, python.BoolOp)
}

// restsOnOneExample knows that where all else passes, one unmet assertion is more often a new requirement
// than a slip. Some small edit tends to meet it, and one example does not say what the requirement is.
func restsOnOneExample(f Facts) string {
	if f.Candidate == nil || len(f.Fixed) != 1 || failure.Crashed(f.Fixed[0]) || f.Tests < manyTests ||
		f.Candidate.Standing.Score >= plain || f.Candidate.Standing.Seconded || f.isInChange() {
		return ""
	}
	return fmt.Sprintf("Only one assertion of %d tests asks for it, and one example does not show what is wanted in general.", f.Tests)
}

// isScattered finds a lone test that edits all over the place can pass. That they agree on new inputs
// says little, since those may not reach the case that the test is about.
func isScattered(f Facts) string {
	const manyPlaces = 3
	if f.Candidate == nil || len(f.Candidate.Edits) == 0 || len(f.Fixed) != 1 || f.Candidate.Standing.Seconded || f.isInChange() {
		return ""
	}
	place := func(c domain.Candidate) domain.Place {
		return domain.Place{Path: c.Edits[0].Path, Line: c.Edits[0].Line}
	}
	elsewhere := lo.Filter(f.Search.Survivors, func(c domain.Candidate, _ int) bool { return c.Weakness == "" && place(c) != place(*f.Candidate) })
	places := len(lo.UniqBy(elsewhere, place))
	if places < manyPlaces || lo.SumBy(elsewhere, func(c domain.Candidate) float64 { return c.Standing.Score }) < f.Candidate.Standing.Score {
		return ""
	}
	return fmt.Sprintf("Edits on %d other lines pass the one failing test too, so it does not show where the fault is.", places)
}

// overturnsAcceptedCode finds an edit that alters nearly every value of a line. Had the line been so wrong,
// the passing tests that run it would not pass; so they do not check it, and the edit is as good as untested.
func overturnsAcceptedCode(f Facts) string {
	if f.Candidate == nil || f.Candidate.Standing.Covering <= len(f.Fixed) || f.isInChange() {
		return ""
	}
	others := domain.Count(f.Candidate.Standing.Covering-len(f.Fixed), "test")
	for _, e := range editsOf(f.Files, nil) {
		for old, fresh := range e.swaps {
			switch {
			case negates(old, fresh):
				return fmt.Sprintf("It turns round the condition %s, with which %s passed already.", quote(e.Before, old), others)
			case len(f.Fixed) == 1 && f.Suspects > manyLines && isOtherOperation(old, fresh):
				return fmt.Sprintf("It makes %s do something else, though %s passed with it already and only one fails.", quote(e.Before, old), others)
			case fresh.Is(python.Subscript) && fresh.Child("slice").Is(python.Slice) && python.Same(fresh.Child("value"), old):
				return fmt.Sprintf("It cuts a part off %s, with all of which %s passed already.", quote(e.Before, old), others)
			}
		}
	}
	return ""
}

func isOtherOperation(old, fresh *python.Node) bool {
	jumps := old.Is(python.Break, python.Continue) && fresh.Is(python.Break, python.Continue, python.Return)
	return jumps || old.Is(python.BinOp, python.AugAssign) && old.Kind == fresh.Kind && old.Attr("op") != fresh.Attr("op")
}

var oppositeComparisons = [][2]string{{"Eq", "NotEq"}, {"Is", "IsNot"}, {"In", "NotIn"}, {"Lt", "GtE"}, {"Gt", "LtE"}}

// negates reports whether one condition holds just where the other does not.
func negates(a, b *python.Node) bool {
	isNot := func(outer, inner *python.Node) bool {
		return outer.Attr("op") == "Not" && python.Same(outer.Child("operand"), inner)
	}
	x, y := a.Attr("ops"), b.Attr("ops")
	opposed := slices.Contains(oppositeComparisons, [2]string{x, y}) || slices.Contains(oppositeComparisons, [2]string{y, x})
	return isNot(a, b) || isNot(b, a) || opposed && slices.EqualFunc(a.Children, b.Children, python.Same)
}
