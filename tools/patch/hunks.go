package patch

import (
	"slices"
	"strings"
)

// Hunk is one run of changed lines, without context. The lines keep their endings.
type Hunk struct {
	Line    int // where Old starts in the text before, from 1; an insertion goes before this line
	NewLine int // where New starts in the text after
	Old     []string
	New     []string
}

// Hunks lists the differences between two texts, in order.
func Hunks(before, after string) []Hunk {
	// An edit is small beside its file, so most of the work is saved by not splitting the rest.
	head, tail := commonLines(before, after)
	first := lineNumber(before, head)
	a, b := splitLines(before[head:len(before)-tail]), splitLines(after[head:len(after)-tail])
	var hunks []Hunk
	for _, d := range differences(a, b) {
		hunks = append(hunks, Hunk{
			Line: first + d.Start, Old: slices.Clip(a[d.Start:d.End]),
			NewLine: first + d.ReplStart, New: slices.Clip(b[d.ReplStart:d.ReplEnd]),
		})
	}
	return hunks
}

// commonLines measures, in bytes, the whole lines that a and b share at their head and their tail.
func commonLines(a, b string) (head, tail int) {
	head = LineStart(a, CommonPrefix(a, b))
	tail = longest(min(len(a), len(b))-head, func(from, to int) bool {
		return a[len(a)-to:len(a)-from] == b[len(b)-to:len(b)-from]
	})
	_, whole, _ := strings.Cut(a[len(a)-tail:], "\n")
	return head, len(whole)
}

// CommonPrefix measures, in bytes, what a and b share at their start.
func CommonPrefix(a, b string) int {
	return longest(min(len(a), len(b)), func(from, to int) bool { return a[from:to] == b[from:to] })
}

// longest finds the greatest n up to limit for which same(0, n) holds, in large strides first.
func longest(limit int, same func(from, to int) bool) int {
	n := 0
	for _, stride := range [...]int{512, 1} {
		for n+stride <= limit && same(n, n+stride) {
			n += stride
		}
	}
	return n
}

// Take applies some of the hunks that Hunks found for before.
func Take(before string, hunks []Hunk) string {
	lines := splitLines(before)
	var taken []string
	done := 0
	for _, hunk := range slices.SortedFunc(slices.Values(hunks), func(a, b Hunk) int { return a.Line - b.Line }) {
		taken = append(append(taken, lines[done:hunk.Line-1]...), hunk.New...)
		done = hunk.Line - 1 + len(hunk.Old)
	}
	return strings.Join(append(taken, lines[done:]...), "")
}
