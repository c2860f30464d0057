// Package evidence grades a patch that passes: how far can it be trusted to be right? Each rule
// states one doubt, and a patch is strong only if none holds. Start at Grade.
package evidence

import (
	"fmt"
	"slices"
	"strings"

	"patchpilot/tools/change"
	"patchpilot/tools/domain"
	"patchpilot/tools/python"
	"patchpilot/tools/source"
)

// Facts is all that a grade rests on.
type Facts struct {
	Files       []source.Pair
	Change      *change.Change    // that broke the tests, or nil
	Undoes      bool              // the patch takes that change back
	Unexplained *domain.Edit      // one of its edits for which that change gives no reason
	Fixed       []domain.Test     // as they failed before the patch
	Flags       []string          // the gate's doubts
	Drifts      []domain.Drift    // what passing tests compute differently
	Search      *domain.Search    // that found or screened the patch, or nil
	Candidate   *domain.Candidate // the patch among that search's survivors, or nil
}

// Bounds on a candidate's score, which is about 1 for the commonest slip at the likeliest line.
const (
	common  = 0.05
	unusual = 0.01
	// likeRank is the share of a patch's merit from which a rival is as good a guess.
	likeRank = 0.5
)

// rules are in order of gravity. A doubt keeps a patch at or below the rule's grade.
var rules = []struct {
	grade domain.Strength
	doubt func(Facts) string
}{
	{domain.Weak, flagged}, {domain.Weak, doesLess}, {domain.Weak, takesUnrelatedName}, {domain.Weak, passesByChance},
	{domain.Moderate, straysFromChange}, {domain.Moderate, mayCrossIntent},
	{domain.Moderate, changesOtherResults}, {domain.Moderate, hasRival}, {domain.Moderate, isUncommon},
}

// Grade applies the rules.
func Grade(f Facts) domain.Evidence {
	if f.Undoes {
		return OfRevert()
	}
	graded := domain.Evidence{Strength: domain.Strong, Reason: support(f)}
	for _, rule := range rules {
		doubt := rule.doubt(f)
		if doubt == "" {
			continue
		}
		if graded.Doubts = append(graded.Doubts, doubt); len(graded.Doubts) == 1 {
			graded.Strength, graded.Reason = rule.grade, doubt
		}
	}
	return graded
}

// OfRevert is the evidence for a patch that takes back the change that broke the tests.
func OfRevert() domain.Evidence {
	const doubt = "It is a revert: it undoes the change, and mends nothing."
	return domain.Evidence{Strength: domain.Weak, Reason: doubt, Doubts: []string{doubt}, Reverts: true}
}

func support(f Facts) string {
	reason := "It removes nothing and changes no result of a passing test"
	if f.Candidate != nil {
		reason += ", and no rival of like rank answers differently"
	}
	return reason + "."
}

func flagged(f Facts) string {
	if len(f.Flags) == 0 {
		return ""
	}
	return "The gate doubts it: " + strings.Join(f.Flags, "; ") + "."
}

func doesLess(f Facts) string {
	what := Weakness(f.Files, f.Change)
	if what == "" && f.Candidate != nil {
		what = f.Candidate.Weakness
	}
	if what != "" {
		return "It " + what + ", which can pass a test without mending anything."
	}
	return ""
}

// takesUnrelatedName leaves out a function's own variables, which do get mixed up whatever they are called.
func takesUnrelatedName(f Facts) string {
	for _, e := range editsOf(f.Files, f.Change) {
		for old, fresh := range e.swaps {
			isVariable := func(n *python.Node) bool { return n.Field != "func" && n.EnclosingFunction().Binds(n.Attr("id")) }
			if old.Is(python.Name, python.Attribute) && fresh.Is(python.Name, python.Attribute) && !isVariable(fresh) && old.Field != "exc" && old.Parent.Field != "exc" &&
				old.Field != "type" && !e.links(old, fresh) {
				return fmt.Sprintf("It puts %s in the place of %s, and nothing links the two names.", quote(e.After, fresh), quote(e.Before, old))
			}
		}
	}
	return ""
}

func passesByChance(f Facts) string {
	if f.Candidate == nil {
		return ""
	}
	switch standing := f.Candidate.Standing; {
	case standing.Entangled:
		return "Tests that run the same code still fail, so it may pass the others by luck."
	case standing.Score < unusual:
		return "It is an unusual edit, found among so many that it may pass by chance."
	case standing.Score < common && standing.Parts > 1:
		return fmt.Sprintf("It joins %d edits, and among so many combinations one may pass by chance.", standing.Parts)
	}
	return ""
}

func straysFromChange(f Facts) string {
	if f.Unexplained == nil {
		return ""
	}
	return fmt.Sprintf("It edits %s:%d, which has nothing to do with the change that the failing tests run.", f.Unexplained.Path, f.Unexplained.Line)
}

// mayCrossIntent knows that to the old tests, a change that was meant looks just like a slip.
func mayCrossIntent(f Facts) string {
	if f.Change == nil || !f.Change.MayBeMeant() || f.Candidate != nil && f.Candidate.Standing.FromChange {
		return ""
	}
	return "Nothing shows that the change was not meant, and the patch is not drawn from the old text, so it may work against it."
}

// changesOtherResults leaves out the mending of a guilty change, which puts back results that passing tests had before.
func changesOtherResults(f Facts) string {
	if len(f.Drifts) == 0 || f.Change != nil && len(f.Change.Guilty()) > 0 {
		return ""
	}
	drift := f.Drifts[0]
	return fmt.Sprintf("It changes what a passing test computes, though no failing test asks for that: in %s, %s.", drift.Test, drift)
}

func hasRival(f Facts) string {
	if f.Candidate == nil {
		return ""
	}
	own := f.Candidate.Standing
	for _, rival := range f.Search.Survivors {
		if rival.ID == f.Candidate.ID || rival.Weakness != "" || slices.ContainsFunc(f.Candidate.Fixes, func(test string) bool { return !slices.Contains(rival.Fixes, test) }) ||
			rival.Standing.Merit < likeRank*own.Merit {
			continue
		}
		spelt := fmt.Sprintf("`%.80s`", strings.Join(strings.Fields(rival.Edits[0].New), " "))
		if call := own.Differs[rival.ID]; call != "" {
			return fmt.Sprintf("The tests also accept %s, which is about as likely and answers %s differently.", spelt, call)
		}
		if own.Inputs == 0 {
			return fmt.Sprintf("The tests also accept %s, which is about as likely, and the two could not be compared on new inputs.", spelt)
		}
	}
	return ""
}

func isUncommon(f Facts) string {
	if f.Candidate != nil && unusual <= f.Candidate.Standing.Score && f.Candidate.Standing.Score < common {
		return "It is not a common kind of fix for that place."
	}
	return ""
}
