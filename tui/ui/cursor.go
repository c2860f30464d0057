package ui

import (
	"patchpilot/tui/text"
)

// Cursor is a selected row, and the window that keeps it in sight. Unlike a List it scrolls row by
// row and holds no items, so it suits a file of any length.
type Cursor struct {
	Index, Top int
	centre     bool
}

// Move moves the selection within a list of total rows.
func (c *Cursor) Move(delta, total int) {
	c.Index, c.centre = Clamp(c.Index+delta, 0, total-1), false
}

// Jump selects a row, and keeps it in the middle of the window until the next Move.
func (c *Cursor) Jump(index int) { c.Index, c.centre = index, true }

// View draws a box around the visible rows, asking for no others.
func (c *Cursor) View(box Box, total int, row func(index int) text.Line) string {
	body := box.Body()
	if c.Index = Clamp(c.Index, 0, total-1); c.centre {
		c.Top = c.Index - body.H/2
	}
	margin := Clamp((body.H-1)/2, 0, 2)
	c.Top = Clamp(Clamp(c.Top, c.Index+margin-body.H+1, c.Index-margin), 0, total-body.H)
	var lines []text.Line
	for index := c.Top; index < min(total, c.Top+body.H); index++ {
		lines = append(lines, row(index))
	}
	return box.around(text.Render(body.W, lines...), c.Top, total)
}
