package debugger

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tools/domain"
	"patchpilot/tui/code"
	"patchpilot/tui/pane"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// changeView shows the whole change that broke the tests, with its guilty hunks marked. It is a
// dialog that fills the screen.
type changeView struct {
	ui.Modal
	change pane.Change
	diff   *code.Diff
	show   func(domain.Place)

	sideBySide bool
	seeking    bool // the next View scrolls to the selected hunk
	viewport   ui.Viewport
}

func (m *Model) hasChange() bool { return m.snapshot().Change().Blame != nil }

// openChange starts at the first guilty hunk.
func (m *Model) openChange() {
	snap := m.snapshot()
	change := snap.Change()
	view := &changeView{change: change, diff: change.Diff(snap, change.Hunks), seeking: true, show: func(place domain.Place) {
		m.source.Show(place, false)
		m.focusOn(sourcePane)
	}}
	view.diff.Selected = max(slices.IndexFunc(change.Hunks, func(h domain.Hunk) bool { return h.Guilty }), 0)
	m.Open(view)
}

var changeKeys = ui.KeyMap[*changeView]{{Title: "In the change", Bindings: []ui.Binding[*changeView]{
	{Keys: "n", Label: "next hunk", Help: "the next hunk", Do: func(v *changeView) { v.step(1) }},
	{Keys: "N", Help: "the hunk before", Do: func(v *changeView) { v.step(-1) }},
	{Keys: "tab", Label: "guilty hunk", Help: "the next guilty hunk",
		When: func(v *changeView) bool { return len(v.change.Guilty()) > 0 }, Do: (*changeView).nextGuilty},
	{Keys: "enter", Label: "source", Help: "show the hunk in Source", Do: (*changeView).toSource},
	{Keys: "v", Label: "side by side", Help: "unified or side by side", Do: func(v *changeView) { v.sideBySide, v.seeking = !v.sideBySide, true }},
	{Keys: "esc q C", Label: "close", Help: "close the change", Do: (*changeView).Close},
}}, ui.Moving[*changeView]()}

func (v *changeView) step(direction int) {
	v.diff.Select(direction)
	v.seeking = true
}

func (v *changeView) nextGuilty() {
	for v.step(1); !v.change.Hunks[v.diff.Selected].Guilty; {
		v.step(1)
	}
}

func (v *changeView) toSource() {
	v.show(v.change.Hunks[v.diff.Selected].Place)
	v.Close()
}

func (v *changeView) Move(rows int) { v.viewport.Move(rows) }

func (v *changeView) Page() int { return max(v.viewport.Height-1, 1) }

func (v *changeView) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	v.Move(ui.Wheel(msg))
	return v, changeKeys.Handle(v, msg)
}

func (v *changeView) Hints() []ui.Hint { return changeKeys.Hints(v) }

func (v *changeView) View() string {
	box := ui.Box{Rect: v.Area, Focused: true, Title: "The change", About: v.change.Headline()}
	width := box.Inner().W
	account := text.Indent(v.change.Account(width - 2))
	box.Head = account[:min(len(account), v.Area.H/3)]
	box.Head = append(box.Head, text.Repeat(text.Faint, '┄', width))
	rows, starts := v.diff.Rows(code.DiffOptions{Width: width, Context: 2, SideBySide: v.sideBySide})
	if v.seeking {
		v.viewport.YOffset, v.seeking = starts[v.diff.Selected], false
	}
	return v.viewport.View(box, rows)
}
