package benchview

import (
	"fmt"
	"time"

	"patchpilot/benchmarks/results"
	"patchpilot/tools/domain"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

const (
	cellWidth     = 9
	narrowestName = 13
	detailRows    = 5
)

// marks tell the outcomes apart without colour too.
var marks = map[results.Outcome]struct {
	glyph string
	style text.Style
}{
	results.Repaired:  {"✓", text.Good},
	results.Overfit:   {"≈", text.Warn},
	results.Suggested: {"?", text.Warn},
	results.Failed:    {"✗", text.Bad},
	results.Broken:    {"!", text.Warn},
}

func (m *model) View() string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	_, area := m.Area.SplitTop(1)
	var detail string
	if area.H >= 3*detailRows {
		var below ui.Rect
		area, below = area.SplitTop(area.H - detailRows)
		detail = m.detail(below)
	}
	hints := append([]ui.Hint{{Key: "←↓↑→", Label: "choose"}}, bindings.Hints(m)...)
	return m.Compose(m.header(area.W), ui.Stack(m.progress(area.W), m.grid(area), detail), hints)
}

func (m *model) header(width int) text.Line {
	state, until := text.Of(text.Accent|text.Badge, " RUNNING "), time.Now()
	if !m.running() {
		state, until = text.Of(text.Good|text.Badge, " DONE "), m.ended
	}
	left := text.Of(text.Accent|text.Bold, " PatchPilot bench").Add(text.Plain, "  "+m.subject)
	return text.Spread(left, state.Add(text.Muted, fmt.Sprintf("  %s ", until.Sub(m.began).Round(time.Second))), width)
}

func (m *model) progress(width int) string {
	count := text.Format(text.Plain, "  %d/%d runs ", m.finished(), m.total())
	return ui.Progress(text.Space(1), text.Accent, m.finished(), m.total(), width-1-count.Width(), count)
}

// grid shows as many conditions as fit beside the names, and always the selected one.
func (m *model) grid(area ui.Rect) string {
	inner := area.Inner()
	shown := ui.Clamp((inner.W-2-narrowestName)/cellWidth, 1, len(m.conditions))
	first := max(0, m.column-shown+1)
	nameWidth := narrowestName
	for _, task := range m.tasks {
		nameWidth = max(nameWidth, min(len(task)+1, inner.W-2-shown*cellWidth))
	}
	line := func(name text.Line, cell func(column int) text.Line) text.Line {
		line := name.Tail(nameWidth).Fit(nameWidth)
		for column := first; column < first+shown; column++ {
			line = text.Join(line, cell(column))
		}
		return line
	}

	box := ui.Box{Rect: area, Focused: true, Title: "Runs", Foot: legend(), Head: []text.Line{
		text.Join(text.Space(2), line(nil, func(column int) text.Line { return padded(text.Of(text.Bold, m.conditions[column])) })),
		text.Join(text.Space(2), line(text.Of(text.Muted, "repaired"), m.tallyCell)),
	}}
	m.page = box.Body().H
	return m.cursor.View(box, len(m.tasks), func(row int) text.Line {
		pointer, style := "  ", text.Plain
		if row == m.cursor.Index {
			pointer, style = "› ", text.Bold
		}
		return text.Join(text.Of(text.Accent, pointer), line(text.Of(style, m.tasks[row]), func(column int) text.Line { return m.cell(row, column) }))
	})
}

func padded(content text.Line) text.Line { return text.Join(text.Space(1), content).Fit(cellWidth) }

func (m *model) tallyCell(column int) text.Line {
	repaired, measured := m.tally(column)
	return padded(text.Format(text.Muted, "%d/%d", repaired, measured))
}

func (m *model) cell(row, column int) text.Line {
	content := text.Of(text.Faint, "·")
	switch c := m.at(row, column); {
	case c.run != nil && !c.run.Measured():
		content = text.Of(text.Warn, marks[results.Broken].glyph)
	case c.run != nil:
		mark := marks[c.run.Outcome()]
		content = text.Of(mark.style, mark.glyph+" "+brief(c.run.Seconds))
	case !c.began.IsZero():
		content = text.Of(text.Accent, ui.Spinner()+" "+brief(time.Since(c.began).Seconds()))
	}
	if row == m.cursor.Index && column == m.column {
		return padded(content).Restyle(func(style text.Style) text.Style { return style.On(text.Selected) | text.Bold })
	}
	return padded(content)
}

func brief(seconds float64) string {
	if seconds < 10 {
		return fmt.Sprintf("%.1fs", seconds)
	}
	return fmt.Sprintf("%.0fs", seconds)
}

func legend() text.Line {
	var parts []text.Line
	for _, outcome := range []results.Outcome{results.Repaired, results.Suggested, results.Overfit, results.Failed, results.Broken} {
		parts = append(parts, text.Of(marks[outcome].style, marks[outcome].glyph).Add(text.Muted, " "+string(outcome)))
	}
	return text.Separated(text.Space(2), parts...)
}

func (m *model) detail(area ui.Rect) string {
	c, width := m.selected(), area.Inner().W-2
	var body []text.Line
	switch {
	case m.problem != "":
		body = text.Wrap(text.Bad, m.problem, width)
	case c.run != nil:
		outcome := c.run.Outcome()
		if outcome != results.Broken {
			body = append(body, effort(c.run))
		}
		body = append(body, text.Hang(text.Of(marks[outcome].style|text.Bold, string(outcome)+"  "), text.Plain, c.run.Reason(), width)...)
	case c.began.IsZero():
		body = text.Wrap(text.Muted, "Waiting for its turn.", width)
	default:
		body = text.Wrap(text.Muted, "Running. It can be replayed once it has finished.", width)
	}
	return ui.Box{Rect: area, Title: m.conditions[m.column], About: text.Of(text.Plain, m.tasks[m.cursor.Index])}.View(text.Indent(body)...)
}

func effort(run *results.Run) text.Line {
	return text.Format(text.Muted, "%s, %s, %s, %s, %s", brief(run.Seconds), domain.Count(run.Attempts, "attempt"),
		domain.Count(run.ToolCalls, "tool call"), domain.Count(run.Candidates, "candidate"), domain.Count(run.PromptTokens+run.ReplyTokens, "token"))
}
