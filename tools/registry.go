// Package tools is the registry of what a policy may ask for. One definition gives a tool its
// schema, its validation and its execution. Start with Toolbox.Call.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/samber/lo"
)

// Definition describes a tool to a model.
type Definition struct {
	Name        string
	Description string
	Schema      json.RawMessage
}

type tool struct {
	name, description string
	schema            func() *jsonschema.Resolved
	run               func(*Toolbox, context.Context, Situation, json.RawMessage) (Result, error)
}

var registry = []tool{
	define(RunTestsTool, "Run pytest. A full run decides whether the patch on trial is kept or rolled back.", (*Toolbox).runTests),
	define(FindChangeTool, "Find the commit and the hunks that made the tests fail.", (*Toolbox).findChange),
	define(LocateFaultTool, "Rank the lines and functions that may hold the fault, with the values seen there.", (*Toolbox).locateFault),
	define(SearchRepairsTool, "Try thousands of small edits and return those that make failing tests pass.", (*Toolbox).searchRepairs),
	define(ListFilesTool, "List the project's files.", (*Toolbox).listFiles),
	define(ReadFileTool, "Show a file, or a range of its lines.", (*Toolbox).readFile),
	define(SearchCodeTool, "Find the lines that contain some text.", (*Toolbox).searchCode),
	define(ApplyPatchTool, "Change source files in the private copy. Tests cannot be changed.", (*Toolbox).applyPatch),
	define(CheckSyntaxTool, "Check that the changed files compile.", (*Toolbox).checkSyntax),
	define(ViewDiffTool, "Show all changes so far.", (*Toolbox).viewDiff),
	define(RestoreFileTool, "Take the patch on trial out of a file.", (*Toolbox).restoreFile),
	define(FinishTool, "End the run.", (*Toolbox).finish),
}

func define[Args any](name, description string, run func(*Toolbox, context.Context, Situation, Args) (Result, error)) tool {
	schema := sync.OnceValue(func() *jsonschema.Resolved { return must(must(jsonschema.For[Args](nil)).Resolve(nil)) })
	return tool{name, description, schema, func(box *Toolbox, ctx context.Context, now Situation, raw json.RawMessage) (Result, error) {
		var loose any
		var args Args
		err := json.Unmarshal(raw, &loose)
		if err == nil {
			err = schema().Validate(loose)
		}
		if err == nil {
			err = json.Unmarshal(raw, &args)
		}
		if err != nil {
			names := strings.Join(schema().Schema().PropertyOrder, ", ")
			return Result{}, invalidf("wrong arguments for %s (it takes: %s): %w", name, names, err)
		}
		return run(box, ctx, now, args)
	}}
}

// must is for schemas, which come from types in this package and so cannot fail at run time.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Names returns the tools' names.
func Names() []string {
	names := make([]string, len(registry))
	for i, t := range registry {
		names[i] = t.name
	}
	return names
}

// workflowOnly holds arguments that only mislead a model.
var workflowOnly = []string{"brief", "proposals"}

// Definitions describes every tool to a model.
func Definitions() []Definition {
	definitions := make([]Definition, len(registry))
	for i, t := range registry {
		schema := *t.schema().Schema()
		schema.Properties, schema.PropertyOrder = lo.OmitByKeys(schema.Properties, workflowOnly), lo.Without(schema.PropertyOrder, workflowOnly...)
		definitions[i] = Definition{t.name, t.description, must(json.Marshal(&schema))}
	}
	return definitions
}

// Call validates and runs one call. An error for which IsInvalid holds is the caller's fault, and
// its text says how to do better. Any other error is outside the repair.
func (box *Toolbox) Call(ctx context.Context, now Situation, name string, args json.RawMessage) (Result, error) {
	index := slices.Index(Names(), name)
	if index < 0 {
		return Result{}, invalidf("there is no tool named %q; the tools are %s", name, strings.Join(Names(), ", "))
	}
	if len(args) == 0 || string(args) == "null" {
		args = json.RawMessage("{}")
	}
	result, err := registry[index].run(box, ctx, now, args)
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	result.Notes = append(result.Notes, box.pool.Notes()...)
	box.redact(&result)
	return result, err
}

type invalidError struct{ error }

func invalidf(format string, args ...any) error { return invalidError{fmt.Errorf(format, args...)} }

// IsInvalid reports whether an error from Call means that the call was malformed or not allowed.
func IsInvalid(err error) bool { return errors.As(err, new(invalidError)) }
