package locate

import (
	"context"
	"strings"

	"patchpilot/tools/report"
	"patchpilot/tools/source"
	"patchpilot/tools/syntax"
)

const moduleName = "<module>"

// files parses each file of the project at most once, for the length of one call of Locate.
type files struct {
	code   source.Code
	parse  func(path string) (*syntax.File, error)
	parsed map[string]*file
	python []string
}

func newFiles(ctx context.Context, code source.Code) *files {
	f := &files{code: code, parsed: map[string]*file{}}
	f.parse = func(path string) (*syntax.File, error) { return code.File(ctx, path) }
	for _, name := range code.Files() {
		if strings.HasSuffix(name, ".py") {
			f.python = append(f.python, name)
		}
	}
	return f
}

// preload parses what is sure to be needed.
func (f *files) preload(tests []report.Test) {
	for _, test := range tests {
		for _, frame := range test.Frames {
			f.get(frame.Path)
		}
	}
}

// get returns nil for a file that cannot be read: it holds no suspect.
func (f *files) get(path string) *file {
	if known, ok := f.parsed[path]; ok {
		return known
	}
	f.parsed[path] = nil
	if parsed, err := f.parse(path); err == nil {
		f.parsed[path] = newFile(path, parsed, f.code.Workspace.CanEdit(path) == nil)
	}
	return f.parsed[path]
}

func (f *files) editable(path string) *file {
	known, ok := f.parsed[path]
	if !ok && f.code.Workspace.CanEdit(path) == nil {
		known = f.get(path)
	}
	if known == nil || !known.editable {
		return nil
	}
	return known
}

// file is a parsed file with what is defined outside its functions.
type file struct {
	*syntax.File
	path     string
	editable bool
	units    []*syntax.Node            // functions and other statements of the module and its classes, outermost first
	defined  map[string][]*syntax.Node // the units that bind or fill each name
	byLine   map[int][]*syntax.Node    // the names and attributes that each line reads
}

func newFile(path string, parsed *syntax.File, editable bool) *file {
	f := &file{File: parsed, path: path, editable: editable, defined: map[string][]*syntax.Node{}}
	f.addUnits(parsed.Root)
	return f
}

func (f *file) addUnits(block *syntax.Node) {
	if block == nil {
		return
	}
	for _, node := range block.Children {
		switch node.Field {
		case "body", "orelse", "finalbody", "handlers":
		default:
			continue
		}
		f.units = append(f.units, node)
		for _, name := range boundBy(node) {
			f.defined[name] = append(f.defined[name], node)
		}
		if node.Is("ClassDef", "If", "Try", "ExceptHandler", "With", "For") {
			f.addUnits(node)
		}
	}
}

// boundBy returns the names that a statement binds, or whose value it changes.
func boundBy(statement *syntax.Node) []string {
	var names []string
	switch {
	case statement.IsFunction() || statement.Is("ClassDef"):
		names = append(names, statement.Attr("name"))
	case statement.Is("Import", "ImportFrom"):
		for _, alias := range statement.List("names") {
			names = append(names, aliasName(alias))
		}
	case statement.Is("Assign", "AnnAssign", "AugAssign"):
		for _, target := range append(statement.List("targets"), statement.List("target")...) {
			for node := range target.All() {
				if node.Is("Name") && node.Field != "slice" {
					names = append(names, node.Attr("id"))
				}
			}
		}
	case statement.Is("Expr"):
		if owner := statement.Child("value").Child("func").Child("value"); owner.Is("Name") {
			names = append(names, owner.Attr("id"))
		}
	}
	return names
}

func aliasName(alias *syntax.Node) string {
	if name := alias.Attr("asname"); name != "" {
		return name
	}
	name, _, _ := strings.Cut(alias.Attr("name"), ".")
	return name
}

// unitAt returns the innermost unit that holds a line, or nil.
func (f *file) unitAt(line int) *syntax.Node {
	var found *syntax.Node
	for _, unit := range f.units {
		if unit.Line <= line && line <= unit.EndLine || unit.Line > line && unit.FirstLine() <= line {
			found = unit
		}
	}
	return found
}

func (f *file) functionAt(line int) report.Function {
	unit := f.unitAt(line)
	if unit == nil {
		return report.Function{Path: f.path, Name: moduleName, Start: line, End: line}
	}
	name := unit.QualifiedName()
	if name == "" {
		name = moduleName
	}
	return report.Function{Path: f.path, Name: name, Start: unit.FirstLine(), End: unit.EndLine}
}

// reads returns the names and attributes that a line reads.
func (f *file) reads(line int) []*syntax.Node {
	if f.byLine == nil {
		f.byLine = map[int][]*syntax.Node{}
		for node := range f.Root.All() {
			if isRead(node) {
				f.byLine[node.EndLine] = append(f.byLine[node.EndLine], node)
			}
		}
	}
	return f.byLine[line]
}

func isRead(node *syntax.Node) bool {
	return node.Is("Name", "Attribute") && node.Attr("ctx") == "Load"
}

func nameOf(read *syntax.Node) string { return read.Attr("id") + read.Attr("attr") }

func (f *file) place(line int) report.Place { return report.Place{Path: f.path, Line: line} }
