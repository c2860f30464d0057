package search_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"patchpilot/tools/domain"
	"patchpilot/tools/locate"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/search"
	"patchpilot/tools/search/rank"
	"patchpilot/tools/source"
	"patchpilot/tools/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// fixture is a project of one module and its tests, which have been run and traced.
type fixture struct {
	*testing.T
	code    source.Code
	pool    *warm.Pool
	engine  *search.Engine
	request search.Request
}

// open makes a test of each check.
func open(t *testing.T, module string, checks ...string) *fixture {
	t.Parallel()
	tests := "import pytest\nfrom shop import *\n"
	for i, check := range checks {
		tests += "\ndef test_" + string(rune('a'+i)) + "():\n    " + strings.ReplaceAll(check, "\n", "\n    ") + "\n"
	}
	runner, code := testkit.Runner(t, map[string]string{"shop.py": module, "test_shop.py": tests})
	pool := warm.Start(runner, code, 2)
	t.Cleanup(pool.Close)
	run, err := runner.Cold(t.Context(), runner.Workspace.Base(), nil, nil)
	testkit.Must(t, err)
	location, err := locate.Locate(t.Context(), code, pool, &run.Tests, nil, nil, nil)
	testkit.Must(t, err)
	return &fixture{t, code, pool, search.New(pool), search.Request{Code: code, Tests: &run.Tests, Location: location}}
}

func (f *fixture) run() *domain.Search {
	f.Helper()
	found, err := f.engine.Run(f.Context(), f.request)
	testkit.Must(f, err)
	return found
}

func (f *fixture) text(candidate domain.Candidate) string {
	f.Helper()
	texts, err := f.code.Edited(f.Context(), candidate.Edits)
	testkit.Must(f, err)
	return texts["shop.py"]
}

// wantBest runs the search and checks that its first survivor is complete and holds some code.
func (f *fixture) wantBest(code ...string) *domain.Search {
	f.Helper()
	found := f.run()
	if len(found.Survivors) == 0 {
		f.Fatalf("nothing survived: %+v", found)
	}
	best := found.Survivors[0]
	for _, piece := range code {
		if !best.Complete || !strings.Contains(f.text(best), piece) {
			f.Fatalf("the best patch (complete: %v) lacks %q:\n%s", best.Complete, piece, f.text(best))
		}
	}
	return found
}

const total = "def total(prices, tax):\n    return sum(prices) - tax\n"

var totalChecks = []string{"assert total([310, 47], 29) == 386", "assert total([5], 0) == 5", "assert total([], 7) == 7"}

func TestASlipIsMendedTheSameWayEachTime(t *testing.T) {
	f := open(t, strings.ReplaceAll(total, "\n", "\r\n"), totalChecks...)
	var seen []domain.Progress
	f.request.Progress = func(p domain.Progress) { seen = append(seen, p) }
	found := f.wantBest("sum(prices) + tax\r\n")
	if best := found.Survivors[0]; best.By != "search" || len(best.Fixes) != 2 || best.ID == "" || best.Weakness != "" || best.Standing.Covering != 3 {
		t.Errorf("got %+v", found)
	}
	if !slices.ContainsFunc(seen, func(p domain.Progress) bool { return p.Done > 0 && p.PerSecond > 0 && p.Place.Path == "shop.py" }) {
		t.Errorf("progress was %+v", seen)
	}
	f.engine = search.New(f.pool)
	if again := f.run(); !reflect.DeepEqual(again.Survivors[0], found.Survivors[0]) {
		t.Errorf("a second search chose %+v", again.Survivors[0])
	}
}

func TestRivalsThatDisagreeAreShownAndOfferedAfterARejection(t *testing.T) {
	f := open(t, "def area(width, height):\n    return width - height\n", "assert area(2, 2) == 4")
	found := f.run()
	if len(found.Survivors) < 2 || found.Disagreement == nil || len(found.Survivors[0].Standing.Differs) == 0 {
		t.Fatalf("got %+v", found)
	}
	if split := found.Disagreement; !strings.HasPrefix(split.Call, "area(") || split.Answers[0].Candidate != found.Survivors[0].ID {
		t.Errorf("got %+v", split)
	}
	rejected := found.Survivors[0]
	f.request.Refused = func(edits []domain.Edit) bool { return slices.Equal(edits, rejected.Edits) }
	next := f.run()
	if next.Tried != 0 || len(next.Survivors) == 0 || slices.ContainsFunc(next.Survivors, func(c domain.Candidate) bool { return c.ID == rejected.ID }) {
		t.Errorf("after the rejection: %+v", next)
	}
}

func TestACancelledSearchGoesOnWhereItStoppedUntilItIsSpent(t *testing.T) {
	f := open(t, "def name():\n    return other\nother = object()\n", "assert name() == [3, 'x', {}]")
	whole := f.run()
	if !whole.Spent || len(whole.Survivors) > 0 || f.run().Tried != 0 {
		t.Fatalf("got %+v", whole)
	}

	f.engine = search.New(f.pool)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f.request.Progress = func(p domain.Progress) {
		if p.Done > 0 {
			cancel()
		}
	}
	if _, err := f.engine.Run(ctx, f.request); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if rest := f.run(); !rest.Spent || rest.Tried == 0 || rest.Tried >= whole.Tried {
		t.Errorf("tried %d more, of %d in all", rest.Tried, whole.Tried)
	}
}

func TestEveryCandidateThatIsTriedIsDumpedInOrderWithItsFeatures(t *testing.T) {
	f := open(t, total, totalChecks...)
	var dump bytes.Buffer
	f.request.Dump = &dump
	found := f.run()
	var results, templates []string
	for line := range strings.Lines(dump.String()) {
		var record struct {
			Template, Result string
			Features         map[string]float64
			Score            float64
		}
		testkit.Must(t, json.Unmarshal([]byte(line), &record))
		var features rank.Features
		for name, value := range record.Features {
			features = features.Plus(rank.Value(name, value))
			if !rank.Default().Knows(name) {
				t.Errorf("%q has no weight", name)
			}
		}
		if score := rank.Default().Score(features); math.Abs(score-record.Score) > 1e-9 {
			t.Errorf("the features give %v in %s", score, line)
		}
		results, templates = append(results, record.Result), append(templates, record.Template)
	}
	if len(results) != found.Tried || results[0] != "complete" || templates[0] != "operator" || !slices.Contains(results, "fails") {
		t.Errorf("%d were tried; dumped %v of %v", found.Tried, results, templates)
	}
}

func TestRunningOutOfTimeIsNoError(t *testing.T) {
	f := open(t, total, totalChecks...)
	f.request.Budget = time.Nanosecond
	if found := f.run(); found.Spent || found.Tried != 0 {
		t.Errorf("got %+v", found)
	}
	f.request.Budget = 0
	f.wantBest("+ tax")
}

func TestMarksAndPathsLimitTheEdits(t *testing.T) {
	f := open(t, "def total(prices, tax):\n    tax = -tax\n    return sum(prices) + tax\n", totalChecks...)
	f.request.Paths = []string{"other.py"}
	if found := f.run(); found.Tried != 0 {
		t.Errorf("got %+v", found)
	}
	f.request.Paths = nil
	f.request.Marks = []domain.Mark{{Place: domain.Place{Path: "shop.py", Line: 2}, Kind: domain.MarkOffLimits}}
	for _, survivor := range f.wantBest("sum(prices) - tax").Survivors {
		if !strings.Contains(f.text(survivor), "    tax = -tax\n") {
			t.Errorf("the marked line was changed:\n%s", f.text(survivor))
		}
	}
}

func TestIndependentBugsAreMendedOneAtATime(t *testing.T) {
	f := open(t, total+"\ndef is_free(weight):\n    return weight < 5\n", append(slices.Clone(totalChecks), "assert is_free(5) and not is_free(6)")...)
	found := f.run()
	if len(found.Survivors) == 0 || found.Survivors[0].Complete || len(found.Survivors[0].Edits) != 1 || found.Survivors[0].Standing.Entangled {
		t.Errorf("got %+v", found)
	}
}

func TestTwoBugsBehindOneTestAreMendedTogether(t *testing.T) {
	f := open(t, total+"\ndef shout(text):\n    return text.lower()\n",
		"assert total([310, 47], 29) == 386\nassert shout('Hi') == 'HI'", "assert total([5], 0) == 5")
	f.wantBest("+ tax", "text.upper()")
}

func TestAFunctionThatRanAtImportIsMendedWhetherOrNotItsResultWasKept(t *testing.T) {
	const module = "def double(n):\n    return n * 3\n\nSIX, TEN = double(3), double(5)\n"
	for name, check := range map[string]string{"called": "assert double(5) == 10 and double(7) == 14", "kept": "assert double(0) == 0 and (SIX, TEN) == (6, 10)"} {
		t.Run(name, func(t *testing.T) { open(t, module, check).wantBest("n * 2") })
	}
}

func TestSeveralSyntaxErrorsAreMended(t *testing.T) {
	f := open(t, "def total(prices, tax)\n    return sum(prices) + tax\n\n\ndef half(a):\n    return (a / 2\n", totalChecks...)
	f.wantBest("def total(prices, tax):\n", "def half(a):\n")
}

func TestAFixThatNeedsManyMoreStepsIsWaitedFor(t *testing.T) {
	f := open(t, "def triangle(n):\n    total = 0\n    while n < 0:\n        total += n\n        n -= 1\n    return total\n",
		"assert triangle(3) == 6", "assert triangle(100_000) == 5_000_050_000")
	f.wantBest("while n > 0:")
}

func TestAPatchThatOnlyRemovesIsWeak(t *testing.T) {
	f := open(t, "import os\n\ndef name():\n    os.stat('/no/such/file')\n    return 'shop'\n", "assert name() == 'shop'")
	f.request.Proposals = []domain.Candidate{{By: "model", Edits: []domain.Edit{{Path: "shop.py", Old: "    os.stat('/no/such/file')\n"}}}}
	if found := f.wantBest("def name():\n    return"); found.Survivors[0].Weakness != "drops `os.stat('/no/such/file')`" {
		t.Errorf("got %+v", found)
	}
}

func TestProposalsAreScreenedAndANearMissIsFinished(t *testing.T) {
	f := open(t, "def label(count):\n    return None\n",
		"assert label(1) == 'one'", "assert label(2) == 'many'", "assert label(0) == 'none'")
	propose := func(body string) domain.Candidate {
		return domain.Candidate{By: "model", Idea: "count", Edits: []domain.Edit{{Path: "shop.py", Old: "return None", New: body}}}
	}
	f.request.Proposals = []domain.Candidate{
		propose("return None"), propose("return 'some'"),
		{By: "model", Edits: []domain.Edit{{Path: "test_shop.py", Old: "label(1) == 'one'", New: "True"}}},
		propose("return 'many' if count >= 1 else 'one' if count else 'none'"),
	}
	found := f.wantBest("'many' if count > 1 else")
	if found.Survivors[0].By != "model" || len(found.Misses) != 3 || !strings.Contains(found.Misses[1], "'some'") {
		t.Errorf("got %+v", found)
	}
}

func TestAVariableThatALoopAddsToIsSetBeforeTheLoop(t *testing.T) {
	f := open(t, "def firsts(items):\n    for item in items:\n        if item not in seen:\n            seen.add(item)\n            yield item\n",
		"assert list(firsts([1, 2])) == [1, 2]")
	f.wantBest("    seen = set()\n    for item")
}

func byModel(edits ...string) []domain.Candidate {
	proposal := domain.Candidate{By: "model"}
	for pair := range slices.Chunk(edits, 2) {
		proposal.Edits = append(proposal.Edits, domain.Edit{Path: "shop.py", Old: pair[0], New: pair[1]})
	}
	return []domain.Candidate{proposal}
}

func TestTheRightHalvesOfTwoRepliesAreJoined(t *testing.T) {
	f := open(t, "def badge(name):\n    first = name\n    last = name\n    return first + '/' + last\n", "assert badge('Ada King') == 'AdaAda/KING!'")
	f.request.Proposals = byModel("first = name", "first = name.split()[0] * 2", "last = name", "last = None")
	if found := f.run(); len(found.Survivors) > 0 {
		t.Fatalf("got %+v", found)
	}
	f.request.Proposals = byModel("last = name", "last = name.split()[1].upper() + '!'", "'/'", "'-'")
	f.wantBest("name.split()[0] * 2", ".upper() + '!'", "'/'")
}

func TestMutantsThatPassAreTheRivalsOfAProposal(t *testing.T) {
	f := open(t, "def band(n):\n    return None\n", "assert band(1) == 'low'", "assert band(20) == 'high'")
	f.request.Proposals = byModel("return None", "return 'high' if n > 10 else 'low'")
	if found := f.wantBest("'high' if n"); len(found.Survivors) < 2 || found.Disagreement == nil || found.Survivors[0].Standing.Seconded {
		t.Errorf("got %+v", found)
	}
}

func TestAProposalGetsItsRivalsThoughTheTimeIsUp(t *testing.T) {
	f := open(t, "import time\ndef band(n):\n    time.sleep(0.1)\n    return None\n", "assert band(1) == 'low'", "assert band(20) == 'high'")
	f.request.Proposals, f.request.Budget = byModel("return None", "return 'high' if n > 10 else 'low'"), 1500*time.Millisecond
	if found := f.run(); len(found.Survivors) == 1 {
		t.Errorf("the patch stands alone: %+v", found)
	}
}

func TestAPatchIsSecondedOnlyByAModelThatHasNotSeenIt(t *testing.T) {
	f := open(t, total, totalChecks...)
	f.wantBest("sum(prices) + tax")
	f.request.Proposals = byModel("sum(prices) - tax", "tax + sum(prices)")
	for _, copied := range []bool{true, false} {
		if f.request.OnlyWeigh = copied; f.run().Survivors[0].Standing.Seconded == copied {
			t.Errorf("seconded is %t", copied)
		}
	}
}

func TestPassingTestsThatWouldSpendTheBudgetAreLeftToTheColdRun(t *testing.T) {
	// No patch can pass both of the last two, so one survives only if the last is not run.
	f := open(t, "def big(n):\n    return n > 3\n", "assert big(9) and not big(0)", "assert big(3)", "assert not big(3)")
	f.request.Tests.Results[2].Seconds = 60
	f.wantBest("n >= 3")
}
