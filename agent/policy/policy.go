// Package policy decides what the agent does next. A policy only proposes, and keeps nothing of
// its own: all that it knows comes from the State, so rewinding, resuming and changing policy in
// mid-run need nothing more. Start with Named.
package policy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"patchpilot/agent/event"
	"patchpilot/model"
	"patchpilot/tools/domain"
	"patchpilot/tools/source"
)

var errNoModel = errors.New("this policy needs a model; start Ollama, or use --policy auto")

// Env is all that a policy may use.
type Env struct {
	State  *event.State // a snapshot
	Code   source.Code
	Window int // the model's, in tokens
	// Ask calls the model, and logs and meters the call. It is nil without a model.
	Ask func(ctx context.Context, purpose string, request model.Request) (model.Reply, error)
}

// Policy proposes the next action.
type Policy interface {
	Next(ctx context.Context, env Env) (event.Action, error)
}

// Names lists the policies. The first is the default.
var Names = []string{"auto", "search", "one-shot", "fixed", "agent", "reflect"}

// Named returns one of the policies in Names.
func Named(name string) (Policy, error) {
	switch name {
	case "auto":
		return workflow{asksModel: true}, nil
	case "search":
		return workflow{}, nil
	case "one-shot":
		return modelOnly{oneShot: true}, nil
	case "fixed":
		return modelOnly{}, nil
	case "agent":
		return toolAgent{}, nil
	case "reflect":
		return toolAgent{reflects: true}, nil
	}
	return nil, fmt.Errorf("there is no policy %q; choose one of %s", name, strings.Join(Names, ", "))
}

// NeedsModel reports whether a policy can do nothing without a model.
func NeedsModel(name string) bool { return name != "auto" && name != "search" }

// UsesModel reports whether a policy asks a model when it has one.
func UsesModel(name string) bool { return name != "search" }

func call(tool string, args any, reason string) event.Action {
	encoded, _ := domain.JSON(args) // the tools' arguments are plain data
	return event.Action{Tool: tool, Args: encoded, Reason: reason}
}

// argsOf reads back the arguments of a step. Those of a malformed call read as empty.
func argsOf[Args any](step event.Step) (args Args) {
	_ = json.Unmarshal(step.Args, &args)
	return args
}
