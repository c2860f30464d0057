package blame

import (
	"bytes"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/git"
	"patchpilot/tools/patch"
)

const (
	mostDataFiles = 500
	largestFile   = 1 << 20
)

var dataEndings = strings.Fields(".json .yaml .yml .toml .ini .cfg .csv .tsv .sql .xml .html .j2 .jinja .jinja2 .txt")

// state is how today's source differs from that of a commit.
type state struct {
	hunks []domain.Hunk
	added []string // files that the commit lacks. They stay, since today's tests may import them.
}

func (s state) undoable() []domain.Hunk {
	return slices.DeleteFunc(slices.Clone(s.hunks), func(hunk domain.Hunk) bool { return slices.Contains(s.added, hunk.Path) })
}

// relevantPaths lists the modules that the failing tests load and the data that they might, among the
// files that may be edited. If a module cannot be imported, there is no telling which they would load.
func (f *finder) relevantPaths() []string {
	loaded := map[string]bool{}
	for _, file := range f.coverage.Imported() {
		loaded[file] = true
	}
	everyModule := false
	for _, id := range f.failing {
		everyModule = everyModule || f.test(id).Cause == domain.Collection
		for _, place := range f.coverage.Lines(id) {
			loaded[place.Path] = true
		}
	}
	var modules, data []string
	for _, file := range f.Code.Files() {
		switch ending := path.Ext(file); {
		case ending == ".py" && (everyModule || loaded[file]) && f.Code.Workspace.CanEdit(file) == nil:
			modules = append(modules, file)
		case slices.Contains(dataEndings, ending) && len(data) < mostDataFiles && !isProse(file) && file[0] != '.' && f.Code.Workspace.CanEdit(file) == nil:
			data = append(data, file)
		}
	}
	return append(modules, data...)
}

func isProse(file string) bool {
	ending := path.Ext(file)
	return ending == ".md" || ending == ".rst" || ending == ".txt" && (path.Dir(file) == "." || strings.HasPrefix(file, "doc"))
}

func (f *finder) stateAt(ctx context.Context, commit string) (state, error) {
	if known, ok := f.states[commit]; ok {
		return known, nil
	}
	blobs, err := f.repository.Files(ctx, commit)
	if err != nil {
		return state{}, err
	}
	deleted := f.deletedModules(blobs)
	old, err := f.textsIn(ctx, blobs, slices.Concat(f.paths, deleted))
	if err != nil {
		return state{}, err
	}
	var s state
	for _, file := range slices.Concat(f.paths, deleted) {
		before, differs := old[file]
		if !differs && (blobs[file] != "" || path.Ext(file) != ".py") {
			continue
		}
		now, _ := f.Code.Text(ctx, file) // a deleted file has none
		if !differs {
			if before = renamedFrom(now, old, deleted); before == "" {
				s.added = append(s.added, file)
			}
		}
		for _, undo := range patch.Edits(file, now, before) {
			s.hunks = append(s.hunks, domain.Hunk{Place: domain.Place{Path: file, Line: undo.Line}, Old: undo.New, New: undo.Old})
		}
	}
	f.states[commit] = s
	return s, nil
}

// deletedModules lists the modules that are gone from beside or below the relevant ones.
func (f *finder) deletedModules(blobs map[string]string) (deleted []string) {
	today, tops := f.Code.Files(), map[string]bool{}
	for _, file := range f.paths {
		tops[topFolder(file)] = tops[topFolder(file)] || path.Ext(file) == ".py"
	}
	for _, file := range slices.Sorted(maps.Keys(blobs)) {
		if _, exists := slices.BinarySearch(today, file); !exists && path.Ext(file) == ".py" && tops[topFolder(file)] && f.Code.Workspace.CanEdit(file) == nil {
			deleted = append(deleted, file)
		}
	}
	return deleted
}

func topFolder(file string) string {
	top, _, _ := strings.Cut(path.Dir(file), "/")
	return top
}

// textsIn returns the text that each of some files has among the blobs, if that is not today's.
func (f *finder) textsIn(ctx context.Context, blobs map[string]string, files []string) (map[string]string, error) {
	var differing, ids []string
	for _, file := range files {
		if id := blobs[file]; id != "" && id != unchanged {
			if now, err := f.Code.Read(file); err != nil || len(now) <= largestFile && !git.Holds(id, now) {
				differing, ids = append(differing, file), append(ids, id)
			}
		}
	}
	contents, err := f.repository.Read(ctx, ids)
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for _, file := range differing {
		content := contents[blobs[file]]
		// Filters are never run, so what Git LFS stores is only a pointer.
		if text, _, err := f.Code.Parser.Decode(ctx, content); err == nil && !bytes.HasPrefix(content, []byte("version https://git-lfs")) {
			texts[file] = text
		}
	}
	return texts, ctx.Err()
}

// renamedFrom returns the text of the deleted file that has most of a new file's lines, or "".
func renamedFrom(now string, old map[string]string, deleted []string) (text string) {
	fewest := strings.Count(now, "\n") / 2
	for _, file := range deleted {
		changed := 0
		for _, hunk := range patch.Hunks(patch.Normalized(old[file]), patch.Normalized(now)) {
			changed += max(len(hunk.Old), len(hunk.New))
		}
		if changed < fewest {
			text, fewest = old[file], changed
		}
	}
	return text
}

// changedBetween returns some files as they were before a change and after it, where they differ.
// The change ends at a commit or, if that is "", today.
func (f *finder) changedBetween(ctx context.Context, good, commit string, files []string) (before, after map[string]string) {
	textsAt := func(commit string) (texts map[string]string, blobs map[string]string) {
		if commit != "" {
			blobs, _ = f.repository.Files(ctx, commit) // what cannot be read counts as unchanged
			texts, _ = f.textsIn(ctx, blobs, files)
		}
		return texts, blobs
	}
	old, oldBlobs := textsAt(good)
	fresh, freshBlobs := textsAt(commit)
	before, after = map[string]string{}, map[string]string{}
	for _, file := range files {
		_, oldDiffers := old[file]
		if commit == "" && !oldDiffers && oldBlobs[file] != "" || commit != "" && oldBlobs[file] == freshBlobs[file] {
			continue
		}
		today, _ := f.Code.Text(ctx, file)
		pick := func(texts map[string]string, exists bool) string {
			if text, differs := texts[file]; differs || !exists {
				return patch.Normalized(text)
			}
			return patch.Normalized(today)
		}
		before[file], after[file] = pick(old, oldBlobs[file] != ""), pick(fresh, commit == "" || freshBlobs[file] != "")
	}
	return before, after
}
