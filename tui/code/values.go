package code

import "patchpilot/tui/text"

// Mismatch draws what a test got against what it expected, as a diff from the one to the other.
func Mismatch(actual, expected string, width, context int) (rows []text.Line) {
	before, after := newDocument(nil, "", actual+"\n"), newDocument(nil, "", expected+"\n")
	before.unnumbered, after.unnumbered = true, true
	diff := NewDiff([]File{{Before: before, After: after}})
	rows, _ = diff.Rows(DiffOptions{Width: width, Context: context, untitled: true})
	return rows
}

// MismatchKey says which side is which.
func MismatchKey() text.Line {
	return text.Of(removed.ink|text.Bold, "- actual").Add(text.Plain, "  ").Add(added.ink|text.Bold, "+ expected")
}
