package locate

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

// This file looks for faults in code that did not run, usually because it is not there.

const mostGuessed = 200 // files

var refusedCall = regexp.MustCompile(`([\w.]+)\(\) (?:got|missing|takes) `)

// scoreNamedInMessage suspects the classes and modules that an error names, as in "'Cart' object is
// not iterable", and less so the classes that the test uses, which may lack a method to override.
func (t *testRanking) scoreNamedInMessage() {
	top := t.found.top()
	named := top.with(rank.Is("line/named-in-error"), rank.When(len(t.frames) > 0, "line/raised-elsewhere"))
	for _, name := range t.clues.Quoted {
		if !t.scoreClass(python.LastPart(name), named.derive("the error says that this class lacks something")) && t.test.Exception != "TypeError" {
			t.scoreModule(t.files.Import(name), named)
		}
	}
	if match := refusedCall.FindStringSubmatch(t.test.Message); match != nil {
		t.scoreCallee(match[1], named.derive("the error says that this function does not take what it is given"))
	}
	if len(t.found) > 0 {
		for name := range t.clues.Touched {
			t.scoreClass(name, top.derive("the failing statement uses this class", rank.Is("line/class-used")))
		}
	}
}

// scoreCallee finds a function by its name, since a call that is refused runs none of it.
func (t *testRanking) scoreCallee(qualified string, found suspect) {
	for _, path := range t.coverage.Imported() {
		if !t.files.canEdit(path) || !t.files.mentions(path, "def "+python.LastPart(qualified)+"(") {
			continue
		}
		for _, n := range t.files.Module(path).Statements {
			if n.IsFunction() && strings.HasSuffix("."+n.QualifiedName(), "."+qualified) {
				t.found.raise(domain.Place{Path: path, Line: n.Line}, found)
			}
		}
	}
}

func (t *testRanking) scoreClass(name string, found suspect) (exists bool) {
	for _, path := range append(slices.Collect(maps.Keys(t.passes)), t.test.Place.Path) {
		module := t.files.Module(path)
		if module == nil {
			continue
		}
		for _, d := range t.files.Lookup(module, name) {
			if d.Node.Is(python.ClassDef) && t.files.canEdit(d.Module.Path) {
				t.found.raise(lineOf(d.Module, d.Node.Line), found)
				exists = true
			}
		}
	}
	return exists
}

// scoreModule suspects a module that lacks a name, most where it defines one like it.
func (t *testRanking) scoreModule(module *python.Module, named suspect) {
	if module == nil {
		return
	}
	const why = "the error says that this module lacks something"
	t.found.raise(lineOf(module, 1), named.derive(why, rank.Is("line/top-of-module")))
	wanted := python.NameWords(strings.Join(t.clues.Quoted, " "))
	for name, nodes := range module.Defined {
		if n := nodes[0]; n.Parent.Is(python.ModuleRoot) {
			t.found.raise(lineOf(module, n.Line), named.derive(why, rank.Value("line/unlike-missing-name", 1-python.WordOverlap(name, wanted))))
		}
	}
}

// scoreByNameAlone is the last resort, for a test that was not seen to reach any editable code: one
// that runs it in another process, say.
func (t *testRanking) scoreByNameAlone() {
	mentioned := slices.Concat(t.clues.Title, t.clues.Suite, python.NameWords(strings.Join(slices.Collect(maps.Keys(t.clues.Inputs)), " ")))
	likeness := func(file string) float64 {
		return python.WordOverlap(strings.TrimSuffix(path.Base(file), ".py"), mentioned)
	}
	paths := t.files.Paths()
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(likeness(b), likeness(a)) })
	for _, file := range paths[:min(len(paths), mostGuessed)] {
		module := t.files.Module(file)
		if module == nil {
			continue
		}
		if module.Err != nil {
			t.scoreSyntaxError(module, suspect{})
		}
		for _, outer := range module.Statements {
			found := suspect{}.derive("no test was seen to run this; ranked by its name",
				rank.Is("line/guessed"), rank.Value("line/guessed-by-file", likeness(file)))
			if names := outer.BoundNames(); len(names) > 0 {
				found = found.with(rank.Value("line/guessed-by-name", python.WordOverlap(names[0], mentioned)), rank.When(t.clues.Names[names[0]], "line/guessed-by-use"))
			}
			for n := range outer.All() {
				if n.IsStatement() && !n.Is(python.Import, python.ImportFrom) && !n.IsFunction() {
					t.found.raise(lineOf(module, n.Line), found)
				}
			}
		}
	}
}
