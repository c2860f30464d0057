package workspace

import "patchpilot/tools/patch"

// WithTest returns the revision with a test file changed as well, for a regression test that a
// person has asked for. As with ReviseTests, no revision can be built on the result.
func (r *Revision) WithTest(change patch.Change) (*Revision, error) {
	if err := r.Workspace.canUpdate(change.Path); err != nil {
		return nil, err
	}
	return r.Workspace.revise(append(r.Changes(), change), func(string) error { return nil })
}
