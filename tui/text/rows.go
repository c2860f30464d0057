package text

import "strings"

// Pointed draws a row of a list, with a pointer if it is the selected one.
func Pointed(row Line, selected bool, width int) Line {
	if !selected {
		return Join(Space(1), row)
	}
	return Join(Of(Accent|Bold, "›"), row).Fit(width).On(Selected)
}

// Indent puts a blank cell before each row, to keep prose off the border.
func Indent(rows []Line) []Line {
	indented := make([]Line, len(rows))
	for i, row := range rows {
		indented[i] = Join(Space(1), row)
	}
	return indented
}

// Render returns lines as a view of exactly width cells.
func Render(width int, lines ...Line) string {
	rows := make([]string, len(lines))
	for y, line := range lines {
		rows[y] = line.Fit(width).Render()
	}
	return strings.Join(rows, "\n")
}

// Unwrapped is a width at which no line breaks, for text that is copied.
const Unwrapped = 1 << 20

// Unstyled returns lines as text to copy.
func Unstyled(lines []Line) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return out.String()
}
