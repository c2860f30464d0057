package tools

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
)

const maxFailuresShown = 10

func (box *Toolbox) runTests(ctx context.Context, now Situation, args RunTests) (Result, error) {
	var run *pytest.Run
	var err error
	if target := path.Clean(args.Target); target == "." {
		run, err = box.RunSuite(ctx, now)
	} else {
		run, err = box.runTarget(ctx, now, args.Target)
	}
	if err != nil {
		return Result{}, err
	}
	result := Result{Summary: run.Tally(), Run: run, Notes: run.Notes}
	var lines []string
	for _, test := range run.Failing() {
		lines = append(lines, fmt.Sprintf("FAILED %s: %s", test.ID, test.Message))
	}
	if failing := run.Failing(); len(failing) > 0 {
		result.Focus = failing[0].Place
		if frames := failing[0].Frames; len(frames) > 0 {
			result.Focus = frames[len(frames)-1].Place
		}
	}
	result.Output = strings.TrimSpace(result.Summary + "\n" + firstLines(lines, maxFailuresShown))
	return result, nil
}

func (box *Toolbox) runTarget(ctx context.Context, now Situation, target string) (*pytest.Run, error) {
	if now.Tests == nil {
		return nil, invalidf("run the full suite first: leave target out")
	}
	// Only what the suite already holds, so that a target can be neither an option nor another path.
	names := func(test domain.Test) bool {
		rest, ok := strings.CutPrefix(test.ID, strings.TrimSuffix(target, "/"))
		return ok && (rest == "" || strings.ContainsAny(rest[:1], "/:["))
	}
	if strings.HasPrefix(target, "-") || !slices.ContainsFunc(now.Tests.Results, names) {
		return nil, invalidf("the suite has no test file or test id %q", target)
	}
	run, err := box.cold(ctx, now, []string{target})
	if err != nil {
		return nil, invalidError{err} // the full suite did run, so it is the target that is wrong
	}
	run.Target = target
	return run, nil
}

func (box *Toolbox) cold(ctx context.Context, now Situation, targets []string) (*pytest.Run, error) {
	progress := domain.Progress{Text: "running tests"}
	if now.Tests != nil && targets == nil {
		progress.Total = int64(len(now.Tests.Results))
	}
	now.Progress(progress)
	run, err := box.runner.Cold(ctx, now.Revision, targets, func(test domain.Test) {
		box.redactTest(&test)
		progress.Tests = append(progress.Tests, test)
		progress.Done++
		now.Progress(progress)
	})
	if err != nil {
		return nil, err
	}
	for i := range run.Results {
		box.redactTest(&run.Results[i])
	}
	return run, nil
}
