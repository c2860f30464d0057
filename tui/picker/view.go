package picker

import (
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// View implements tea.Model.
func (m *Model) View() string {
	header := text.Of(text.Accent|text.Bold, " PatchPilot  ").Add(text.Plain, "Pick a broken project and watch it being repaired.")
	left, right := m.Area.SplitLeft(ui.Clamp(m.Area.W*3/10, min(27, m.Area.W/2), 44))
	m.listBody = left.Inner()
	tasks := ui.Box{Rect: left, Focused: true, Title: "Tasks", About: text.Format(text.Muted, "%d of %d", m.list.Index()+1, m.list.Len())}
	hints := Keys.Hints(m)
	if m.filtering {
		tasks.About = text.Join(text.Of(text.Accent, "/"), m.list.Query.Line("", m.listBody.W-13))
		hints = []ui.Hint{{Key: "enter", Label: "repair it"}, {Key: "↑↓", Label: "move"}, {Key: "esc", Label: "show all"}}
	}
	goal := text.Indent(text.Wrap(text.Plain, m.current().Goal, right.W-4))
	top, rest := right.SplitTop(ui.Clamp(len(goal), 2, right.H/3) + 2)
	about := ui.Stack(ui.Box{Rect: top, Title: m.current().Title}.View(goal...), m.filesView(rest))
	return m.Compose(header, ui.Beside(m.list.View(tasks), about), hints)
}

var difficultyInks = map[string]text.Style{"easy": text.Good, "medium": text.Warn, "hard": text.Bad}

func (m *Model) row(index int) text.Line {
	demo := m.demos[index]
	return text.Spread(text.Of(text.Plain, demo.ID), text.Of(difficultyInks[demo.Difficulty], demo.Difficulty), m.listBody.W-2)
}

// filesView shows the selected file, and under it the last one, a test, if there is room for both.
func (m *Model) filesView(area ui.Rect) string {
	files := m.current().Files
	if len(files) == 0 {
		return ui.Box{Rect: area}.View()
	}
	var test string
	if last := len(files) - 1; area.H >= 30 && m.file != last {
		var below ui.Rect
		area, below = area.SplitTop(area.H * 55 / 100)
		test = new(ui.Viewport).View(ui.Box{Rect: below, Title: files[last].Path}, m.numbered(files[last]))
	}
	box := ui.Box{Rect: area, Title: files[m.file].Path, About: text.Format(text.Muted, "file %d of %d", m.file+1, len(files))}
	return ui.Stack(m.preview.View(box, m.numbered(files[m.file])), test)
}

func (m *Model) numbered(file File) []text.Line {
	document := m.cache.Open(file.Path, m.current().ID+"/"+file.Path, file.Text)
	rows := make([]text.Line, document.Len())
	for i := range rows {
		rows[i] = document.Numbered(i + 1)
	}
	return text.Indent(rows)
}
