package ui

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// display is the terminal's output. Bubble Tea writes each frame with one Write, which the terminal
// is asked to show all at once.
type display struct{ *os.File }

func (d display) Write(frame []byte) (int, error) {
	// Terminals disagree on the width of some scripts, and a row that wrapped would shift all the rows below.
	_, err := d.WriteString(ansi.ResetModeAutoWrap + ansi.SetModeSynchronizedOutput + string(frame) + ansi.ResetModeSynchronizedOutput + ansi.SetModeAutoWrap)
	return len(frame), err
}

// Copy puts text on the clipboard of the terminal, which may be on another machine.
func Copy(content string) { fmt.Print(ansi.SetSystemClipboard(content)) }

// keyboard is the terminal's input, noting each byte that was read by itself. That tells a typed
// letter from one in a paste even if the terminal does not bracket pastes.
type keyboard struct {
	*os.File
	// Counted by byte, because reading runs ahead: the next key may be in before this one is handled.
	alone [utf8.RuneSelf]atomic.Int32
}

func (in *keyboard) Read(buffer []byte) (int, error) {
	n, err := in.File.Read(buffer)
	if n == 1 && buffer[0] < utf8.RuneSelf {
		in.alone[buffer[0]].Add(1)
	}
	return n, err
}

// typed reports whether a key is a letter that was read by itself. Each such read counts once.
func (in *keyboard) typed(key tea.KeyMsg) bool {
	if key.Paste || key.Alt || len(key.Runes) != 1 || key.Runes[0] >= utf8.RuneSelf || in.alone[key.Runes[0]].Load() == 0 {
		return false
	}
	in.alone[key.Runes[0]].Add(-1)
	return true
}

// separate undoes Bubble Tea's merging of fast typing: "jjj" is three keys, and alt+j is Esc and j.
func separate(msg tea.KeyMsg) []tea.KeyMsg {
	var separated []tea.KeyMsg
	if name := msg.String(); name == "alt+]" || name == `alt+\` {
		return nil // the brackets around an answer from the terminal
	}
	if msg.Alt {
		separated, msg.Alt = append(separated, tea.KeyMsg{Type: tea.KeyEsc}), false
	}
	if msg.Type != tea.KeyRunes || msg.Paste {
		return append(separated, msg)
	}
	for _, r := range msg.Runes {
		separated = append(separated, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
	return separated
}

// background reads the terminal's answer to the query for its background colour.
func background(msg tea.KeyMsg) (dark, ok bool) {
	name, found := strings.CutPrefix(string(msg.Runes), "11;rgb")
	if !found {
		return false, false
	}
	colour := ansi.XParseColor("rgb" + name)
	if colour == nil {
		return true, true
	}
	r, g, b, _ := colour.RGBA()
	return r+g+b < 3*0x8000, true
}

// Wheel returns the rows by which a message scrolls, or 0.
func Wheel(msg tea.Msg) int {
	mouse, _ := msg.(tea.MouseMsg)
	return map[tea.MouseButton]int{tea.MouseButtonWheelUp: -2, tea.MouseButtonWheelDown: 2}[mouse.Button]
}

// Clicked reports whether a mouse event is a press of the left button in a rectangle.
func Clicked(msg tea.MouseMsg, in Rect) bool {
	return msg.Button == tea.MouseButtonLeft && msg.Action == tea.MouseActionPress && in.Contains(msg.X, msg.Y)
}
