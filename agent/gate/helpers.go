package gate

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/python"
)

// A helper that lives beside the code looks like the code under test: only tests import either.
// What tells them apart is that a helper is used on other code, and is not tested itself.

var (
	helperFile = regexp.MustCompile(`(?i)(^|[/_])(helpers?|support|testing|harness|fixtures?|factories|fakes?|stubs?|mocks?|checks?|` +
		`assert(ion)?s?|matchers|compare|expect(ed|ations)|golden|reference|oracle|cases|samples|examples)([/_.]|$)`)
	helperName = regexp.MustCompile(`(?i)^_?(assert|expect|golden|fake|stub|mock|(same|close|almost|approx|nearly)(_(to|as|equal|enough))?$)`)
	makesCheck = regexp.MustCompile(`(?m)^\s*assert\b|\bAssertionError\b|\bpytest\.(fail|raises)\b|\.assert\w+\(`)
	isFixture  = regexp.MustCompile(`\bfixture\b`)
)

// helperEdits finds changes to the parts of a source file that judge the code or supply the cases.
func (s *suite) helperEdits(ctx context.Context, file string, before, after *module) ([]string, error) {
	was, is := before.definitions(), after.definitions()
	tests, sources := s.importers(file)
	users, err := s.parseAll(ctx, tests)
	if err != nil {
		return nil, err
	}
	serves := len(sources) == 0 && !s.isSubject(file) && slices.ContainsFunc(append(users, before), func(m *module) bool {
		return len(s.otherCode(m, file)) > 0
	})
	var doubts []string
	for _, name := range slices.Sorted(maps.Keys(was)) {
		old, now := was[name], is[name]
		if now != nil && before.Source(old) == after.Source(now) {
			continue
		}
		drives := slices.ContainsFunc(users, func(m *module) bool { return m.uses(name, suppliesCases) })
		compared := slices.ContainsFunc(users, func(m *module) bool { return m.uses(name, isComparand) })
		isHelper := helperFile.MatchString(file) || helperName.MatchString(name) || before.judges(old) || old.Is(python.Assign, python.AnnAssign) && (drives || compared)
		switch {
		case drives && after.members(now) < before.members(old):
			doubts = append(doubts, file+" has fewer items in "+name+", from which the tests take their cases")
		case s.holdsTest(old), len(users) > 0 && serves && isHelper && !s.testsAlone(users, file, name):
			doubts = append(doubts, file+" has "+name+" changed, which seems to be part of the tests")
		}
	}
	return doubts, nil
}

// definitions returns the module's top-level functions, classes and assignments, by name.
func (m *module) definitions() map[string]*python.Node {
	found := map[string]*python.Node{}
	for _, n := range m.Root.List("body") {
		if n.IsFunction() || n.Is(python.ClassDef) {
			found[n.Attr("name")] = n
		} else if n.Is(python.Assign, python.AnnAssign) && n.Children[0].Is(python.Name) {
			found[n.Children[0].Attr("id")] = n
		}
	}
	return found
}

// members counts the different items of an assigned list, set or dictionary.
func (m *module) members(assignment *python.Node) int {
	seen := map[string]bool{}
	for _, item := range slices.Concat(assignment.Child("value").List("elts"), assignment.Child("value").List("keys")) {
		seen[m.Source(item)] = true
	}
	if len(seen) == 0 && !assignment.Child("value").Is(python.List, python.Tuple, python.Dict) {
		return int(^uint(0) >> 1) // there is no telling
	}
	return len(seen)
}

// judges reports whether a definition is a fixture, or does nothing but check.
func (m *module) judges(definition *python.Node) bool {
	if slices.ContainsFunc(definition.List("decorator_list"), func(n *python.Node) bool { return isFixture.MatchString(m.Source(n)) }) {
		return true
	}
	if definition.Is(python.ClassDef) {
		return strings.Contains(m.Source(definition), "self.assert")
	}
	return definition.IsFunction() && makesCheck.MatchString(m.Source(definition)) && !worksOut(definition, nil)
}

// holdsTest reports whether a definition is one of the tests, or a class from which some are inherited.
func (s *suite) holdsTest(definition *python.Node) bool {
	return slices.ContainsFunc(append(definition.List("body"), definition), func(n *python.Node) bool {
		return n.IsFunction() && s.names[n.Attr("name")] && s.places[n.Attr("name")] == n.FirstLine()
	})
}

// uses reports whether a name is read in a certain way.
func (m *module) uses(name string, way func(*python.Node) bool) bool {
	for n := range m.Root.All() {
		if n.Is(python.Name, python.Attribute) && nameOfValue(n) == name && way(n) {
			return true
		}
	}
	return false
}

func suppliesCases(n *python.Node) bool {
	for ; n != nil && !n.IsFunction(); n = n.Parent {
		if n.Field == "iter" || n.Field == "decorator_list" {
			return true
		}
	}
	return false
}

func isComparand(n *python.Node) bool {
	for n.Parent.Is(python.Subscript, python.Attribute) {
		n = n.Parent
	}
	return n.Parent.Is(python.Compare) || strings.HasPrefix(n.Parent.Child("func").Attr("attr"), "assert") || nameOfValue(n.Parent.Child("func")) == "approx"
}

// testsAlone reports whether some test uses a name with no other code of the project, and so tests it.
func (s *suite) testsAlone(users []*module, file, name string) bool {
	for _, m := range users {
		others := s.otherCode(m, file)
		for n := range m.Root.All() {
			if !n.IsFunction() || !s.names[n.Attr("name")] || len(namesOfParameters(n)) > 0 || len(others) == 0 {
				continue
			}
			says := func(word string) bool { return word == "*" || strings.Contains(m.Source(n), word) }
			if says(name) && !slices.ContainsFunc(others, says) {
				return true
			}
		}
	}
	return false
}

// otherCode returns the names under which a module imports the project's source, leaving one file out.
func (s *suite) otherCode(m *module, file string) []string {
	isOther := func(dotted string) bool {
		parts := strings.Split(strings.TrimLeft(dotted, "."), ".")
		return !slices.Contains(parts, moduleName(file)) && s.isProjectModule(parts[0]) && !s.isTestModule(dotted)
	}
	var names []string
	for name, origins := range m.Imports() {
		if slices.ContainsFunc(origins, isOther) {
			names = append(names, name)
		}
	}
	return names
}

// isSubject reports whether a test file is named after a source file.
func (s *suite) isSubject(file string) bool {
	return s.names["test_"+moduleName(file)+".py"] || s.names[moduleName(file)+"_test.py"]
}

func moduleName(file string) string {
	if path.Base(file) == "__init__.py" {
		return path.Base(path.Dir(file))
	}
	return strings.TrimSuffix(path.Base(file), ".py")
}
