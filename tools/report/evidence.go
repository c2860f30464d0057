package report

import "slices"

// Strength grades the evidence that a passing patch is also right.
type Strength string

// The grades of evidence.
const (
	Strong   Strength = "strong"
	Moderate Strength = "moderate"
	Weak     Strength = "weak"
)

// AtLeast reports whether a grade reaches another. Any grade reaches the empty one.
func (s Strength) AtLeast(least Strength) bool {
	order := []Strength{Weak, Moderate, Strong}
	return slices.Index(order, s) >= slices.Index(order, least)
}

// Evidence says how far a patch that passes can be trusted.
type Evidence struct {
	Strength Strength `json:"strength"`
	Reason   string   `json:"reason"`           // a sentence: the first doubt, or what speaks for the patch
	Doubts   []string `json:"doubts,omitempty"` // a sentence each, the gravest first; none if it is strong
}

// Drift is a call that a passing test makes, and that gives another result with a patch.
type Drift struct {
	Test, Function string
	Before, After  string
	Direct         bool // the test itself makes the call
}
