package plain

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/samber/lo"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
)

// ReportFormat rises only if a field of Report is removed or changes its meaning.
const ReportFormat = 1

// Report is the JSON summary of a run, which docs/summary.md describes. Its lists are never null.
type Report struct {
	Format      int              `json:"format"`
	Run         string           `json:"run"`
	Project     string           `json:"project"`
	Outcome     string           `json:"outcome"`
	Message     string           `json:"message"`
	Cause       Cause            `json:"cause"`
	Patch       *Patch           `json:"patch"`    // only one that was accepted
	Evidence    *domain.Evidence `json:"evidence"` // for Patch
	Suggestions []Suggestion     `json:"suggestions"`
	Failing     []Failure        `json:"failing"` // with Patch or the suggestion, if there is one
	Seconds     float64          `json:"seconds"`
}

// Cause is what is known of why the tests failed before any patch.
type Cause struct {
	Failures []Failure        `json:"failures"`
	Change   *Change          `json:"change"`
	Suspects []domain.Suspect `json:"suspects"`
}

// Failure is a failing test, placed at the innermost line of the project in its traceback.
type Failure struct {
	ID string `json:"id"`
	domain.Place
	Kind    domain.Cause `json:"kind,omitempty"`
	Message string       `json:"message"`
}

// Change is the change that broke the tests.
type Change struct {
	Commit *domain.Commit `json:"commit"` // nil if it is not committed
	Hunks  []domain.Hunk  `json:"hunks"`
	Tests  []string       `json:"tests"`
	Intent string         `json:"intent,omitempty"` // why it looks meant, and the tests out of date
}

// Patch is a difference from the project.
type Patch struct {
	Diff    string        `json:"diff"`
	Edits   []domain.Edit `json:"edits"`
	Fixes   []string      `json:"fixes"`
	Written bool          `json:"written"`
	Command string        `json:"command"` // that writes it
}

// Suggestion is a patch that is left to a person.
type Suggestion struct {
	Kind string `json:"kind"` // suggestion, revert or partial, as the flag of apply that takes it
	Patch
	Evidence *domain.Evidence `json:"evidence"`
}

// NewReport summarises a run, live or from its trace.
func NewReport(state *event.State) Report {
	report := Report{
		Format: ReportFormat, Run: state.Run, Project: state.Project, Outcome: strings.ReplaceAll(Result(state), " ", "_"),
		Cause:       NewCause(state.Baseline, state.FirstBlame(), firstLocation(state)),
		Suggestions: []Suggestion{}, Failing: Failures(state.CheckpointTests), Seconds: state.Spent.Seconds,
	}
	if state.End != nil {
		report.Message = state.End.Cause
	}
	switch kind := suggestionKind(state); {
	case state.UpdateWritten():
		report.Failing = Failures(state.Update.Tests)
	case state.Repaired():
		report.Patch, report.Evidence = new(checkpoint(state, "")), weakestEvidence(state)
	case kind != "":
		report.Suggestions = []Suggestion{{kind, checkpoint(state, "--"+kind+" "), weakestEvidence(state)}}
	}
	return report
}

// Write prints the report, indented.
func (r Report) Write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// NewCause gathers what the tools found. Any of it may be nil.
func NewCause(tests *domain.Tests, blame *domain.Blame, location *domain.Location) Cause {
	cause := Cause{Failures: Failures(tests), Suspects: []domain.Suspect{}}
	if guilty := blame.Guilty(); len(guilty) > 0 {
		cause.Change = &Change{blame.Commit, guilty, append([]string{}, blame.Tests...), blame.Intent}
	}
	if location != nil {
		cause.Suspects = append(cause.Suspects, lo.Slice(location.Lines, 0, maxSuspectsNamed)...)
	}
	return cause
}

// Failures lists the tests that fail in a run.
func Failures(tests *domain.Tests) []Failure {
	return lo.Map(tests.Failing(), func(test domain.Test, _ int) Failure {
		return Failure{test.ID, lo.LastOr(test.Frames, domain.Frame{Place: test.Place}).Place, test.Cause, test.Message}
	})
}

// firstLocation is of the project as it was: the lines of a later one are those of a checkpoint.
func firstLocation(state *event.State) *domain.Location {
	for _, step := range state.Branch() {
		if step.Location != nil && len(step.Before.Checkpoint.Changes) == 0 {
			return step.Location
		}
	}
	return nil
}

// suggestionKind says what a checkpoint is that was not accepted, or "".
func suggestionKind(state *event.State) string {
	switch {
	case state.OffersRevert(), state.Partial() && state.Reverts():
		return "revert"
	case state.Suggested():
		return "suggestion"
	case state.Partial():
		return "partial"
	}
	return ""
}

func checkpoint(state *event.State, flag string) Patch {
	made := Patch{
		Diff: string(patch.Diff(state.Changes(state.Checkpoint))), Edits: []domain.Edit{}, Fixes: append([]string{}, state.Fixed()...),
		Written: state.InProject().Hash == state.Checkpoint.Hash, Command: "patchpilot apply " + flag + state.Run,
	}
	for _, change := range state.Checkpoint.Changes {
		made.Edits = append(made.Edits, patch.Edits(change.Path, state.Contents[change.Before].Text, state.Contents[change.After].Text)...)
	}
	return made
}

// weakestEvidence grades a checkpoint of several patches by the least certain of them.
func weakestEvidence(state *event.State) (weakest *domain.Evidence) {
	for _, proposal := range state.KeptProposals() {
		if graded := proposal.Evidence(); graded.Strength != "" && (weakest == nil || !graded.Strength.AtLeast(weakest.Strength)) {
			weakest = &graded
		}
	}
	return weakest
}
