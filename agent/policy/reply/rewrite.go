// Package reply reads what a model wrote. Task.Edits turns a diff, or whole functions, into the
// fewest edits to the project, in each file's own indentation and with its comments and docstrings
// kept. FindCall finds a tool call that was written as text.
package reply

import (
	"errors"
	"path"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
)

// Why a reply gives no edits, in words that can go back to the model.
var (
	ErrCutOff      = errors.New("it was cut off before its end")
	ErrNoCode      = errors.New("it holds no Python code in a fence")
	ErrPlaceholder = errors.New("it leaves out part of a function instead of writing all of it")
	ErrNoMatch     = errors.New("it defines none of the project's functions")
	ErrUnchanged   = errors.New("it repeats the code without changing it")
)

// Target is lines of a file that the model was shown.
type Target struct {
	Path        string
	First, Last int
}

// Task is what a model was asked to rewrite.
type Task struct {
	Suspects []Target // likeliest first
	Related  []Target
	// Part is set if the one suspect is some statements of a long function, and not all of it.
	Part bool
	// Missing holds the names that the tests looked for in vain. A reply may add these although no
	// source uses them.
	Missing []string
	Begun   string                            // the start of the reply, if that was written for the model. Its fence is then the only one
	Paths   []string                          // the project's files
	Open    func(path string) *python.Outline // nil for a file that may not be edited
}

// Edits returns the changes that a reply makes. Echoed tests, example calls and unused imports are
// left out. The result may still not compile.
func (t Task) Edits(reply string) ([]domain.Edit, error) {
	return t.edits(parseReply(reply))
}

func (t Task) edits(reply parsed) ([]domain.Edit, error) {
	switch {
	case reply.open:
		return nil, ErrCutOff
	case len(reply.snippets) == 0 && len(reply.diffs) > 0:
		return t.diffEdits(reply.diffs[len(reply.diffs)-1])
	case len(reply.snippets) == 0:
		return nil, ErrNoCode
	}
	m := &merge{Task: t}
	for _, snippet := range reply.snippets {
		if err := m.read(python.ParseOutline(t.resolve(snippet.path), snippet.code)); err != nil {
			return nil, err
		}
	}
	return m.edits()
}

func (m *merge) edits() ([]domain.Edit, error) {
	files, err := m.results()
	if err != nil {
		return nil, err
	}
	var edits []domain.Edit
	for _, after := range files {
		before := m.Open(after.Path)
		edits = append(edits, patch.Edits(after.Path, text(before), endLike(text(before), text(after)))...)
	}
	switch {
	case len(edits) > 0:
		return edits, nil
	case m.sawStub:
		return nil, ErrPlaceholder
	case m.matched:
		return nil, ErrUnchanged
	}
	return nil, ErrNoMatch
}

// Complete reports whether a reply that is still being written already holds its whole edit.
func (t Task) Complete(soFar string) bool {
	reply := parseReply(soFar)
	// Backticks that seem to close a fence may yet open one, until their line has ended.
	if t.Begun != "" && strings.HasPrefix(soFar, t.Begun) {
		return !reply.open && !strings.HasSuffix(soFar, "`")
	}
	if reply.open || reply.fences == 0 || t.mayGoOn(reply) && mayLeadToCode(reply.tail) {
		return false
	}
	_, err := t.edits(reply)
	// A model that first quotes the faulty code may yet correct it, but one that goes on quoting will not.
	const patience = 3
	return err == nil || errors.Is(err, ErrPlaceholder) || reply.fences >= patience
}

// mayGoOn reports whether there is a reason for another fence: more suspects, or a name that is new to the file.
func (t Task) mayGoOn(reply parsed) bool {
	if len(t.Suspects) != 1 || t.Open(t.Suspects[0].Path) == nil {
		return true
	}
	known := text(t.Open(t.Suspects[0].Path))
	for _, snippet := range reply.snippets {
		for statement := range python.ParseOutline("", snippet.code).Root.Below() {
			for i, token := range statement.Tokens {
				if i > 0 && (token == "(" || token == ".") && !strings.Contains(known, statement.Tokens[i-1]) {
					return true
				}
			}
		}
	}
	return false
}

// resolve finds the editable file that a reply means by a path, which it may have shortened.
func (t Task) resolve(named string) string {
	named = path.Clean(named)
	for _, file := range slices.Concat([]string{named}, t.shownPaths(), t.Paths) {
		if strings.HasSuffix("/"+file, "/"+named) && slices.Contains(t.Paths, file) && t.Open(file) != nil {
			return file
		}
	}
	return ""
}

func (t Task) shownPaths() []string {
	var paths []string
	for _, target := range slices.Concat(t.Suspects, t.Related) {
		paths = append(paths, target.Path)
	}
	return paths
}

// files returns the files that code may be meant for, starting with the one that the reply named.
func (t Task) files(named ...string) []*python.Outline {
	var files []*python.Outline
	for _, path := range slices.Concat(named, t.shownPaths()) {
		if path == "" || slices.ContainsFunc(files, func(file *python.Outline) bool { return file.Path == path }) {
			continue
		}
		if file := t.Open(path); file != nil {
			files = append(files, file)
		}
	}
	return files
}

func text(file *python.Outline) string { return strings.Join(file.Lines, "") }

// endLike keeps a file without a final newline that way.
func endLike(before, after string) string {
	if before != "" && !strings.HasSuffix(before, "\n") {
		return strings.TrimSuffix(after, "\n")
	}
	return after
}
