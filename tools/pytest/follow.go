package pytest

import (
	"reflect"

	"patchpilot/tools/workspace"
)

// For returns a runner for a later snapshot of the project, which takes over what this one has
// learned. Same says whether its interpreters are started as this one's are.
func (r *Runner) For(w *workspace.Workspace) (next *Runner, same bool) {
	r.cold.Lock()
	defer r.cold.Unlock()
	next = &Runner{
		Workspace: w, python: r.python, sandbox: r.sandbox, options: r.options, probe: r.probe,
		layout: survey(w), started: r.started, history: r.history, needs: r.needs,
	}
	next.history.hung = map[string]bool{} // on other code, a test that hangs is a new suspicion
	return next, reflect.DeepEqual(next.layout, r.layout)
}
