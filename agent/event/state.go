package event

import (
	"maps"
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
)

// State is all that is known of a run: the fold of its events. The zero State is ready for Apply.
type State struct {
	Started
	Prepared
	Configured
	Moment

	Seq         int    // of the last event
	Spent       Budget // never goes back, even on a rewind
	Steps       []Step // abandoned ones too; Steps[i].Number is i+1
	Proposals   []Proposal
	Calls       []Call
	Notes       []Noted
	Hints       []string
	Marks       []domain.Mark
	Breakpoints []Breakpoint
	Baseline    *domain.Tests // the full run of the project as it was
	Stirred     int           // how many steps there were when a verdict or a person last changed what is known

	Pause       *Paused
	End         *Ended
	Recorded    *Recorded
	Evaluations []Evaluated // in Recorded
	Update      *Updated
	Written     *Written
	Closed      bool

	Paths     []string          // the project's files, once listed
	Originals map[string]string // path to hash
	Locked    map[string]string // by path, why no patch may change a file that has been read
	Contents  map[string]Stored // by hash
}

// Moment is the part of the State that a rewind takes back.
type Moment struct {
	Checkpoint      Revision
	CheckpointTests *domain.Tests    // the full run of Checkpoint; nil before the first
	Blame           *domain.Blame    // for the faults in Checkpoint
	Location        *domain.Location // of the faults in Checkpoint
	Search          *domain.Search   // the newest on Checkpoint
	Trial           int              // the ID of the proposal on trial, or 0
	Accepted        int              // the ID of the proposal that made Checkpoint, or 0
	Tests           *domain.Tests    // the newest run, to show
	Focus           domain.Place
	Hypothesis      string
	Thread          int // the number of model calls that had been made when Checkpoint last changed
}

// Step is one planned action and what came of it.
type Step struct {
	Number int
	Action
	Observed      // Status is empty while the step is open
	Before, After Moment
	Proposal      int // the ID of the patch that this step made, or 0
	Abandoned     bool
}

// Call is one call of a model.
type Call struct {
	Step int // the step that it led to, which may not be planned yet
	Prompted
	Reply     *Replied // nil while it streams
	Abandoned bool
}

// Fate is what became of a proposal.
type Fate string

// The fates of a proposal. One that is on trial has none.
const (
	WasKept       Fate = "kept"
	WasRolledBack Fate = "rolled_back"
	WasRejected   Fate = "rejected"
	WasReplaced   Fate = "replaced" // by an amendment, a rival, a further edit or a rewind
)

// Proposal is a patch that was put on trial.
type Proposal struct {
	ID int // Proposals[i].ID is i+1
	Patched
	Base    Revision       // the checkpoint that it changes
	Follows int            // the ID of the proposal that made Base, or 0
	Search  *domain.Search // the search that found it, with its rivals
	Tests   *domain.Tests
	Verdict *domain.Verdict
	Fate    Fate
	Cause   string // why it was rolled back or rejected

	Suggestion bool // it was kept, but not accepted
}

// Barred reports whether the patch may not be proposed again: a person or the gate has refused it.
// One that was merely replaced, rewound or cut short by a budget may be.
func (p Proposal) Barred() bool {
	return p.Fate == WasRejected || p.Fate != WasKept && p.Verdict != nil && !p.Verdict.Keeps()
}

// MayBeKept reports whether the patch can be approved. A person's own may be a first step that fixes
// no test yet, as long as it breaks none.
func (p Proposal) MayBeKept() bool {
	return p.Verdict != nil && (p.Verdict.Keeps() || p.By == You && p.Verdict.Ruling == domain.NoProgress)
}

// Evidence returns the patch's grade. In traces from before patches were graded, that is the search's.
func (p Proposal) Evidence() domain.Evidence {
	switch {
	case p.Verdict != nil && p.Verdict.Evidence.Strength != "":
		return p.Verdict.Evidence
	case p.Search != nil && len(p.Search.Survivors) > 0 && p.Search.Survivors[0].ID == p.Candidate:
		return domain.Evidence{Strength: p.Search.Strength, Reason: p.Search.Evidence}
	}
	return domain.Evidence{}
}

// Snapshot returns a copy that later events leave alone.
func (s *State) Snapshot() *State {
	c := *s
	c.Steps, c.Proposals, c.Calls = slices.Clone(s.Steps), slices.Clone(s.Proposals), slices.Clone(s.Calls)
	c.Originals, c.Locked, c.Contents = maps.Clone(s.Originals), maps.Clone(s.Locked), maps.Clone(s.Contents)
	return &c
}

// Proposal returns the proposal with an ID, or nil.
func (s *State) Proposal(id int) *Proposal {
	if id < 1 || id > len(s.Proposals) {
		return nil
	}
	return &s.Proposals[id-1]
}

// OnTrial returns the patch that is in the copy but not yet kept, or nil.
func (s *State) OnTrial() *Proposal { return s.Proposal(s.Trial) }

// OpenStep returns the step that is planned but not yet observed, or nil.
func (s *State) OpenStep() *Step {
	if n := len(s.Steps); n > 0 && s.Steps[n-1].Status == "" {
		return &s.Steps[n-1]
	}
	return nil
}

// Branch returns the steps that ran to their end and were not rewound.
func (s *State) Branch() []Step {
	return slices.DeleteFunc(slices.Clone(s.Steps), func(step Step) bool {
		return step.Abandoned || step.Status == "" || step.Status == Interrupted
	})
}

// RevisionAt returns what the copy held at a moment.
func (s *State) RevisionAt(moment Moment) Revision {
	if trial := s.Proposal(moment.Trial); trial != nil {
		return trial.Revision
	}
	return moment.Checkpoint
}

// Content returns a file as it is in a revision, if the log holds it.
func (s *State) Content(revision Revision, path string) (Stored, bool) {
	hash := s.Originals[path]
	for _, change := range revision.Changes {
		if change.Path == path {
			hash = change.After
		}
	}
	content, ok := s.Contents[hash]
	return content, ok
}

// Changes returns a revision's differences from the project, as exact bytes.
func (s *State) Changes(revision Revision) []patch.Change {
	changes := make([]patch.Change, len(revision.Changes))
	for i, change := range revision.Changes {
		changes[i] = patch.Change{Path: change.Path, Before: s.Contents[change.Before].Bytes(), After: s.Contents[change.After].Bytes()}
	}
	return changes
}

// Between returns the changes that lead from one revision to another.
func (s *State) Between(from, to Revision) []patch.Change {
	return patch.Between(s.Changes(from), s.Changes(to))
}

// InProject returns the revision that the run has written to the project and not undone.
func (s *State) InProject() Revision {
	if s.Written == nil || s.Written.Undone {
		return Revision{}
	}
	return s.Written.Revision
}

// Bytes returns the file exactly as it is on disk, or nil for no file.
func (c Stored) Bytes() []byte {
	if c.Hash == "" || c.Raw != nil {
		return c.Raw
	}
	return []byte(c.Text)
}
