package debugger

import (
	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tui/feed"
)

// Restart returns the screen for the next run of the same project. It takes over what is already
// waiting for a message, and what the person has chosen about the terminal.
func (m *Model) Restart(live *feed.Live) *Model {
	next := NewLive(live, m.setting)
	next.Area, next.cache, next.spinning, next.mouseOff = m.Area, m.cache, m.spinning, m.mouseOff
	next.detail.SideBySide = m.detail.SideBySide
	return next
}

// IsEdit reports whether a message brings texts back from the editor. They fit only the run that sent them there.
func IsEdit(msg tea.Msg) bool {
	_, edited := msg.(editedMsg)
	return edited
}
