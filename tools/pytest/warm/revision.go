package warm

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"

	"patchpilot/tools/domain"
	"patchpilot/tools/python"
	"patchpilot/tools/source"
)

// revision is what the pool has learned about one revision of the workspace.
type revision struct {
	code      source.Code
	coverage  atomic.Pointer[Coverage]
	covering  chan struct{}                        // held while coverage is being measured
	positions atomic.Pointer[map[string]*position] // by the ids of the cold run
	slowest   atomic.Int64                         // the time.Duration of the slowest test, which bounds that of any fixture

	files    sync.Map // of *editable, by path
	spawners sync.Map // the ids of tests that start a process
	reliable sync.Map // by control, whether a test that passes cold also passes here, out of its order
}

func newRevision(code source.Code) *revision {
	return &revision{code: code, covering: make(chan struct{}, 1)}
}

// Expect tells the pool of a cold run of the pool's revision, by which it finds cases and knows how long to wait.
func (p *Pool) Expect(cold *domain.Tests) {
	current, positions := p.revision(), positionsOf(cold)
	current.slowest.Store(int64(slowest(cold)))
	current.positions.Store(&positions)
}

func (r *revision) spawns(test string) bool {
	_, spawns := r.spawners.Load(test)
	return spawns
}

// editable is a file that may be edited.
type editable struct {
	*python.Functions
	module bool // it is Python source, and it exists
}

func (r *revision) editable(ctx context.Context, path string) (*editable, error) {
	if known, ok := r.files.Load(path); ok {
		return known.(*editable), nil
	}
	if err := r.code.Workspace.CanEdit(path); err != nil {
		return nil, err
	}
	// The parser is shared, and cancelling a call would cost everyone a new interpreter.
	made, err := readEditable(context.WithoutCancel(ctx), r.code, path)
	if err != nil {
		return nil, err
	}
	r.files.Store(path, made)
	return made, nil
}

func readEditable(ctx context.Context, code source.Code, path string) (*editable, error) {
	text, err := code.Text(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		return &editable{Functions: &python.Functions{}}, nil
	}
	if err != nil || !strings.HasSuffix(path, ".py") {
		return &editable{Functions: &python.Functions{Text: text}}, err
	}
	file, err := code.Parser.Parse(ctx, text)
	if err != nil {
		return nil, err
	}
	return &editable{python.FunctionsOf(file), true}, nil
}
