package blame

import (
	"context"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/git"
	"patchpilot/tools/workspace"
)

// The IDs of the green state's files, which git has never seen.
const (
	unchanged = "as today"
	greenFile = "green:" // and the path
)

// history is the repository, with the last green state as one more commit. Either may be nil.
type history struct {
	*git.Repository
	green, today *workspace.Revision
}

func (h history) Files(ctx context.Context, commit string) (map[string]string, error) {
	if commit != domain.LastGreen {
		return h.Repository.Files(ctx, commit)
	}
	blobs := map[string]string{}
	for _, file := range h.green.Files() {
		blobs[file] = unchanged
	}
	for _, file := range h.today.ChangedSince(h.green) {
		if blobs[file] != "" {
			blobs[file] = greenFile + file
		}
	}
	return blobs, nil
}

// Read takes the IDs of one commit.
func (h history) Read(ctx context.Context, ids []string) (_ map[string][]byte, err error) {
	if len(ids) > 0 && !strings.HasPrefix(ids[0], greenFile) {
		return h.Repository.Read(ctx, ids)
	}
	contents := map[string][]byte{}
	for _, id := range ids {
		if contents[id], err = h.green.Read(strings.TrimPrefix(id, greenFile)); err != nil {
			return nil, err
		}
	}
	return contents, nil
}

// blameSinceGreen returns nil if the commits may know more.
func (f *finder) blameSinceGreen(ctx context.Context) (*domain.Blame, error) {
	if f.Green == nil {
		return nil, nil
	}
	green, err := f.stateAt(ctx, domain.LastGreen)
	if err != nil {
		return nil, err
	}
	delete(f.states, domain.LastGreen) // it is no commit that was tried
	found, err := f.blameAmong(ctx, green, domain.LastGreen)
	switch {
	case err != nil:
		return nil, err
	case len(found.Tests) > 0:
		return f.explain(ctx, found, domain.LastGreen, ""), nil
	case f.repository.Repository != nil:
		return nil, nil
	}
	found.Updated, found.Note = f.testsChanged(ctx, domain.LastGreen, nil), "the tests fail with the source of "+domain.LastGreen+" too"
	if !found.Updated || len(f.run(slices.Clone(found.Hunks))) == 0 {
		found.Hunks = nil
	}
	return found, nil
}
