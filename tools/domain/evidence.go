package domain

import (
	"fmt"
	"slices"
)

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
	Reason   string   `json:"reason"`            // a sentence: the first doubt, or what speaks for the patch
	Doubts   []string `json:"doubts,omitempty"`  // a sentence each, the gravest first; none if it is strong
	Reverts  bool     `json:"reverts,omitempty"` // it undoes the person's change, so no setting accepts it
}

// Drift is a call that a passing test makes, and that gives another result with a patch.
type Drift struct {
	Test     string `json:"test"`
	Function string `json:"function"`
	Before   string `json:"before"`
	After    string `json:"after"`
	Effect   bool   `json:"effect,omitempty"` // the values are of its operands afterwards, not of what it returns
}

func (d Drift) String() string {
	// Long values start alike, so the part that differs is shown.
	before, after := []rune(d.Before), []rune(d.After)
	const context, room = 30, 80
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	if same > room-context {
		before, after = append([]rune("…"), before[same-context:]...), append([]rune("…"), after[same-context:]...)
	}
	if d.Effect {
		return fmt.Sprintf("%s() left %.*s and now leaves %.*s", d.Function, room, string(before), room, string(after))
	}
	return fmt.Sprintf("%s() gave %.*s and now gives %.*s", d.Function, room, string(before), room, string(after))
}
