package workspace

import (
	"fmt"

	"patchpilot/tools/patch"
)

// ReviseTests is Revise for an update of tests that a person has asked for. It changes nothing but
// tests, and no revision can be built on its result. A patch must never come here.
func (w *Workspace) ReviseTests(changes []patch.Change) (*Revision, error) {
	return w.revise(changes, w.canUpdate)
}

func (w *Workspace) canUpdate(path string) error {
	name, _, err := reach(w.original, path)
	switch allow := w.rules.Allow; {
	case err != nil:
		return err
	case name != path || !w.IsTest(name):
		return fmt.Errorf("%s is not a test file", path)
	case covers(w.rules.Protect, name):
		return fmt.Errorf("%s is protected", name)
	case len(allow) > 0 && !covers(allow, name):
		return fmt.Errorf("%s is not among the files that may be changed", name)
	}
	return nil
}
