package benchmarks

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"patchpilot/agent/event"
	"patchpilot/benchmarks/results"
	"patchpilot/benchmarks/tasks"
	"patchpilot/model"
	"patchpilot/tools"
	"patchpilot/tools/domain"
	"patchpilot/tools/testkit"
)

// scripted is a Repair that writes a given ending, and remembers its jobs.
type scripted struct {
	sync.Mutex
	before []event.Body
	ending event.Ending
	jobs   []Job
}

func (s *scripted) repair(_ context.Context, job Job) error {
	s.Lock()
	defer s.Unlock()
	s.jobs = append(s.jobs, job)
	trace, err := event.CreateTrace(job.Trace)
	if err != nil {
		return err
	}
	// No Closed follows, as if the process had been killed while it tidied up.
	for i, body := range append(slices.Clone(s.before), event.Ended{Ending: s.ending, Cause: "as scripted"}) {
		err = errors.Join(err, trace.Append(event.Event{Seq: i + 1, Body: body}))
	}
	return errors.Join(err, trace.Close())
}

func newBench(t *testing.T, ending event.Ending) (Bench, *scripted) {
	script := &scripted{ending: ending}
	conditions, err := SelectConditions([]string{"search", "no-retry"})
	testkit.Must(t, err)
	return Bench{
		Tasks: tasks.Builtin()[:3], Conditions: conditions, Store: results.Store(t.TempDir()), Repair: script.repair,
		Settings: results.Settings{Budget: event.DefaultBudget}, Machine: results.Machine{Jobs: 2},
	}, script
}

func runAll(t *testing.T, bench Bench) []results.Run {
	plan, err := bench.Plan()
	if err == nil {
		err = plan.Run(t.Context(), func(results.Update) {})
	}
	runs, unreadable := bench.Store.Runs()
	if err := errors.Join(err, unreadable); err != nil {
		t.Error(err)
	}
	return runs
}

func TestConditionsCutTheBudget(t *testing.T) {
	bench, script := newBench(t, event.Failed)
	bench.Settings.Budget.Steps = 4
	runAll(t, bench)
	want := map[string]event.Budget{"search": bench.Settings.Budget, "agent": {Steps: 4, ToolCalls: 10, Patches: 1, Seconds: 600}}
	if len(script.jobs) != 6 || slices.ContainsFunc(script.jobs, func(job Job) bool { return job.Budget != want[job.Policy] }) {
		t.Errorf("got %+v", script.jobs)
	}
}

func TestAFinishedRepairIsNotRepeatedEvenIfItsResultWasLost(t *testing.T) {
	bench, script := newBench(t, event.Failed)
	first := runAll(t, bench)
	testkit.Must(t, os.RemoveAll(bench.Store.Path("runs/search")))
	testkit.Must(t, os.Truncate(bench.Store.Path(first[5].Trace), 20))
	if second := runAll(t, bench); len(second) != 6 || len(script.jobs) != 7 || script.jobs[6].Task.ID != first[5].Task {
		t.Errorf("%d results from %d repairs; want only the one with a cut trace done again", len(second), len(script.jobs))
	}
}

func TestBrokenRunsAreTriedAgain(t *testing.T) {
	bench, script := newBench(t, event.Errored)
	if runs := runAll(t, bench); len(runs) != 6 || slices.ContainsFunc(runs, results.Run.Measured) {
		t.Errorf("got %+v", runs)
	}
	script.ending = event.Failed
	for _, run := range runAll(t, bench) {
		if run.Outcome() != results.Failed {
			t.Errorf("got %+v", run)
		}
	}
}

func TestARunThatLostItsModelDoesNotCount(t *testing.T) {
	bench, _ := newBench(t, event.Failed)
	bench.Settings.Model = "coder"
	for _, run := range runAll(t, bench) {
		if lost := strings.Contains(run.Broken, "the model was none, not coder"); lost != (run.Condition == "no-retry") {
			t.Errorf("got %+v", run)
		}
	}
}

func TestOnlyTheServersFaultsAreSetApart(t *testing.T) {
	for _, c := range []struct {
		ending   event.Ending
		fault    string
		measured bool
	}{
		{event.Failed, "connection refused", false},
		{event.BudgetExhausted, event.ReplyInterrupted, true},
		{event.Errored, model.ErrTooLong.Error() + " of 2048 tokens", true},
	} {
		bench, script := newBench(t, c.ending)
		script.before = []event.Body{event.Prompted{}, event.Replied{Error: c.fault}}
		if run := runAll(t, bench)[0]; run.Measured() != c.measured {
			t.Errorf("after %q: %+v", c.fault, run)
		}
	}
}

func TestShardsAndRivalProcessesShareAFolderWithoutRepeats(t *testing.T) {
	bench, script := newBench(t, event.Failed)
	var group sync.WaitGroup
	for _, shard := range []Shard{{1, 2}, {2, 2}, {1, 2}} {
		part := bench
		part.Shard = shard
		group.Go(func() { runAll(t, part) })
	}
	group.Wait()
	if runs, _ := bench.Store.Runs(); len(runs) != 6 || len(script.jobs) != 6 {
		t.Errorf("%d results from %d repairs", len(runs), len(script.jobs))
	}
}

func TestMetrics(t *testing.T) {
	apply, tested := event.Planned{Action: event.Action{Tool: tools.ApplyPatchTool, By: "coder"}}, event.Observed{Status: event.OK, Tests: &domain.Tests{}}
	ok, other := event.Observed{Status: event.OK}, event.Planned{}
	judged := func(ruling domain.Ruling, broken ...string) event.Judged {
		return event.Judged{Verdict: domain.Verdict{Ruling: ruling, Broken: broken}}
	}
	var events []event.Event
	for _, body := range []event.Body{
		event.Configured{Model: "coder"},
		other, event.Observed{Status: event.OK, Search: &domain.Search{Tried: 400}},
		event.Prompted{}, event.Replied{PromptTokens: 90}, event.Prompted{}, event.Replied{ReplyTokens: 7},
		apply, event.Observed{Status: event.Invalid},
		apply, event.Patched{}, ok, other, ok, judged(domain.Refused), event.RolledBack{},
		apply, event.Patched{}, ok, other, tested, judged(domain.Regression, "test_a"), event.RolledBack{},
		apply, event.Patched{Revision: event.Revision{Changes: []event.Change{{Path: "a.py"}}}}, ok, other, tested, judged(domain.Verified), event.Kept{},
		event.Ended{Ending: event.Succeeded},
	} {
		events = append(events, event.Event{Body: body, Clock: 3 * time.Second})
	}
	want := results.Metrics{
		Ending: event.Succeeded, Visible: true, Seconds: 3, Steps: 8, ToolCalls: 7, Attempts: 3, Offered: 4, Invalid: 2,
		Tested: 2, Harmless: 1, RolledBack: 2, ModelCalls: 2, Discarded: 1, PromptTokens: 90, ReplyTokens: 7, Candidates: 400,
	}
	if got := measure(event.Fold(events)); got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
