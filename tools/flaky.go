package tools

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/python"
)

const (
	// A search tries thousands of patches, so a test that passes one time in ten would soon be "repaired".
	warmRepeats    = 20
	minWarmRepeats = 2
	maxRepeated    = 20 // tests
	// coldRepeats settles whether a test that ends otherwise on its own depends on luck or on its neighbours.
	// Each has sets in another order.
	coldRepeats  = 4
	luckyRepeats = 5
)

// RunSuite runs the full suite cold, and runs again the tests on which a verdict would rest: those
// that fail at first, and those whose outcome a patch has changed. A test that then ends both ways
// is marked as flaky.
func (box *Toolbox) RunSuite(ctx context.Context, now Situation) (*pytest.Run, error) {
	var booting sync.WaitGroup
	defer booting.Wait()
	booting.Go(func() { _, _ = box.pool.At(now.Code).Try(ctx, []warm.Trial{{}}) })

	atFirst := byID(now.Baseline.Failing())
	knownFlaky := func(test domain.Test) bool { return atFirst[test.ID].Cause == domain.Flaky }
	run, err := box.fullRun(ctx, now)
	// Success needs a run in which everything passes, so a patch is not left to another test's luck.
	for i := 0; err == nil && now.OnTrial() && i < luckyRepeats && failsOnly(run, knownFlaky); i++ {
		run, err = box.fullRun(ctx, now)
	}
	if err != nil {
		return nil, err
	}
	flaky, err := box.findFlaky(ctx, now, run)
	if err != nil {
		return nil, err
	}
	if len(flaky) > 0 {
		run.Notes = append(run.Notes, fmt.Sprintf("flaky, passing and failing on the same code: %s", domain.Few(flaky)))
	}
	// A test that is flaky before any patch counts as failing, so that it is reported whatever it did
	// this time. So does one that a patch has only made lucky.
	for i, test := range run.Results {
		if slices.Contains(flaky, test.ID) || test.Outcome == domain.Failed && knownFlaky(test) {
			run.Results[i].Outcome, run.Results[i].Cause = domain.Failed, domain.Flaky
		}
	}
	return run, nil
}

// fullRun is a cold run of the suite whose ids can be compared with those of the checkpoint's.
func (box *Toolbox) fullRun(ctx context.Context, now Situation) (*pytest.Run, error) {
	run, err := box.cold(ctx, now, nil)
	if err == nil {
		box.pool.At(now.Code).KeepIDs(ctx, &run.Tests, now.Tests, now.Checkpoint)
		box.pool.At(now.Code).Expect(&run.Tests)
	}
	return run, err
}

func failsOnly(run *pytest.Run, kind func(domain.Test) bool) bool {
	failing := run.Failing()
	return len(failing) > 0 && len(slices.DeleteFunc(failing, kind)) == 0
}

func (box *Toolbox) findFlaky(ctx context.Context, now Situation, run *pytest.Run) ([]string, error) {
	pivotal := pivotalTests(now, run)
	if len(pivotal) == 0 {
		return nil, nil
	}
	now.Progress(domain.Progress{Text: "checking for flaky tests", Tests: slices.Clone(run.Results)})
	passes, repeats := box.repeatWarm(ctx, now, domain.IDs(pivotal), run.Seconds)
	ordered := now.OnTrial() && patchUsesSets(ctx, now)
	var flaky []string
	var unsettled []domain.Test
	for _, test := range pivotal {
		switch passed := passes[test.ID]; {
		case passed >= 2 && repeats-passed >= 2:
			flaky = append(flaky, test.ID)
		case test.Outcome == domain.Passed && (ordered || passed < repeats), test.Outcome == domain.Failed && passed > 0:
			unsettled = append(unsettled, test)
		}
	}
	// Tests that pass alone as they do in the suite need no neighbours, so their own files will do.
	var files []string
	if repeats > 0 && lo.EveryBy(unsettled, func(test domain.Test) bool { return test.Outcome == domain.Passed && passes[test.ID] == repeats }) {
		files = lo.UniqMap(unsettled, func(test domain.Test, _ int) string { return pytest.FileOf(test.ID) })
	}
	for seed := 1; seed <= coldRepeats && len(unsettled) > 0; seed++ {
		again, err := box.runner.Reshuffled(ctx, now.Revision, files, seed)
		if err != nil {
			return nil, err
		}
		box.pool.At(now.Code).KeepIDs(ctx, &again.Tests, &run.Tests, now.Code)
		results := byID(again.Results)
		unsettled = slices.DeleteFunc(unsettled, func(test domain.Test) bool {
			differs := results[test.ID].Outcome != test.Outcome && !onlyMoved(test.ID, run, again)
			if differs {
				flaky = append(flaky, test.ID)
			}
			return differs
		})
	}
	return flaky, ctx.Err()
}

// numberedCase matches the id that pytest gives to a case whose value it cannot spell, as in test_f[pair0].
var numberedCase = regexp.MustCompile(`[\[-][A-Za-z_]\w*\d[\]-]`)

// onlyMoved reports whether as many cases of a test's function fail in two runs. Cases that are
// drawn from a set are numbered in another order with each hash seed.
func onlyMoved(id string, one, other *pytest.Run) bool {
	failures := func(run *pytest.Run) int {
		return len(slices.DeleteFunc(run.Failing(), func(test domain.Test) bool { return pytest.FunctionOf(test.ID) != pytest.FunctionOf(id) }))
	}
	return numberedCase.MatchString(id) && failures(one) == failures(other)
}

// patchUsesSets reports whether a changed function builds a set. Such a patch may pass only because
// of the order that one hash seed gives.
func patchUsesSets(ctx context.Context, now Situation) bool {
	for _, change := range now.Changes() {
		file, err := now.File(ctx, change.Path)
		if err != nil {
			continue // not Python
		}
		hunks := patch.Hunks(string(change.Before), string(change.After))
		for node := range file.Root.All() {
			if !node.Is(python.Set, python.SetComp) && !slices.Contains([]string{"set", "frozenset", "hash"}, node.Child("func").DottedName()) {
				continue
			}
			scope := cmp.Or(node.EnclosingFunction(), node)
			inside := func(hunk patch.Hunk) bool {
				return hunk.NewLine <= scope.EndLine && hunk.NewLine+len(hunk.New) > scope.Line
			}
			if slices.ContainsFunc(hunks, inside) {
				return true
			}
		}
	}
	return false
}

func pivotalTests(now Situation, run *pytest.Run) []domain.Test {
	failedBefore := byID(now.Tests.Failing())
	var pivotal []domain.Test
	for _, test := range run.Results {
		before, failed := failedBefore[test.ID]
		fixed := failed && before.Cause != domain.Flaky && test.Outcome == domain.Passed
		fails := test.Outcome == domain.Failed && test.Cause == "" && (!failed || !now.OnTrial())
		if (fixed || fails) && len(pivotal) < maxRepeated {
			pivotal = append(pivotal, test)
		}
	}
	return pivotal
}

// repeatWarm counts the passes of each test, for at most about a third of the time that the suite took.
func (box *Toolbox) repeatWarm(ctx context.Context, now Situation, ids []string, suiteSeconds float64) (passes map[string]int, repeats int) {
	passes = map[string]int{}
	var deadline time.Time
	for repeats < minWarmRepeats || repeats < warmRepeats && time.Now().Before(deadline) {
		results, err := box.pool.At(now.Code).Try(ctx, []warm.Trial{{Failing: ids, All: true}})
		if err != nil {
			break // only the cold run is a verdict, and it has been made
		}
		if repeats++; repeats == 1 {
			deadline = time.Now().Add(time.Duration(suiteSeconds / 3 * float64(time.Second)))
		}
		for _, id := range results[0].Fixed {
			passes[id]++
		}
	}
	return passes, repeats
}

func byID(tests []domain.Test) map[string]domain.Test {
	index := make(map[string]domain.Test, len(tests))
	for _, test := range tests {
		index[test.ID] = test
	}
	return index
}
