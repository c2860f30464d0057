package gate

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	quoted    = regexp.MustCompile(`"([^"\n]*)"|'([^'\n]*)'`)
	readsFile = regexp.MustCompile(`\b(open|read_\w+|load\w*|cmp|r?glob|listdir|iterdir)\(`)
	// Nothing expects the output of a program to be its own notes.
	notes = regexp.MustCompile(`(?i)^(change(s|log)|history|news|authors)\b`)
)

// readerOf returns a test file that seems to read a data file of which the source knows nothing.
// That may be a test's expected output, or a file of settings under test: there is no telling.
func (s *suite) readerOf(file string) string {
	name, extension := path.Base(file), path.Ext(file)
	stem, folder := strings.TrimSuffix(name, extension), path.Base(path.Dir(file))
	exactly := func(part string) bool { return part == name }
	loosely := func(part string) bool {
		matches, _ := path.Match(part, name)
		return part != "" && part != "." && (part == stem || part == folder || part == extension || matches && part != "*" ||
			strings.HasSuffix(part, "}"+extension) || part == "%s"+extension)
	}
	if notes.MatchString(name) || s.firstNaming(false, exactly) != "" {
		return ""
	}
	if test := s.firstNaming(true, exactly); test != "" {
		return test
	}
	if s.firstNaming(false, loosely) != "" {
		return ""
	}
	return s.firstNaming(true, loosely)
}

// firstNaming returns the first of the tests that read files, or of the source files, with a part of a path in a string.
func (s *suite) firstNaming(isTest bool, matches func(part string) bool) string {
	for _, file := range s.python() {
		if file.isTest != isTest || isTest && !readsFile.MatchString(file.text) {
			continue
		}
		for _, literal := range quoted.FindAllStringSubmatch(file.text, -1) {
			if slices.ContainsFunc(strings.Split(literal[1]+literal[2], "/"), matches) {
				return file.path
			}
		}
	}
	return ""
}
