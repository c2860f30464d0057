package locate

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/python"
	"patchpilot/tools/source"
)

// files is the project's source for the length of one call of Locate. Imports lead only to files
// that may be edited.
type files struct {
	*python.Resolver
	canEdit  func(path string) bool
	mentions func(path, words string) bool // without parsing the file
	reads    map[*python.Module]map[int][]*python.Node
}

func newFiles(ctx context.Context, code source.Code) *files {
	f := &files{reads: map[*python.Module]map[int][]*python.Node{}}
	paths := slices.DeleteFunc(slices.Clone(code.Files()), func(path string) bool {
		return !strings.HasSuffix(path, ".py") || code.Workspace.CanEdit(path) != nil
	})
	editable := lo.Keyify(paths)
	f.canEdit = func(path string) bool { return lo.HasKey(editable, path) }
	f.mentions = func(path, words string) bool {
		data, _ := code.Read(path) // one that cannot be read holds no suspect
		return bytes.Contains(data, []byte(words)) && f.Module(path) != nil
	}
	f.Resolver = python.NewResolver(paths, func(path string) *python.File {
		file, _ := code.File(ctx, path) // one that cannot be read holds no suspect
		return file
	})
	return f
}

// editable returns nil for a file that may not be edited, or cannot be read.
func (f *files) editable(path string) *python.Module {
	if !f.canEdit(path) {
		return nil
	}
	return f.Module(path)
}

func (f *files) functionAt(place domain.Place) domain.Function {
	function := domain.Function{Path: place.Path, Name: "<module>", Start: place.Line, End: place.Line}
	if outer := f.Module(place.Path).OuterAt(place.Line); outer != nil {
		function.Name, function.Start, function.End = cmp.Or(outer.QualifiedName(), function.Name), outer.FirstLine(), outer.EndLine
	}
	return function
}

// readsOn returns the names and attributes that a line reads.
func (f *files) readsOn(m *python.Module, line int) []*python.Node {
	if f.reads[m] == nil {
		f.reads[m] = map[int][]*python.Node{}
		for n := range m.Root.All() {
			if n.IsRead() {
				f.reads[m][n.EndLine] = append(f.reads[m][n.EndLine], n)
			}
		}
	}
	return f.reads[m][line]
}

func lineOf(m *python.Module, line int) domain.Place { return domain.Place{Path: m.Path, Line: line} }
