package event

import "patchpilot/tools/domain"

// OutOfDate reports whether the run ended because the change that broke the tests looks meant.
func (s *State) OutOfDate() bool {
	return s.End != nil && s.End.Ending == Escalated && s.Blame != nil && s.Blame.Intent != ""
}

// Updated offers, at a person's request, the tests with new expected values, or the checkpoint with
// a regression test. They have been run in the copy. One without changes withdraws the offer.
type Updated struct {
	Revision Revision       `json:"revision,omitzero"`
	Verdict  domain.Verdict `json:"verdict,omitzero"`
	Tests    *domain.Tests  `json:"tests,omitempty"`
	Approved bool           `json:"approved,omitempty"`
}

func (b Updated) fold(s *State) {
	if s.Update, s.Tests = &b, b.Tests; len(b.Revision.Changes) == 0 {
		s.Update, s.Tests = nil, s.CheckpointTests
	}
}

// CanUpdate reports whether a person may ask for an update of the tests.
func (s *State) CanUpdate() bool {
	return s.OutOfDate() && s.Update == nil && len(s.Checkpoint.Changes) == 0 && len(s.InProject().Changes) == 0
}

// Pinned returns the answer of the repair to the call on which its rivals disagreed, if a test can hold it to that.
func (s *State) Pinned() (answer domain.Answer, ok bool) {
	if accepted := s.Proposal(s.Accepted); s.Repaired() && accepted != nil {
		answer = accepted.Search.Answer(accepted.Candidate)
	}
	return answer, answer.Test != "" && len(s.Fixed()) > 0
}

// CanPin reports whether a person may ask for that test.
func (s *State) CanPin() bool {
	_, ok := s.Pinned()
	return ok && s.Update == nil
}

// UpdateWritten reports whether the project holds the update of the tests.
func (s *State) UpdateWritten() bool {
	return s.Update != nil && s.InProject().Hash == s.Update.Revision.Hash
}
