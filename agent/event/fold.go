package event

import (
	"slices"
	"time"

	"patchpilot/tools/domain"
)

// Fold returns the state after events.
func Fold(events []Event) *State {
	state := &State{}
	for _, e := range events {
		state.Apply(e)
	}
	return state
}

// Apply advances the state by one event. It depends on nothing else, and ignores an event that
// does not fit, so no trace can make it fail.
func (s *State) Apply(e Event) {
	s.Seq, s.Spent.Seconds, s.Closed = e.Seq, e.Clock.Seconds(), false
	e.Body.fold(s)
	// A step's verdict and approval follow its observation, and still belong to its moment.
	if n := len(s.Steps); n > 0 && !s.Steps[n-1].Abandoned {
		s.Steps[n-1].After = s.Moment
	}
}

func (b Started) fold(s *State)    { s.Started = b }
func (b Prepared) fold(s *State)   { s.Prepared = b }
func (b Configured) fold(s *State) { s.Configured = b }
func (b Noted) fold(s *State)      { s.Notes = append(s.Notes, b) }
func (b Listed) fold(s *State)     { s.Paths = b.Paths }
func (b Paused) fold(s *State)     { s.Pause = &b }
func (Continued) fold(s *State)    { s.Pause = nil }
func (b Ended) fold(s *State)      { s.End, s.Pause = &b, nil }
func (b Written) fold(s *State)    { s.Written = &b }
func (Resumed) fold(s *State)      { s.End, s.Pause, s.Stirred = nil, nil, len(s.Steps) }
func (Closed) fold(s *State)       { s.Closed = true }

func (b Stored) fold(s *State) {
	if s.Contents == nil {
		s.Contents = map[string]Stored{}
	}
	s.Contents[b.Hash] = b
}

func (b Opened) fold(s *State) {
	if s.Originals == nil {
		s.Originals = map[string]string{}
	}
	s.Originals[b.Path] = b.Hash
	if b.Locked != "" {
		if s.Locked == nil {
			s.Locked = map[string]string{}
		}
		s.Locked[b.Path] = b.Locked
	}
}

func (b Planned) fold(s *State) {
	s.Steps = append(s.Steps, Step{Number: len(s.Steps) + 1, Action: b.Action, Before: s.Moment})
	if b.Hypothesis != "" {
		s.Hypothesis = b.Hypothesis
	}
}

func (b Observed) fold(s *State) {
	step := s.OpenStep()
	if step == nil {
		return
	}
	step.Observed = b
	if b.Status != Interrupted {
		s.Spent.Steps++
	}
	if b.Status == OK {
		s.Spent.ToolCalls++
	}
	if b.Focus.Path != "" {
		s.Focus = b.Focus
	}
	if b.Blame != nil {
		s.Blame = b.Blame
	}
	if b.Location != nil {
		s.Location = b.Location
	}
	if b.Search != nil {
		s.Search = b.Search
	}
	if b.Tests != nil {
		s.tested(b.Tests)
	}
}

func (s *State) tested(tests *domain.Tests) {
	s.Tests = tests
	switch trial := s.OnTrial(); {
	case tests.Target != "":
	case trial != nil:
		trial.Tests = tests
	default:
		s.CheckpointTests = tests
		if len(s.Checkpoint.Changes) == 0 {
			s.Baseline = tests
		}
	}
}

func (b Prompted) fold(s *State) {
	s.Calls = append(s.Calls, Call{Step: len(s.Steps) + 1, Prompted: b})
}

func (b Replied) fold(s *State) {
	if n := len(s.Calls); n > 0 {
		s.Calls[n-1].Reply = &b
	}
}

// You is Action.By and Patched.By for what the person did.
const You = "you"

// Revert is Action.By and Patched.By for a patch that takes the guilty hunks back.
const Revert = "revert"

func (b Patched) fold(s *State) {
	// Changing a patch that is already on trial is not another attempt.
	if s.OnTrial() == nil {
		s.Spent.Patches++
	}
	s.settle(WasReplaced, "")
	s.Trial = len(s.Proposals) + 1
	proposal := Proposal{ID: s.Trial, Patched: b, Base: s.Checkpoint, Follows: s.Accepted}
	if b.Candidate != "" {
		proposal.Search = s.Search
	}
	s.Proposals = append(s.Proposals, proposal)
	if step := s.OpenStep(); step != nil {
		step.Proposal = s.Trial
	}
}

func (b Judged) fold(s *State) {
	if trial := s.OnTrial(); trial != nil {
		trial.Verdict, s.Stirred = &b.Verdict, len(s.Steps)
	}
}

func (b Kept) fold(s *State) {
	if trial := s.OnTrial(); trial != nil {
		trial.Suggestion = b.Suggestion
		s.Checkpoint, s.CheckpointTests, s.Accepted = trial.Revision, trial.Tests, trial.ID
		s.Blame, s.Location, s.Search, s.Thread = nil, nil, nil, len(s.Calls)
		s.settle(WasKept, "")
	}
}

func (b RolledBack) fold(s *State) {
	fate := WasRolledBack
	if b.Rejected {
		fate = WasRejected
	}
	if b.Unjudged {
		s.Stirred = len(s.Steps)
	}
	s.settle(fate, b.Cause)
	s.Tests = s.CheckpointTests
}

func (s *State) settle(fate Fate, cause string) {
	if trial := s.OnTrial(); trial != nil {
		trial.Fate, trial.Cause = fate, cause
	}
	s.Trial = 0
}

func (b Commanded) fold(s *State) {
	switch b.Verb {
	case SetMode:
		s.Mode = b.Mode
	case SetBreakpoints:
		s.Breakpoints = b.Breakpoints
	case Extend:
		s.extend(b.Budget)
	case Hint:
		s.hint(b.Text)
	case MarkLine:
		s.Marks = slices.DeleteFunc(slices.Clone(s.Marks), func(mark domain.Mark) bool { return mark.Place == b.Mark.Place })
		if b.Mark.Kind != "" {
			s.Marks = append(s.Marks, b.Mark)
		}
		s.Search = nil
	case Rewind:
		s.rewind(b.Step)
		s.hint(b.Text)
	case Edit, GoOn:
		s.extend(b.Budget)
		s.End, s.Update = nil, nil
	}
	if slices.Contains([]Verb{Hint, MarkLine, Rewind, GoOn}, b.Verb) {
		s.Stirred = len(s.Steps)
	}
}

func (s *State) extend(more Budget) {
	s.Budget.Steps += more.Steps
	s.Budget.ToolCalls += more.ToolCalls
	s.Budget.Patches += more.Patches
	s.Budget.Seconds += more.Seconds
	if s.End != nil && s.End.Ending == BudgetExhausted {
		s.End = nil
	}
}

func (s *State) hint(text string) {
	if text != "" {
		s.Hints = append(s.Hints, text)
	}
}

// CanRewind reports whether a step is on the branch that the run is following.
func (s *State) CanRewind(number int) bool {
	return number >= 1 && number <= len(s.Steps) && !s.Steps[number-1].Abandoned
}

func (s *State) rewind(number int) {
	if !s.CanRewind(number) {
		return
	}
	s.settle(WasReplaced, "")
	// The agent puts a patch that was on trial at that moment on trial afresh, unless it was rejected.
	s.Moment = s.Steps[number-1].Before
	s.Trial, s.End, s.Pause, s.Recorded, s.Update = 0, nil, nil, nil, nil
	for i := number - 1; i < len(s.Steps); i++ {
		s.Steps[i].Abandoned = true
	}
	for i := range s.Calls {
		s.Calls[i].Abandoned = s.Calls[i].Abandoned || s.Calls[i].Step >= number
	}
}

// Next makes the event that follows the state, with no time spent, and applies it.
func (s *State) Next(body Body) Event {
	return s.NextAt(time.Duration(s.Spent.Seconds*float64(time.Second)), body)
}

// NextAt is Next with a reading of the run's clock.
func (s *State) NextAt(clock time.Duration, body Body) Event {
	e := Event{Seq: s.Seq + 1, Time: time.Now().UTC(), Clock: clock.Round(time.Millisecond), Body: body}
	s.Apply(e)
	return e
}
