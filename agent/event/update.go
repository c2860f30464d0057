package event

// OutOfDate reports whether the run ended because the change that broke the tests looks meant.
func (s *State) OutOfDate() bool {
	return s.End != nil && s.End.Ending == Escalated && s.Blame != nil && s.Blame.Intent != ""
}
