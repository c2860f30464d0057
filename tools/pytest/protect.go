package pytest

import (
	"path"
	"regexp"
	"slices"

	"patchpilot/tools/patch"
	"patchpilot/tools/workspace"
)

var (
	testFolderName = regexp.MustCompile(`(?i)(^|[_-])((unit)?tests?|test(ing|cases|suite)|specs?|checks?|e2e)$|^tests?[_-]`)
	testAffix      = regexp.MustCompile(`^(test|check|spec)_|_(test|check|spec)\b`)
)

// IsCodeOrConfig tells the files that decide what a run does from data that a test may write.
func IsCodeOrConfig(file string) bool {
	return slices.Contains([]string{".py", ".pth", ".ini", ".toml", ".cfg"}, path.Ext(file))
}

// judges returns the files that judge the code, whatever their names: those in which pytest found
// tests, the plugins beside them, and all in a folder that is given over to tests.
func judges(files []string, results []result, plugins []string) []string {
	tests := map[string]bool{}
	for _, test := range results {
		if file := FileOf(test.ID); test.InTestFile {
			tests[file] = true
		}
	}
	holdsTests, holdsSource := map[string]bool{}, map[string]bool{}
	for file := range tests {
		dir, name := path.Dir(file), path.Base(file)
		subject := path.Join(dir, testAffix.ReplaceAllString(name, ""))
		_, hasSubject := slices.BinarySearch(files, subject)
		holdsTests[dir], holdsSource[dir] = true, holdsSource[dir] || hasSubject && !tests[subject]
	}
	return slices.DeleteFunc(files, func(file string) bool {
		dir := path.Dir(file)
		isHelper := !holdsSource[dir] && testFolderName.MatchString(path.Base(dir)) || slices.Contains(plugins, file)
		return !tests[file] && (!holdsTests[dir] || !isHelper)
	})
}

// guarded keeps the written paths that could have swayed the run, and drops mere output.
func guarded(revision *workspace.Revision, drift []string) []string {
	return slices.DeleteFunc(drift, func(file string) bool {
		isTest, isCode := revision.Workspace.IsTest(file), IsCodeOrConfig(file)
		if _, err := revision.Read(file); err != nil {
			return !isTest || !isCode
		}
		return !isTest && path.Ext(file) != ".py"
	})
}

// blamed keeps the replacements that a patch may have made: a conftest file is free to make its own.
func blamed(changes []patch.Change, replacements []replacement) []string {
	patched := map[string]bool{"": true} // "" is a replacement that is not Python code
	for _, change := range changes {
		patched[change.Path] = true
	}
	var names []string
	for _, replaced := range replacements {
		if patched[replaced.By] {
			names = append(names, replaced.What)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
