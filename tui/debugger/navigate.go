package debugger

import (
	"fmt"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tui/pane"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// Move implements ui.Mover.
func (m *Model) Move(rows int) { m.moveIn(m.focus, rows) }

// Page implements ui.Mover.
func (m *Model) Page() int { return max(m.rects[m.focus].Inner().H-1, 1) }

func (m *Model) moveIn(which paneID, rows int) {
	m.panes[which].Update(pane.MoveMsg(rows))
	m.moved(which)
}

// moved has the source pane show what has been selected in a list.
func (m *Model) moved(which paneID) {
	switch which {
	case stepsPane:
		m.source.Refollow()
	case testsPane:
		if _, place := m.tests.Selected(); place.Path != "" {
			m.source.Show(place, true)
		}
	}
}

func (m *Model) focusOn(which paneID) {
	if m.focus = which; which != sourcePane {
		m.moved(which)
	}
	if which == detailPane {
		m.source.Refollow()
	}
}

func (m *Model) cycle(direction paneID) {
	m.focusOn((m.focus + direction + paneCount) % paneCount)
}

func (m *Model) isZoomed() bool { return m.zoomed }

func (m *Model) toggleZoom() { m.zoomed = !m.zoomed }

func (m *Model) mouse(msg tea.MouseMsg) {
	if ui.Clicked(msg, m.timeline) {
		_, total := m.replay.Position()
		m.replay.ScrubTo(1 + (msg.X-m.timeline.X)*total/m.timeline.W)
	}
	for i, rect := range m.rects {
		switch which := paneID(i); {
		case !rect.Contains(msg.X, msg.Y):
		case ui.Wheel(msg) != 0:
			m.moveIn(which, ui.Wheel(msg))
		case ui.Clicked(msg, rect):
			if inner := rect.Inner(); inner.Contains(msg.X, msg.Y) {
				m.panes[which].Update(pane.ClickMsg(msg.Y - inner.Y))
			}
			m.focusOn(which)
		}
	}
}

func (m *Model) backToNow() {
	m.steps.Selected = 0
	if m.source.Refollow(); m.pausedFor(event.ForApproval) {
		m.focusOn(detailPane)
	}
}

// stepInView is the number of the step being looked at, which a model may still be choosing.
func (m *Model) stepInView() int {
	switch snap := m.snapshot(); {
	case snap.Thinking() != nil:
		return snap.Thinking().Step
	case snap.Step != nil:
		return snap.Step.Number
	}
	return 0
}

func (m *Model) showStep() {
	state, number := m.state(), m.stepInView()
	m.Open(ui.NewPager(fmt.Sprintf("Step %d", number), func(width int) []text.Line { return pane.Transcript(state, number, width) }))
}

func (m *Model) showOverview() {
	m.Open(ui.NewPager("This run", func(width int) []text.Line { return pane.Overview(m.state(), width) }))
}

func (m *Model) selectedTest() *domain.Test {
	test, _ := m.tests.Selected()
	return test
}

// openTest goes to the line of a traceback's row, or shows the whole result of a test's row.
func (m *Model) openTest() {
	test, place := m.tests.Selected()
	if m.tests.Unfold() {
		return
	}
	if place != test.Place {
		m.focusOn(sourcePane)
		return
	}
	m.Open(ui.NewPager(pane.TestName(test.ID), func(width int) []text.Line { return m.tests.Report(test, width) }))
}

func (m *Model) openFile() {
	m.listFiles()
	m.Open(ui.NewMenu("Open a file", m.fileItems, func(index int) {
		m.source.Show(domain.Place{Path: m.paths()[index]}, false)
		m.focusOn(sourcePane)
	}))
}

func (m *Model) search() {
	m.focusOn(sourcePane)
	m.Open(ui.NewPrompt("Search in "+m.source.Place().Path, "", "search", func(values []string) {
		m.source.Search(values[0])
	}, ui.Field{Placeholder: "text to find"}))
}

func (m *Model) goToLine() {
	m.Open(ui.NewPrompt("Go to line", "", "go", func(values []string) {
		if line, err := strconv.Atoi(values[0]); err == nil {
			m.source.GoTo(line)
		} else {
			m.warn("That is not a line number.")
		}
	}, ui.Field{Placeholder: "number"}))
}

// copy puts the focused pane's subject on the clipboard.
func (m *Model) copy() {
	snap := m.snapshot()
	what, content := "the step", text.Unstyled(pane.Transcript(snap.State, max(m.stepInView(), 1), text.Unwrapped))
	if patch := m.patch(); m.focus == detailPane && patch != nil {
		what, content = "the diff", patch.Unified()
	} else if m.focus == detailPane && snap.Update() != nil {
		what, content = "the diff", pane.UpdateDiff(snap).Unified()
	} else if test := m.selectedTest(); m.focus == testsPane && test != nil {
		what, content = "the test's result", text.Unstyled(m.tests.Report(test, text.Unwrapped))
	} else if document := m.source.Document(); m.focus == sourcePane && document != nil {
		what, content = "the line", text.Printable(document.Text(m.source.Place().Line))
	}
	ui.Copy(content)
	m.tell("Copied " + what + ".")
}

func (m *Model) toggleMouse() tea.Cmd {
	if m.mouseOff = !m.mouseOff; m.mouseOff {
		m.tell("The mouse selects text now. M gives it back to PatchPilot.")
	} else {
		m.tell("The mouse clicks and scrolls again.")
	}
	return ui.ReleaseMouse(m.mouseOff)
}
