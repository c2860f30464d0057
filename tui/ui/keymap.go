package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// KeyPress is one key.
type KeyPress struct {
	tea.KeyMsg
	// Alone is set if the key arrived by itself, as a typed one does and a pasted one does not.
	Alone bool
}

// Name is how bindings spell the key.
func (p KeyPress) Name() string {
	if p.Type == tea.KeySpace {
		return "space"
	}
	return p.String()
}

// Binding ties keys to something that a T can do. Dispatch, the footer, the help and the key
// reference in the docs all come from the same tables of bindings.
type Binding[T any] struct {
	Keys  string // names, with spaces between them; the footer shows the first
	Label string // for the footer; without one the key is only in the help
	Help  string
	When  func(T) bool // nil for always
	Do    func(T)
	Cmd   func(T) tea.Cmd // in place of Do, for a key that Bubble Tea must act on
	// Deliberate keeps pasted text from pressing the key.
	Deliberate bool
}

// Group is the bindings of one pane or one situation.
type Group[T any] struct {
	Title    string
	When     func(T) bool
	Bindings []Binding[T]
}

// KeyMap is all the bindings of a screen. Where two share a key, the first that works now has it.
type KeyMap[T any] []Group[T]

func (m KeyMap[T]) available(target T) []*Binding[T] {
	var found []*Binding[T]
	for _, group := range m {
		if group.When != nil && !group.When(target) {
			continue
		}
		for i := range group.Bindings {
			if binding := &group.Bindings[i]; binding.When == nil || binding.When(target) {
				found = append(found, binding)
			}
		}
	}
	return found
}

func find[T any](bindings []*Binding[T], name string) *Binding[T] {
	for _, binding := range bindings {
		if slices.Contains(strings.Fields(binding.Keys), name) {
			return binding
		}
	}
	return nil
}

// Handle does what a key is bound to, if anything. It ignores other messages.
func (m KeyMap[T]) Handle(target T, msg tea.Msg) tea.Cmd {
	key, ok := msg.(KeyPress)
	if !ok {
		return nil
	}
	binding := find(m.available(target), key.Name())
	switch {
	case binding == nil, binding.Deliberate && !key.Alone:
	case binding.Cmd != nil:
		return binding.Cmd(target)
	default:
		binding.Do(target)
	}
	return nil
}

// Quit is the Cmd of a key that leaves the screen.
func Quit[T any](T) tea.Cmd { return tea.Quit }

// Hints returns the footer's entries: the labelled keys that work now.
func (m KeyMap[T]) Hints(target T) []Hint {
	var hints []Hint
	available := m.available(target)
	for _, binding := range available {
		if first, _, _ := strings.Cut(binding.Keys, " "); binding.Label != "" && find(available, first) == binding {
			hints = append(hints, Hint{Key: symbol(first), Label: binding.Label})
		}
	}
	return hints
}

// Sections describes every binding, and needs no screen.
func (m KeyMap[T]) Sections() []Section { return m.describe(nil) }

// SectionsNow is Sections with the keys that work now marked.
func (m KeyMap[T]) SectionsNow(target T) []Section { return m.describe(m.available(target)) }

func (m KeyMap[T]) describe(available []*Binding[T]) []Section {
	sections := make([]Section, len(m))
	for i, group := range m {
		sections[i].Title = group.Title
		for j, binding := range group.Bindings {
			entry := Entry{Help: binding.Help, Works: slices.Contains(available, &group.Bindings[j])}
			for _, name := range strings.Fields(binding.Keys) {
				entry.Keys = append(entry.Keys, symbol(name))
			}
			sections[i].Entries = append(sections[i].Entries, entry)
		}
	}
	return sections
}

func symbol(name string) string {
	if arrow, ok := map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→"}[name]; ok {
		return arrow
	}
	return name
}

// Far is a move to the end of any list.
const Far = 1 << 30

// Mover is something with rows to move through.
type Mover interface {
	Move(rows int)
	Page() int
}

// Moving returns the bindings that every list and text shares.
func Moving[T Mover]() Group[T] {
	return Group[T]{Title: "Moving", Bindings: []Binding[T]{
		{Keys: "down j", Help: "down", Do: func(t T) { t.Move(1) }},
		{Keys: "up k", Help: "up", Do: func(t T) { t.Move(-1) }},
		{Keys: "pgdown ctrl+d", Help: "a page down", Do: func(t T) { t.Move(t.Page()) }},
		{Keys: "pgup ctrl+u", Help: "a page up", Do: func(t T) { t.Move(-t.Page()) }},
		{Keys: "home g", Help: "to the top", Do: func(t T) { t.Move(-Far) }},
		{Keys: "end G", Help: "to the bottom", Do: func(t T) { t.Move(Far) }},
	}}
}
