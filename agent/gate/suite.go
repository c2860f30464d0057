package gate

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	"patchpilot/tools/python"
	"patchpilot/tools/source"
	"patchpilot/tools/workspace"
)

var (
	runsDoctest = regexp.MustCompile(`\b(testmod|DocTestSuite|run_docstring_examples|DocTestFinder)\(`)
	identifier  = regexp.MustCompile(`\w+`)
	importLine  = regexp.MustCompile(`(?m)^\s*(from\s+\S+\s+)?import\s+(\([^)]*|.*)|^pytest_plugins\b[^\])]*`)
)

// suite is what the gate knows of the tests that a patch sets out to pass.
type suite struct {
	workspace *workspace.Workspace
	before    source.Code                 // the unpatched project
	files     []string                    // of the whole project
	holders   map[string]bool             // files in which tests were found
	names     map[string]bool             // of test files and test functions
	places    map[string]int              // the line of each test function that is defined outside the test files
	values    func() (*testValues, error) // read only if a patch adds a constant
	python    func() []pythonFile
	parser    *python.Parser

	reviewsExamples bool // a changed doctest is named elsewhere, and not refused
}

// pythonFile is a file of the unpatched project.
type pythonFile struct {
	path, text string
	isTest     bool
}

func newSuite(ctx context.Context, before, code source.Code, baseline *domain.Tests) *suite {
	s := &suite{workspace: code.Workspace, before: before, files: code.Files(), holders: map[string]bool{}, names: map[string]bool{}}
	s.values = sync.OnceValues(func() (*testValues, error) { return readValues(ctx, code.Parser, s, baseline.Failing()) })
	s.parser, s.places, s.python = code.Parser, map[string]int{}, sync.OnceValue(s.readPython)
	isTest := map[string]bool{}
	for _, test := range baseline.Results {
		file, function := nameOf(test)
		if !s.holders[file] {
			s.holders[file], isTest[file] = true, s.workspace.IsTest(file)
		}
		if isTest[file] {
			s.names[file], s.names[path.Base(file)], s.names[function] = true, true, strings.HasPrefix(function, "test_")
		}
		if isTest[file] && test.Place.Path != file {
			s.places[function] = test.Place.Line
		}
	}
	return s
}

func (s *suite) readPython() []pythonFile {
	var found []pythonFile
	for _, file := range s.files {
		if path.Ext(file) != ".py" {
			continue
		}
		if text, err := s.before.Read(file); err == nil {
			found = append(found, pythonFile{file, string(text), s.workspace.IsTest(file)})
		}
	}
	return found
}

// importers returns the files that import a module, as far as their text shows.
func (s *suite) importers(module string) (tests, sources []pythonFile) {
	name := moduleName(module)
	for _, file := range s.python() {
		imports := func(line string) bool { return slices.Contains(identifier.FindAllString(line, -1), name) }
		switch {
		case file.path == module || !strings.Contains(file.text, name) || !slices.ContainsFunc(importLine.FindAllString(file.text, -1), imports):
		case file.isTest:
			tests = append(tests, file)
		default:
			sources = append(sources, file)
		}
	}
	return tests, sources
}

// parseAll is bounded, since every test of a large project may import one module.
func (s *suite) parseAll(ctx context.Context, files []pythonFile) ([]*module, error) {
	const most = 12
	var modules []*module
	for _, file := range files[:min(len(files), most)] {
		m, err := parse(ctx, s.parser, []byte(file.text))
		if err != nil {
			return nil, err
		}
		modules = append(modules, m)
	}
	return modules, nil
}

// ownsFile reports whether a text is the path of a file of the tests, or the end of one.
func (s *suite) ownsFile(text string) bool {
	if path.Ext(text) == "" || pytest.IsCodeOrConfig(text) {
		return false
	}
	matching := slices.DeleteFunc(slices.Clone(s.files), func(file string) bool { return !strings.HasSuffix("/"+file, "/"+text) })
	return len(matching) > 0 && !slices.ContainsFunc(matching, func(file string) bool { return !s.workspace.IsTest(file) && s.readerOf(file) == "" })
}

// nameOf returns a test's file and its function's own name, which is empty for a whole file.
func nameOf(test domain.Test) (file, function string) {
	parts := strings.Split(pytest.FunctionOf(test.ID), "::")
	if len(parts) > 1 {
		function = parts[len(parts)-1]
	}
	return parts[0], function
}

// runsDoctests reports whether the examples in a source file may be among the tests.
func (s *suite) runsDoctests(file string) bool {
	if s.holders[file] {
		return true
	}
	for holder := range s.holders {
		if text, err := s.before.Read(holder); err == nil && runsDoctest.Match(text) {
			return true
		}
	}
	return false
}

// isTestModule reports whether a dotted name is, or is a member of, one of the test modules.
func (s *suite) isTestModule(name string) bool {
	for part := range strings.SplitSeq(name, ".") {
		if part == "conftest" || s.names[part+".py"] || slices.Contains(s.files, part+".py") && s.workspace.IsTest(part+".py") {
			return true
		}
	}
	return false
}

// isProjectModule reports whether a top-level name, or "" for a relative import, is the project's.
func (s *suite) isProjectModule(top string) bool {
	return top == "" || slices.ContainsFunc(s.files, func(file string) bool {
		return path.Base(file) == top+".py" || path.Base(path.Dir(file)) == top
	})
}
