package ui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tui/text"
)

// Field is one thing that a Prompt asks for.
type Field struct {
	Name        string // needed only if there are several
	Placeholder string
	// Check, if set, says what is wrong with a value. The prompt then stays open.
	Check func(value string) (complaint string)

	input Input
}

// Prompt is a dialog that asks for one or more lines of text.
type Prompt struct {
	Modal
	title, about, verb string
	fields             []Field
	current            int
	complaint          string
	submit             func(values []string)
}

// NewPrompt returns a prompt. Verb says what Enter does; submit gets a value for each field.
func NewPrompt(title, about, verb string, submit func(values []string), fields ...Field) *Prompt {
	for i := range fields {
		fields[i].input = NewInput()
	}
	return &Prompt{title: title, about: about, verb: verb, fields: fields, submit: submit}
}

// Update implements tea.Model.
func (p *Prompt) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	key, ok := msg.(KeyPress)
	if !ok {
		return p, nil
	}
	switch key.Name() {
	case "esc":
		p.Close()
	case "enter":
		p.finish()
	case "tab", "down":
		p.current = (p.current + 1) % len(p.fields)
	case "shift+tab", "up":
		p.current = (p.current + len(p.fields) - 1) % len(p.fields)
	default:
		p.fields[p.current].input.Key(key)
	}
	return p, nil
}

func (p *Prompt) finish() {
	values := make([]string, len(p.fields))
	for i, field := range p.fields {
		if values[i] = strings.TrimSpace(field.input.Value()); field.Check == nil {
			continue
		}
		if p.complaint = field.Check(values[i]); p.complaint != "" {
			p.current = i
			return
		}
	}
	p.Close()
	p.submit(values)
}

// Hints implements Dialog.
func (p *Prompt) Hints() []Hint {
	hints := []Hint{{Key: "enter", Label: p.verb}}
	if len(p.fields) > 1 {
		hints = append(hints, Hint{Key: "tab", Label: "next field"})
	}
	return append(hints, Hint{Key: "esc", Label: "cancel"})
}

// View implements tea.Model.
func (p *Prompt) View() string {
	width := min(p.Area.W, 72) - 4
	rows := text.Wrap(text.Muted, p.about, width)
	if len(rows) > 0 {
		rows = append(rows, nil)
	}
	for i, field := range p.fields {
		var label text.Line
		if field.Name != "" {
			label = text.Of(text.Bold, field.Name).Fit(8)
		}
		value := text.Of(text.Plain, field.input.Value())
		switch {
		case i == p.current:
			value = text.Join(text.Of(text.Accent|text.Bold, "› "), field.input.Line(field.Placeholder, width-label.Width()-2))
		case len(value) == 0:
			value = text.Space(3).Add(text.Muted, field.Placeholder)
		default:
			value = text.Join(text.Space(2), value)
		}
		rows = append(rows, text.Join(label, value))
	}
	rows = append(rows, text.Hang(text.Of(text.Warn|text.Bold, "! "), text.Warn, p.complaint, width)...)
	return Box{Rect: p.Area.Centre(width+4, len(rows)+2), Title: p.title, Focused: true}.View(text.Indent(rows)...)
}
