package safe

import "strings"

// Code returns text as a Markdown code span, from which it cannot break out.
func Code(text string) string {
	text, ticks := Line(text), Backticks(text, 1)
	if len(ticks) > 1 || text == "" {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Backticks returns a run of at least that many backticks, longer than any in text.
func Backticks(text string, least int) string {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
