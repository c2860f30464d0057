// Package text is styled text measured in terminal cells. A Line can only be made from strings that
// have been made safe, so nothing from a project or a model reaches the terminal as a control sequence.
package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"patchpilot/tools/safe"
)

type span struct {
	text  string
	width int
	style Style
}

// Line is one row of styled text. Its methods leave it as it is and return a new one.
type Line []span

// longest bounds, in bytes, what a span keeps of its text, so that a huge line costs no more than a wide one.
const longest = 32 << 10

// Of returns text in one style.
func Of(style Style, s string) Line {
	s = s[:min(len(s), longest)]
	if s == "" {
		return nil
	}
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return Line{{s, len(s), style}}
	}
	s = safe.Line(s)
	return Line{{s, ansi.StringWidth(s), style}}
}

// Format is Of for a format and its arguments.
func Format(style Style, format string, args ...any) Line {
	return Of(style, fmt.Sprintf(format, args...))
}

// Repeat returns a one-cell glyph of our own, width times.
func Repeat(style Style, glyph rune, width int) Line {
	if width <= 0 {
		return nil
	}
	return Line{{strings.Repeat(string(glyph), width), width, style}}
}

// Space returns blank cells.
func Space(width int) Line { return Repeat(Plain, ' ', width) }

// Join puts lines side by side.
func Join(parts ...Line) Line { return slices.Concat(parts...) }

// Separated joins the parts that are not empty, with a separator between them.
func Separated(separator Line, parts ...Line) Line {
	var joined Line
	for _, part := range parts {
		if len(joined) > 0 && len(part) > 0 {
			joined = append(joined, separator...)
		}
		joined = append(joined, part...)
	}
	return joined
}

// Spread puts left and right at the two ends of width cells. Left gives way first.
func Spread(left, right Line, width int) Line {
	right = right.Shorten(width)
	room := width - right.Width()
	if len(right) > 0 {
		left = left.Shorten(room - 1)
	}
	return Join(left.Fit(room), right)
}

// Add returns the line with more text at its end.
func (l Line) Add(style Style, s string) Line { return Join(l, Of(style, s)) }

// Width is the number of cells that the line takes.
func (l Line) Width() int {
	width := 0
	for _, s := range l {
		width += s.width
	}
	return width
}

// Cut returns the cells in [from, to). Half of a wide character becomes a space.
func (l Line) Cut(from, to int) Line {
	cut := make(Line, 0, len(l))
	for _, s := range l {
		if first, last := max(from, 0), min(to, s.width); first < last {
			cut = append(cut, s.cut(first, last))
		}
		from, to = from-s.width, to-s.width
	}
	return cut
}

func (s span) cut(from, to int) span {
	switch {
	case to-from == s.width:
		return s
	case len(s.text) == s.width:
		return span{s.text[from:to], to - from, s.style}
	}
	var kept strings.Builder
	for rest, at := s.text, 0; rest != "" && at < to; {
		cluster, width := ansi.FirstGraphemeCluster(rest, ansi.GraphemeWidth)
		if at >= from && at+width <= to {
			kept.WriteString(cluster)
		} else if inside := min(at+width, to) - max(at, from); inside > 0 {
			kept.WriteString(strings.Repeat(" ", inside))
		}
		rest, at = rest[len(cluster):], at+width
	}
	return span{kept.String(), to - from, s.style}
}

// Shorten ends a line that is wider than width with an ellipsis.
func (l Line) Shorten(width int) Line {
	if l.Width() <= width {
		return l
	}
	return Join(l.Cut(0, width-1), Repeat(Muted, '…', min(width, 1)))
}

// Tail is Shorten for text whose end matters most, such as a path.
func (l Line) Tail(width int) Line {
	whole := l.Width()
	if whole <= width {
		return l
	}
	return Join(Repeat(Muted, '…', min(width, 1)), l.Cut(whole-width+1, whole))
}

// Fit shortens or pads the line to exactly width cells.
func (l Line) Fit(width int) Line {
	l = l.Shorten(width)
	return Join(l, Space(width-l.Width()))
}

// Restyle changes the style of every span.
func (l Line) Restyle(change func(Style) Style) Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].style = change(l[i].style)
	}
	return l
}

// On puts a paper behind whatever has none.
func (l Line) On(paper Style) Line {
	return l.Restyle(func(style Style) Style { return style.On(paper) })
}

// In returns the same text in one style.
func (l Line) In(style Style) Line {
	return l.Restyle(func(Style) Style { return style })
}

// Mark gives a style to the bytes in [from, to) of String.
func (l Line) Mark(from, to int, style Style) Line {
	plain := l.String()
	first, last := ansi.StringWidth(plain[:min(from, len(plain))]), ansi.StringWidth(plain[:min(to, len(plain))])
	return Join(l.Cut(0, first), l.Cut(first, last).In(style), l.Cut(last, l.Width()))
}

// String returns the text without its styles.
func (l Line) String() string {
	var plain strings.Builder
	for _, s := range l {
		plain.WriteString(s.text)
	}
	return plain.String()
}

// Render returns the line as a terminal takes it.
func (l Line) Render() string {
	var out strings.Builder
	out.Grow(l.Width() + 32*len(l))
	for i, s := range l {
		start, end := s.style.escapes()
		if i == 0 || l[i-1].style != s.style {
			out.WriteString(start)
		}
		out.WriteString(s.text)
		if i == len(l)-1 || l[i+1].style != s.style {
			out.WriteString(end)
		}
	}
	return out.String()
}
