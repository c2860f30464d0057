package search

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
	"patchpilot/tools/source"
)

// variant is the text that fixes are made to: the revision, or the revision with a patch that was not enough.
type variant struct {
	*python.Resolver // of its Python files, with \n for line endings, as edits have them
	code             source.Code
	base             *survivor         // nil for the revision itself
	original         map[string]string // the revision's text of each file that was read
}

func newVariant(ctx context.Context, code source.Code, base *survivor) (*variant, error) {
	v := &variant{code: code, base: base, original: map[string]string{}}
	patched, err := code.Edited(ctx, v.baseEdits())
	v.Resolver = python.NewResolver(code.Files(), func(path string) *python.File {
		if !strings.HasSuffix(path, ".py") {
			return nil
		}
		text, err := code.Text(ctx, path)
		v.original[path] = text
		if changed, ok := patched[path]; ok {
			text = changed
		} else if err != nil {
			return nil
		}
		file, _ := code.Parser.Parse(ctx, strings.ReplaceAll(text, "\r\n", "\n"))
		return file
	})
	return v, cmp.Or(err, ctx.Err())
}

// edits spells the variant with one more fix as edits of the revision. They may take in unchanged lines.
func (v *variant) edits(c candidate) []domain.Edit {
	if v.base == nil {
		return c.own
	}
	path := c.site.Path
	others := slices.DeleteFunc(slices.Clone(v.base.Edits), func(edit domain.Edit) bool { return edit.Path == path })
	return append(others, patch.Edits(path, v.original[path], v.textWith(c))...)
}

// textWith returns the file of a candidate as it would be with it.
func (v *variant) textWith(c candidate) string {
	text, _ := patch.Apply(v.Module(c.site.Path).Text, c.own) // the edits were made from that text
	return text
}

// line returns where a line of the revision is in the variant.
func (v *variant) line(place domain.Place) int { return lineAfter(v.baseEdits(), place) }

// lineAfter returns where a line is after some edits. One that was replaced gives the start of what replaced it.
func lineAfter(edits []domain.Edit, place domain.Place) int {
	line := place.Line
	for _, edit := range edits {
		if old := patch.LineCount(edit.Old); edit.Path == place.Path && edit.Line+old <= place.Line {
			line += patch.LineCount(edit.New) - old
		} else if edit.Path == place.Path && edit.Line <= place.Line {
			line -= place.Line - edit.Line
		}
	}
	return line
}

// written returns the lines of the variant that its patch wrote.
func (v *variant) written() []domain.Place {
	var places []domain.Place
	shift := map[string]int{}
	for _, edit := range v.baseEdits() {
		for i := range max(patch.LineCount(edit.New), 1) {
			places = append(places, domain.Place{Path: edit.Path, Line: edit.Line + shift[edit.Path] + i})
		}
		shift[edit.Path] += patch.LineCount(edit.New) - patch.LineCount(edit.Old)
	}
	return places
}

func (v *variant) baseEdits() []domain.Edit {
	if v.base == nil {
		return nil
	}
	return v.base.Edits
}

// broken returns the passing tests that the variant's patch is known to break.
func (v *variant) broken() []string {
	if v.base == nil {
		return nil
	}
	return v.base.broke
}

// sources yields the Python files that are not tests. They are only scanned for names, so need no decoding.
func (v *variant) sources(yield func(path, text string) bool) {
	for _, path := range v.Paths() {
		if v.code.Workspace.IsTest(path) {
			continue
		}
		data, err := v.code.Read(path)
		if slices.ContainsFunc(v.baseEdits(), func(edit domain.Edit) bool { return edit.Path == path }) && v.Module(path) != nil {
			data = []byte(v.Module(path).Text)
		}
		if err == nil && !yield(path, string(data)) {
			return
		}
	}
}

// minimal returns the fewest whole-line edits that do the same, in order, each with its line.
func minimal(ctx context.Context, code source.Code, edits []domain.Edit) ([]domain.Edit, error) {
	texts, err := code.Edited(ctx, edits)
	if err != nil {
		return nil, err
	}
	var fewest []domain.Edit
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		before, _ := code.Text(ctx, path) // a new file has none
		fewest = append(fewest, patch.Edits(path, before, texts[path])...)
	}
	return fewest, ctx.Err()
}
