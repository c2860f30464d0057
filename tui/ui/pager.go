package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tui/text"
)

// Pager is a dialog that shows a long text.
type Pager struct {
	Modal
	box      Box
	render   func(width int) []text.Line
	lines    []text.Line
	viewport Viewport
}

// NewPager returns a pager for the text that render draws at a width.
func NewPager(title string, render func(width int) []text.Line) *Pager {
	return &Pager{box: Box{Title: title, Focused: true}, render: render}
}

var pagerKeys = KeyMap[*Pager]{Moving[*Pager](), {Bindings: []Binding[*Pager]{
	{Keys: "space", Do: func(p *Pager) { p.Move(p.Page()) }},
	{Keys: "y", Label: "copy", Do: (*Pager).copy},
	{Keys: "esc q enter ?", Label: "close", Do: (*Pager).Close},
}}}

// Move implements Mover.
func (p *Pager) Move(rows int) { p.viewport.Move(rows) }

// Page implements Mover.
func (p *Pager) Page() int { return p.viewport.Height - 1 }

func (p *Pager) copy() {
	Copy(text.Unstyled(p.render(text.Unwrapped)))
	p.box.Foot = text.Of(text.Good, "copied")
}

// Update implements tea.Model.
func (p *Pager) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	p.Move(Wheel(msg))
	return p, pagerKeys.Handle(p, msg)
}

// Hints implements Dialog.
func (p *Pager) Hints() []Hint { return append([]Hint{{"↑↓", "scroll"}}, pagerKeys.Hints(p)...) }

// View implements tea.Model.
func (p *Pager) View() string {
	width := min(p.Area.W, 120)
	if width != p.box.W {
		p.lines = text.Indent(p.render(width - 4))
	}
	p.box.Rect = p.Area.Centre(width, len(p.lines)+2)
	return p.viewport.View(p.box, p.lines)
}
