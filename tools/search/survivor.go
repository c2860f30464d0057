package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/evidence"
	"patchpilot/tools/search/template"
)

const bySearch = "search"

// survivor is a patch that fixes a test and breaks none, or an intermediate one that only gets a test further.
type survivor struct {
	domain.Candidate
	score       float64
	parts       int  // how many fixes were put together
	independent bool // the tests that still fail seem to have another cause
	covering    int  // tests that run its lines, and pass
	foundAt     int  // the count of candidates when it was found
	fromChange  bool
	followed    bool
	mutated     bool     // its mutants have been tried
	mutant      bool     // it is a slight change to a model's patch
	seconded    bool     // the model and the search each found it
	broke       []string // passing tests that a near miss fails
}

// isSound reports whether the patch would do as an answer if no rival turned up.
func (s *survivor) isSound() bool { return s.Complete && s.Weakness == "" }

func (s *survivor) addsRaise() bool {
	return slices.ContainsFunc(s.Edits, func(edit domain.Edit) bool {
		return strings.Count(edit.New, "raise ") > strings.Count(edit.Old, "raise ")
	})
}

func (r *run) survivorOf(in *queue, a *attempt) *survivor {
	s := &survivor{
		Candidate: domain.Candidate{
			By: bySearch, Idea: a.fix.Idea, Edits: a.edits, Weakness: a.fix.Weakness, Renames: a.fix.Renames,
			Fixes: slices.Concat(a.result.Fixed, a.result.Imported), Complete: len(a.result.Fixed) == len(r.suite.failing),
		},
		score: a.score, parts: 1, fromChange: a.fromChange,
	}
	if in != nil && in.variant.base != nil {
		base := in.variant.base
		s.By, s.Idea, s.Weakness = base.By, base.Idea+", and "+s.Idea, cmp.Or(base.Weakness, s.Weakness)
		s.Renames = slices.Concat(base.Renames, s.Renames)
		s.score, s.parts = min(base.score, template.MaxPrior)*min(s.score, 1)/2, base.parts+1
		s.fromChange, s.Proposed = base.fromChange, base.Proposed
	}
	return s
}

// keep adds a survivor, unless it is known or refused, or only undoes the person's work.
func (r *run) keep(ctx context.Context, s *survivor) error {
	if err := r.normalise(ctx, s); err != nil {
		return err
	}
	if known, ok := lo.Find(r.survivors, s.isSame); ok {
		known.seconded = known.seconded || r.areIndependent(known, s)
		return nil
	}
	if len(s.Edits) == 0 || r.refuses(s) || r.change.Undoes(ctx, s.Edits) {
		return nil
	}
	files, _ := r.code.Compare(ctx, s.Edits) // they have been applied before
	s.Weakness = cmp.Or(evidence.Weakness(files, r.change, s.Renames...), s.Weakness)
	extents := r.extents(ctx, s.Edits)
	s.independent = r.isIndependent(extents, s.Fixes)
	s.covering = len(s.Fixes) + len(r.suite.passingThrough(extents))
	r.survivors = append(r.survivors, s)
	return nil
}

// areIndependent reports whether one patch is the search's and the other a model's that had not seen it.
// One that was put together here may hold parts of the other.
func (r *run) areIndependent(a, b *survivor) bool {
	return a.Proposed != b.Proposed && a.parts == 1 && b.parts == 1 && !a.mutant && !b.mutant && !r.OnlyWeigh
}

// isIndependent reports whether the tests that a patch leaves failing have another cause. None may
// run its lines; nor may they share a likelier suspect with the tests that it fixes, for then it may
// only be making up for a fault there.
func (r *run) isIndependent(extents []extent, fixes []string) bool {
	left := r.suite.failingExcept(fixes)
	if r.suite.anyReaches(left, extents...) {
		return false
	}
	for _, suspect := range r.suspects() {
		line := extent{suspect.Path, suspect.Line, suspect.Line}
		if slices.ContainsFunc(extents, func(e extent) bool { return e.path == line.path && e.first <= line.first && line.first <= e.last }) {
			break
		}
		if r.suite.anyReaches(left, line) && r.suite.anyReaches(fixes, line) {
			return false
		}
	}
	return true
}

// normalise gives a patch its final form and its name.
func (r *run) normalise(ctx context.Context, s *survivor) (err error) {
	s.Edits, err = minimal(ctx, r.code, s.Edits)
	s.ID = fmt.Sprintf("%08x", hashOf(s.Edits)>>32)
	s.foundAt = r.progress.tried
	return err
}

func (s *survivor) isSame(other *survivor) bool { return s.ID == other.ID }

// byPromise orders patches by what is known without running them on new inputs.
func byPromise(a, b *survivor) int {
	return cmp.Or(byClass(a, b), cmp.Compare(b.score*float64(1+len(b.Fixes)), a.score*float64(1+len(a.Fixes))))
}

// byClass puts complete patches first, and among like ones those with a weakness last.
func byClass(a, b *survivor) int {
	return cmp.Or(first(a.Complete, b.Complete), first(a.Weakness == "", b.Weakness == ""), first(a.independent, b.independent))
}

// first orders the one of two things that has a quality before the one that lacks it.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
