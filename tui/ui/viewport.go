package ui

import (
	"strings"

	"github.com/charmbracelet/bubbles/viewport"

	"patchpilot/tui/text"
)

// Viewport is Bubbles' viewport in a box. The zero Viewport is at the top.
type Viewport struct{ viewport.Model }

// Move scrolls. The lines may have changed by the next View, so that is what limits it.
func (v *Viewport) Move(rows int) { v.YOffset = max(v.YOffset+rows, 0) }

// View draws a box around the visible lines, and says how many are below them. The others stay blank.
func (v *Viewport) View(box Box, lines []text.Line) string {
	body := box.Body()
	v.Height = min(body.H, len(lines))
	v.YOffset = min(v.YOffset, len(lines)-v.Height)
	end := v.YOffset + v.Height
	v.SetContent(strings.Repeat("\n", v.YOffset) + text.Render(body.W, lines[v.YOffset:end]...) + strings.Repeat("\n", len(lines)-end))
	if !v.AtBottom() {
		box.Foot = text.Separated(text.Space(2), box.Foot, text.Format(text.Warn, "↓ %d more", len(lines)-end))
	}
	return box.around(v.Model.View(), v.YOffset, len(lines))
}
