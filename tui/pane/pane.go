// Package pane holds the panes of the debugger, its header and its status line. A pane keeps only its
// own cursor and draws the current Snapshot, so the present, an earlier step and a replay look alike.
package pane

import (
	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// Model is a pane. Its Update takes a MoveMsg or a ClickMsg, and its View fills its box.
type Model interface {
	tea.Model
	SetBox(ui.Box)
}

// MoveMsg moves a pane's cursor, or scrolls it, by so many rows.
type MoveMsg int

// ClickMsg is a click on a row of a pane, counted from the top of its box.
type ClickMsg int

// Base is embedded by every pane.
type Base struct {
	Snapshot func() Snapshot
	box      ui.Box
}

// Init implements tea.Model.
func (*Base) Init() tea.Cmd { return nil }

// SetBox gives the pane its place on the screen, and says whether it has the focus.
func (b *Base) SetBox(box ui.Box) { b.box = box }

func (b *Base) titled(title string, about text.Line) ui.Box {
	box := b.box
	box.Title, box.About = title, about
	return box
}
