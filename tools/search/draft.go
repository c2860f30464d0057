package search

import (
	"context"
	"maps"
	"slices"
	"strings"

	"patchpilot/tools/patch"
	"patchpilot/tools/report"
	"patchpilot/tools/search/template"
	"patchpilot/tools/source"
	"patchpilot/tools/syntax"
)

// draft is the text that fixes are made to: the revision, or the revision with a patch that was not enough.
type draft struct {
	code     source.Code
	base     *survivor         // nil for the revision itself
	original map[string]string // the revision's text of each file that was read
	patched  map[string]string
	files    map[string]*syntax.File
}

func newDraft(ctx context.Context, code source.Code, base *survivor) (*draft, error) {
	d := &draft{code: code, base: base, original: map[string]string{}, files: map[string]*syntax.File{}}
	if base == nil {
		return d, nil
	}
	var err error
	if d.patched, err = code.Edited(ctx, base.Edits); err != nil {
		return nil, err
	}
	for path := range d.patched {
		d.file(ctx, path)
	}
	return d, ctx.Err()
}

// file returns a Python file with \n for line endings, as edits have them, or nil if there is none.
func (d *draft) file(ctx context.Context, path string) *syntax.File {
	if file, known := d.files[path]; known || !strings.HasSuffix(path, ".py") {
		return file
	}
	text, err := d.code.Text(ctx, path)
	d.original[path] = text
	if patched, ok := d.patched[path]; ok {
		text, err = patched, nil
	}
	if err == nil {
		d.files[path], _ = d.code.Parser.Parse(ctx, strings.ReplaceAll(text, "\r\n", "\n"))
	}
	return d.files[path]
}

// edits spells the draft with one more fix as edits of the revision. They may take in unchanged lines.
func (d *draft) edits(path string, fix template.Fix) []report.Edit {
	text := d.files[path].Text
	if d.base == nil {
		return template.Edits(path, text, fix.Splices)
	}
	others := slices.DeleteFunc(slices.Clone(d.base.Edits), func(edit report.Edit) bool { return edit.Path == path })
	return append(others, patch.Edits(path, d.original[path], template.Apply(text, fix.Splices))...)
}

// line returns where a line of the revision is in the draft. A line that was replaced gives the
// start of what replaced it.
func (d *draft) line(place report.Place) int {
	line := place.Line
	for _, edit := range d.baseEdits() {
		if old := lineCount(edit.Old); edit.Path == place.Path && edit.Line+old <= place.Line {
			line += lineCount(edit.New) - old
		} else if edit.Path == place.Path && edit.Line <= place.Line {
			line -= place.Line - edit.Line
		}
	}
	return line
}

// written returns the lines of the draft that its patch wrote.
func (d *draft) written() []report.Place {
	var places []report.Place
	shift := map[string]int{}
	for _, edit := range d.baseEdits() {
		for i := range max(lineCount(edit.New), 1) {
			places = append(places, report.Place{Path: edit.Path, Line: edit.Line + shift[edit.Path] + i})
		}
		shift[edit.Path] += lineCount(edit.New) - lineCount(edit.Old)
	}
	return places
}

func (d *draft) baseEdits() []report.Edit {
	if d.base == nil {
		return nil
	}
	return d.base.Edits
}

// broken returns the passing tests that the draft's patch is known to break.
func (d *draft) broken() []string {
	if d.base == nil {
		return nil
	}
	return d.base.broke
}

// sources yields the Python files that are not tests. They are only scanned for names, so need no decoding.
func (d *draft) sources(yield func(path, text string) bool) {
	for _, path := range d.code.Files() {
		if !strings.HasSuffix(path, ".py") || d.code.Workspace.IsTest(path) {
			continue
		}
		if data, err := d.code.Read(path); err == nil && !yield(path, string(data)) {
			return
		}
	}
}

// minimal returns the fewest whole-line edits that do the same, in order, each with its line.
func minimal(ctx context.Context, code source.Code, edits []report.Edit) ([]report.Edit, error) {
	texts, err := code.Edited(ctx, edits)
	if err != nil {
		return nil, err
	}
	var fewest []report.Edit
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		before, _ := code.Text(ctx, path) // a new file has none
		fewest = append(fewest, patch.Edits(path, before, texts[path])...)
	}
	return fewest, ctx.Err()
}

func lineCount(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}
