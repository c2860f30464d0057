package pane

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tui/code"
	"patchpilot/tui/text"
)

// The pane is drawn for every frame, so it shows only so much. Transcript has the rest.
const (
	previewBytes = 6000
	previewItems = 6
)

// activity shows a moment that is not about a patch.
func activity(snap Snapshot, width int) content {
	if call := snap.Thinking(); call != nil {
		return reply(snap, call, width)
	}
	step := snap.Step
	if step == nil {
		return content{title: "Getting ready", rows: slices.Concat(
			text.Field("Project", text.Plain, snap.State.Title, width), text.Field("Goal", text.Plain, snap.State.Goal, width))}
	}
	title := fmt.Sprintf("Step %d", step.Number)
	if snap.Waiting() {
		title = "Next call"
	}
	return content{title: title, about: text.Of(text.Plain, step.Tool), rows: slices.Concat(
		text.Field("Why", text.Plain, step.Reason, width),
		text.Field("Belief", text.Plain, step.Hypothesis, width),
		arguments(snap, step, width),
		findings(snap, step, width))}
}

func reply(snap Snapshot, call *event.Call, width int) content {
	written := snap.Progress.Reply
	if call.Reply != nil {
		written = cmp.Or(call.Reply.Text, call.Reply.Error)
	}
	if len(written) > previewBytes {
		written = written[len(written)-previewBytes:]
	}
	rows := text.Wrap(text.Plain, written, width)
	if written == "" {
		rows = text.Wrap(text.Muted, "Waiting for the first word…", width)
	}
	about := text.Of(text.Plain, call.Model).Add(text.Muted, "  "+call.Purpose)
	return content{title: "Reply", about: about, rows: rows, tail: call.Reply == nil}
}

func hasArguments(step *event.Step) bool { return len(step.Args) > len("null") }

// arguments draws a call's arguments by name, and its edits as the diff that they would make.
func arguments(snap Snapshot, step *event.Step, width int) (rows []text.Line) {
	var named map[string]json.RawMessage
	if json.Unmarshal(step.Args, &named) != nil {
		return text.Field("Arguments", text.Value, preview(string(step.Args)), width)
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		var edits []domain.Edit
		if name == "edits" && json.Unmarshal(named[name], &edits) == nil {
			diff, _ := editsDiff(snap, snap.State.RevisionAt(step.Before), edits).Rows(code.DiffOptions{Width: width})
			if rows = append(rows, diff...); len(diff) > 0 {
				continue
			}
		}
		value := string(named[name])
		_ = json.Unmarshal(named[name], &value) // a string reads better without its quotes
		rows = append(rows, text.Field(name, text.Value, preview(value), width)...)
	}
	return rows
}

func preview(s string) string {
	if len(s) > previewBytes {
		return s[:previewBytes] + "…"
	}
	return s
}

func findings(snap Snapshot, step *event.Step, width int) []text.Line {
	switch {
	case step.Status == "":
		return lastFindings(snap, step, width)
	case step.Location != nil && len(step.Location.Lines) > 0:
		return suspects(snap, step.Location.Lines)
	case step.Search != nil && len(step.Search.Survivors) > 0:
		return survivors(step.Search, width)
	case step.Tests != nil:
		if at := slices.IndexFunc(step.Tests.Results, domain.Test.Repairable); at >= 0 {
			test := step.Tests.Results[at]
			return slices.Concat(text.Field("Failure", text.Bold, test.ID, width), account(preview(cmp.Or(test.Detail, test.Message)), width))
		}
	}
	return text.Field("Result", text.Plain, preview(cmp.Or(step.Output, step.Summary)), width)
}

// lastFindings keeps what the step before found on screen while this one has nothing to show.
func lastFindings(snap Snapshot, open *event.Step, width int) []text.Line {
	if open.Number < 2 || hasArguments(open) {
		return nil
	}
	last := &snap.State.Steps[open.Number-2]
	if last.Abandoned || last.Status == "" {
		return nil
	}
	heading := rule(fmt.Sprintf("From step %d, %s ", last.Number, last.Tool), width)
	return append([]text.Line{heading}, findings(snap, last, width)...)
}

func rule(title string, width int) text.Line {
	heading := text.Of(text.Muted, title)
	return text.Join(heading, text.Repeat(text.Faint, '┄', width-heading.Width()))
}

func suspects(snap Snapshot, lines []domain.Suspect) (rows []text.Line) {
	top, widest := lines[:min(len(lines), previewItems)], 0
	for _, suspect := range top {
		widest = max(widest, len(suspect.String()))
	}
	for rank, suspect := range top {
		row := text.Join(suspicion(lines, rank), text.Format(text.Muted, " %.2f  ", suspect.Score), text.Format(text.Accent, "%-*s  ", widest, suspect.Place))
		rows = append(rows, row.Add(text.Plain, strings.TrimSpace(stored(snap, snap.Checkpoint, suspect.Path).Text(suspect.Line))))
	}
	return rows
}

func survivors(search *domain.Search, width int) []text.Line {
	rows := text.Field("Tried", text.Plain, fmt.Sprintf("%s; %d passed", domain.Count(search.Tried, "candidate"), len(search.Survivors)), width)
	for i, survivor := range search.Survivors[:min(len(search.Survivors), previewItems)] {
		rows = append(rows, text.Hang(text.Format(text.Good, "%8d  ", i+1), text.Plain, cmp.Or(survivor.Idea, survivor.By), width)...)
	}
	return append(rows, grade(domain.Evidence{Strength: search.Strength, Reason: search.Evidence}, width)...)
}
