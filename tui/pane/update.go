package pane

import (
	"cmp"
	"slices"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tui/code"
	"patchpilot/tui/text"
)

// Update returns the update of the tests that the moment is about, or nil.
func (s Snapshot) Update() *event.Updated {
	if s.Past {
		return nil
	}
	return s.State.Update
}

// UpdateDiff compares the project's tests with their update.
func UpdateDiff(snap Snapshot) *code.Diff {
	var files []code.File
	revision := snap.Update().Revision
	for _, change := range revision.Changes {
		if slices.Contains(snap.Checkpoint.Changes, change) {
			continue
		}
		files = append(files, code.File{Path: change.Path, Before: stored(snap, event.Revision{}, change.Path), After: stored(snap, revision, change.Path)})
	}
	return code.NewDiff(files)
}

func updateContent(snap Snapshot, options code.DiffOptions) content {
	verdict := snap.Update().Verdict
	diff := UpdateDiff(snap)
	diff.Selected = -1
	rows, _ := diff.Rows(options)
	facts := slices.Concat(
		text.Field("Passes", text.Good, testNames(verdict.Fixed), options.Width-2),
		text.Field("Leaves", text.Warn, testNames(verdict.Remaining), options.Width-2))
	about := text.Format(text.Good|text.Bold, "passes %d, breaks %d", len(verdict.Fixed), len(verdict.Broken))
	title := "Test update"
	if snap.State.Repaired() {
		title = "Regression test"
	}
	return content{title: title, about: about, rows: append(rows, text.Indent(facts)...)}
}

// pinStatus describes a repair to which a regression test is being added.
func pinStatus(state *event.State, project string) Status {
	switch {
	case state.UpdateWritten():
		return Status{Badge: "WRITTEN", Ink: text.Good, Message: "The fix and its regression test are written to " + cmp.Or(project, "the project") + "."}
	case state.Update.Approved && project != "":
		return Status{Badge: "TEST ADDED", Ink: text.Good, Message: "Press w to write the fix and its test to " + project + "."}
	case state.Update.Approved:
		return Status{Badge: "TEST ADDED", Ink: text.Good, Message: "The regression test was approved."}
	}
	return Status{Badge: "YOUR CALL", Ink: text.Warn, Message: "Add this regression test? The whole suite passes with it."}
}

// outOfDateStatus describes the ending at which the change looks meant, and any update of the tests.
func outOfDateStatus(state *event.State, project string) Status {
	switch update := state.Update; {
	case state.UpdateWritten():
		return Status{Badge: "WRITTEN", Ink: text.Good, Message: "The test update is written to " + cmp.Or(project, "the project") + ". patchpilot undo takes it back."}
	case update != nil && update.Approved && project != "":
		return Status{Badge: "TEST UPDATED", Ink: text.Good, Message: "Press w to write the update to " + project + "."}
	case update != nil && update.Approved:
		return Status{Badge: "TEST UPDATED", Ink: text.Good, Message: "The update was approved."}
	case update != nil:
		return Status{Badge: "YOUR CALL", Ink: text.Warn, Message: "Update " + domain.Count(len(update.Verdict.Fixed), "test") + "?",
			doubts: []string{"These values are what the code gives now, right or not."}}
	}
	return Status{Badge: "TEST OUT OF DATE?", Ink: text.Warn, Message: Sentence(state.End.Cause)}
}
