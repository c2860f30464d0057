package gate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"patchpilot/agent/gate"
	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	_ "patchpilot/tools/testkit/seeded"
)

// results reads "id=outcome" words, where a cause stands for a failure with that cause.
func results(words string) *domain.Tests {
	tests := &domain.Tests{}
	for word := range strings.FieldsSeq(words) {
		id, state, _ := strings.Cut(word, "=")
		test := domain.Test{ID: id, Outcome: domain.Outcome(state)}
		if slices.Contains([]domain.Cause{domain.Collection, domain.Flaky, domain.Sandboxed}, domain.Cause(state)) {
			test.Outcome, test.Cause = domain.Failed, domain.Cause(state)
		}
		tests.Results = append(tests.Results, test)
	}
	return tests
}

func judge(baseline, checkpoint, now string) domain.Verdict {
	c := gate.Case{Baseline: results(baseline), Run: &pytest.Run{Tests: *results(now)}}
	if checkpoint != "" {
		c.Checkpoint = results(checkpoint)
	}
	return gate.Judge(c)
}

func TestRulings(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ baseline, checkpoint, now, want string }{
		"all mended":           {"a=failed b=passed c=skipped", "", "a=passed b=passed c=skipped", "verified [a] [] []"},
		"never failing":        {"a=passed", "", "a=passed", "no_progress [] [] []"},
		"a trade":              {"a=failed b=passed", "", "a=passed b=failed", "regression [a] [b] []"},
		"a new failing case":   {"a=failed", "", "a=passed b=failed", "regression [a] [b] []"},
		"from the checkpoint":  {"a=failed b=failed", "a=passed b=failed", "a=passed b=passed", "verified [b] [] []"},
		"undoes a checkpoint":  {"a=failed b=failed", "a=passed b=failed", "a=failed b=passed", "regression [b] [a] []"},
		"vanished":             {"a=failed b=failed", "", "a=passed", "refused [a] [] []"},
		"a case fewer":         {"f::t[1]=failed f::t[2]=passed", "", "f::t[3]=passed", "refused [f::t[3]] [] []"},
		"fresh ids":            {"f::t[1]=failed f::t[2]=passed", "", "f::t[3]=passed f::t[4]=passed", "verified [f::t[3]] [] []"},
		"flaky, passing":       {"a=failed b=flaky", "", "a=passed b=passed", "verified [a] [] []"},
		"flaky, failing":       {"a=failed b=flaky c=failed", "a=failed b=passed c=passed", "a=passed b=failed c=passed", "partial [a] [] [b]"},
		"flaky is no repair":   {"a=failed b=flaky", "", "a=failed b=passed", "no_progress [] [] [a]"},
		"sandboxed remains":    {"a=failed b=sandbox", "", "a=passed b=sandbox", "partial [a] [] [b]"},
		"conftest, then files": {"conftest.py=collection", "", "f=collection g::t=passed", "partial [conftest.py] [] [f]"},
		"files, then conftest": {"f=collection", "", "conftest.py=collection", "regression [] [conftest.py] []"},
		"collected as skips":   {"f=collection g::t=passed", "", "f::t=skipped g::t=passed", "refused [] [] []"},
		"collected as nothing": {"f=collection", "", "", "no_progress [f] [] []"},
	} {
		v := judge(c.baseline, c.checkpoint, c.now)
		if got := fmt.Sprint(v.Ruling, " ", v.Fixed, v.Broken, v.Remaining); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestVerifiedMeansThatEveryTestThatRanNowPasses(t *testing.T) {
	t.Parallel()
	outcomes := rapid.SliceOfN(rapid.SampledFrom([]string{"passed", "passed", "passed", "failed", "flaky", "skipped", "xfailed", ""}), 3, 3)
	spell := func(states []string) (words string) {
		for i, state := range states {
			if state != "" {
				words += fmt.Sprintf("t%d=%s ", i, state)
			}
		}
		return words
	}
	rapid.Check(t, func(t *rapid.T) {
		before, after := outcomes.Draw(t, "before"), outcomes.Draw(t, "after")
		want := slices.Contains(before, "failed") && !slices.Contains(after, "failed") && !slices.Contains(after, "flaky")
		for i, state := range before {
			want = want && (after[i] == "passed" || !slices.Contains([]string{"passed", "failed", "flaky"}, state))
		}
		if verdict := judge(spell(before), "", spell(after)); (verdict.Ruling == domain.Verified) != want {
			t.Fatalf("the verdict is %+v", verdict)
		}
	})
}
