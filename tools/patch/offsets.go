package patch

import "strings"

// LineStart returns the offset at which the line that holds an offset begins.
func LineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// LineEnd returns the offset of the \n that ends the line, or of the end of the text.
func LineEnd(text string, at int) int {
	line, _, _ := strings.Cut(text[at:], "\n")
	return at + len(line)
}

// Indent returns the spaces and tabs with which a line begins.
func Indent(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// Reindent replaces the indentation `from` with `to` on each line that has it.
func Reindent(lines, from, to string) string {
	parts := strings.Split(lines, "\n")
	for i, line := range parts {
		if rest, ok := strings.CutPrefix(line, from); ok && strings.TrimSpace(line) != "" {
			parts[i] = to + rest
		}
	}
	return strings.Join(parts, "\n")
}

// LineCount counts the lines of a text, whether or not the last one ends.
func LineCount(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}
