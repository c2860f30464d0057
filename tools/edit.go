package tools

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
)

func (box *Toolbox) applyPatch(ctx context.Context, now Situation, args ApplyPatch) (Result, error) {
	if len(now.Tests.Repairable()) == 0 {
		return Result{}, invalidf("there is no failing test to repair; call %s on the full suite first", RunTestsTool)
	}
	for i := range args.Edits {
		args.Edits[i].Path = path.Clean(args.Edits[i].Path)
	}
	texts, err := now.Edited(ctx, args.Edits)
	if err != nil {
		return Result{}, invalidError{err}
	}
	touched, err := touchedLines(ctx, now, texts)
	if err != nil {
		return Result{}, err
	}
	patched, err := now.With(ctx, texts)
	if err != nil {
		return Result{}, invalidError{err}
	}
	if len(touched) == 0 {
		return Result{}, invalidf("these edits change nothing")
	}
	return Result{
		Summary: brief(touched[0]),
		Output:  "The patch is on trial. Run the full suite to have it judged.",
		Focus:   touched[0],
		Patch:   &Patch{Code: patched, Candidate: args.Candidate},
	}, nil
}

// touchedLines returns where each difference from the current revision starts, in order.
func touchedLines(ctx context.Context, now Situation, texts map[string]string) ([]domain.Place, error) {
	var starts []domain.Place
	for file, after := range texts {
		before, _ := now.Text(ctx, file) // a new file is empty
		for _, edit := range patch.Edits(file, before, after) {
			starts = append(starts, domain.Place{Path: file, Line: edit.Line})
			for _, mark := range now.Marks {
				if mark.Forbids(edit) {
					return nil, invalidf("%s is marked off limits", mark.Place)
				}
			}
		}
	}
	slices.SortFunc(starts, func(a, b domain.Place) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line) })
	return starts, nil
}

func (box *Toolbox) checkSyntax(ctx context.Context, now Situation, args CheckSyntax) (Result, error) {
	patched := patchedFiles(now)
	paths := patched
	if args.Path != "" {
		paths = []string{path.Clean(args.Path)}
	}
	for _, file := range paths {
		if ext := path.Ext(file); ext != ".py" && ext != ".pyi" {
			continue
		}
		text, err := now.Text(ctx, file)
		if err != nil {
			return Result{}, invalidError{err}
		}
		complaint, err := now.Parser.Check(ctx, text)
		if err != nil {
			return Result{}, invalidf("%s cannot be compiled: %w", file, err)
		}
		if complaint != nil {
			place := domain.Place{Path: file, Line: complaint.Line}
			result := Result{Summary: "does not compile", Output: fmt.Sprintf("%s does not compile: %s", place, complaint.Message), Focus: place}
			if slices.Contains(patched, file) {
				result.Unfit = result.Output
			}
			return result, nil
		}
	}
	return Result{Summary: "compiles", Output: "No syntax errors."}, nil
}

// patchedFiles returns the files that differ from the checkpoint.
func patchedFiles(now Situation) []string {
	var paths []string
	for _, change := range patch.Between(now.Checkpoint.Changes(), now.Changes()) {
		paths = append(paths, change.Path)
	}
	return paths
}

func (box *Toolbox) viewDiff(_ context.Context, now Situation, _ ViewDiff) (Result, error) {
	changes := now.Changes()
	diff := bytes.ToValidUTF8(patch.Diff(changes), []byte("\ufffd"))
	return Result{Summary: domain.Count(len(changes), "file") + " changed", Output: cmp.Or(string(diff), "Nothing has been changed.")}, nil
}

func (box *Toolbox) restoreFile(_ context.Context, now Situation, args RestoreFile) (Result, error) {
	file := path.Clean(args.Path)
	restores := func(change patch.Change) bool { return file == "." || change.Path == file }
	if !slices.ContainsFunc(patch.Between(now.Checkpoint.Changes(), now.Changes()), restores) {
		return Result{}, invalidf("no patch is on trial there, so there is nothing to restore")
	}
	changes := slices.DeleteFunc(now.Changes(), restores)
	for _, kept := range now.Checkpoint.Changes() {
		if restores(kept) {
			changes = append(changes, kept)
		}
	}
	restored, err := now.Revise(changes)
	return Result{Summary: "restored", Output: "Restored.", Patch: &Patch{Code: restored}}, err
}

// The outcomes that finish takes.
const (
	Succeeded = "succeeded"
	Failed    = "failed"
	Escalated = "escalated"
)

func (box *Toolbox) finish(_ context.Context, now Situation, args Finish) (Result, error) {
	switch {
	case args.Outcome != Succeeded && args.Outcome != Failed && args.Outcome != Escalated:
		return Result{}, invalidf("outcome must be %s, %s or %s", Succeeded, Failed, Escalated)
	case args.Outcome == Succeeded && (now.OnTrial() || !now.Tests.Green()):
		return Result{}, invalidf("the full suite has not passed on the current revision, so the run cannot end as %s", Succeeded)
	}
	return Result{Summary: args.Outcome, Finish: &args}, nil
}
