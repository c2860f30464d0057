package pane

import (
	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tui/code"
)

// Snapshot is one moment of a run.
type Snapshot struct {
	State *event.State
	event.Moment
	Step     *event.Step // the step that the moment belongs to; nil before the first
	Past     bool        // the person has selected an earlier step
	Progress domain.Progress
	Working  bool // the agent is at work
	Cache    *code.Cache
	// Fetch finds a file that the state does not hold, or asks for it and returns false.
	Fetch func(path string) (event.Stored, bool)
}

// Open returns a file as it is in a revision, or nil if the log does not hold it.
func (s Snapshot) Open(revision event.Revision, path string) *code.Document {
	content, ok := s.State.Content(revision, path)
	if !ok && path != "" {
		content, ok = s.Fetch(path)
	}
	if !ok {
		return nil
	}
	return s.Cache.Open(path, content.Hash, content.Text)
}

// Results returns the tests' results at this moment, which may still be coming in.
func (s Snapshot) Results() []domain.Test {
	if !s.Past && len(s.Progress.Tests) > 0 {
		return s.Progress.Tests
	}
	if s.Tests == nil {
		return nil
	}
	return s.Tests.Results
}

// Thinking returns the model call that has not led to a step yet, or nil.
func (s Snapshot) Thinking() *event.Call {
	calls := s.State.Calls
	if s.Past || len(calls) == 0 || s.State.End != nil {
		return nil
	}
	if call := &calls[len(calls)-1]; call.Step > len(s.State.Steps) && !call.Abandoned {
		return call
	}
	return nil
}

// Waiting reports whether the step is planned and waits for the person.
func (s Snapshot) Waiting() bool { return s.Step != nil && s.Step.Status == "" && s.State.Pause != nil }

// Proposal returns the patch that the moment is about, or nil if it is about something else.
func (s Snapshot) Proposal() *event.Proposal {
	accepted := s.State.Proposal(s.Accepted)
	switch {
	case s.Step == nil || s.Thinking() != nil:
		return nil
	case s.Trial != 0:
		return s.State.Proposal(s.Trial)
	case accepted != nil && (s.State.End != nil && !s.Past || accepted.Verdict != nil && accepted.Verdict.Ruling == domain.Verified):
		return accepted
	case s.Step.Abandoned && !s.Past:
		return nil
	}
	return s.State.Proposal(s.Step.Before.Trial)
}

// Verdict returns what the gate had said of a proposal by this moment, or nil.
func (s Snapshot) Verdict(proposal *event.Proposal) *domain.Verdict {
	if s.Past && s.Trial == proposal.ID && s.Tests != proposal.Tests {
		return nil
	}
	return proposal.Verdict
}
