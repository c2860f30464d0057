package workspace

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Digest is a hash of what a verdict on a patch to some files rests on: the other Python source,
// the tests and their data, as they were when the workspace was opened.
func (w *Workspace) Digest(patched []string) string {
	hash := sha256.New()
	for _, name := range w.testInputs(patched) {
		content, _ := w.original.at(name).bytes() // one that cannot be read counts by its name
		fmt.Fprintf(hash, "%q %d %s", name, len(content), content)
	}
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}

// ModifiedSince reports whether any of the files that Digest covers is newer than a time.
func (w *Workspace) ModifiedSince(when time.Time, patched []string) bool {
	return slices.ContainsFunc(w.testInputs(patched), func(name string) bool { return w.original.at(name).modified.After(when) })
}

// EditedTest returns a test file that has been changed or removed in the project since the snapshot, or "".
func (w *Workspace) EditedTest() (edited string) {
	w.original.walk("", func(name string, n *node) {
		if n.kind == file && pythonFiles.match(name) && w.IsTest(name) {
			// A formatter may write the same text again.
			if info, err := os.Stat(filepath.Join(w.project, name)); err != nil || !info.ModTime().Equal(n.modified) && !n.isOnDisk(filepath.Join(w.project, name)) {
				edited = name
			}
		}
	})
	return edited
}

// testInputs goes by the files alone, so that it gives the same answer before and after a test run.
func (w *Workspace) testInputs(patched []string) []string {
	var names []string
	mentioned := w.wordsOfTests()
	w.original.walk("", func(name string, n *node) {
		if n.kind != file || isSecret(name) || slices.Contains(patched, name) || cacheFolders.matchAny(name) {
			return
		}
		isMentioned := slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return mentioned[part] })
		if pythonFiles.match(name) || isMentioned || w.roleByName(name) != "" {
			names = append(names, name)
		}
	})
	slices.Sort(names)
	return names
}

// wordsOfTests returns whatever in the test files could be the name of a file or a folder.
func (w *Workspace) wordsOfTests() map[string]bool {
	words := map[string]bool{}
	w.original.walk("", func(name string, n *node) {
		if n.kind == file && pythonFiles.match(name) && w.roleByName(name) != "" {
			content, _ := n.bytes()
			for word := range strings.FieldsFuncSeq(string(content), func(r rune) bool { return r == '"' || r == '\'' || r == '/' }) {
				words[word] = true
			}
		}
	})
	return words
}
