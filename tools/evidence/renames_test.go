package evidence_test

import (
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/evidence"
)

func TestOnlyTheSuppliedNameIsLinked(t *testing.T) {
	read := reader(t)
	grade := func(code string, rename domain.Rename) domain.Strength {
		candidate := &domain.Candidate{Renames: []domain.Rename{rename}, Standing: domain.Standing{Score: 1}}
		return evidence.Grade(evidence.Facts{Files: read(code), Search: &domain.Search{}, Candidate: candidate}).Strength
	}
	for code, rename := range map[string]domain.Rename{
		"def f(a):\n    return a.«balance¦funds»\n":    {Old: "balance", New: "funds"},
		"def f(a):\n    a.«commit¦save»()\n":           {Old: "commit", New: "save"},
		"def f(a):\n    return a.«getTitle()¦label»\n": {Old: "getTitle", New: "label"},
	} {
		if got := grade(code, rename); got != domain.Strong {
			t.Errorf("%q is %s with %v", code, got, rename)
		}
		if got := grade(code, domain.Rename{Old: rename.Old, New: "other"}); got != domain.Weak {
			t.Errorf("%q is %s with another name supplied", code, got)
		}
	}
}
