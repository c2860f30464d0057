package benchview

import (
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/benchmarks/results"
	"patchpilot/tui/ui"
)

func key(task int, condition string) results.Key {
	return results.Key{Task: fmt.Sprintf("a-task-with-a-long-name-\x1b[2J-%d", task), Condition: condition}
}

func finished(key results.Key, run results.Run) results.Update {
	run.Key = key
	return results.Update{Key: key, Run: &run}
}

func sample(t *testing.T) *model {
	var all []results.Key
	for task := range 40 {
		for _, condition := range strings.Fields("one-shot no-retry fixed agent reflect search auto") {
			all = append(all, key(task, condition))
		}
	}
	v := &model{Board: NewBoard(all), store: results.Store(t.TempDir())}
	passed := results.Metrics{Visible: true, Seconds: 1.23}
	for i, run := range []results.Run{
		{Metrics: passed, Trace: "gone.jsonl"},
		{Metrics: passed, Hidden: &results.Hidden{Cause: "a hidden test fails"}},
		{Metrics: results.Metrics{Seconds: 600}},
		{Broken: "no server"},
	} {
		v.Board.Update(finished(all[i], run))
	}
	return v
}

func screen(v *model, width, height int) string {
	v.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return strings.Join(strings.Fields(v.View()), " ")
}

func expect(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) || strings.Contains(got, "\x1b") {
			t.Errorf("want %q in %q", want, got)
		}
	}
}

func press(v *model, kinds ...tea.KeyType) {
	for _, kind := range kinds {
		v.Update(ui.KeyPress{KeyMsg: tea.KeyMsg{Type: kind}})
	}
}

func TestGridShowsEveryConditionInEightyColumns(t *testing.T) {
	v := sample(t)
	press(v, tea.KeyRight)
	expect(t, screen(v, 80, 24), "4/280 runs", "one-shot no-retry fixed agent reflect search auto", "repaired 1/1 0/1 0/1 0/0",
		"-0 ✓ 1.2s ≈ 1.2s ✗ 600s ! · · ·", "overfit a hidden test fails")
}

func TestTheSelectedRunIsInSightAtAnySize(t *testing.T) {
	v := sample(t)
	v.Board.Update(finished(key(39, "auto"), results.Run{Metrics: results.Metrics{Seconds: 77}}))
	press(v, tea.KeyEnd)
	for range 9 {
		press(v, tea.KeyRight)
	}
	for width := 40; width < 130; width += 7 {
		for height := 10; height < 60; height += 7 {
			expect(t, screen(v, width, height), "auto", "-39", "✗ 77s")
		}
	}
}

func TestTheCursorFollowsTheNewestRunUntilItIsMoved(t *testing.T) {
	v := sample(t)
	begin := func(task int) {
		v.Board.Update(results.Update{Key: key(task, "search")})
		v.Update(ui.SpinMsg{})
	}
	begin(30)
	press(v, tea.KeyUp)
	begin(35)
	if v.cursor.Index != 29 || v.conditions[v.column] != "search" {
		t.Errorf("the cursor is at %d, %d", v.cursor.Index, v.column)
	}
}

func TestAMissingTraceIsExplained(t *testing.T) {
	v := sample(t)
	press(v, tea.KeyEnter)
	expect(t, screen(v, 200, 24), "gone.jsonl: no such file")
}
