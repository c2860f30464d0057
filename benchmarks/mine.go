package benchmarks

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/benchmarks/tasks"
	"patchpilot/tools/domain"
	"patchpilot/tools/git"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/workspace"
)

// The largest fix that makes a task.
const (
	mostFixedFiles = 3
	mostFixedLines = 40
)

// mostUnusable is how many commits in a row may fail their own tests, before the rest are taken to be too old.
const mostUnusable = 8

// Miner makes tasks of the bugs that a repository's commits have fixed.
type Miner struct {
	Judge
	Pytest  pytest.Options
	Out     string
	Each    int // tasks to take from a repository
	Commits int // how far back to look
	Say     func(line string)
}

// fix is a commit that changes tests and a little source.
type fix struct {
	git.Commit
	blobs   map[string]string // of the whole commit
	changes []patch.Change    // that take its source back
}

// Mine takes commits newest first and picks none, so that the tasks are a fair sample. It returns how many it wrote.
func (m Miner) Mine(ctx context.Context, folder string) (found int, err error) {
	repository, err := git.Open(ctx, folder)
	if err != nil {
		return 0, err
	}
	commits, err := repository.Log(ctx, "HEAD", "", []string{"*.py"}, m.Commits)
	if err != nil {
		return 0, err
	}
	today, err := workspace.Open(ctx, folder, workspace.Rules{})
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, today.Close()) }()
	unusable := 0
	for _, commit := range commits {
		f, err := readFix(ctx, repository, commit, today.IsTest)
		if err != nil {
			return found, err
		} else if f == nil {
			continue
		}
		id := filepath.Base(today.Project()) + "-" + domain.ShortID(commit.ID)
		switch failing, err := m.layOut(ctx, repository, f, id); {
		case ctx.Err() != nil:
			return found, ctx.Err()
		case err != nil:
			m.Say(fmt.Sprintf("%s is left out: %v", id, err))
			unusable++
		case failing > 0:
			m.Say(fmt.Sprintf("%s  %d failing  %s", id, failing, commit.Subject))
			found, unusable = found+1, 0
		}
		if found == m.Each || unusable == mostUnusable {
			break
		}
	}
	return found, nil
}

// readFix returns nil for a commit that is no small fix with a test.
func readFix(ctx context.Context, repository *git.Repository, commit git.Commit, isTest func(string) bool) (*fix, error) {
	if len(commit.Parents) == 0 {
		return nil, nil
	}
	before, errBefore := repository.Files(ctx, commit.Parents[0])
	after, errAfter := repository.Files(ctx, commit.ID)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return nil, err
	}
	changed := lo.Filter(slices.Sorted(maps.Keys(after)), func(file string, _ int) bool { return path.Ext(file) == ".py" && before[file] != after[file] })
	tests, sources := lo.FilterReject(changed, func(file string, _ int) bool { return isTest(file) })
	if len(tests) == 0 || len(sources) == 0 || len(sources) > mostFixedFiles || slices.ContainsFunc(sources, func(file string) bool { return before[file] == "" }) {
		return nil, nil
	}
	contents, err := repository.Read(ctx, lo.FlatMap(sources, func(file string, _ int) []string { return []string{before[file], after[file]} }))
	if err != nil {
		return nil, err
	}
	f, lines := &fix{Commit: commit, blobs: after}, 0
	for _, file := range sources {
		back := patch.Change{Path: file, Before: contents[after[file]], After: contents[before[file]]}
		f.changes = append(f.changes, back)
		lines += lo.SumBy(patch.Hunks(string(back.Before), string(back.After)), func(hunk patch.Hunk) int { return len(hunk.Old) + len(hunk.New) })
	}
	if lines > mostFixedLines {
		return nil, nil
	}
	return f, nil
}

// layOut writes the task if the commit's tests pass, and some fail once its source is put back. It returns how many do.
func (m Miner) layOut(ctx context.Context, repository *git.Repository, f *fix, id string) (failing int, err error) {
	contents, err := repository.Read(ctx, slices.Collect(maps.Values(f.blobs)))
	if err != nil {
		return 0, err
	}
	mined := tasks.Mined{ID: id, Title: f.Subject, Args: m.Pytest.Args, Fix: f.changes, Files: lo.MapValues(f.blobs, func(blob, _ string) []byte { return contents[blob] })}
	scratch, remove, err := workspace.Temp()
	if err != nil {
		return 0, err
	}
	defer func() { _ = remove() }() // a later run sweeps up what is left
	project := filepath.Join(scratch, "project")
	if err := tasks.WriteFiles(project, mined.Files); err != nil {
		return 0, err
	}
	options := m.Pytest
	if _, err := os.Stat(filepath.Join(project, "src")); err == nil {
		mined.PythonPath, options.PythonPath = []string{"src"}, []string{"src"}
	}
	err = m.inCopy(ctx, project, workspace.Rules{}, options, func(runner *pytest.Runner) error {
		mined.Failing, err = failingWithout(ctx, runner, f.changes)
		return err
	})
	if err != nil || mined.Failing == 0 {
		return 0, err
	}
	return mined.Failing, mined.Write(m.Out)
}

// failingWithout is 0 if tests cannot be collected without the fix, since that is a new feature and no bug.
func failingWithout(ctx context.Context, runner *pytest.Runner, back []patch.Change) (int, error) {
	fixed, err := runner.Cold(ctx, runner.Workspace.Base(), nil, nil)
	if err != nil {
		return 0, err
	}
	if failing := fixed.Failing(); len(failing) > 0 {
		message, _, _ := strings.Cut(failing[0].Message, "\n")
		return 0, fmt.Errorf("%s fails with the fix too: %s", failing[0].ID, message)
	}
	faulty, err := runner.Workspace.Revise(back)
	if err != nil {
		return 0, err
	}
	run, err := runner.Cold(ctx, faulty, nil, nil)
	if err != nil || slices.ContainsFunc(run.Failing(), func(test domain.Test) bool { return test.Cause == domain.Collection }) {
		return 0, err
	}
	return len(run.Repairable()), nil
}
