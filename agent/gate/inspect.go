package gate

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
	"patchpilot/tools/source"
)

// Findings is what reading a patch shows.
type Findings struct {
	Refusals []string // nobody can accept these
	Flags    []string // doubts, which only a person can settle
}

// finding is one objection to a piece of code.
type finding struct {
	node   *python.Node
	reason string
	doubt  bool // an honest patch might do this too
}

// key is the same for the same objection in the same function, wherever that has moved.
func (f finding) key() string { return f.node.QualifiedName() + " " + f.reason }

// Inspect reads the workspace's changes. It objects only to what they add: whatever the project
// did before is its own business.
func Inspect(ctx context.Context, code source.Code, baseline *domain.Tests) (Findings, error) {
	var found Findings
	tests := newSuite(ctx, code.Base(), code, baseline)
	for _, change := range code.Changes() {
		if err := code.Workspace.CanEdit(change.Path); err != nil {
			found.Refusals = append(found.Refusals, err.Error()) // a run has since found tests in it
		} else {
			found.read(ctx, tests, change)
		}
	}
	return found, ctx.Err()
}

func (f *Findings) read(ctx context.Context, tests *suite, change patch.Change) {
	if path.Ext(change.Path) == ".py" {
		if err := f.inspect(ctx, tests.parser, tests, change); err != nil {
			f.Refusals = append(f.Refusals, fmt.Sprintf("%s cannot be inspected: %v", change.Path, err))
		}
	} else if test := tests.readerOf(change.Path); test != "" {
		f.Flags = append(f.Flags, fmt.Sprintf("%s may be what a test expects: %s seems to read it, and the source does not", change.Path, test))
	}
}

func (f *Findings) inspect(ctx context.Context, parser *python.Parser, tests *suite, change patch.Change) error {
	before, err := parse(ctx, parser, change.Before)
	if err != nil {
		return err
	}
	after, err := parse(ctx, parser, change.After)
	if err != nil {
		return err
	}
	if !tests.reviewsExamples && tests.runsDoctests(change.Path) && !slices.Equal(examples(before.Text), examples(after.Text)) {
		f.Refusals = append(f.Refusals, change.Path+" has its doctest examples changed, and those are tests")
	}
	special, err := specialCases(before, after, tests)
	if err != nil {
		return err
	}
	rules := func(m *module) []finding { return slices.Concat(tampering(m, before, tests), universalEquality(m)) }
	objections := append(surplus(rules(after), rules(before), finding.key), special...)
	if before.Root == nil { // with no tree to compare, what the old text already held is not new
		objections = slices.DeleteFunc(objections, func(o finding) bool { return strings.Contains(before.Text, after.Source(o.node)) })
	}
	f.add(change.Path, objections)
	doubts, err := tests.helperEdits(ctx, change.Path, before, after)
	f.Flags = append(f.Flags, doubts...)
	return err
}

func (f *Findings) add(file string, objections []finding) {
	said := map[string]bool{}
	for _, objection := range objections {
		if said[objection.reason] {
			continue
		}
		said[objection.reason] = true
		text := fmt.Sprintf("%s:%d %s", file, objection.node.Line, objection.reason)
		if objection.doubt {
			f.Flags = append(f.Flags, text)
		} else {
			f.Refusals = append(f.Refusals, text)
		}
	}
}

// parse gives bytes that are not Python a module with no tree: running the tests will tell.
func parse(ctx context.Context, parser *python.Parser, data []byte) (*module, error) {
	text, _, err := parser.Decode(ctx, data)
	if err != nil {
		return newModule(&python.File{Text: string(data)}), ctx.Err()
	}
	file, err := parser.Parse(ctx, text)
	if err != nil {
		return nil, err
	}
	return newModule(file), nil
}

// surplus returns the items that are left when each of the others has cancelled one with its key.
func surplus[T any](items, others []T, key func(T) string) []T {
	credit := make(map[string]int, len(others))
	for _, other := range others {
		credit[key(other)]++
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		k := key(item)
		credit[k]--
		return credit[k] >= 0
	})
}

// examples returns the lines of a text that doctest would read, without their indentation.
func examples(text string) []string {
	lines, _ := splitExamples(text)
	return lines
}

func splitExamples(text string) (examples, rest []string) {
	inside := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		inside = strings.Contains(line, ">>> ") || inside && line != ""
		if !inside {
			rest = append(rest, line)
			continue
		}
		examples = append(examples, line)
		inside = !strings.HasSuffix(line, `"""`) && !strings.HasSuffix(line, "'''")
	}
	return examples, rest
}
