package code

import (
	"fmt"

	"patchpilot/tui/text"
)

// DiffOptions is how a diff is drawn.
type DiffOptions struct {
	Width      int
	Context    int // unchanged lines around each hunk
	SideBySide bool
	Choosing   bool // hunks can be left out, so each has a tick box

	untitled bool // no hunk has a heading
}

// side is how one kind of line is drawn.
type side struct {
	sign             string
	ink, paper, word text.Style
}

var (
	unchanged = side{"  ", text.Faint, 0, 0}
	removed   = side{"- ", text.Bad, text.Removed, text.RemovedWord}
	added     = side{"+ ", text.Good, text.Added, text.AddedWord}
)

// Rows draws the diff, and returns the row at which each hunk starts.
func (d *Diff) Rows(options DiffOptions) (rows []text.Line, starts []int) {
	shown := 0 // the last line of the old text that has been drawn
	for i, h := range d.hunks {
		if i == 0 || d.hunks[i-1].file.Path != h.file.Path {
			shown = 0
		}
		options := options
		if h.bare {
			options.Context = 0
		}
		end := h.Line + len(h.Old)
		last := min(end+options.Context-1, h.file.Before.Len())
		if i+1 < len(d.hunks) && d.hunks[i+1].file.Path == h.file.Path {
			last = min(last, d.hunks[i+1].Line-1)
		}
		starts = append(starts, len(rows))
		if len(d.hunks) > 1 && !options.untitled || d.history {
			rows = append(rows, d.heading(i, options))
		}
		rows = append(rows, h.context(max(h.Line-options.Context, shown+1), h.Line-1, h.NewLine-h.Line, options)...)
		rows = append(rows, h.changes(options)...)
		rows = append(rows, h.context(end, last, h.NewLine+len(h.New)-end, options)...)
		shown = last
	}
	return rows, starts
}

func (d *Diff) heading(index int, options DiffOptions) text.Line {
	h := d.hunks[index]
	line := text.Format(text.Accent, "hunk %d of %d  ", index+1, len(d.hunks)).Add(text.Muted, h.file.Path)
	switch place := fmt.Sprintf("%s:%d", h.file.Path, h.NewLine); {
	case h.guilty:
		line = text.Of(text.Bad|text.Bold, "● guilty  ").Add(text.Bold, place)
	case d.history:
		line = text.Of(text.Muted, "○ "+place)
	case h.leftOut:
		line = text.Join(text.Of(text.Warn|text.Bold, "[ ] left out  "), line)
	case options.Choosing:
		line = text.Join(text.Of(text.Good, "[✓] "), line)
	}
	return text.Pointed(line, index == d.Selected, options.Width)
}

func (h hunk) context(first, last, shift int, options DiffOptions) (rows []text.Line) {
	for number := first; number <= last; number++ {
		if !options.SideBySide {
			rows = append(rows, h.line(h.file.Before, number, unchanged, nil, options.Width)...)
			continue
		}
		left, right := halves(options.Width)
		rows = append(rows, beside(h.line(h.file.Before, number, unchanged, nil, left), h.line(h.file.After, number+shift, unchanged, nil, right), left)...)
	}
	return rows
}

func (h hunk) changes(options DiffOptions) []text.Line {
	left, right := options.Width, options.Width
	if options.SideBySide {
		left, right = halves(options.Width)
	}
	var before, after []text.Line
	for i := range h.Old {
		before = append(before, h.line(h.file.Before, h.Line+i, removed, h.oldWords, left)...)
	}
	for i := range h.New {
		after = append(after, h.line(h.file.After, h.NewLine+i, added, h.newWords, right)...)
	}
	if options.SideBySide {
		return beside(before, after, left)
	}
	return append(before, after...)
}

// line draws one line. A changed line is folded, never cut: all of a patch must be seen to be approved.
func (h hunk) line(document *Document, number int, kind side, changed marks, width int) (rows []text.Line) {
	gutter := text.Join(text.Space(1), document.Number(kind.ink, number)).Add(kind.ink|text.Bold, kind.sign)
	content := document.Line(number)
	if kind == unchanged {
		return []text.Line{text.Join(gutter, content)}
	}
	for _, at := range changed[number] {
		content = content.Mark(at[0], at[1], kind.word|text.Bold)
	}
	for _, piece := range content.Fold(width - gutter.Width()) {
		row := text.Join(gutter, piece).Fit(width).On(kind.paper)
		if h.leftOut {
			row = row.In(text.Faint)
		}
		rows = append(rows, row)
		gutter = text.Space(gutter.Width()-2).Add(kind.ink, "↪ ")
	}
	return rows
}

func halves(width int) (left, right int) { return (width - 1) / 2, width / 2 }

func beside(left, right []text.Line, leftWidth int) []text.Line {
	rows := make([]text.Line, max(len(left), len(right)))
	for i := range rows {
		if i < len(left) {
			rows[i] = left[i]
		}
		rows[i] = rows[i].Fit(leftWidth).Add(text.Faint, "│")
		if i < len(right) {
			rows[i] = text.Join(rows[i], right[i])
		}
	}
	return rows
}
