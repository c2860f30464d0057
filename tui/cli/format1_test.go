package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"patchpilot/tools/testkit"
)

// The first release wrote these files. Never write them anew: people keep theirs too.
const format1 = "testdata/format1/"

func stdoutOf(t *testing.T, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Env, cmd.Stderr = environment(t, t.TempDir()), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

func decoded[T any](t *testing.T, text string) (value T) {
	t.Helper()
	testkit.Must(t, json.Unmarshal([]byte(text), &value))
	return value
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	testkit.Must(t, err)
	return string(data)
}

// expectKept checks that every value in the stored JSON came through. There may be more beside them.
func expectKept(t *testing.T, at string, stored, got any) {
	t.Helper()
	switch stored := stored.(type) {
	case map[string]any:
		members, _ := got.(map[string]any)
		for name, value := range stored {
			expectKept(t, at+"."+name, value, members[name])
		}
	case []any:
		items, _ := got.([]any)
		if len(items) != len(stored) {
			t.Fatalf("%s has %d items, want %d", at, len(items), len(stored))
		}
		for i := range stored {
			expectKept(t, fmt.Sprintf("%s[%d]", at, i), stored[i], items[i])
		}
	default:
		if got != stored {
			t.Errorf("%s is %v, want %v", at, got, stored)
		}
	}
}

func expectWords(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("%q is not in\n%s", phrase, text)
		}
	}
}

func TestTracesOfFormat1AreReplayedWhole(t *testing.T) {
	benchTraces, _ := filepath.Glob(format1 + "results/traces/*/*.jsonl")
	kinds := map[any]bool{}
	for _, path := range append(benchTraces, format1+"steered.jsonl", format1+"partial.jsonl") {
		var stored, replayed []any
		for line := range strings.Lines(contentOf(t, path)) {
			event := decoded[map[string]any](t, line)
			delete(event, "hash")
			stored, kinds[event["kind"]] = append(stored, event), true
		}
		for line := range strings.Lines(stdoutOf(t, "replay", "--json", path)) {
			replayed = append(replayed, decoded[any](t, line))
		}
		expectKept(t, path, stored, replayed)
	}
	if len(kinds) != 23 || len(benchTraces) != 6 {
		t.Errorf("read %d kinds of event and %d benchmark traces, want all 23 and 6", len(kinds), len(benchTraces))
	}
}

func TestTracesOfFormat1KeepTheirMeaning(t *testing.T) {
	fix := []string{"+ return sum(prices) + tax", "+ counts[item] = counts.get(item, 0) + 1"}
	expectWords(t, stdoutOf(t, "replay", "--headless", format1+"steered.jsonl"), fix...)
	expectWords(t, stdoutOf(t, "export", format1+"steered.jsonl"),
		append(fix, "### Repaired: `shop`", "Fixes 2 tests", "moderate evidence", "`search` and `scripted-coder:1b`", "16 steps")...)
	expectWords(t, stdoutOf(t, "export", format1+"partial.jsonl"),
		fix[0], "### Partly repaired: `shop`", "test_cart.py::test_tally: NotImplementedError")
}

func TestResultsOfFormat1AreReportedWhole(t *testing.T) {
	out := t.TempDir()
	expectWords(t, stdoutOf(t, "bench", "report", format1+"results", "--out", out),
		"search 1/3 ███████░░░░░░░░░░░░░ 6–79% 2/3 1/2 – –",
		"auto 2/3 █████████████░░░░░░░ 21–94% 3/3 1/2 – –",
		"Which of them would be accepted on their evidence is not known",
		"auto 3.86s 3.86s 1.0 7.3 41 73",
		"Cochran's Q(1) = 1.00, p = 0.3173",
		"overfit (auto, search): hidden tests: 1 of 1 fail",
		"Broken, and in no figure above (1)",
	)
	runs := decoded[struct{ Runs []map[string]any }](t, contentOf(t, filepath.Join(out, "report.json"))).Runs
	if len(runs) != 8 {
		t.Fatalf("the report has %d runs, want 8", len(runs))
	}
	for _, run := range runs {
		path := fmt.Sprintf("%sresults/runs/%s/%s.json", format1, run["condition"], run["task"])
		expectKept(t, path, decoded[any](t, contentOf(t, path)), run)
	}
}
