package benchmarks

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/benchmarks/fit"
	"patchpilot/benchmarks/tasks"
	"patchpilot/tools"
	"patchpilot/tools/domain"
	"patchpilot/tools/locate"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
	"patchpilot/tools/source"
	"patchpilot/tools/workspace"
)

// Suspects ranks the lines of a task, and marks those that its real fix changes.
func Suspects(ctx context.Context, setup tools.Setup, task tasks.Task) (bug fit.Bug, err error) {
	scratch, remove, err := workspace.Temp()
	if err != nil {
		return bug, err
	}
	defer func() { _ = remove() }() // a later run sweeps up what is left
	var dump bytes.Buffer
	setup.Project, setup.Dump = filepath.Join(scratch, "project"), &dump
	if err := task.Extract(setup.Project); err != nil {
		return bug, err
	}
	box := tools.New(setup)
	if err := box.Open(ctx); err != nil {
		return bug, err
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	now := tools.At(box.Base)
	run, err := box.RunSuite(ctx, now)
	if err != nil {
		return bug, err
	}
	now.Tests = &run.Tests
	if _, err := box.Call(ctx, now, tools.LocateFaultTool, nil); err != nil {
		return bug, err
	}
	fixed, err := fixedStatements(ctx, box.Base, task)
	if err != nil {
		return bug, err
	}
	bug.Project = task.ID[:max(strings.LastIndexByte(task.ID, '-'), 0)]
	for lines := json.NewDecoder(&dump); lines.More(); {
		var line locate.DumpedLine
		if err := lines.Decode(&line); err != nil {
			return bug, err
		}
		holds := func(n *python.Node) bool { return n != nil && n.FirstLine() <= line.Line && line.Line <= n.EndLine }
		function := line.Path + "::" + line.Function
		bug.Lines = append(bug.Lines, fit.Line{
			Function: function, Features: line.Features,
			Fixed:      slices.ContainsFunc(fixed[line.Path], func(f fixedStatement) bool { return f.line == line.Line }),
			InFunction: slices.ContainsFunc(fixed[line.Path], func(f fixedStatement) bool { return holds(f.outer) }),
		})
	}
	return bug, nil
}

// fixedStatement is a line that a fix changes or inserts beside, and the function or table that holds it.
type fixedStatement struct {
	line  int
	outer *python.Node
}

func fixedStatements(ctx context.Context, code source.Code, task tasks.Task) (map[string][]fixedStatement, error) {
	changes, err := changesOfFix(task)
	if err != nil {
		return nil, err
	}
	fix, err := candidateOf(ctx, code, "fix", changes)
	fixed := map[string][]fixedStatement{}
	for _, edit := range fix.Edits {
		file, err := code.File(ctx, edit.Path)
		if err != nil || file.Root == nil { // a new file holds no suspect
			continue
		}
		module := python.NewModule(edit.Path, file)
		for _, line := range linesAround(edit) {
			outer := module.OuterAt(line)
			if outer.Is(python.ClassDef) {
				outer = nil
			}
			fixed[edit.Path] = append(fixed[edit.Path], fixedStatement{line, outer})
		}
	}
	return fixed, err
}

func linesAround(edit domain.Edit) []int {
	if edit.Old == "" {
		return []int{edit.Line - 1, edit.Line}
	}
	return lo.RangeFrom(edit.Line, patch.LineCount(edit.Old))
}
