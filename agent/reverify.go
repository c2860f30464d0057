package agent

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"patchpilot/agent/event"
	"patchpilot/tools"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/workspace"
)

// Outdated returns the changes that WriteBack would make, if the tests or the code around them
// have changed since the run that began at a time. Otherwise the run's verdict stands, and it returns none.
func Outdated(ctx context.Context, state *event.State, began time.Time) (changes []patch.Change, err error) {
	project, err := workspace.Open(ctx, state.Project, workspace.Rules{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, project.Close()) }()
	if !hasChanged(project, state, began) {
		return nil, nil
	}
	return slices.DeleteFunc(unwritten(state), func(change patch.Change) bool {
		now, _ := project.Original(change.Path)
		return patch.Same(now, change.After)
	}), nil
}

func hasChanged(project *workspace.Workspace, state *event.State, began time.Time) bool {
	patched := pathsOf(state.Checkpoint)
	for path, hash := range state.Originals {
		if now, _ := project.Original(path); !slices.Contains(patched, path) && !patch.Same(now, state.Contents[hash].Bytes()) {
			return true
		}
	}
	if digest := state.Checkpoint.Digest; digest != "" {
		return project.Digest(patched) != digest
	}
	// Traces from before there were digests.
	files := project.Base().Files()
	return state.Baseline == nil || project.ModifiedSince(began, patched) || slices.ContainsFunc(state.Baseline.Results, func(test domain.Test) bool {
		file, _, isTest := strings.Cut(pytest.FunctionOf(test.ID), "::")
		_, exists := slices.BinarySearch(files, file)
		return isTest && !exists
	})
}

func pathsOf(revision event.Revision) []string {
	paths := make([]string, len(revision.Changes))
	for i, change := range revision.Changes {
		paths[i] = change.Path
	}
	return paths
}

// Reverify puts a past run's changes through the gate again, on the project as it is now.
func Reverify(ctx context.Context, box *tools.Toolbox, changes []patch.Change) (verdict domain.Verdict, err error) {
	if err := box.Open(ctx); err != nil {
		return verdict, err
	}
	verdict, _, err = verifyChanges(ctx, box, changes)
	return verdict, err
}
