package code

import (
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
)

// NewChange shows hunks of the project's history, which come in order. Today returns a file with
// them in it, or nil, and then they are drawn without the lines around them.
func NewChange(hunks []domain.Hunk, today func(path string) *Document, cache *Cache) *Diff {
	d := &Diff{history: true}
	for len(hunks) > 0 {
		path, count := hunks[0].Path, 1
		for count < len(hunks) && hunks[count].Path == path {
			count++
		}
		d.addHistory(hunks[:count], today(path), cache)
		hunks = hunks[count:]
	}
	return d
}

// A trace is a file, so a hunk's line can be any number.
const lastLine = 1 << 20

// addHistory rebuilds both sides of one file around its hunks.
func (d *Diff) addHistory(hunks []domain.Hunk, today *Document, cache *Cache) {
	var before, after []string
	keepUntil := func(line int) {
		for len(after)+1 < min(line, lastLine) {
			kept := "\n"
			if today != nil {
				kept = today.Text(len(after)+1) + "\n"
			}
			before, after = append(before, kept), append(after, kept)
		}
	}
	first := len(d.hunks)
	for _, h := range hunks {
		keepUntil(h.Line)
		lines := patch.Hunk{Line: len(before) + 1, NewLine: len(after) + 1, Old: wholeLines(h.Old), New: wholeLines(h.New)}
		before, after = append(before, lines.Old...), append(after, lines.New...)
		d.hunks = append(d.hunks, hunk{Hunk: lines, guilty: h.Guilty, bare: today == nil})
	}
	if today != nil {
		keepUntil(today.Len() + 1)
	}
	open := func(lines []string) *Document {
		content := strings.Join(lines, "")
		return cache.Open(hunks[0].Path, content, content)
	}
	file := File{Path: hunks[0].Path, Before: open(before), After: open(after)}
	d.Files = append(d.Files, file)
	for i := first; i < len(d.hunks); i++ {
		d.hunks[i].file = file
		d.hunks[i].markWords()
	}
}

func wholeLines(s string) []string {
	if s == "" {
		return nil
	}
	return slices.Collect(strings.Lines(strings.TrimSuffix(s, "\n") + "\n"))
}
