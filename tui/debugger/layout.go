package debugger

import (
	"github.com/charmbracelet/lipgloss"

	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

type paneID int

// The panes, in the order in which Tab visits them.
const (
	stepsPane paneID = iota
	testsPane
	sourcePane
	detailPane
	paneCount
)

const (
	wide     = 120 // the width from which code is readable beside the lists; below it, code goes under them
	roomy    = 34  // the height from which a diff is shown with its context
	smallest = 5   // the height of a pane that gives way: its border, and a line with a neighbour on each side
)

// layout gives each pane its box, in the room that the status leaves.
func (m *Model) layout() {
	m.status = m.statusView()
	area, _ := m.Area.SplitTop(m.Area.H - lipgloss.Height(m.status))
	// The banner takes only rows that the four panes can spare.
	if m.banner = m.snapshot().Change().Banner(area.W, area.H-3*smallest); m.banner != "" {
		_, area = area.SplitTop(lipgloss.Height(m.banner))
	}
	want := wishes{focus: m.focus, zoomed: m.zoomed, stepRows: m.steps.Rows(), change: m.detail.ShowsChange()}
	if width := arrange(area, want)[detailPane].Inner().W; width > 0 {
		want.detailRows = m.detail.Prepare(width, m.Area.H >= roomy || m.zoomed, m.deciding())
	}
	// Only a diff, or the person's attention, is worth crowding the source for.
	if m.patch() == nil && m.snapshot().Update() == nil && !want.change && m.focus != detailPane {
		want.detailRows = min(want.detailRows, area.H/4)
	}
	m.rects = arrange(area, want)
	for id, rect := range m.rects {
		box := ui.Box{Rect: rect, Focused: paneID(id) == m.focus}
		if m.zoomed {
			box.Hint = text.Of(text.Accent|text.Bold, "z").Add(text.Muted, " unzoom")
		}
		m.panes[id].SetBox(box)
	}
}

// wishes is what the arrangement depends on besides the size.
type wishes struct {
	focus                paneID
	zoomed               bool
	change               bool // the guilty change is shown, and needs room as a patch does
	stepRows, detailRows int
}

// arrange gives each pane its rectangle. A hidden pane gets an empty one.
func arrange(area ui.Rect, w wishes) (rects [paneCount]ui.Rect) {
	if w.zoomed || area.H < 3*smallest {
		rects[w.focus] = area
		return rects
	}
	var lists, code ui.Rect
	if area.W >= wide {
		lists, code = area.SplitLeft(ui.Clamp(area.W*36/100, 46, 72))
		rects[stepsPane], rects[testsPane] = lists.SplitTop(ui.Clamp(w.stepRows+2, area.H*2/5, area.H*3/5))
	} else {
		height := max(area.H/3, smallest)
		switch {
		case w.focus == testsPane:
			height = area.H * 45 / 100
		case w.focus == detailPane, w.change:
			height = ui.Clamp(area.H-smallest-w.detailRows-2, smallest, height)
		}
		lists, code = area.SplitTop(height)
		rects[stepsPane], rects[testsPane] = lists.SplitLeft(area.W * 52 / 100)
	}
	most := code.H - max(smallest, code.H/3)
	if w.focus == sourcePane || w.focus == testsPane {
		most = code.H * 2 / 5
	}
	rects[sourcePane], rects[detailPane] = code.SplitTop(code.H - ui.Clamp(w.detailRows+2, code.H/3, most))
	return rects
}
