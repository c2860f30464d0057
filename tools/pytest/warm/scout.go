package warm

import (
	"context"
	"errors"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/source"
	"patchpilot/tools/workspace"
)

// notCollected is the probe's message for a test that has been renamed or removed.
const notCollected = "the test is not collected"

// Scout is a worker that is kept free for the first tests after a save. It stays at the snapshot
// that it has collected, and takes what has been saved since as edits. It has one user at a time.
type Scout struct {
	pool *Pool
	slow bool // the last edits needed an import
}

// NewScout returns at once, and collects the tests in the background.
func NewScout(runner *pytest.Runner, code source.Code) *Scout {
	return &Scout{pool: start("scout", runner, code, 1)}
}

// Close ends the worker.
func (s *Scout) Close() { s.pool.Close() }

// CatchUp collects the tests of a later snapshot in the background, if that makes the next run quicker.
func (s *Scout) CatchUp(code source.Code) {
	if s.slow {
		s.pool, s.slow = s.pool.At(code), false
		pool := s.pool
		pool.spawn(func() { _, _ = pool.Try(pool.life, nil) }) // the next run meets any error again
	}
}

// Wait returns when the worker has collected the tests.
func (s *Scout) Wait(ctx context.Context) error {
	_, err := s.pool.Try(ctx, nil)
	return err
}

// Run runs tests on a later snapshot, in order, and gives the results so far to a function that says
// whether to go on. The first failure is given at once. Cold is the last full run.
func (s *Scout) Run(ctx context.Context, code source.Code, cold *domain.Tests, tests []domain.Test, goOn func([]domain.Test) bool) error {
	edits, ok := editsBetween(ctx, s.pool.code, code)
	if !ok {
		s.pool = s.pool.At(code)
	}
	s.pool.Expect(cold)
	var results []domain.Test
	for anyFailed := false; len(tests) > 0; {
		type batch struct {
			outcomes []outcome
			way      way
		}
		left, all := tests, anyFailed // the work can outlast a cancelled call
		ran, err := withWorker(ctx, s.pool, func(l *lease) (batch, error) {
			edited := l.variantOf(ctx, edits, func(ctx context.Context, path string) (*editable, error) {
				return readEditable(context.WithoutCancel(ctx), l.revision.code, path) // a person may edit tests too
			})
			seconds := chunkSeconds
			if edited.way != bySwap || l.mustImport() {
				seconds += 2 * l.worker.session().Seconds
			}
			jobs := []job{{variant: edited, run: run{Checks: checksFor(Leading(left, seconds), secondsPerCold), All: all}}}
			answers, err := l.execute(ctx, jobs, false)
			if err != nil {
				return batch{}, err
			} else if refused := answers[0].Refusal; refused != nil {
				return batch{}, refused
			}
			return batch{answers[0].Outcomes, jobs[0].way}, nil
		})
		if s.slow = ran.way != bySwap || err != nil; err != nil {
			return err
		} else if len(ran.outcomes) == 0 {
			return errors.New("a test worker ran no test")
		}
		for i, outcome := range ran.outcomes {
			result, counts := resultOf(tests[i], outcome)
			if counts && !slices.ContainsFunc(results, func(earlier domain.Test) bool { return earlier.ID == result.ID }) {
				results, anyFailed = append(results, result), anyFailed || result.Outcome == domain.Failed
			}
		}
		if tests = tests[len(ran.outcomes):]; !goOn(slices.Clip(results)) {
			break
		}
	}
	return nil
}

// editsBetween is not ok if more has changed than the text of Python files.
func editsBetween(ctx context.Context, from, to source.Code) (edits []domain.Edit, ok bool) {
	const mostFiles = 16
	changed := to.ChangedSince(from.Revision)
	changed = slices.DeleteFunc(changed, workspace.IsLitter)
	for _, path := range changed {
		if !strings.HasSuffix(path, ".py") || len(changed) > mostFiles {
			return nil, false
		}
		before, errBefore := from.Text(ctx, path)
		after, errAfter := to.Text(ctx, path)
		if errBefore != nil || errAfter != nil || before == "" {
			return nil, false
		}
		edits = append(edits, patch.Edits(path, before, after)...)
	}
	return edits, true
}

// resultOf does not count a test that is gone or skipped, nor a file whose tests pass.
func resultOf(test domain.Test, ran outcome) (result domain.Test, counts bool) {
	result = domain.Test{ID: test.ID, Outcome: domain.Failed, Place: test.Place, Seconds: test.Seconds, Message: ran.Message}
	if name, _, named := strings.Cut(ran.Message, ": "); named && !strings.Contains(name, " ") {
		result.Exception = name
	}
	if ran.Test != "" {
		result.ID, result.Place = ran.Test, domain.Place{Path: test.ID, Line: ran.Line}
	}
	switch ran.Status {
	case passed:
		result.Outcome = domain.Passed
		return result, strings.Contains(test.ID, "::")
	case exhausted:
		result.Cause = domain.Hang
		return result, strings.Contains(test.ID, "::") // nobody knows how long a new file should take
	}
	return result, ran.Status == failed && ran.Message != notCollected
}
