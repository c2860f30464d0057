package domain

import (
	"fmt"
	"slices"
	"strings"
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
	const room = 80
	before, after := d.Before, d.After
	if max(len(before), len(after)) > room/2 {
		before, after = differingItems(before, after)
	}
	if d.Effect {
		return fmt.Sprintf("%s() left %.*s and now leaves %.*s", d.Function, room, before, room, after)
	}
	return fmt.Sprintf("%s() gave %.*s and now gives %.*s", d.Function, room, before, room, after)
}

// differingItems leaves out the items and words that two long values share at their start and at their end.
func differingItems(one, other string) (string, string) {
	a, b := strings.SplitAfter(one, " "), strings.SplitAfter(other, " ")
	var start, end string
	for len(a) > 1 && len(b) > 1 && a[0] == b[0] && (strings.HasSuffix(a[0], ", ") || a[1] == b[1]) {
		a, b, start = a[1:], b[1:], "…"
	}
	for len(a) > 1 && len(b) > 1 && a[len(a)-1] == b[len(b)-1] {
		a, b, end = a[:len(a)-1], b[:len(b)-1], "…"
	}
	spell := func(words []string) string { return start + strings.TrimRight(strings.Join(words, ""), ", ") + end }
	return spell(a), spell(b)
}
