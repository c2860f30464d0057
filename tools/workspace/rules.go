package workspace

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Rules narrow what a patch may change. Each is a glob relative to the project; one that matches a
// folder covers all below it, and one without a slash but with a wildcard matches at any depth.
type Rules struct {
	Allow   []string // if there are any, only these may change
	Protect []string
}

// within checks the globs and makes them relative to the project.
func (r Rules) within(project string) (Rules, error) {
	r = Rules{slices.Clone(r.Allow), slices.Clone(r.Protect)}
	for _, globs := range [][]string{r.Allow, r.Protect} {
		for i, glob := range globs {
			if relative, inside := relativeTo(project, glob); inside {
				glob = relative
			}
			if !doublestar.ValidatePattern(glob) || path.IsAbs(glob) || strings.HasPrefix(glob, "../") {
				return r, fmt.Errorf("%q is not a glob inside the project; write one such as src/**/*.py", glob)
			}
			if globs[i] = path.Clean(glob); !strings.Contains(glob, "/") && strings.Contains(glob, "*") {
				globs[i] = "**/" + glob
			}
		}
	}
	return r, nil
}

func covers(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		return glob == "." || doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
	})
}

// CanEdit says why a patch may not change, create or delete a file, or returns nil if it may.
func (w *Workspace) CanEdit(path string) error {
	resolved, _, err := reach(w.original, path)
	if err != nil {
		return err
	}
	given, _ := localPath(path)
	for _, name := range []string{given, resolved} {
		if role := w.roleInTesting(name); role != "" {
			return fmt.Errorf("%s %s and cannot be changed; repair the source instead", name, role)
		}
		if covers(w.rules.Protect, name) {
			return fmt.Errorf("%s is protected and cannot be changed", name)
		}
	}
	if allow := w.rules.Allow; len(allow) > 0 && !covers(allow, given) && !covers(allow, resolved) {
		return fmt.Errorf("%s is not among the files that may be changed (%s)", given, strings.Join(allow, ", "))
	}
	return nil
}

// IsTest reports whether a file judges the code rather than being part of it: a test or its data,
// a conftest, pytest's configuration, or a new file that would take over the test run.
func (w *Workspace) IsTest(name string) bool { return w.roleInTesting(path.Clean(name)) != "" }

// ProtectTests adds files in which pytest found tests, whatever their names.
func (w *Workspace) ProtectTests(paths ...string) {
	for _, name := range paths {
		w.tests.Store(path.Clean(name), true)
		if resolved, _, err := reach(w.original, name); err == nil {
			w.tests.Store(resolved, true)
		}
	}
}

func (w *Workspace) roleInTesting(name string) string {
	if _, collected := w.tests.Load(name); collected {
		return "is a test file"
	}
	return w.roleByName(name)
}

func (w *Workspace) roleByName(name string) string {
	switch base := path.Base(name); {
	case configFiles.match(base):
		return "configures pytest"
	case testFiles.match(base):
		return "is a test file"
	case w.isExpectedOutput(name):
		return "holds what the tests expect"
	case w.inTestFolder(name) || w.isTestHelper(name):
		return "belongs to the tests"
	case w.original.at(name) == nil && (startupHooks.matchAny(name) || w.shadowsRunner(name)):
		return "would take over the test run"
	}
	return ""
}

// isExpectedOutput also knows the folder that pytest-regressions and pytest-datadir name after a test file.
func (w *Workspace) isExpectedOutput(name string) bool {
	if isCode(name) {
		return false
	}
	dir := path.Dir(name)
	isTestsOwn := testFiles.match(path.Base(dir)+".py") && w.original.at(dir+".py") != nil
	return isTestsOwn || expectedFolders.matchAny(dir) || expectedFiles.MatchString(path.Base(name))
}

func (w *Workspace) isTestHelper(name string) bool {
	if !testHelpers.matchAny(name) {
		return false
	}
	isTested := false
	w.original.walk("", func(other string, _ *node) { isTested = isTested || path.Base(other) == "test_"+path.Base(name) })
	return !isTested
}

// inTestFolder tells tests/ from source packages such as django/test and numpy/testing.
func (w *Workspace) inTestFolder(name string) bool {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		switch strings.ToLower(path.Base(dir)) {
		case "tests":
			return true
		case "test":
			if !w.isPackage(path.Dir(dir)) || !w.isPackage(dir) || w.holdsTests(dir) {
				return true
			}
		case "testing":
			if dir == "testing" && w.holdsTests(dir) {
				return true
			}
		}
	}
	return false
}

func (w *Workspace) isPackage(dir string) bool { return w.original.at(dir+"/__init__.py") != nil }

func (w *Workspace) holdsTests(dir string) (found bool) {
	if n := w.original.at(dir); n != nil {
		n.walk("", func(name string, _ *node) { found = found || testFiles.match(path.Base(name)) })
	}
	return found
}

// shadowsRunner reports whether a new file makes a top-level module that the test runner imports.
func (w *Workspace) shadowsRunner(name string) bool {
	for ; name != "." && name != "/" && w.original.at(name) == nil; name = path.Dir(name) {
		module, _, _ := strings.Cut(path.Base(name), ".")
		if dir := path.Dir(name); runnerModules.match(module) && (dir == "." || !w.isPackage(dir)) {
			return true
		}
	}
	return false
}
