// Package evidence grades a patch that passes: how far can it be trusted to be right? Each rule
// states one doubt, and a patch is strong only if none holds. Start at Grade.
package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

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
	AllPass     bool              // in a cold run, whatever warm ones said
	Tests       int               // in the suite
	Suspects    int               // how many lines the fault could be on
	Flags       []string          // the gate's doubts
	Drifts      []domain.Drift    // what passing tests compute differently
	Bypassed    []domain.Place    // statements that no test runs any more
	Unraised    []domain.Place    // raise statements that no test reaches any more
	Untested    []string          // tests beside the fixed ones, that the sandbox kept from judging the patch
	Search      *domain.Search    // that found or screened the patch, or nil
	Candidate   *domain.Candidate // the patch among that search's survivors, or nil
}

func (f Facts) renames() []domain.Rename {
	if f.Candidate == nil {
		return nil
	}
	return f.Candidate.Renames
}

func (f Facts) hasGuiltyChange() bool { return f.Change != nil && len(f.Change.Guilty()) > 0 }

// isInChange reports whether history points at the patch's lines, so that they were not found by trial alone.
func (f Facts) isInChange() bool {
	return f.Candidate != nil && f.Change != nil && (f.Candidate.Standing.FromChange || lo.EveryBy(f.Candidate.Edits, f.Change.Wrote))
}

// swapsWithin reports whether a node of one of the kinds gives way to another of its own kind.
func (f Facts) swapsWithin(kinds ...python.Kind) bool {
	for _, e := range editsOf(f.Files, nil) {
		for old, fresh := range e.swaps {
			if old.Is(kinds...) && old.Kind == fresh.Kind {
				return true
			}
		}
	}
	return false
}

// likeRank is the share of a patch's merit from which its rivals together are as good a guess.
const likeRank = 0.5

// rules are in order of gravity. A doubt keeps a patch at or below the rule's grade.
var rules = []struct {
	grade domain.Strength
	doubt func(Facts) string
}{
	{domain.Weak, flagged}, {domain.Weak, doesLess}, {domain.Weak, takesUnrelatedName}, {domain.Weak, passesByChance},
	{domain.Moderate, straysFromChange}, {domain.Moderate, mayCrossIntent}, {domain.Moderate, needsManySlips},
	{domain.Moderate, changesOtherResults}, {domain.Moderate, bypassesCode}, {domain.Moderate, silencesCheck}, {domain.Moderate, lacksTests},
	{domain.Moderate, overturnsAcceptedCode}, {domain.Moderate, hasRival}, {domain.Moderate, isScattered}, {domain.Moderate, isUncommon},
	{domain.Moderate, restsOnOneExample},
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
	what := Weakness(f.Files, f.Change, f.renames()...)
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
	for _, e := range editsOf(f.Files, f.Change, f.renames()...) {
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

func straysFromChange(f Facts) string {
	if f.Unexplained == nil {
		return ""
	}
	return fmt.Sprintf("It edits %s:%d, which has nothing to do with the change that the failing tests run.", f.Unexplained.Path, f.Unexplained.Line)
}

// mayCrossIntent knows that to the old tests, a change that was meant looks just like a slip.
func mayCrossIntent(f Facts) string {
	switch {
	case f.Change == nil || !f.Change.MayBeMeant():
		return ""
	case f.Candidate == nil || !f.Candidate.Standing.FromChange:
		return "Nothing shows that the change was not meant, and the patch is not drawn from the old text, so it may work against it."
	case f.swapsWithin(python.Constant):
		return "It puts back the old value of a constant, and nothing shows that the new one was not meant."
	}
	return ""
}

// needsManySlips knows that a change which takes several edits to pass is more often unfinished than wrong.
func needsManySlips(f Facts) string {
	if f.Change == nil || f.Candidate == nil || f.Candidate.Standing.Parts < 2 || !f.Candidate.Standing.FromChange {
		return ""
	}
	return "It puts back old text and needs another edit too, so the change may be unfinished and not wrong."
}

// changesOtherResults leaves out the mending of a guilty change, which puts back results that passing tests had before.
func changesOtherResults(f Facts) string {
	if len(f.Drifts) == 0 || f.hasGuiltyChange() {
		return ""
	}
	drift := f.Drifts[0]
	return fmt.Sprintf("It changes what a passing test computes, though no failing test asks for that: in %s, %s.", drift.Test, drift)
}

func bypassesCode(f Facts) string {
	if len(f.Bypassed) == 0 {
		return ""
	}
	return fmt.Sprintf("It steers the failing test round %s, which no test runs any more, so the fault may still be there.", f.Bypassed[0])
}

// silencesCheck leaves out a boundary that is moved, after which the check plainly still refuses something.
func silencesCheck(f Facts) string {
	rejoins := slices.ContainsFunc(editsOf(f.Files, nil), func(e edit) bool {
		return slices.ContainsFunc(e.fresh, func(n *python.Node) bool {
			return n.Is(python.BoolOp) || n.Parent.Is(python.BoolOp) && e.gained(python.Name) != nil
		})
	})
	if len(f.Unraised) == 0 || !rejoins || f.isInChange() {
		return ""
	}
	return fmt.Sprintf("It narrows the check before %s, and no test shows that the check still refuses anything.", f.Unraised[0])
}

func lacksTests(f Facts) string {
	if len(f.Untested) == 0 {
		return ""
	}
	return "The sandbox kept tests of the same file from judging it: " + domain.Few(f.Untested) + "."
}

// hasRival adds the rivals up: where many edits pass and differ, the tests say little for any one.
func hasRival(f Facts) string {
	if f.Candidate == nil {
		return ""
	}
	own := f.Candidate.Standing
	// Code that passed the tests before outranks any edit that merely passes them now, unless it drops new work.
	dropsNewWork := slices.ContainsFunc(editsOf(f.Files, nil), func(e edit) bool { return e.lost(python.Name) != nil })
	restores := own.FromChange && f.hasGuiltyChange() && !dropsNewWork
	rivals := slices.DeleteFunc(slices.Clone(f.Search.Survivors), func(rival domain.Candidate) bool {
		return rival.ID == f.Candidate.ID || !lo.Every(rival.Fixes, f.Candidate.Fixes) ||
			own.Inputs > 0 && own.Differs[rival.ID] == "" || restores && (!rival.Standing.FromChange || rival.Weakness != "") ||
			own.Inputs == 0 && f.hasGuiltyChange() && (own.FromChange || rival.Standing.FromChange) && onlyMoves(rival, *f.Candidate)
	})
	// Two arithmetic operators agree only by a coincidence of the tests' numbers, as 2 + 2 and 2 * 2 do.
	tied := f.swapsWithin(python.BinOp, python.AugAssign) && slices.ContainsFunc(rivals, func(rival domain.Candidate) bool {
		return rival.Idea == f.Candidate.Idea && rival.Edits[0].Old == f.Candidate.Edits[0].Old
	})
	if len(rivals) == 0 || !tied && lo.SumBy(rivals, func(rival domain.Candidate) float64 { return rival.Standing.Merit }) < likeRank*own.Merit {
		return ""
	}
	spelt := fmt.Sprintf("`%.80s`", strings.Join(strings.Fields(rivals[0].Edits[0].New), " "))
	if spelt == "``" {
		spelt = "a deletion"
	}
	if own.Inputs == 0 {
		return fmt.Sprintf("The tests also accept %s, and the two could not be compared on new inputs.", spelt)
	}
	return fmt.Sprintf("The tests also accept %s, which answers %s differently.", spelt, own.Differs[rivals[0].ID])
}

// onlyMoves reports whether two patches insert the same code, each at its own place.
func onlyMoves(a, b domain.Candidate) bool {
	tokens := func(code string) (all []string) {
		for statement := range python.ParseOutline("", code).Root.Below() {
			all = append(all, statement.Tokens...)
		}
		return all
	}
	return slices.EqualFunc(a.Edits, b.Edits, func(x, y domain.Edit) bool {
		return x.Old == "" && y.Old == "" && slices.Equal(tokens(x.New), tokens(y.New))
	})
}
