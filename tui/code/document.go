package code

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"patchpilot/tools/patch"
	"patchpilot/tui/text"
)

// A chunk ends at a definition, where a lexer can start afresh, unless none comes for too long.
const (
	shortestChunk = 40
	longestChunk  = 600
	longestLine   = 4000 // bytes that are shown
)

// Document is a file as lines, which count from 1.
type Document struct {
	// Content is the whole file.
	Content string

	wanted chan<- *chunk
	lines  []string
	chunks []*chunk

	unnumbered bool // it is a value, not a file
}

type chunk struct {
	name     string
	first    int
	lines    []string
	coloured []text.Line
	queued   bool
}

func newDocument(wanted chan<- *chunk, name, content string) *Document {
	d := &Document{Content: content, wanted: wanted}
	// Lines end where Python and the diff take them to, which includes a lone carriage return.
	if content = patch.Normalized(strings.TrimPrefix(content, "\ufeff")); content != "" {
		d.lines = strings.Split(strings.TrimSuffix(content, "\n"), "\n")
	}
	start := 0
	for end := 1; end <= len(d.lines); end++ {
		if size := end - start; end == len(d.lines) || size >= longestChunk || size >= shortestChunk && defines(d.lines[end]) {
			d.chunks = append(d.chunks, &chunk{name: name, first: start + 1, lines: d.lines[start:end]})
			start = end
		}
	}
	return d
}

func defines(line string) bool {
	line = strings.TrimPrefix(line, "    ")
	return strings.HasPrefix(line, "def ") || strings.HasPrefix(line, "class ")
}

func shown(line string) string {
	if len(line) > longestLine {
		line = fmt.Sprintf("%s… and %d more bytes", line[:longestLine], len(line)-longestLine)
	}
	return text.Printable(line)
}

// Len is the number of lines.
func (d *Document) Len() int { return len(d.lines) }

// Text returns a line as it is in the file, or "" if there is no such line.
func (d *Document) Text(number int) string {
	if number < 1 || number > len(d.lines) {
		return ""
	}
	return d.lines[number-1]
}

// Line returns a line to draw. It is plain until the cache has coloured it.
func (d *Document) Line(number int) text.Line {
	if number < 1 || number > len(d.lines) {
		return nil
	}
	after, _ := slices.BinarySearchFunc(d.chunks, number+1, func(c *chunk, line int) int { return c.first - line })
	part := d.chunks[after-1]
	if part.coloured != nil {
		return part.coloured[number-part.first]
	}
	if !part.queued && len(d.wanted) < cap(d.wanted) {
		part.queued = true
		d.wanted <- part
	}
	return text.Of(text.Plain, shown(d.lines[number-1]))
}

// Number draws a line's number, as wide as the document's largest.
func (d *Document) Number(style text.Style, number int) text.Line {
	if d.unnumbered {
		return nil
	}
	return text.Format(style, "%*d ", max(len(strconv.Itoa(len(d.lines))), 2), number)
}

// Numbered draws a line after its number.
func (d *Document) Numbered(number int) text.Line {
	return text.Join(d.Number(text.Faint, number), text.Space(1), d.Line(number))
}

// Query is text to search for. Its case matters only if it has a capital.
type Query struct {
	Text    string
	anyCase bool
	pattern *regexp.Regexp
}

// NewQuery prepares a search.
func NewQuery(s string) Query {
	pattern := regexp.QuoteMeta(strings.ToValidUTF8(s, ""))
	anyCase := s == strings.ToLower(s)
	if anyCase {
		pattern = "(?i)" + pattern
	}
	return Query{s, anyCase, regexp.MustCompile(pattern)}
}

// Highlight marks the matches in a line.
func (q Query) Highlight(line text.Line) text.Line {
	if q.Text == "" {
		return line
	}
	for _, match := range q.pattern.FindAllStringIndex(line.String(), 20) {
		line = line.Mark(match[0], match[1], text.Match|text.Bold)
	}
	return line
}

// Matches reports whether a text holds the query.
func (q Query) Matches(s string) bool {
	if q.anyCase {
		s = strings.ToLower(s)
	}
	return strings.Contains(s, q.Text)
}

// Find returns the numbers of the lines that match.
func (d *Document) Find(q Query) []int {
	var found []int
	for i, line := range d.lines {
		if q.Matches(line) {
			found = append(found, i+1)
		}
	}
	return found
}
