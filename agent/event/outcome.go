package event

import (
	"slices"

	"patchpilot/tools/domain"
)

// Repaired reports whether the run ended with a patch that is verified and accepted.
func (s *State) Repaired() bool {
	return s.End != nil && s.End.Ending == Succeeded && len(s.Checkpoint.Changes) > 0
}

// Suggested reports whether the run ended with a patch that passes, but lacks the evidence to be accepted.
func (s *State) Suggested() bool {
	return s.End != nil && s.End.Ending == Escalated && s.CheckpointTests.Green() && len(s.Doubts()) > 0
}

// Doubts returns what stands against the parts of the checkpoint that were not accepted.
func (s *State) Doubts() []string {
	var doubts []string
	for _, p := range s.KeptProposals() {
		if p.Suggestion && p.Verdict != nil {
			doubts = slices.Concat(doubts, p.Verdict.Evidence.Doubts)
		}
	}
	return doubts
}

// Reverts reports whether the checkpoint takes back the person's change, and so is no repair.
func (s *State) Reverts() bool {
	return slices.ContainsFunc(s.KeptProposals(), func(p Proposal) bool { return p.Evidence().Reverts })
}

// OffersRevert reports whether the run ended with a revert that nobody has taken, whether or not other tests still fail.
func (s *State) OffersRevert() bool {
	return s.Reverts() && (s.Suggested() || s.Partial() && len(s.Doubts()) > 0)
}

// FirstBlame returns what history said of the project as it was, or nil if it was not asked.
func (s *State) FirstBlame() *domain.Blame {
	for _, step := range s.Steps {
		if step.Blame != nil && !step.Abandoned {
			return step.Blame
		}
	}
	return nil
}

// Partial reports whether the run ended with a checkpoint that leaves some tests failing.
func (s *State) Partial() bool {
	return s.End != nil && s.End.Ending != Succeeded && len(s.Checkpoint.Changes) > 0 && len(s.CheckpointTests.Failing()) > 0
}

// Stuck reports whether the run has ended with tests that still fail, and with nothing to decide on.
func (s *State) Stuck() bool {
	return s.End != nil && !s.Closed && s.Update == nil && len(s.CheckpointTests.Failing()) > 0
}

// CanGoOn reports whether a run that gave up has more to try. A mark clears the search, and so gives it more.
func (s *State) CanGoOn() bool {
	return s.Stuck() && s.End.Ending == Failed && (s.Search == nil || !s.Search.Spent || s.Model != "")
}

// Resumable reports whether the run was stopped short of an answer.
func (s *State) Resumable() bool {
	return s.End == nil || s.End.Ending == Aborted || s.End.Ending == Errored || s.End.Ending == BudgetExhausted
}

// Tokens returns the tokens that models have read and written.
func (s *State) Tokens() (prompt, reply int) {
	for _, call := range s.Calls {
		if call.Reply != nil {
			prompt, reply = prompt+call.Reply.PromptTokens, reply+call.Reply.ReplyTokens
		}
	}
	return prompt, reply
}

// ExitStatus returns the status with which a process reports this run.
func (s *State) ExitStatus() int {
	switch {
	case s.End == nil || s.End.Ending == Aborted:
		return 130
	case s.End.Ending == Errored:
		return 2
	case s.End.Ending == Succeeded, s.UpdateWritten() && s.Update.Tests.Green():
		return 0
	}
	return 1
}

// KeptProposals returns the patches that make up the checkpoint, oldest first.
func (s *State) KeptProposals() []Proposal {
	var kept []Proposal
	for p := s.Proposal(s.Accepted); p != nil; p = s.Proposal(p.Follows) {
		kept = append(kept, *p)
	}
	slices.Reverse(kept)
	return kept
}

// Fixed returns the tests that failed at first and no longer fail on the checkpoint.
func (s *State) Fixed() []string {
	if len(s.Checkpoint.Changes) == 0 {
		return nil
	}
	failing := map[string]bool{}
	for _, test := range s.CheckpointTests.Failing() {
		failing[test.ID] = true
	}
	return domain.IDs(slices.DeleteFunc(s.Baseline.Repairable(), func(test domain.Test) bool { return failing[test.ID] }))
}
