package tools

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/python"
	"patchpilot/tools/sandbox"
	"patchpilot/tools/search"
	"patchpilot/tools/source"
	"patchpilot/tools/workspace"
)

// maxWorkers bounds the copies of a project and the interpreters that one run keeps.
const maxWorkers = 8

// Setup says which project the tools work on, and how its tests are run.
type Setup struct {
	Project string
	Rules   workspace.Rules
	Python  pytest.Interpreter
	Pytest  pytest.Options
	Sandbox *sandbox.Sandbox
	Workers int       // for warm runs; 0 means one a core
	Dump    io.Writer // if set, gets the ranked lines and the tried candidates as JSON Lines
}

// Toolbox holds a private copy of one project and all that works on it. It can serve many repairs,
// and follow the project's edits between them: see follow.go.
type Toolbox struct {
	Setup
	Base  source.Code         // the project as it was when the toolbox was opened, or last advanced
	Green *workspace.Revision // the last Base on which the whole suite passed, or nil

	runner *pytest.Runner
	pool   *warm.Pool
	engine *search.Engine
	reach  warm.Reach
	scout  *warm.Scout // nil until Study
}

// Situation is what a tool needs to know of the run. Tools remember nothing of it themselves.
type Situation struct {
	source.Code               // the revision to work on: Checkpoint, with any patch that is on trial
	Checkpoint  source.Code   // what has been kept so far
	Tests       *domain.Tests // the full run of Checkpoint
	Baseline    *domain.Tests
	MinEvidence domain.Strength // with which a patch is accepted
	Since       string          // a commit at which the tests passed, if the person named one
	Blame       *domain.Blame
	Location    *domain.Location
	Marks       []domain.Mark
	Barred      func([]patch.Change) bool // whether this revision was refused before
	Progress    func(domain.Progress)
}

// At returns the situation in which nothing is known of a revision, and nobody watches.
func At(code source.Code) Situation {
	return Situation{Code: code, Checkpoint: code, Progress: func(domain.Progress) {}}
}

// OnTrial reports whether there is a patch on top of Checkpoint.
func (s Situation) OnTrial() bool { return s.Hash() != s.Checkpoint.Hash() }

// Result is what a call found, and what it asks the loop to do.
type Result struct {
	Summary  string // a few words
	Output   string // for a policy to read
	Notes    []string
	Focus    domain.Place
	Run      *pytest.Run
	Blame    *domain.Blame
	Location *domain.Location
	Search   *domain.Search

	Patch  *Patch  // put this revision on trial
	Unfit  string  // the patch on trial does not compile
	Finish *Finish // end the run
}

// Patch is a revision that a tool proposes.
type Patch struct {
	source.Code
	Candidate string
}

// New returns a toolbox that has not touched the project yet. Whoever makes one closes it.
func New(setup Setup) *Toolbox { return &Toolbox{Setup: setup} }

// Open copies the project and starts the warm workers, unless that has been done.
func (box *Toolbox) Open(ctx context.Context) error {
	if box.pool != nil {
		return nil
	}
	copied, err := workspace.Open(ctx, box.Project, box.Rules)
	if err != nil {
		return err
	}
	if box.runner, err = pytest.NewRunner(box.Python, copied, box.Sandbox, box.Pytest); err != nil {
		_ = copied.Close()
		return err
	}
	box.Base = source.Code{Revision: copied.Base(), Parser: python.NewParser(box.Python.Path)}
	box.startWorkers()
	return nil
}

func (box *Toolbox) startWorkers() {
	box.pool = warm.Start(box.runner, box.Base, cmp.Or(box.Workers, min(runtime.GOMAXPROCS(0), maxWorkers)))
	box.engine = search.New(box.pool)
}

func (box *Toolbox) stopWorkers() {
	box.pool.Close()
	if box.scout != nil {
		box.scout.Close()
	}
	box.pool, box.scout = nil, nil
}

// Close ends every child process and removes the copy.
func (box *Toolbox) Close() error {
	if box.pool == nil {
		return nil
	}
	box.stopWorkers()
	box.Base.Parser.Close()
	if err := box.Base.Workspace.Close(); err != nil {
		return fmt.Errorf("could not remove the private copy: %w", err)
	}
	return nil
}
