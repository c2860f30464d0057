package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tui/text"
)

// Item is one choice in a Menu.
type Item struct {
	Name, Note string
	On         bool
}

// Menu is a dialog that offers a list, which typing filters.
type Menu struct {
	Modal
	// Switches shows each item with a tick box, and keeps the menu open after a choice.
	Switches bool

	box    Box
	list   List
	items  []Item
	load   func() []Item
	choose func(index int)
}

// NewMenu returns a menu. Load is called for every frame, so the items may still be growing.
func NewMenu(title string, load func() []Item, choose func(index int)) *Menu {
	m := &Menu{box: Box{Title: title, Focused: true}, load: load, choose: choose}
	m.list = NewList(m.row)
	m.reload()
	return m
}

func (m *Menu) reload() {
	m.items = m.load()
	names := make([]string, len(m.items))
	for i, item := range m.items {
		names[i] = item.Name
	}
	m.list.SetTexts(names)
}

// Update implements tea.Model.
func (m *Menu) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case KeyPress:
		m.key(msg)
	case tea.MouseMsg:
		m.list.Move(Wheel(msg))
		if body := m.box.Body(); Clicked(msg, body) && m.list.Click(msg.Y-body.Y) {
			m.submit()
		}
	}
	return m, nil
}

func (m *Menu) key(key KeyPress) {
	switch name := key.Name(); {
	case name == "esc":
		m.Close()
	case name == "enter", name == "space" && m.Switches:
		m.submit()
	case name == "down", name == "ctrl+n", name == "tab":
		m.list.CursorDown()
	case name == "up", name == "ctrl+p", name == "shift+tab":
		m.list.CursorUp()
	case name == "pgdown":
		m.list.Move(m.list.Height())
	case name == "pgup":
		m.list.Move(-m.list.Height())
	default:
		m.list.Type(key)
	}
}

func (m *Menu) submit() {
	if index, ok := m.list.Selected(); ok {
		m.closed = !m.Switches
		m.choose(index)
	}
}

// Hints implements Dialog.
func (m *Menu) Hints() []Hint {
	verb := "choose"
	if m.Switches {
		verb = "switch"
	}
	return []Hint{{"↑↓", "move"}, {"enter", verb}, {"esc", "close"}}
}

// View implements tea.Model.
func (m *Menu) View() string {
	m.reload()
	m.box.Rect = m.Area.Centre(76, Clamp(len(m.items), 1, 24)+3)
	m.box.Head = []text.Line{text.Join(text.Of(text.Accent, " /"), m.list.Query.Line("type to filter", m.box.W-4))}
	return m.list.View(m.box)
}

func (m *Menu) row(index int) text.Line {
	item, mark := m.items[index], text.Space(1)
	switch {
	case m.Switches && item.On:
		mark = text.Of(text.Bad|text.Bold, " [●] ")
	case m.Switches:
		mark = text.Of(text.Muted, " [ ] ")
	}
	name := text.Of(text.Plain, item.Name).Tail(m.list.Width() - mark.Width() - 2)
	if item.Note != "" {
		name = name.Fit(max(name.Width()+2, 18)).Add(text.Muted, item.Note)
	}
	return text.Join(mark, name)
}
