package ui

import (
	"strings"

	"github.com/charmbracelet/lipgloss"

	"patchpilot/tui/text"
)

// Box is a border with a title. The one with the focus is heavy, so that it needs no colour.
type Box struct {
	Rect
	Focused    bool
	Title      string
	About      text.Line   // follows the title
	Foot, Hint text.Line   // go in the lower border
	Head       []text.Line // rows that stay above the body as it scrolls
}

// Body is the room inside the border and under the head.
func (b Box) Body() Rect {
	_, body := b.Inner().SplitTop(len(b.Head))
	return body
}

// View draws the box around as many of the lines as fit.
func (b Box) View(lines ...text.Line) string {
	return b.around(text.Render(b.Body().W, lines...), 0, 0)
}

// around draws the box around a view of the rows from top on. A scroll bar shows if total rows do not fit.
func (b Box) around(body string, top, total int) string {
	if b.W < 2 || b.H < 2 {
		return ""
	}
	border, ink, titleInk, thumb := lipgloss.RoundedBorder(), text.Faint, text.Plain, "┃"
	if b.Focused {
		border, ink, titleInk, thumb = lipgloss.ThickBorder(), text.Accent, text.Accent, "█"
	}
	inner := b.Inner()
	rule := func(width int) text.Line { return text.Repeat(ink, []rune(border.Top)[0], width) }
	title := label(text.Of(titleInk|text.Bold, b.Title), b.About, inner.W-2)
	foot := label(b.Foot, b.Hint, inner.W-2)

	out := []string{text.Join(text.Of(ink, border.TopLeft), rule(1), title, rule(inner.W-1-title.Width())).Add(ink, border.TopRight).Render()}
	side, bar, blank := text.Of(ink, border.Left).Render(), text.Of(ink, thumb).Render(), strings.Repeat(" ", inner.W)
	first, last := scrollBar(top, total+len(b.Head), inner.H)
	rows := strings.Split(Stack(text.Render(inner.W, b.Head...), body), "\n")
	for y := range inner.H {
		row, right := blank, side
		if y < len(rows) && rows[y] != "" {
			row = rows[y]
		}
		if y >= first && y < last {
			right = bar
		}
		out = append(out, "\n", side, row, right)
	}
	bottom := text.Join(text.Of(ink, border.BottomLeft), rule(inner.W-1-foot.Width()), foot, rule(1)).Add(ink, border.BottomRight)
	return strings.Join(append(out, "\n", bottom.Render()), "")
}

func label(first, second text.Line, width int) text.Line {
	both := text.Separated(text.Space(2), first, second)
	if len(both) == 0 || width < 3 {
		return nil
	}
	return text.Join(text.Space(1), both.Shorten(width-2), text.Space(1))
}

func scrollBar(top, total, height int) (first, last int) {
	if total <= height {
		return 0, 0
	}
	size := max(1, height*height/total)
	first = min(top, total-height) * (height - size) / (total - height)
	return first, first + size
}
