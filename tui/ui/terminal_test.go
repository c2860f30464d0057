package ui

import (
	"os"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tools/testkit"
)

func TestAKeyIsTypedOnlyIfItWasReadByItself(t *testing.T) {
	terminal, typist, err := os.Pipe()
	testkit.Must(t, err)
	defer terminal.Close()
	defer typist.Close()
	in := &keyboard{File: terminal}
	// All three are read before any is handled.
	for _, burst := range []string{"w w", "a", "\x1b[A"} {
		_, err := typist.WriteString(burst)
		testkit.Must(t, err)
		_, err = in.Read(make([]byte, 16))
		testkit.Must(t, err)
	}
	for _, key := range []struct {
		letter rune
		typed  bool
	}{{'w', false}, {'w', false}, {'a', true}, {'a', false}} {
		if got := in.typed(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{key.letter}}); got != key.typed {
			t.Errorf("%c: typed is %v", key.letter, got)
		}
	}
}
