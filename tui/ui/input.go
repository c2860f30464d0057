package ui

import (
	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"

	"patchpilot/tui/text"
)

// Input is Bubbles' text input, drawn as a Line so that pasted text is escaped like any other.
type Input struct{ textinput.Model }

// NewInput returns an empty input.
func NewInput() Input {
	model := textinput.New()
	model.Cursor.SetMode(cursor.CursorStatic)
	model.Focus()
	return Input{model}
}

// Key edits the text.
func (in *Input) Key(key KeyPress) { in.Model, _ = in.Update(key.KeyMsg) }

// Line draws the text so that the cursor is in sight, or the placeholder while there is none.
func (in *Input) Line(placeholder string, width int) text.Line {
	runes, at := []rune(in.Value()+" "), in.Position()
	head := text.Of(text.Plain, string(runes[max(at-width, 0):at])).Add(text.Reverse, string(runes[at]))
	line := head.Tail(width-1).Add(text.Plain, string(runes[at+1:]))
	if in.Value() == "" {
		line = line.Add(text.Muted, placeholder)
	}
	return line
}
