package code

import (
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
)

// File is one file before and after a patch.
type File struct {
	Path          string
	Before, After *Document
}

type hunk struct {
	patch.Hunk
	file               File
	oldWords, newWords marks
	leftOut            bool
	guilty             bool
	bare               bool // the lines around it are not known
}

// marks are the changed bytes of each line, by line number.
type marks map[int][][2]int

// Diff is a patch as hunks, of which one is selected and any can be left out.
type Diff struct {
	Files    []File
	Selected int
	hunks    []hunk
	history  bool // the hunks are a past change, not a patch
}

// NewDiff compares files.
func NewDiff(files []File) *Diff {
	d := &Diff{Files: files}
	for _, file := range files {
		for _, found := range patch.Hunks(file.Before.Content, file.After.Content) {
			h := hunk{Hunk: found, file: file}
			h.markWords()
			d.hunks = append(d.hunks, h)
		}
	}
	return d
}

// Len is the number of hunks.
func (d *Diff) Len() int { return len(d.hunks) }

// Place is where the selected hunk is in the text before the patch, and in the text after it.
func (d *Diff) Place() (before, after domain.Place) {
	if d.Len() == 0 {
		return before, after
	}
	h := d.hunks[d.Selected]
	return domain.Place{Path: h.file.Path, Line: h.Line}, domain.Place{Path: h.file.Path, Line: h.NewLine}
}

// Select moves the selection, around the ends.
func (d *Diff) Select(delta int) { d.Selected = (d.Selected + delta + d.Len()) % d.Len() }

// Toggle leaves the selected hunk out, or takes it again.
func (d *Diff) Toggle() { d.hunks[d.Selected].leftOut = !d.hunks[d.Selected].leftOut }

// Taken is the number of hunks that are not left out.
func (d *Diff) Taken() int {
	taken := 0
	for _, h := range d.hunks {
		if !h.leftOut {
			taken++
		}
	}
	return taken
}

// Texts returns, by path, each file that the taken hunks change.
func (d *Diff) Texts() map[string]string {
	texts := map[string]string{}
	for _, file := range d.Files {
		var taken []patch.Hunk
		for _, h := range d.hunks {
			if h.file.Path == file.Path && !h.leftOut {
				taken = append(taken, h.Hunk)
			}
		}
		if len(taken) > 0 {
			texts[file.Path] = patch.Take(file.Before.Content, taken)
		}
	}
	return texts
}

// Unified returns the whole patch as text to copy.
func (d *Diff) Unified() string {
	changes := make([]patch.Change, len(d.Files))
	for i, file := range d.Files {
		changes[i] = patch.Change{Path: file.Path, After: []byte(file.After.Content)}
		if file.Before.Content != "" {
			changes[i].Before = []byte(file.Before.Content)
		}
	}
	return string(patch.Diff(changes))
}

var word = regexp.MustCompile(`\d+\.\d+|[\pL\pN_]+|[-+*/%<>=!&|^~]+|\s+|.`)

// A longer hunk is a rewrite, in which marked words would be noise.
const longestMarked = 40

type words struct {
	texts []string
	lines []int
	bytes [][2]int
}

func split(document *Document, first, count int) (w words) {
	for number := first; number < first+count; number++ {
		line := document.Line(number).String()
		for _, at := range word.FindAllStringIndex(line, -1) {
			w.texts, w.lines, w.bytes = append(w.texts, line[at[0]:at[1]]), append(w.lines, number), append(w.bytes, [2]int(at))
		}
	}
	return w
}

// mark records the words in [from, to), joining neighbours, and returns how many are not blank.
func (w words) mark(into marks, from, to int) (marked int) {
	for i := from; i < to; i++ {
		line := into[w.lines[i]]
		if n := len(line); n > 0 && line[n-1][1] == w.bytes[i][0] {
			line[n-1][1] = w.bytes[i][1]
		} else {
			into[w.lines[i]] = append(line, w.bytes[i])
		}
		if strings.TrimSpace(w.texts[i]) != "" {
			marked++
		}
	}
	return marked
}

func (h *hunk) markWords() {
	if len(h.Old) == 0 || len(h.New) == 0 || len(h.Old)+len(h.New) > longestMarked {
		return
	}
	before, after := split(h.file.Before, h.Line, len(h.Old)), split(h.file.After, h.NewLine, len(h.New))
	oldWords, newWords, removed := marks{}, marks{}, 0
	for _, change := range lcs.DiffLines(before.texts, after.texts) {
		removed += before.mark(oldWords, change.Start, change.End)
		after.mark(newWords, change.ReplStart, change.ReplEnd)
	}
	// Where little is left of the old text, the whole lines are the change.
	if all := before.mark(marks{}, 0, len(before.texts)); removed*4 <= all*3 {
		h.oldWords, h.newWords = oldWords, newWords
	}
}
