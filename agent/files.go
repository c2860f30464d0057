package agent

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tools/source"
)

// Bounds on what one step adds to the trace for the screen's sake.
const (
	maxFilesShown    = 24
	maxSuspectsShown = 40
	maxShownBytes    = 16 << 20
)

// store puts content into the log, once, and returns its hash. No file has no hash.
func (a *agent) store(ctx context.Context, data []byte) (string, error) {
	if data == nil {
		return "", nil
	}
	hash := fmt.Sprintf("%.16x", sha256.Sum256(data))
	if _, known := a.state.Contents[hash]; known {
		return hash, nil
	}
	text, _, err := a.Tools.Base.Parser.Decode(ctx, data)
	if err != nil {
		return "", err
	}
	stored := event.Stored{Hash: hash, Text: text}
	if text != string(data) {
		stored.Raw = data
	}
	a.emit(stored)
	return hash, nil
}

func (a *agent) storeRevision(ctx context.Context, code source.Code) (event.Revision, error) {
	revision := event.Revision{Hash: code.Hash()}
	for _, change := range code.Changes() {
		if change.Before != nil {
			if err := a.storeOriginal(ctx, change.Path, change.Before); err != nil {
				return revision, err
			}
		}
		after, err := a.store(ctx, change.After)
		if err != nil {
			return revision, err
		}
		revision.Changes = append(revision.Changes, event.Change{Path: change.Path, Before: a.state.Originals[change.Path], After: after})
	}
	revision.Digest = a.Tools.Base.Workspace.Digest(pathsOf(revision))
	return revision, nil
}

func (a *agent) storeOriginal(ctx context.Context, path string, data []byte) error {
	hash, err := a.store(ctx, data)
	if err != nil {
		return fmt.Errorf("cannot read %s as text: %w", path, err)
	}
	if a.state.Originals[path] != hash {
		opened := event.Opened{Path: path, Hash: hash}
		if err := a.Tools.Base.Workspace.CanEdit(path); err != nil {
			opened.Locked = err.Error()
		}
		a.emit(opened)
	}
	return nil
}

func (a *agent) openFile(ctx context.Context, path string) error {
	if _, known := a.state.Originals[path]; known {
		return nil
	}
	data, err := a.Tools.Base.Read(path)
	if err != nil {
		return err
	}
	if len(data) > maxShownBytes {
		return fmt.Errorf("%s is too large to show: the limit is %d MB", path, maxShownBytes>>20)
	}
	return a.storeOriginal(ctx, path, data)
}

// open stores the files that the screen is about to show. It leaves out those that cannot be shown,
// and those that would put a credential into the trace.
func (a *agent) open(ctx context.Context, paths ...string) {
	var seen []string
	for _, path := range paths {
		if path != "" && len(seen) < maxFilesShown && !slices.Contains(seen, path) && !a.Tools.Base.Workspace.HoldsCredentials(path) {
			seen = append(seen, path)
			_ = a.openFile(ctx, path)
		}
	}
}

func filesShownBy(observed event.Observed) []string {
	paths := []string{observed.Focus.Path}
	for _, test := range observed.Tests.Failing() {
		paths = append(paths, test.Place.Path)
		for _, frame := range test.Frames {
			paths = append(paths, frame.Path)
		}
	}
	for _, hunk := range observed.Blame.Suspected() {
		paths = append(paths, hunk.Path)
	}
	if location := observed.Location; location != nil {
		for _, suspect := range location.Lines[:min(len(location.Lines), maxSuspectsShown)] {
			paths = append(paths, suspect.Path)
		}
	}
	if observed.Search != nil {
		for _, survivor := range observed.Search.Survivors {
			for _, edit := range survivor.Edits {
				paths = append(paths, edit.Path)
			}
		}
	}
	return paths
}

func filesRunIn(recordings ...*domain.Recording) (paths []string) {
	for _, recording := range recordings {
		for i := 0; recording != nil && i < len(recording.Ticks); i++ {
			for _, frame := range recording.Ticks[i].Stack {
				paths = append(paths, frame.Path)
			}
		}
	}
	return paths
}
