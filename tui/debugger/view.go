package debugger

import (
	"strings"
	"time"

	"patchpilot/tui/pane"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// View implements tea.Model.
func (m *Model) View() string {
	var unlogged time.Duration
	if m.isLive() {
		unlogged = m.live.Unlogged(time.Now())
	}
	return m.Compose(pane.Header(m.state(), unlogged, m.Area.W), ui.Stack(m.banner, m.panesView(), m.status), bindings.Hints(m))
}

// panesView joins the panes row by row. Each fills its rectangle, and those on the left come first.
func (m *Model) panesView() string {
	rows := make([]string, m.Area.H)
	for id, rect := range m.rects {
		if rect.H == 0 {
			continue
		}
		for y, row := range strings.Split(m.panes[id].View(), "\n") {
			rows[rect.Y-m.Area.Y+y] += row
		}
	}
	return ui.Stack(rows...)
}

// statusView draws all that is under the panes, leaving them at least three rows.
func (m *Model) statusView() string {
	width := m.Area.W
	view := ui.Stack(pane.Notice(m.notice.text, m.notice.warning, width), m.describe(m.snapshot()).View(width))
	if !m.isLive() {
		view = ui.Stack(view, pane.Notice(pane.Sentence(m.replay.Problem), true, width), m.transport(width))
	}
	rows := strings.Split(view, "\n")
	return ui.Stack(rows[:min(len(rows), m.Area.H-3)]...)
}

func (m *Model) describe(snap pane.Snapshot) pane.Status {
	switch {
	case m.live == nil:
		return pane.StatusOf(snap, "")
	case m.live.Frozen() && !snap.Past:
		return pane.Status{Badge: "PAUSED", Ink: text.Warn, Message: "The agent had run ahead; the screen waits here for you."}
	case m.deciding() && m.patch().Taken() == 0 && !m.asProposed():
		return pane.Status{Badge: "YOUR CALL", Ink: text.Warn, Message: "Every hunk is left out. Take one again, or reject the patch."}
	case m.deciding() && !m.asProposed():
		return pane.Status{Badge: "YOUR CALL", Ink: text.Warn, Message: "Use this instead? It is tested, and then you decide again."}
	case m.setting.Demo:
		return pane.StatusOf(snap, "the demo's copy")
	}
	return pane.StatusOf(snap, snap.State.Title)
}

// transport is the replay's own row: whether it plays, where it is and how fast it goes.
func (m *Model) transport(width int) string {
	reached, total := m.replay.Position()
	mode := "paused "
	if m.replay.Playing() {
		mode = "playing"
	} else if !m.replay.Behind() {
		mode = "the end"
	}
	left := text.Space(1).Add(text.Keyword|text.Badge, " REPLAY ").Add(text.Plain, " "+mode+" ")
	right := text.Format(text.Plain, " %d/%d  %g× ", reached, total, m.replay.Speed)
	m.timeline = ui.Rect{X: left.Width(), Y: m.Area.H, W: width - left.Width() - right.Width(), H: 1}
	return ui.Progress(left, text.Keyword, reached, total, m.timeline.W, right)
}
