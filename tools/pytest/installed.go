package pytest

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"patchpilot/tools/workspace"
)

const longestQuery = 15 * time.Second

// Query asks the installed packages about a name. With no Owner or Class, it is a method of any class.
type Query struct {
	Name    string   `json:"name"`
	Owner   string   `json:"owner"`   // the dotted name of a module or a class
	Class   string   `json:"class"`   // or the bare name of a class, as errors give it
	Imports []string `json:"imports"` // modules among whose classes to look
}

// Installed is the answer to a Query.
type Installed struct {
	Found      bool
	Parameters []string // of what was found

	Error     string   // all that the owner says when it is asked for the name
	Members   []string // the public names that it does have
	Homes     []Home
	Elsewhere bool // another class has the name, so the object may just be of the wrong type
}

// Home is a module that offers a name which another lacks.
type Home struct {
	Module string
	Names  []string // all that it offers and the other lacks
}

// Inspect answers a query. That imports packages, so it is done in the sandbox, by a process of its own.
func (r *Runner) Inspect(ctx context.Context, tree *workspace.Tree, query Query) (Installed, error) {
	ctx, cancel := context.WithTimeout(ctx, longestQuery)
	defer cancel()
	var answer Installed
	asked, _ := json.Marshal(query) // strings cannot fail
	cmd, err := r.Command(ctx, Launch{Tree: tree, Python: []string{"-m", "patchpilot_probe.installed", string(asked)}})
	if err != nil {
		return answer, err
	}
	output, err := cmd.Output()
	if err != nil {
		return answer, fmt.Errorf("looking for %s in the installed packages: %w", query.Name, err)
	}
	err = json.Unmarshal(output, &answer)
	return answer, err
}
