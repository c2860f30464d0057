// Package patch edits text and writes and reads unified diffs, without disturbing a byte outside
// the change. Start with Apply and Diff. All functions are pure.
//
// Lines are counted as Python counts them: they end at \n, \r\n or a lone \r, and not at a form
// feed or U+2028. Only diffs count as git does, by \n alone.
package patch

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

var toNewlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Normalized returns text with every line ending written as \n.
func Normalized(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return toNewlines.Replace(text)
}

// lineLength is the length of text's first line, with its ending.
func lineLength(text string) int {
	// Looking in a window keeps a file of lone \r from costing a whole scan for each line.
	const window = 256
	for from := 0; from < len(text); from += window {
		part := text[from:min(from+window, len(text))]
		newline := strings.IndexByte(part, '\n')
		if newline >= 0 {
			part = part[:newline]
		}
		if cr := strings.IndexByte(part, '\r'); cr >= 0 {
			return from + cr + len(endingAt(text, from+cr))
		}
		if newline >= 0 {
			return from + newline + 1
		}
	}
	return len(text)
}

// endingAt returns the line ending that starts at offset, if one does.
func endingAt(text string, offset int) string {
	for _, ending := range [...]string{"\n", "\r\n", "\r"} {
		if strings.HasPrefix(text[offset:], ending) {
			return ending
		}
	}
	return ""
}

// endingNear is the ending for new lines at offset: that of the line there, or else the last one.
func endingNear(text string, offset int) string {
	through := text[:offset+lineLength(text[offset:])]
	last := strings.LastIndexAny(through, "\r\n")
	switch {
	case last < 0:
		return "\n"
	case strings.HasSuffix(through[:last+1], "\r\n"):
		return "\r\n"
	}
	return through[last : last+1]
}

func endsLine(text string) bool {
	return strings.HasSuffix(text, "\n") || strings.HasSuffix(text, "\r")
}

// splitLines cuts text into lines that keep their endings.
func splitLines(text string) []string {
	lines := make([]string, 0, strings.Count(text, "\n")+1)
	for text != "" {
		n := lineLength(text)
		lines, text = append(lines, text[:n]), text[n:]
	}
	return lines
}

// gitLines cuts text at \n alone.
func gitLines(text string) []string { return slices.Collect(strings.Lines(text)) }

// lineOffset is the offset of a line. The line after the last starts at the end of the text.
func lineOffset(text string, line int) (offset int, ok bool) {
	for ; line > 1; line-- {
		if offset == len(text) {
			return 0, false
		}
		offset += lineLength(text[offset:])
	}
	return offset, line == 1
}

// lineNumber is the number of the line that holds offset.
func lineNumber(text string, offset int) int {
	return strings.Count(Normalized(text[:offset]), "\n") + 1
}

// differences lists the runs of lines in which a and b differ.
func differences(a, b []string) []lcs.Diff {
	const passes = 100
	return refine(a, b, lcs.Diff{End: len(a), ReplEnd: len(b)}, passes)
}

// refine looks again at what one pass leaves: the library stops after a hundred differences and
// returns the rest as one.
func refine(a, b []string, within lcs.Diff, passes int) []lcs.Diff {
	var all []lcs.Diff
	for _, d := range lcs.DiffLines(a[within.Start:within.End], b[within.ReplStart:within.ReplEnd]) {
		d.Start, d.End = d.Start+within.Start, d.End+within.Start
		d.ReplStart, d.ReplEnd = d.ReplStart+within.ReplStart, d.ReplEnd+within.ReplStart
		if d == within || passes == 0 || d.Start == d.End || d.ReplStart == d.ReplEnd {
			all = append(all, d)
		} else {
			all = append(all, refine(a, b, d, passes-1)...)
		}
	}
	return all
}
