package template

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

const mostErrors = 6 // different ones that are read

// Advised is a fix that an error calls for. It mends one cause wherever it is, so it may span files.
type Advised struct {
	Fix
	Edits []domain.Edit
	Score float64
}

// readers each know one kind of error, and cost nothing for any other.
var readers = []template[func(*adviser)]{
	{"advice", followAdvice}, {"call-form", followCallForm}, {"installed", consultInstalled}, {"cycle", breakCycle},
	{"await-all", awaitEverywhere}, {"enum-format", formatEnumsByValue}, {"optional-field", defaultOptionalFields},
	{"initialise", initialiseAttribute}, {"list-as-queue", useListAsQueue},
}

// adviser reads one error.
type adviser struct {
	*Project
	test     domain.Test
	inspect  func(domain.Query) domain.Installed
	mayEdit  func(path string) bool
	parsed   map[string]*module
	template string
	found    []Advised
}

// Advise returns the fixes that the errors of some tests call for, likeliest first. A test need have no frames.
func (p *Project) Advise(failing []domain.Test, mayEdit func(path string) bool, inspect func(domain.Query) domain.Installed) []Advised {
	a := &adviser{Project: p, inspect: inspect, mayEdit: mayEdit, parsed: map[string]*module{}}
	for _, a.test = range lo.Slice(lo.UniqBy(failing, func(test domain.Test) string { return test.Message }), 0, mostErrors) {
		for _, reader := range readers {
			a.template = reader.id
			reader.generate(a)
		}
	}
	slices.SortStableFunc(a.found, func(x, y Advised) int { return cmp.Compare(y.Score, x.Score) })
	return a.found
}

// draft is a fix in the making.
type draft struct {
	splices map[*module][]Splice
	renames []domain.Rename
}

func (w *draft) add(m *module, splices ...Splice) {
	if w.splices == nil {
		w.splices = map[*module][]Splice{}
	}
	for _, splice := range splices {
		w.splices[m] = appendNew(w.splices[m], splice)
	}
}

func (w *draft) link(old, fresh string) {
	w.renames = appendNew(w.renames, domain.Rename{Old: python.LastPart(old), New: python.LastPart(fresh)})
}

func (a *adviser) offer(idea string, w draft, more ...features) {
	var edits []domain.Edit
	for _, m := range slices.SortedFunc(maps.Keys(w.splices), func(x, y *module) int { return strings.Compare(x.Path, y.Path) }) {
		splices := w.splices[m]
		slices.SortStableFunc(splices, func(x, y Splice) int { return cmp.Or(x.Start-y.Start, x.End-y.End) })
		for i := 1; i < len(splices); i++ {
			if splices[i].Start < splices[i-1].End {
				return
			}
		}
		edits = append(edits, patch.LineEdits(m.Path, m.Text, splices)...)
	}
	if len(edits) > 0 && !slices.ContainsFunc(a.found, func(known Advised) bool { return slices.Equal(known.Edits, edits) }) {
		fix := Fix{Template: a.template, Idea: idea, Features: rank.Join(is(a.template), rank.Join(more...)), Renames: w.renames}
		a.found = append(a.found, Advised{fix, edits, a.ranker.Score(fix.Features)})
	}
}

// choiceAfter is the feature of an alternative that comes after some others.
func choiceAfter(others int) features { return rank.Value("later-choice", float64(others)) }

// file returns nil unless the file compiles and may be edited.
func (a *adviser) file(path string) *module {
	if _, known := a.parsed[path]; !known {
		a.parsed[path] = nil
		if a.mayEdit(path) {
			if file := a.resolver.Module(path); file != nil && file.Root != nil {
				a.parsed[path] = newModule(file)
			}
		}
	}
	return a.parsed[path]
}

// use is a node of a file.
type use struct {
	*module
	node *python.Node
}

// nodesNear returns the nodes of the files that hold one of some words. Other files are not parsed.
func (a *adviser) nodesNear(words ...string) (uses []use) {
	for path, source := range a.sources {
		if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(source, word) }) {
			continue
		}
		if m := a.file(path); m != nil {
			for n := range m.Root.All() {
				uses = append(uses, use{m, n})
			}
		}
	}
	return uses
}

// culprits returns the nodes of the statement that raised. Where that is not known, any that are near some words will do.
func (a *adviser) culprits(words ...string) (uses []use) {
	if len(a.test.Frames) == 0 {
		return a.nodesNear(words...)
	}
	// A compiled library's frames have relative paths, and look like the project's.
	crash, _, _ := lo.FindLastIndexOf(a.test.Frames, func(frame domain.Frame) bool { return strings.HasSuffix(frame.Path, ".py") })
	if m := a.file(crash.Path); m != nil {
		statement := m.Root.StatementAt(crash.Line)
		for n := range statement.All() {
			if statementOf(n) == statement {
				uses = append(uses, use{m, n})
			}
		}
	}
	return uses
}

func statementOf(n *python.Node) *python.Node {
	for n != nil && !n.IsStatement() {
		n = n.Parent
	}
	return n
}
