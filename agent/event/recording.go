package event

import "patchpilot/tools/domain"

// Recorded answers the Record command. While nothing is patched, After is of the project without its
// guilty hunks, or nil if there are none.
type Recorded struct {
	Before   *domain.Recording `json:"before"`
	After    *domain.Recording `json:"after,omitempty"`
	Revision Revision          `json:"revision,omitzero"` // what After ran on
	Good     bool              `json:"good,omitempty"`    // that is the project without its guilty hunks
}

// Side returns one of the two runs, and what it ran on.
func (b Recorded) Side(after bool) (*domain.Recording, Revision) {
	if after {
		return b.After, b.Revision
	}
	return b.Before, Revision{}
}

// Spot is a moment of the newest recording.
type Spot struct {
	After bool `json:"after,omitempty"`
	Tick  int  `json:"tick"`
	Up    int  `json:"up,omitempty"` // calls out from the innermost
}

// Evaluated answers the Evaluate command. The name of its Value is the expression.
type Evaluated struct {
	Spot Spot `json:"spot"`
	domain.Evaluation
}

func (b Recorded) fold(s *State)  { s.Recorded, s.Evaluations = &b, nil }
func (b Evaluated) fold(s *State) { s.Evaluations = append(s.Evaluations, b) }
