package watchview

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// syntaxScreen shows where a file stops compiling. The person mends that in their editor.
type syntaxScreen struct {
	ui.Screen
	fault *domain.SyntaxError
}

var syntaxKeys = ui.KeyMap[*syntaxScreen]{{Bindings: []ui.Binding[*syntaxScreen]{
	{Keys: "q", Label: "quit", Cmd: ui.Quit[*syntaxScreen]},
}}}

func (s *syntaxScreen) Update(msg tea.Msg) tea.Cmd {
	s.Intercept(msg)
	return syntaxKeys.Handle(s, msg)
}

func (s *syntaxScreen) View() string {
	if s.fault == nil {
		return ""
	}
	header := text.Of(text.Accent|text.Bold, " PatchPilot").Add(text.Muted, "  Nothing is run or searched until this compiles.")
	box := ui.Box{Rect: s.Area, Title: "Syntax error", About: text.Of(text.Accent, s.fault.String())}
	return s.Compose(header, box.View(s.excerpt(box.Body())...), syntaxKeys.Hints(s))
}

// excerpt puts the faulty line in the middle, with the message under it.
func (s *syntaxScreen) excerpt(room ui.Rect) (rows []text.Line) {
	lines := strings.Split(strings.TrimSuffix(patch.Normalized(s.fault.Text), "\n"), "\n")
	at := ui.Clamp(s.fault.Line, 1, len(lines))
	for number := max(at-room.H/2+1, 1); number <= len(lines) && len(rows) < room.H; number++ {
		line, gutter := lines[number-1], text.Format(text.Faint, "%5d  ", number)
		if number != at {
			rows = append(rows, gutter.Add(text.Muted, text.Printable(line)))
			continue
		}
		before := []rune(line)
		before = before[:ui.Clamp(s.fault.Column-1, 0, len(before))]
		indent := gutter.Width() + text.Of(text.Plain, text.Printable(string(before))).Width()
		rows = append(rows, gutter.In(text.Bad|text.Bold).Add(text.Bold, text.Printable(line)), text.Space(min(indent, room.W-1)).Add(text.Bad|text.Bold, "^"))
		rows = append(rows, text.Hang(text.Space(gutter.Width()), text.Bad, s.fault.Message, room.W)...)
	}
	return rows
}
