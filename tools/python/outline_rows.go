package python

import (
	"slices"
	"strings"
)

// Row is a line of source. A string that spans lines stays within one row, so that indenting a
// row never changes a string. Indent, Code and Comment together are its exact text.
type Row struct {
	Line    int
	Indent  string
	Code    string
	Comment string // with the spaces before it; or only those spaces
	Tokens  []string
}

func (r Row) String() string { return r.Indent + r.Code + r.Comment + "\n" }

// Remark returns the row's comment without the space around it.
func (r Row) Remark() string { return strings.TrimSpace(r.Comment) }

// Blank reports whether the row holds nothing but spaces.
func (r Row) Blank() bool { return r.Code+r.Remark() == "" }

// Continued reports whether the row ends in a backslash.
func (r Row) Continued() bool { return strings.HasSuffix(r.Code, "\\") }

func (r Row) lastLine() int { return r.Line + strings.Count(strings.TrimSuffix(r.Code, "\n"), "\n") }

// IndentWidth measures an indent as Python does, near enough.
func IndentWidth(indent string) int { return len(indent) + 7*strings.Count(indent, "\t") }

func splitRows(text string) []Row {
	var rows []Row
	for line := 1; text != ""; {
		var row Row
		row, text = cutRow(text)
		row.Line = line
		rows, line = append(rows, row), row.lastLine()+1
	}
	return rows
}

func cutRow(text string) (row Row, rest string) {
	start := strings.TrimLeft(text, blanks)
	row.Indent = text[:len(text)-len(start)]
	for rest = start; ; {
		next := strings.TrimLeft(rest, blanks)
		if next == "" || next[0] == '\n' || next[0] == '#' {
			break
		}
		if next[0] == '\\' {
			rest = next[1:]
			continue
		}
		length := TokenLength(next)
		row.Tokens, rest = append(row.Tokens, next[:length]), next[length:]
	}
	row.Code = start[:len(start)-len(rest)]
	row.Comment, rest, _ = strings.Cut(rest, "\n")
	return row, rest
}

// statementOnly holds the words that cannot be inside brackets, and so end a bracket that was left open.
var statementOnly = strings.Fields("def class return import while try elif except finally raise with assert pass break continue")

// statementLength counts the rows of the statement that rows begin with.
func statementLength(rows []Row) int {
	depth := 0
	for i, row := range rows {
		if depth > 0 && len(row.Tokens) > 0 && slices.Contains(statementOnly, row.Tokens[0]) {
			return withCode(rows[:i])
		}
		for _, token := range row.Tokens {
			depth += Nesting(token)
		}
		if depth <= 0 && !row.Continued() {
			return i + 1
		}
	}
	return withCode(rows)
}

// withCode counts the rows up to the last that holds code.
func withCode(rows []Row) int {
	n := len(rows)
	for rows[n-1].Code == "" {
		n--
	}
	return n
}
