// Package source gives the files of a revision as text and as syntax trees,
// and turns changed text back into the bytes that each file's encoding calls for.
package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
	"patchpilot/tools/workspace"
)

// Code is the source of one revision.
type Code struct {
	*workspace.Revision
	Parser *python.Parser
}

// Text returns a file of the revision, with its own line endings.
func (c Code) Text(ctx context.Context, path string) (string, error) {
	data, err := c.Read(path)
	if err != nil {
		return "", err
	}
	text, _, err := c.Parser.Decode(ctx, data)
	if err != nil {
		return "", fmt.Errorf("cannot read %s as text: %w", path, err)
	}
	return text, nil
}

// File returns the tree of a file of the revision.
func (c Code) File(ctx context.Context, path string) (*python.File, error) {
	text, err := c.Text(ctx, path)
	if err != nil {
		return nil, err
	}
	return c.Parser.Parse(ctx, text)
}

// Edited returns the texts, by path, that edits to the revision give. It changes nothing.
func (c Code) Edited(ctx context.Context, edits []domain.Edit) (map[string]string, error) {
	byPath := patch.ByFile(edits)
	texts := make(map[string]string, len(byPath))
	for path, edits := range byPath {
		if err := c.Workspace.CanEdit(path); err != nil {
			return nil, err
		}
		text, err := c.Text(ctx, path)
		if creates := errors.Is(err, fs.ErrNotExist) && edits[0].Old == ""; err != nil && !creates {
			return nil, err
		}
		if texts[path], err = patch.Apply(text, edits); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// Pair is a Python file on both sides of some edits. Before is nil for a new one.
type Pair struct {
	Path          string
	Before, After *python.File
}

// Compare returns the Python files that edits to the revision change, in order.
func (c Code) Compare(ctx context.Context, edits []domain.Edit) ([]Pair, error) {
	texts, err := c.Edited(ctx, edits)
	var pairs []Pair
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		if strings.HasSuffix(path, ".py") {
			pair := Pair{Path: path}
			pair.Before, _ = c.File(ctx, path)
			if pair.After, err = c.Parser.Parse(ctx, texts[path]); err != nil {
				return nil, err
			}
			pairs = append(pairs, pair)
		}
	}
	return pairs, err
}

// EditsTo returns the edits that lead to another revision.
func (c Code) EditsTo(ctx context.Context, other Code) ([]domain.Edit, error) {
	var edits []domain.Edit
	for _, change := range patch.Between(c.Changes(), other.Changes()) {
		before, _, errBefore := c.Parser.Decode(ctx, change.Before)
		after, _, errAfter := c.Parser.Decode(ctx, change.After)
		if err := errors.Join(errBefore, errAfter); err != nil {
			return nil, err
		}
		edits = append(edits, patch.Edits(change.Path, before, after)...)
	}
	return edits, nil
}

// Base returns the project as it was, without the revision's changes.
func (c Code) Base() Code { return Code{c.Workspace.Base(), c.Parser} }

// Revise returns the Base with other changes.
func (c Code) Revise(changes []patch.Change) (_ Code, err error) {
	c.Revision, err = c.Workspace.Revise(changes)
	return c, err
}

// Edit returns the revision with some edits.
func (c Code) Edit(ctx context.Context, edits []domain.Edit) (Code, error) {
	texts, err := c.Edited(ctx, edits)
	if err != nil {
		return c, err
	}
	return c.With(ctx, texts)
}

// With returns the revision with some files' texts replaced.
func (c Code) With(ctx context.Context, texts map[string]string) (Code, error) {
	changes, err := c.ChangesWith(ctx, texts)
	if err != nil {
		return c, err
	}
	return c.Revise(changes)
}

// ChangesWith returns the Changes that With's revision has.
func (c Code) ChangesWith(ctx context.Context, texts map[string]string) ([]patch.Change, error) {
	changes := slices.DeleteFunc(c.Changes(), func(change patch.Change) bool {
		_, replaced := texts[change.Path]
		return replaced
	})
	for path, text := range texts {
		if err := c.Workspace.CanEdit(path); err != nil {
			return nil, err
		}
		before, err := c.Workspace.Original(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		after, err := c.encodeLike(ctx, before, text)
		if err != nil {
			return nil, fmt.Errorf("cannot write %s: %w", path, err)
		}
		if !bytes.Equal(before, after) || before == nil {
			changes = append(changes, patch.Change{Path: path, Before: before, After: after})
		}
	}
	slices.SortFunc(changes, func(a, b patch.Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, nil
}

func (c Code) encodeLike(ctx context.Context, original []byte, text string) ([]byte, error) {
	before, encoding, err := c.Parser.Decode(ctx, original)
	if err != nil {
		return nil, err
	}
	again, err := c.Parser.Encode(ctx, before, encoding)
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(again, original) {
		return nil, fmt.Errorf("saving it as %s would change bytes outside the edit; convert it to UTF-8", encoding)
	}
	return c.Parser.Encode(ctx, text, encoding)
}
