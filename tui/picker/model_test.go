package picker_test

import (
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"patchpilot/tui/picker"
	"patchpilot/tui/ui"
)

func open(selected, width, height int) *picker.Model {
	demos := make([]picker.Demo, 50)
	for i := range demos {
		demos[i] = picker.Demo{ID: fmt.Sprintf("task-%02d", i), Goal: "日本語 \x1b[2J", Files: []picker.File{{Path: "a.py", Text: "x = 1\n"}, {Path: "test_a.py"}}}
	}
	m := picker.New(demos, selected)
	send(m, tea.WindowSizeMsg{Width: width, Height: height})
	return m
}

// send draws after each message, as Bubble Tea does.
func send(m *picker.Model, msgs ...tea.Msg) {
	for _, msg := range msgs {
		m.Update(msg)
		m.View()
	}
}

func typed(s string) tea.Msg {
	return ui.KeyPress{KeyMsg: tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(s)}}
}

func key(kind tea.KeyType) tea.Msg { return ui.KeyPress{KeyMsg: tea.KeyMsg{Type: kind}} }

func TestTheSelectionIsInSightAndTheFrameFits(t *testing.T) {
	for width := 40; width < 170; width += 17 {
		for height := 10; height < 60; height += 7 {
			frame := open(43, width, height).View()
			rows := strings.Split(frame, "\n")
			if len(rows) != height || !strings.Contains(frame, "›task-43") || strings.Contains(frame, "\x1b") {
				t.Fatalf("at %dx%d:\n%s", width, height, frame)
			}
			for _, row := range rows {
				if ansi.StringWidth(row) != width {
					t.Fatalf("at %dx%d: %q", width, height, row)
				}
			}
		}
	}
}

func TestWhatIsPicked(t *testing.T) {
	click := tea.MouseMsg{X: 3, Y: 4, Button: tea.MouseButtonLeft}
	for name, test := range map[string]struct {
		input []tea.Msg
		want  int // -1 for nothing
	}{
		"the first match":                  {[]tea.Msg{typed("/"), typed("TASK -1"), key(tea.KeyEnter)}, 10},
		"the selection, if it matches":     {[]tea.Msg{typed("/"), typed("3"), key(tea.KeyEnter)}, 43},
		"a match, once the filter is gone": {[]tea.Msg{typed("/"), typed("07"), key(tea.KeyEsc), key(tea.KeyEnter)}, 7},
		"nothing without a match":          {[]tea.Msg{typed("/"), typed("zzz"), click, key(tea.KeyDown), key(tea.KeyEnter)}, -1},
		"nothing on one click":             {[]tea.Msg{click}, -1},
		"a row of this page on two":        {[]tea.Msg{click, click}, 42},
	} {
		m := open(43, 80, 24)
		send(m, test.input...)
		if got, ok := m.Picked(); ok != (test.want >= 0) || ok && got != test.want {
			t.Errorf("%s: picked %d, %v", name, got, ok)
		}
	}
}
