package warm

import (
	"context"
	"maps"
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
)

// way is how edits are put in force. Each is slower than the one before, and sound for more edits.
type way int

const (
	bySwap   way = iota // new code for functions, in a fork of the collected session
	byGraft             // the same, but before the project is imported
	bySource            // whole files, served from memory at import
	byDisk              // whole files, written to the tree, for other processes to see too
)

// variant is the pool's revision with some edits.
type variant struct {
	texts  map[string]string // of the edited files, by path
	way    way               // the cheapest that is sound for them
	swaps  []swap
	bodies map[string][]python.Function // by path, the innermost function around each edit
	fault  string                       // why the edits cannot be made
}

func (l *lease) variant(ctx context.Context, edits []domain.Edit) *variant {
	return l.variantOf(ctx, edits, l.revision.editable)
}

func (l *lease) variantOf(ctx context.Context, edits []domain.Edit, read func(context.Context, string) (*editable, error)) *variant {
	v := &variant{texts: map[string]string{}, bodies: map[string][]python.Function{}}
	byPath := patch.ByFile(edits)
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		file, err := read(ctx, path)
		if err == nil {
			err = v.add(path, file, byPath[path])
		}
		if err != nil {
			v.fault = err.Error()
		}
	}
	for path, bodies := range v.bodies {
		for _, f := range bodies {
			if l.worker.session().Lines.anyOf(path, f.BodyLine, f.Node.EndLine) {
				v.way = max(v.way, byGraft)
			}
		}
	}
	return v
}

// add turns the edits of one file into swaps, if each lies in the body of a function.
func (v *variant) add(path string, file *editable, edits []domain.Edit) error {
	edited, err := patch.Apply(file.Text, edits)
	if err != nil {
		return err
	}
	v.texts[path] = edited
	if !file.module {
		v.way = byDisk
		return nil
	}
	var outermost []python.Function
	groups := map[*python.Node][]domain.Edit{}
	for _, edit := range edits {
		alone := edited
		if len(edits) > 1 {
			alone, _ = patch.Apply(file.Text, []domain.Edit{edit}) // it applied in company
		}
		holders := file.Holders(alone)
		if holders == nil {
			v.way = max(v.way, bySource)
			return nil
		}
		if groups[holders[0].Node] == nil {
			outermost = append(outermost, holders[0])
		}
		groups[holders[0].Node] = append(groups[holders[0].Node], edit)
		v.bodies[path] = append(v.bodies[path], holders[len(holders)-1])
	}
	for _, f := range outermost {
		if len(outermost) > 1 {
			edited, _ = patch.Apply(file.Text, groups[f.Node])
		}
		source, padding := file.Standalone(f, edited)
		v.swaps = append(v.swaps, swap{Path: path, Name: f.Node.Attr("name"), Line: f.Node.FirstLine(), Padding: padding, Source: source})
	}
	return nil
}
