package tools

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"patchpilot/tools/git"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/source"
)

const largestCompared = 64 << 20

// ChangesBackTo returns the changes that take the project back to a commit, and its files that differ
// but cannot be taken back: secrets, links and large data. Files that git ignores are left alone.
func (box *Toolbox) ChangesBackTo(ctx context.Context, repository *git.Repository, commit string) (changes []patch.Change, left []string, err error) {
	blobs, errBlobs := repository.Files(ctx, commit)
	working, errWorking := repository.WorkingFiles(ctx)
	if err := errors.Join(errBlobs, errWorking); err != nil {
		return nil, nil, err
	}
	for path := range blobs {
		if _, listed := working[path]; !listed {
			working[path] = true
		}
	}
	var ids []string
	copied := box.Base.Files()
	for _, path := range slices.Sorted(maps.Keys(working)) {
		now, err := box.Base.Read(path)
		_, isFile := slices.BinarySearch(copied, path)
		switch id, isGone := blobs[path], errors.Is(err, fs.ErrNotExist); {
		case isFile && err == nil && git.Holds(id, now), isGone && (id == "" || !working[path]):
		case isFile && err == nil, isGone:
			if changes = append(changes, patch.Change{Path: path, Before: now}); id != "" {
				ids = append(ids, id)
			}
		case id != "" && differsOnDisk(filepath.Join(box.Project, path), id):
			left = append(left, path)
		}
	}
	contents, err := repository.Read(ctx, ids)
	for i := range changes {
		changes[i].After = contents[blobs[changes[i].Path]]
	}
	return slices.DeleteFunc(changes, isOnlyFiltered), left, err
}

func differsOnDisk(path, blob string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return true
	}
	if info.Size() > largestCompared {
		return false
	}
	content, err := os.ReadFile(path)
	return err == nil && !git.Holds(blob, content)
}

// isOnlyFiltered reports whether a file differs from its blob as a checkout makes it differ. Filters
// are never run, so what Git LFS stores is only a pointer.
func isOnlyFiltered(change patch.Change) bool {
	return bytes.HasPrefix(change.After, []byte("version https://git-lfs")) ||
		change.Before != nil && change.After != nil && patch.Normalized(string(change.Before)) == patch.Normalized(string(change.After))
}

// Earlier returns the project with some of the changes of ChangesBackTo.
func (box *Toolbox) Earlier(changes []patch.Change) (code source.Code, err error) {
	code = box.Base
	code.Revision, err = code.Workspace.Earlier(changes)
	return code, err
}

// RunOnce is RunSuite without the search for flaky tests.
func (box *Toolbox) RunOnce(ctx context.Context, now Situation) (*pytest.Run, error) {
	return box.cold(ctx, now, nil)
}
