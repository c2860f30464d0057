// Package watchview is the screen of watch mode: the debugger on the newest save's run, under a
// line that says what was saved and what came of it.
package watchview

import (
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"patchpilot/agent/event"
	"patchpilot/tui/debugger"
	"patchpilot/tui/feed"
	"patchpilot/tui/ui"
)

// Model follows the rounds until their channel is closed.
type Model struct {
	rounds  <-chan event.Round
	setting debugger.Setting

	round    event.Round
	live     *feed.Live
	debugger *debugger.Model
	syntax   syntaxScreen
	touched  bool // a key has reached this round's debugger

	size  tea.WindowSizeMsg
	bar   string
	below tea.WindowSizeMsg // the room that the screens under the bar were last given
}

// New returns the screen.
func New(rounds <-chan event.Round, setting debugger.Setting) *Model {
	return &Model{rounds: rounds, setting: setting}
}

// Init implements tea.Model.
func (m *Model) Init() tea.Cmd { return m.next }

func (m *Model) next() tea.Msg {
	if round, open := <-m.rounds; open {
		return round
	}
	return tea.Quit()
}

// Update implements tea.Model.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var command tea.Cmd
	switch msg := msg.(type) {
	case event.Round:
		command = tea.Batch(m.take(msg), m.next)
	case tea.WindowSizeMsg:
		m.size, m.below = msg, tea.WindowSizeMsg{}
	case tea.MouseMsg:
		if msg.Y -= m.size.Height - m.below.Height; m.debugging() {
			command = m.forward(msg)
		}
	case ui.KeyPress:
		if m.debugging() {
			m.touched, command = true, m.forward(msg)
		} else {
			command = m.syntax.Update(msg)
		}
	default:
		if debugger.IsEdit(msg) && (!m.touched || !m.debugging()) {
			m.round.Notice = "The folder changed while the editor was open, so that edit was not taken."
		} else {
			command = m.forward(msg)
		}
	}
	return m, tea.Batch(command, m.layout())
}

func (m *Model) take(round event.Round) (command tea.Cmd) {
	if round.Number == m.round.Number {
		round.Notice = m.round.Notice
	} else if m.touched = false; round.Link != nil {
		m.live = feed.NewLive(*round.Link, 0)
		m.live.Stays = true
		if m.debugger == nil {
			m.debugger = debugger.NewLive(m.live, m.setting)
			command = m.debugger.Init()
		} else {
			m.debugger = m.debugger.Restart(m.live)
		}
	}
	if m.round, m.syntax.fault = round, round.Syntax; round.Link != nil {
		m.live.Foresee(round.Early)
	}
	m.below = tea.WindowSizeMsg{} // so that the debugger hears of it
	return command
}

func (m *Model) debugging() bool { return m.round.Link != nil && m.round.Syntax == nil }

func (m *Model) forward(msg tea.Msg) (command tea.Cmd) {
	if m.debugger != nil {
		_, command = m.debugger.Update(msg)
	}
	return command
}

// layout gives the screens below the room that the bar leaves.
func (m *Model) layout() tea.Cmd {
	if m.size.Width == 0 {
		return nil
	}
	m.bar = m.barView()
	below := tea.WindowSizeMsg{Width: m.size.Width, Height: m.size.Height - lipgloss.Height(m.bar)}
	if below == m.below {
		return nil
	}
	m.below = below
	m.syntax.Update(below)
	return m.forward(below)
}

// View implements tea.Model.
func (m *Model) View() string {
	switch {
	case m.bar == "":
		return ""
	case m.debugging():
		return ui.Stack(m.bar, m.debugger.View())
	}
	return ui.Stack(m.bar, m.syntax.View())
}
