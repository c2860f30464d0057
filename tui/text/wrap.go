package text

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"patchpilot/tools/safe"
)

// Printable returns text as it is shown: harmless, and with spaces for tabs.
func Printable(s string) string { return strings.ReplaceAll(safe.Text(s), "\t", "    ") }

// Wrap breaks text into lines of at most width cells.
func Wrap(style Style, s string, width int) []Line {
	if s == "" {
		return nil
	}
	width = max(width, 1)
	var lines []Line
	for paragraph := range strings.SplitSeq(strings.TrimRight(Printable(s), "\n"), "\n") {
		if len(paragraph) > width {
			paragraph = ansi.Wrap(paragraph, width, "")
		}
		for line := range strings.SplitSeq(paragraph, "\n") {
			lines = append(lines, Of(style, line))
		}
	}
	return lines
}

// Hang wraps text to the right of a label. Without text there is no label either.
func Hang(label Line, style Style, s string, width int) []Line {
	lines := Wrap(style, s, width-label.Width())
	for i := range lines {
		lines[i] = Join(label, lines[i])
		label = Space(label.Width())
	}
	return lines
}

// Field is Hang for the rows of a table of facts.
func Field(name string, style Style, s string, width int) []Line {
	return Hang(Format(Muted, "%-9s ", name), style, s, width)
}

// Fold breaks a line into pieces of at most width cells, losing nothing. There is at least one.
func (l Line) Fold(width int) []Line {
	if l.Width() <= width {
		return []Line{l}
	}
	var pieces []Line
	var piece Line
	used := 0
	for _, s := range l {
		start, cells := 0, 0
		for at := 0; at < len(s.text); {
			cluster, size := ansi.FirstGraphemeCluster(s.text[at:], ansi.GraphemeWidth)
			if used+size > width && used > 0 {
				pieces = append(pieces, append(piece, span{s.text[start:at], cells, s.style}))
				piece, used, start, cells = nil, 0, at, 0
			}
			at, used, cells = at+len(cluster), used+size, cells+size
		}
		piece = append(piece, span{s.text[start:], cells, s.style})
	}
	return append(pieces, piece)
}
