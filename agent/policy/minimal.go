package policy

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"patchpilot/agent/policy/reply"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
	"patchpilot/tools/source"
)

// mostWeighed bounds the parsing that one reply can cause.
const mostWeighed = 24

// essential returns the edits that change what the code does, so that a model's habits with
// brackets, quotes and line breaks stay out of the diff. It refuses edits that do not compile.
func essential(ctx context.Context, code source.Code, edits []domain.Edit) ([]domain.Edit, error) {
	texts, err := code.Edited(ctx, edits)
	if err != nil {
		return nil, err
	}
	var kept []domain.Edit
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		after, err := code.Parser.Parse(ctx, texts[path])
		if err != nil {
			return nil, err
		}
		if after.Err != nil {
			return nil, fmt.Errorf("it does not compile (%s)", after.Err.Message)
		}
		own := slices.DeleteFunc(slices.Clone(edits), func(edit domain.Edit) bool { return edit.Path != path })
		for i := min(len(own), mostWeighed) - 1; i >= 0; i-- {
			fewer := slices.Delete(slices.Clone(own), i, i+1)
			if rewords(own[i]) && givesTree(ctx, code, path, fewer, after.Root) {
				own = fewer
			}
		}
		kept = append(kept, own...)
	}
	if len(kept) == 0 {
		return nil, reply.ErrUnchanged
	}
	return kept, nil
}

// rewords is false for an insertion or a deletion, which may be one half of a comment that moved.
func rewords(edit domain.Edit) bool { return edit.Old != "" && edit.New != "" }

func givesTree(ctx context.Context, code source.Code, path string, edits []domain.Edit, want *python.Node) bool {
	text, err := code.Text(ctx, path)
	if err == nil {
		text, err = patch.Apply(text, edits)
	}
	if err != nil {
		return false
	}
	file, err := code.Parser.Parse(ctx, text)
	return err == nil && file.Err == nil && python.Same(file.Root, want)
}
