// Package picker is the screen on which a built-in task is chosen, with its goal, source and tests on show.
package picker

import (
	"path"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tui/code"
	"patchpilot/tui/ui"
)

// Demo is a task that can be picked.
type Demo struct {
	ID, Title, Goal, Difficulty string
	Files                       []File
}

// File is one of a task's files.
type File struct{ Path, Text string }

// order puts the source first and the tests last.
func (f File) order() int {
	switch name := path.Base(f.Path); {
	case strings.HasPrefix(name, "test_"):
		return 2
	case path.Ext(name) != ".py" || name == "__init__.py":
		return 1
	}
	return 0
}

// Model is the picker's screen.
type Model struct {
	ui.Screen
	demos     []Demo
	cache     *code.Cache
	list      ui.List
	listBody  ui.Rect
	filtering bool
	picked    bool

	file    int // of the selected demo
	preview ui.Viewport
}

// New returns a picker with one demo selected.
func New(demos []Demo, selected int) *Model {
	m := &Model{cache: code.NewCache()}
	var texts []string
	for _, demo := range demos {
		demo.Files = slices.SortedStableFunc(slices.Values(demo.Files), func(a, b File) int { return a.order() - b.order() })
		m.demos, texts = append(m.demos, demo), append(texts, demo.ID+" "+demo.Title+" "+demo.Goal+" "+demo.Difficulty)
	}
	m.list = ui.NewList(m.row)
	m.list.SetTexts(texts)
	m.list.Move(selected)
	return m
}

// Picked returns the position of the demo to run, unless the person left.
func (m *Model) Picked() (index int, ok bool) {
	index, ok = m.list.Selected()
	return index, ok && m.picked
}

// Keys are the picker's bindings.
var Keys ui.KeyMap[*Model]

// The help lists the table that it is in, so the table cannot be its own initialiser.
func init() {
	Keys = ui.KeyMap[*Model]{{Title: "In the demo picker", Bindings: []ui.Binding[*Model]{
		{Keys: "enter", Label: "repair it", Help: "run the selected task", When: (*Model).any, Cmd: (*Model).pick},
		{Keys: "down j", Label: "next task", Help: "the next task", When: (*Model).any, Do: func(m *Model) { m.list.Move(1) }},
		{Keys: "up k", Help: "the task before", When: (*Model).any, Do: func(m *Model) { m.list.Move(-1) }},
		{Keys: "home g", Help: "the first task", Do: func(m *Model) { m.list.Move(-ui.Far) }},
		{Keys: "end G", Help: "the last task", Do: func(m *Model) { m.list.Move(ui.Far) }},
		{Keys: "tab right l", Label: "next file", Help: "preview the next file", When: (*Model).any, Do: func(m *Model) { m.flip(1) }},
		{Keys: "shift+tab left h", Help: "preview the file before", When: (*Model).any, Do: func(m *Model) { m.flip(-1) }},
		{Keys: "/", Label: "filter", Help: "filter by name, goal or difficulty", Do: func(m *Model) { m.filtering = true }},
		{Keys: "esc", Label: "show all", Help: "clear the filter", When: func(m *Model) bool { return m.filtering }, Do: (*Model).clearFilter},
		{Keys: "pgdown ctrl+d J", Help: "scroll the preview down", Do: func(m *Model) { m.preview.Move(m.preview.Height / 2) }},
		{Keys: "pgup ctrl+u K", Help: "scroll the preview up", Do: func(m *Model) { m.preview.Move(-m.preview.Height / 2) }},
		{Keys: "?", Label: "help", Help: "show the keys", Do: func(m *Model) { m.Open(ui.NewHelp(Keys.SectionsNow(m))) }},
		{Keys: "q", Label: "quit", Help: "quit", Cmd: ui.Quit[*Model]},
	}}}
}

// Init implements tea.Model.
func (m *Model) Init() tea.Cmd { return m.cache.Init() }

// Update implements tea.Model.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	command, taken := m.Intercept(msg)
	if taken || m.picked {
		return m, command
	}
	before := m.list.SelectedItem()
	switch msg := msg.(type) {
	case ui.KeyPress:
		command = m.key(msg)
	case tea.MouseMsg:
		command = m.mouse(msg)
	}
	if m.list.SelectedItem() != before {
		m.file, m.preview.YOffset = 0, 0
	}
	return m, tea.Batch(command, m.cache.Update(msg))
}

func (m *Model) key(key ui.KeyPress) tea.Cmd {
	if !m.filtering || slices.Contains([]string{"enter", "up", "down", "tab", "esc"}, key.Name()) {
		return Keys.Handle(m, key)
	}
	m.list.Type(key)
	return nil
}

func (m *Model) mouse(msg tea.MouseMsg) tea.Cmd {
	switch selected := m.list.Index(); {
	case !m.listBody.Contains(msg.X, msg.Y):
		m.preview.Move(ui.Wheel(msg))
	case !ui.Clicked(msg, m.listBody):
		m.list.Move(ui.Clamp(ui.Wheel(msg), -1, 1))
	case m.list.Click(msg.Y-m.listBody.Y) && m.list.Index() == selected:
		return m.pick()
	}
	return nil
}

func (m *Model) clearFilter() {
	m.filtering = false
	m.list.ClearFilter()
}

func (m *Model) any() bool { return m.list.Len() > 0 }

// current returns the selected demo, or a stand-in if none matches the filter.
func (m *Model) current() Demo {
	if index, ok := m.list.Selected(); ok {
		return m.demos[index]
	}
	return Demo{Title: "Goal", Goal: "No task matches."}
}

func (m *Model) pick() tea.Cmd {
	m.picked = true
	return tea.Quit
}

func (m *Model) flip(direction int) {
	if n := len(m.current().Files); n > 0 {
		m.file, m.preview.YOffset = (m.file+direction+n)%n, 0
	}
}
