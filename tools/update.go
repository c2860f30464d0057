package tools

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/expected"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/source"
)

// A test stops at its first failing assertion, so each round brings the next one to light.
const updateRounds = 4

// UpdateTests makes the tests that the guilty hunks broke expect what the code now gives, and
// returns that revision with its full run. It is no tool of the registry: only a person asks for it.
func (box *Toolbox) UpdateTests(ctx context.Context, now Situation) (source.Code, *pytest.Run, error) {
	outdated, err := box.outdatedTests(ctx, now)
	if err != nil {
		return now.Code, nil, err
	}
	run := &pytest.Run{Tests: *now.Tests}
	for round := 0; ; round++ {
		failing := slices.DeleteFunc(run.Failing(), func(test domain.Test) bool { return !outdated(test) })
		switch {
		case len(failing) == 0 && round == 0:
			return now.Code, nil, errors.New("no failing test passes without the guilty hunks")
		case len(failing) == 0:
			return now.Code, run, nil
		case round == updateRounds:
			return now.Code, nil, fmt.Errorf("%s still fails with the new values", failing[0].ID)
		}
		if now.Code, err = box.expectActual(ctx, now, failing, &run.Tests); err != nil {
			return now.Code, nil, err
		}
		if run, err = box.cold(ctx, now, nil); err != nil {
			return now.Code, nil, err
		}
	}
}

// outdatedTests tells the failures that the guilty hunks explain from those that may be bugs.
func (box *Toolbox) outdatedTests(ctx context.Context, now Situation) (func(domain.Test) bool, error) {
	good, err := now.Edit(ctx, domain.Undo(now.Blame.Guilty()))
	if err != nil {
		return nil, err
	}
	now.Code = good
	run, err := box.cold(ctx, now, nil)
	if err != nil {
		return nil, err
	}
	// This goes by function, since an updated row has a new id. One unexplained case rules out the others.
	passed, explained := byID(run.Passing()), map[string]bool{}
	for _, test := range now.Tests.Failing() {
		function := pytest.FunctionOf(test.ID)
		soFar, seen := explained[function]
		explained[function] = (soFar || !seen) && test.Repairable() && passed[test.ID].Outcome == domain.Passed
	}
	passing := byID(now.Tests.Passing())
	return func(test domain.Test) bool {
		return explained[pytest.FunctionOf(test.ID)] && passing[test.ID].Outcome != domain.Passed
	}, nil
}

// expectActual runs the failing assertions for their actual values, and writes those in.
func (box *Toolbox) expectActual(ctx context.Context, now Situation, failing []domain.Test, suite *domain.Tests) (source.Code, error) {
	code := now.Code
	assertions, probes := make([]expected.Assertion, len(failing)), map[string][]expected.Splice{}
	for i, test := range failing {
		path := pytest.FileOf(test.ID)
		file, err := code.File(ctx, path)
		if err == nil {
			assertions[i], err = expected.Find(file, test, suite)
		}
		if err != nil {
			return code, fmt.Errorf("%s: %w", test.ID, err)
		}
		probes[path] = append(probes[path], assertions[i].Probe())
	}
	var err error
	if now.Code, err = spliceTests(ctx, code, probes); err != nil {
		return code, err
	}
	run, err := box.cold(ctx, now, slices.Sorted(maps.Keys(probes)))
	if err != nil {
		return code, err
	}
	probed, updates := byID(run.Results), map[string][]expected.Splice{}
	for i, test := range failing {
		value, err := code.Parser.Parse(ctx, expected.Got(probed[test.ID]))
		if err != nil {
			return code, err
		}
		splices, err := assertions[i].Update(value)
		if err != nil {
			return code, fmt.Errorf("%s: %w", test.ID, err)
		}
		path := pytest.FileOf(test.ID)
		updates[path] = append(updates[path], splices...)
	}
	return spliceTests(ctx, code, updates)
}

func spliceTests(ctx context.Context, code source.Code, splices map[string][]expected.Splice) (_ source.Code, err error) {
	changes := slices.DeleteFunc(code.Changes(), func(change patch.Change) bool { return splices[change.Path] != nil })
	for path, splices := range splices {
		if splices == nil {
			continue
		}
		text, errText := code.Text(ctx, path)
		data, errData := code.Read(path)
		original, errOriginal := code.Workspace.Original(path)
		if err := errors.Join(errText, errData, errOriginal); err != nil {
			return code, err
		}
		if text != string(data) {
			return code, fmt.Errorf("%s is not plain UTF-8", path)
		}
		if text, err = expected.Apply(text, splices); err != nil {
			return code, fmt.Errorf("%s: %w", path, err)
		}
		changes = append(changes, patch.Change{Path: path, Before: original, After: []byte(text)})
	}
	code.Revision, err = code.Workspace.ReviseTests(changes)
	return code, err
}
