package pane

import (
	"cmp"
	"slices"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// Steps lists the tool calls. Selecting one takes every pane back to it.
type Steps struct {
	Base
	// Selected is the number of the step being looked at, or 0 to follow the run.
	Selected int
	cursor   ui.Cursor
	tall     int // rows for each step
}

// entries is the number of steps, and one more for a model call that is choosing the next.
func entries(snap Snapshot) int {
	if snap.Past = false; snap.Thinking() != nil {
		return len(snap.State.Steps) + 1
	}
	return len(snap.State.Steps)
}

// Rows is the height that the pane would like.
func (p *Steps) Rows() int { return 2 * entries(p.Snapshot()) }

// Update selects an earlier or a later step. The newest one follows the run.
func (p *Steps) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	total := entries(p.Snapshot())
	switch msg := msg.(type) {
	case MoveMsg:
		p.Selected = max(cmp.Or(p.Selected, total)+int(msg), 1)
	case ClickMsg:
		p.Selected = (p.cursor.Top+int(msg))/max(p.tall, 1) + 1
	}
	if p.Selected >= total {
		p.Selected = 0
	}
	return p, nil
}

// View shows each step on one row, or with its reason on two if there is room.
func (p *Steps) View() string {
	snap, box, body := p.Snapshot(), p.titled("Steps", nil), p.box.Body()
	if mode := snap.State.Mode; mode != "" {
		box.About = text.Format(text.Muted, "%s mode", mode)
	}
	if n := len(snap.State.Breakpoints); n > 0 {
		box.Foot = text.Of(text.Bad, "● "+domain.Count(n, "breakpoint"))
	}
	total := entries(snap)
	selected := cmp.Or(p.Selected, total)
	if p.tall = 1; 2*total <= body.H && body.H >= 10 {
		p.tall = 2
	}
	p.cursor.Index = (selected - 1) * p.tall
	return p.cursor.View(box, total*p.tall, func(row int) text.Line {
		number := row/p.tall + 1
		call, reason := entry(snap, number, len(strconv.Itoa(total)))
		if row%p.tall == 1 {
			return text.Join(text.Space(len(strconv.Itoa(total))+4), reason)
		}
		return text.Pointed(call, number == selected, body.W)
	})
}

func entry(snap Snapshot, number, digits int) (call, reason text.Line) {
	if number > len(snap.State.Steps) {
		snap.Past = false
		thinking := snap.Thinking()
		return text.Space(digits+1).Add(text.Accent, working(snap)+" "+thinking.Model+"  ").Add(text.Muted, thinking.Purpose), nil
	}
	step := &snap.State.Steps[number-1]
	sign, summary := outcome(snap, step)
	tool := text.Of(text.Plain, step.Tool)
	if slices.Contains(snap.State.Breakpoints, event.Breakpoint{Tool: step.Tool}) {
		tool = tool.Add(text.Bad, "●")
	}
	call = text.Join(text.Format(text.Muted, "%*d ", digits, number), sign, text.Space(1), tool.Fit(15), summary)
	if step.Abandoned {
		return call.In(text.Faint), text.Of(text.Faint, "abandoned by a rewind")
	}
	return call, text.Of(text.Muted, step.Reason)
}

func working(snap Snapshot) string {
	if snap.Working {
		return ui.Spinner()
	}
	return "▶"
}

func outcome(snap Snapshot, step *event.Step) (sign, summary text.Line) {
	switch {
	case step.Abandoned:
		return text.Of(text.Faint, "↶"), text.Of(text.Faint, step.Summary)
	case step.Status == "" && snap.State.Pause != nil:
		return text.Of(text.Warn, "▶"), text.Of(text.Warn, "next")
	case step.Status == "":
		return text.Of(text.Accent, working(snap)), text.Of(text.Muted, snap.Progress.Text)
	case step.Status == event.Interrupted:
		return text.Of(text.Warn, "‖"), text.Of(text.Muted, step.Summary)
	case step.Summary == string(event.Escalated) && snap.State.OutOfDate():
		return text.Of(text.Warn, "?"), text.Of(text.Warn, "test out of date")
	case (step.Summary == string(event.Succeeded) || step.Summary == string(event.Escalated)) && snap.State.Reverts():
		return text.Of(text.Warn, "?"), text.Of(text.Warn, "a revert")
	case step.Summary == string(event.Escalated) && snap.State.Suggested():
		return text.Of(text.Warn, "?"), text.Of(text.Warn, "a suggestion")
	case step.Status != event.OK, step.Summary == string(event.Failed), step.Summary == string(event.Escalated):
		return text.Of(text.Bad, "✗"), text.Of(text.Bad, step.Summary)
	}
	if tried := snap.State.Proposal(step.Before.Trial); tried != nil && step.After.Trial == 0 && tried.Fate != event.WasKept {
		return text.Of(text.Warn, "↺"), text.Separated(text.Of(text.Muted, ": "), text.Of(text.Warn, fateWords[tried.Fate]), text.Of(text.Muted, tried.Cause))
	}
	return text.Of(text.Good, "✓"), text.Of(text.Plain, step.Summary)
}

var fateWords = map[event.Fate]string{
	event.WasKept: "kept", event.WasRolledBack: "rolled back", event.WasRejected: "rejected", event.WasReplaced: "replaced",
}
