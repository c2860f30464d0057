package pane

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// Status is the line under the panes, which says what is going on and what is asked of the person.
type Status struct {
	Badge    string
	Ink      text.Style
	Message  string
	doubts   []string
	progress domain.Progress
}

// View draws the status. Its first doubt comes last, right above the key that would overrule it.
func (s Status) View(width int) string {
	badge := text.Join(text.Space(1), text.Of(s.Ink|text.Badge, " "+s.Badge+" "), text.Space(1))
	if s.Ink == text.Accent { // work in progress changes often, and must not move the panes
		return meter(badge.Add(text.Plain, s.Message), s.progress, width)
	}
	view := brief(text.Hang(badge, text.Plain, cmp.Or(s.Message, " "), width-1), width)
	if len(s.doubts) == 0 {
		return view
	}
	label := text.Of(text.Warn|text.Bold, " Doubt: ")
	if len(s.doubts) > 1 {
		label = text.Format(text.Warn|text.Bold, " Doubt 1 of %d: ", len(s.doubts))
	}
	return ui.Stack(view, brief(text.Hang(label, text.Warn, s.doubts[0], width-1), width))
}

// Notice draws a note or a warning, or nothing without one.
func Notice(message string, warning bool, width int) string {
	if warning {
		return brief(text.Hang(text.Of(text.Warn|text.Bold, " ! "), text.Warn, message, width-1), width)
	}
	return brief(text.Hang(text.Of(text.Accent, " • "), text.Muted, message, width-1), width)
}

// brief keeps a long message from crowding out the panes.
func brief(rows []text.Line, width int) string {
	const most = 3
	if len(rows) > most {
		rest := text.Of(text.Accent|text.Bold, "I").Add(text.Muted, " shows the rest")
		rows = append(rows[:most-1], text.Spread(rows[most-1].Add(text.Muted, "…"), rest, width-1))
	}
	return text.Render(width, rows...)
}

// StatusOf describes a moment. Project names what w would write to, and is empty in a replay.
func StatusOf(snap Snapshot, project string) Status {
	state := snap.State
	switch {
	case snap.Past:
		return pastStatus(snap)
	case state.End != nil:
		return endStatus(state, project)
	case state.Pause != nil:
		return pauseStatus(snap)
	}
	status := Status{Badge: "RUNNING", Ink: text.Accent, progress: snap.Progress}
	switch call, step := snap.Thinking(), snap.Step; {
	case call != nil:
		status.Badge, status.Message = "THINKING", "Asking "+call.Model+": "+call.Purpose
	case step == nil:
		status.Badge, status.Message = "STARTING", Sentence(snap.Progress.Text)
	case step.Status == "":
		status.Message = Sentence(cmp.Or(snap.Progress.Text, step.Reason, step.Tool))
	default:
		status.Message = cmp.Or(Sentence(snap.Progress.Text), step.Tool+": "+step.Summary)
	}
	return status
}

// meter draws a message, and at the right how far the call has come.
func meter(message text.Line, progress domain.Progress, width int) string {
	var done, rate text.Line
	bar := 0
	if progress.Total > 0 {
		bar, done = 12, text.Format(text.Muted, " %3d%%", min(100*progress.Done/progress.Total, 100))
	} else if progress.Done > 0 {
		done = text.Format(text.Muted, "%d so far", progress.Done)
	}
	if progress.PerSecond > 0 {
		rate = text.Format(text.Muted, "%.0f/s", progress.PerSecond)
	}
	right := text.Separated(text.Space(2), done, rate).Add(text.Plain, " ")
	left := message.Fit(width-bar-right.Width()-1).Add(text.Plain, " ")
	return ui.Progress(left, text.Accent, int(progress.Done), int(progress.Total), bar, right)
}

func pastStatus(snap Snapshot) Status {
	message := fmt.Sprintf("Every pane shows step %d as it was.", snap.Step.Number)
	if snap.Step.Abandoned {
		message = fmt.Sprintf("Every pane shows step %d, which a rewind abandoned.", snap.Step.Number)
	}
	if pause := snap.State.Pause; pause != nil && pause.Why == event.ForApproval {
		message += " A patch waits for you."
	}
	return Status{Badge: "EARLIER", Ink: text.Keyword, Message: message}
}

func pauseStatus(snap Snapshot) Status {
	status, pause := Status{Badge: "PAUSED", Ink: text.Warn}, snap.State.Pause
	if snap.Waiting() {
		status.Message = "Next: " + snap.Step.Tool + ". " + Sentence(snap.Step.Reason)
	}
	switch trial := snap.State.OnTrial(); {
	case pause.Why == event.ForAnswer:
		status.Badge, status.Message = "QUESTION", pause.Text
	case pause.Why == event.ForApproval && trial != nil && trial.Verdict != nil && !trial.Verdict.Keeps():
		status.Badge, status.Message = "YOUR CALL", "Your edit cannot be kept ("+trial.Verdict.Grounds()+"). Edit it further, or reject it."
		if trial.MayBeKept() {
			status.Message = "Your edit fixes no test and breaks none. Keep it, edit it further, or reject it."
		}
	case pause.Why == event.ForApproval && trial != nil && trial.Verdict != nil:
		status.Badge, status.Message = "YOUR CALL", "Keep this patch? It "+trial.Verdict.Grounds()+"."
		status.doubts = trial.Evidence().Doubts
		if IsRevert(trial) {
			status.Message = "Revert your change? That makes " + domain.Count(len(trial.Verdict.Fixed), "test") + " pass and breaks none."
		}
	case pause.Why == event.AtBreakpoint:
		status.Badge, status.Message = "BREAKPOINT", "Stopped at "+pause.Text+". "+status.Message
	case status.Message == "":
		status.Message = "The agent and its clock stand still."
	}
	return status
}

func endStatus(state *event.State, project string) Status {
	cause := Sentence(state.End.Cause)
	switch {
	case state.Repaired() && state.Update != nil:
		return pinStatus(state, project)
	case EndsInRevert(state):
		return revertStatus(state, project)
	case state.OutOfDate() && !state.Partial():
		return outOfDateStatus(state, project)
	case IsWritten(state) && state.Repaired():
		return Status{Badge: "WRITTEN", Ink: text.Good, Message: "The fix is written to " + cmp.Or(project, "the project") + "."}
	case IsWritten(state) && state.Suggested():
		return Status{Badge: "WRITTEN", Ink: text.Warn, Message: "The suggestion is written to " + cmp.Or(project, "the project") + ".", doubts: state.Doubts()}
	case IsWritten(state):
		return Status{Badge: "WRITTEN", Ink: text.Warn, Message: "The partial fix is written. Some tests still fail."}
	case state.Repaired() && project != "":
		return Status{Badge: "REPAIRED", Ink: text.Good, Message: "All tests pass. Press w to write the fix to " + project + "."}
	case state.Repaired():
		return Status{Badge: "REPAIRED", Ink: text.Good, Message: "All tests pass."}
	case state.Suggested():
		return Status{Badge: "SUGGESTION", Ink: text.Warn, Message: "All tests pass, but the evidence is not enough to accept it.", doubts: state.Doubts()}
	case state.Partial():
		return Status{Badge: "PARTIAL FIX", Ink: text.Warn, Message: "With this patch " + state.CheckpointTests.Tally() + ". " + cause}
	case state.End.Ending == event.Succeeded:
		return Status{Badge: "NOTHING TO FIX", Ink: text.Good, Message: cause}
	}
	badges := map[event.Ending]string{
		event.BudgetExhausted: "OUT OF BUDGET", event.Escalated: "NEEDS A PERSON", event.Aborted: "INTERRUPTED", event.Errored: "ERROR",
	}
	return Status{Badge: cmp.Or(badges[state.End.Ending], "NOT REPAIRED"), Ink: text.Bad, Message: cause}
}

// revertStatus describes an ending whose patch takes the person's change back.
func revertStatus(state *event.State, project string) Status {
	status := Status{Badge: "REVERT", Ink: text.Warn, Message: "All tests pass with the change undone. That is no repair."}
	if state.Partial() {
		status.Message = "With the change undone " + state.CheckpointTests.Tally() + ". That is no repair."
	}
	if IsWritten(state) {
		status.Badge, status.Message = "REVERTED", "The revert is written to "+cmp.Or(project, "the project")+"."
	} else if project != "" {
		status.Message += " Press w to write the revert to " + project + "."
	}
	return status
}

// IsWritten reports whether the project holds the checkpoint.
func IsWritten(state *event.State) bool {
	return state.UpdateWritten() || state.Written != nil && !state.Written.Undone && state.Written.Revision.Hash == state.Checkpoint.Hash
}

// Sentence gives words a full stop, and a capital unless they start with a name from the code.
func Sentence(words string) string {
	if words = strings.TrimSpace(words); words == "" {
		return ""
	}
	if first, _, _ := strings.Cut(words, " "); !strings.ContainsFunc(first, func(r rune) bool { return !unicode.IsLetter(r) }) {
		initial, size := utf8.DecodeRuneInString(words)
		words = string(unicode.ToUpper(initial)) + words[size:]
	}
	if last, _ := utf8.DecodeLastRuneInString(words); !strings.ContainsRune(".?!…", last) {
		words += "."
	}
	return words
}
