package workspace

import (
	"path"
	"strings"

	"patchpilot/tools/patch"
)

// Earlier is Revise for going back to what a commit held, so any file may change. A patch must never come here.
func (w *Workspace) Earlier(changes []patch.Change) (*Revision, error) {
	return w.revise(changes, func(string) error { return nil })
}

// IsTest is Workspace.IsTest for a project that held what the revision holds.
func (r *Revision) IsTest(name string) bool {
	return (&Workspace{site: &site{}, original: r.root}).IsTest(name)
}

// TakesOverRun reports whether Python or pytest would load a file unasked, if it were added to the revision.
func (r *Revision) TakesOverRun(name string) bool {
	if strings.HasSuffix(path.Dir(name), "-info") { // what an installation leaves is harmless, but for its plugins
		return r.root.at(name) == nil && path.Base(name) == "entry_points.txt"
	}
	then := &Workspace{site: &site{}, original: r.root}
	return r.root.at(name) == nil && (startupHooks.matchAny(name) || then.shadowsRunner(name))
}

// IsProtected reports whether the person has asked that a file never be changed.
func (w *Workspace) IsProtected(name string) bool { return covers(w.rules.Protect, name) }
