// Package results is the stored form of a benchmark: a small file for each finished run, beside
// its trace. Start at Run and Store.
package results

import (
	"patchpilot/agent/event"
	"patchpilot/tools/domain"
)

// Format is the version of the files. It changes when an older reader would misread them.
const Format = 2

// Key names a run.
type Key struct {
	Task      string `json:"task"`
	Condition string `json:"condition"`
}

// Run is the result of one task under one condition.
type Run struct {
	Format int `json:"format"`
	Key
	Suite      string `json:"suite"`
	Difficulty string `json:"difficulty,omitempty"`
	Digest     string `json:"digest,omitempty"` // of the task's files and rules
	// Planned is how many tasks were chosen, in all shards together, so that a gap can be noticed.
	Planned  int      `json:"planned"`
	Settings Settings `json:"settings"`
	Machine  Machine  `json:"machine"`
	// Broken says why nothing could be measured. Such a run is in no rate, and is tried again.
	Broken string `json:"broken,omitempty"`
	Metrics
	Hidden *Hidden `json:"hidden,omitempty"` // nil if the task has no hidden tests
	// HarnessSeconds went on neither the repair nor the hidden tests.
	HarnessSeconds float64 `json:"harness_seconds"`
	Trace          string  `json:"trace,omitempty"` // relative to the results folder
}

// Hidden is the verdict of a task's hidden tests. They run only on a patch that passed the others.
type Hidden struct {
	Passed  bool    `json:"passed"`
	Cause   string  `json:"cause,omitempty"`
	Seconds float64 `json:"seconds"`
}

// Outcome is a run's result in a word.
type Outcome string

// The outcomes of a run.
const (
	Repaired  Outcome = "repaired"
	Overfit   Outcome = "overfit"   // accepted, but the hidden tests fail
	Suggested Outcome = "suggested" // the visible tests pass, but the evidence is not enough
	Failed    Outcome = "failed"
	Broken    Outcome = "broken"
)

// Outcome judges the run by its hidden tests, or by the visible ones if it has no others.
func (r Run) Outcome() Outcome {
	switch {
	case r.Broken != "":
		return Broken
	case !r.Visible:
		return Failed
	case r.Suggestion:
		return Suggested
	case r.Hidden != nil && !r.Hidden.Passed:
		return Overfit
	}
	return Repaired
}

// Accepted reports whether the run's patch would be written with nobody there. That is not known
// of a run in format 1, whose patch was held to no evidence.
func (r Run) Accepted() (accepted, known bool) {
	return r.Visible && !r.Suggestion, r.Settings.MinEvidence != ""
}

// Measured reports whether the run counts.
func (r Run) Measured() bool { return r.Broken == "" }

// Reason says why the run has its outcome.
func (r Run) Reason() string {
	switch r.Outcome() {
	case Broken:
		return r.Broken
	case Overfit:
		return r.Hidden.Cause
	case Suggested:
		return r.Doubt
	default:
		return r.Cause
	}
}

// Settings are what must be the same for runs to be counted together.
type Settings struct {
	Version string       `json:"version"`
	Model   string       `json:"model,omitempty"`  // empty if the run used none
	Window  int          `json:"window,omitempty"` // the model's, in tokens
	Seed    int          `json:"seed"`
	Budget  event.Budget `json:"budget"` // before any cut that the condition makes

	MinEvidence domain.Strength `json:"min_evidence,omitempty"` // empty in format 1
}

// Update tells a watcher that a run has begun or has finished.
type Update struct {
	Key
	Run     *Run // nil until it has finished
	Earlier bool // it had finished before this process started on it
}
