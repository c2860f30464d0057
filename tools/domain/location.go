package domain

import "strings"

// Value is a name, or an expression, with a short repr of what it held.
type Value struct {
	Name string `json:"name"`
	Repr string `json:"repr,omitempty"`
	// Object stands in for Repr in a recording, if the value has parts. It counts from 1.
	Object int `json:"object,omitempty"`
}

// Suspect is a line that may hold the fault.
type Suspect struct {
	Frame
	Score  float64 `json:"score"` // 0 to 1
	Why    string  `json:"why,omitempty"`
	Values []Value `json:"values,omitempty"` // seen on this line in a failing test; "return" names a result
}

// Function is a function, a class body or a module-level statement that may hold the fault.
type Function struct {
	Path  string  `json:"path"`
	Name  string  `json:"name"`  // qualified, as in Cart.total
	Start int     `json:"start"` // the first line, decorators included
	End   int     `json:"end"`
	Score float64 `json:"score"`
}

// Location ranks the places where the fault may be, likeliest first.
type Location struct {
	Lines     []Suspect  `json:"lines"`
	Functions []Function `json:"functions"`
}

// Mark is a person's opinion of a line.
type Mark struct {
	Place
	Kind MarkKind `json:"kind,omitempty"` // empty clears the mark
}

// MarkKind says what a person thinks of a line.
type MarkKind string

// The kinds of mark.
const (
	MarkSuspect   MarkKind = "suspect"
	MarkOffLimits MarkKind = "off_limits"
)

// Forbids reports whether the mark rules out an edit that has its Line set.
func (m Mark) Forbids(edit Edit) bool {
	last := edit.Line + strings.Count(strings.TrimSuffix(edit.Old, "\n"), "\n")
	return m.Kind == MarkOffLimits && m.Path == edit.Path && edit.Old != "" && edit.Line <= m.Line && m.Line <= last
}
