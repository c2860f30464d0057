package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"patchpilot/tui/text"
)

// Dialog is a model that is drawn over a screen, and takes its keys and its mouse until it closes.
type Dialog interface {
	tea.Model
	Hints() []Hint
	modal() *Modal
}

// Modal is embedded by every Dialog.
type Modal struct {
	// Area is the room that the dialog has. A smaller view is put in its middle.
	Area   Rect
	closed bool
}

// Init implements tea.Model.
func (*Modal) Init() tea.Cmd { return nil }

// Close ends the dialog.
func (m *Modal) Close() { m.closed = true }

func (m *Modal) modal() *Modal { return m }

// Screen is embedded by every screen's model. It lays out a header, a body and a footer, and holds the open dialogs.
type Screen struct {
	// Area is the room for the body.
	Area    Rect
	dialogs []Dialog // the last is in front
}

// Open shows a dialog, over any that is open.
func (s *Screen) Open(dialog Dialog) {
	s.dialogs, dialog.modal().Area = append(s.dialogs, dialog), s.Area
}

// Intercept takes the window's size, and the keys and the mouse while a dialog is open.
func (s *Screen) Intercept(msg tea.Msg) (command tea.Cmd, taken bool) {
	if size, ok := msg.(tea.WindowSizeMsg); ok {
		s.Area = Rect{Y: 1, W: size.Width, H: size.Height - 2}
	}
	if len(s.dialogs) == 0 {
		return nil, false
	}
	for _, dialog := range s.dialogs {
		dialog.modal().Area = s.Area
	}
	_, command = s.dialogs[len(s.dialogs)-1].Update(msg)
	s.dialogs = slices.DeleteFunc(s.dialogs, func(dialog Dialog) bool { return dialog.modal().closed })
	switch msg.(type) {
	case KeyPress, tea.MouseMsg:
		return command, true
	}
	return command, false
}

// Compose returns the whole frame.
func (s *Screen) Compose(header text.Line, body string, hints []Hint) string {
	for _, dialog := range s.dialogs {
		body, hints = s.overlay(body, dialog.View()), dialog.Hints()
	}
	return Stack(text.Render(s.Area.W, header), body, footer(hints, s.Area.W))
}

// overlay fades the body, and puts a view in its middle.
func (s *Screen) overlay(body, view string) string {
	at := s.Area.Centre(lipgloss.Size(view))
	if at == s.Area {
		return view
	}
	rows, front := strings.Split(ansi.Strip(body), "\n"), strings.Split(view, "\n")
	for y, row := range rows {
		faded := text.Of(text.Faint, row)
		if rows[y] = faded.Render(); at.Contains(at.X, s.Area.Y+y) {
			rows[y] = faded.Cut(0, at.X).Render() + front[s.Area.Y+y-at.Y] + faded.Cut(at.X+at.W, s.Area.W).Render()
		}
	}
	return strings.Join(rows, "\n")
}
