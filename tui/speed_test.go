package tui_test

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tui"
	"patchpilot/tui/debugger"
	"patchpilot/tui/feed"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// scenarioVariable makes the test binary show a screen instead of running the tests.
const scenarioVariable = "PATCHPILOT_TEST_SCENARIO"

func play(scenario string) int {
	var err error
	if scenario == "panic" {
		err = ui.Run(context.Background(), "", brokenView{})
	} else {
		ctx, stop := context.WithCancel(context.Background())
		_, err = tui.Live(ctx, hugeRun(ctx, scenario == "streaming"), stop, tui.Options{})
	}
	if err != nil {
		return 1
	}
	return 0
}

type brokenView struct{}

func (brokenView) Init() tea.Cmd                         { return nil }
func (v brokenView) Update(tea.Msg) (tea.Model, tea.Cmd) { return v, nil }
func (brokenView) View() string                          { panic("a broken view") }

// hugeRun has a file of 50,000 lines, 10,000 tests and 1,000 steps. Then a reply streams, or it pauses.
func hugeRun(ctx context.Context, streaming bool) event.Link {
	var source strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&source, "def scale_%d(values, factor=%d):\n    \"\"\"Scale each value.\"\"\"\n    kept = [v * factor for v in values if v > 0]\n    return sorted(kept)\n\n", i, i)
	}
	tests := &domain.Tests{}
	for i := range 10_000 {
		test := domain.Test{ID: fmt.Sprintf("test_big.py::test_%d", i), Outcome: domain.Passed, Place: domain.Place{Path: "big.py", Line: 5*i + 1}}
		if i%100 == 99 {
			test.Outcome, test.Message = domain.Failed, "assert 1 == 2"
		}
		tests.Results = append(tests.Results, test)
	}
	bodies := []event.Body{
		event.Started{Title: "big", Mode: event.ApproveMode, Budget: event.DefaultBudget},
		event.Stored{Hash: "big", Text: source.String()}, event.Opened{Path: "big.py", Hash: "big"},
	}
	for i := range 1000 {
		bodies = append(bodies, event.Planned{Action: event.Action{Tool: "run_tests", Reason: "See what fails"}},
			event.Observed{Status: event.OK, Summary: tests.Tally(), Tests: tests, Focus: domain.Place{Path: "big.py", Line: 49*i + 1}})
	}
	if streaming {
		bodies = append(bodies, event.Prompted{Model: "coder", Purpose: "rewrite scale_1"})
	} else {
		bodies = append(bodies, event.Paused{Why: event.ByRequest})
	}

	events, progress := make(chan event.Event), make(chan domain.Progress)
	go func() {
		defer close(events)
		for i, body := range bodies {
			events <- event.Event{Seq: i + 1, Body: body}
		}
		for reply := ""; streaming && ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			reply += "another word "
			select {
			case progress <- domain.Progress{Reply: reply}:
			default:
			}
		}
		<-ctx.Done()
	}()
	return event.Link{Events: events, Commands: make(chan event.Command, 1), Progress: progress}
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// BenchmarkFirstFrame times the real program from its start to its first frame, in a terminal that answers nothing.
func BenchmarkFirstFrame(b *testing.B) {
	var times []time.Duration
	for b.Loop() {
		term := setup{width: 80, height: 24}.start(b, binary, "demo").wrote("Tasks")
		times = append(times, time.Since(term.started))
		term.press("q").exits(0)
	}
	slices.Sort(times)
	b.ReportMetric(milliseconds(times[len(times)/2]), "median-ms")
	b.ReportMetric(milliseconds(times[len(times)-1]), "worst-ms")
}

// BenchmarkKeyToFrame times a key from the terminal to the frame that shows it, at 250x70, while a reply streams.
func BenchmarkKeyToFrame(b *testing.B) {
	// Each key selects a row, which then has a text in it that no earlier frame had.
	for _, pane := range []struct {
		name, start, key string
		row              func(presses int) string
	}{
		{"steps", "1", "k", func(n int) string { return fmt.Sprintf("shows step %d as", 1001-n) }},
		{"tests", "2G", "k", func(n int) string { return fmt.Sprintf("%stest_%d ", selected, 9998-n-n/99) }},
		{"source", "3g", "j", func(n int) string { return fmt.Sprintf("%s%5d ", selected, n+1) }},
	} {
		b.Run(pane.name, func(b *testing.B) {
			term := setup{width: 250, height: 70, env: []string{scenarioVariable + "=streaming"}}.start(b, os.Args[0])
			term.sees("another word").press(pane.start).stopEmulating()
			var times []time.Duration
			for b.Loop() {
				if len(times) == 999 {
					continue
				}
				time.Sleep(5 * time.Millisecond) // a fast typist, and no fixed phase with any timer
				want, began := pane.row(len(times)+1), time.Now()
				term.forget().press(pane.key).wrote(want)
				times = append(times, time.Since(began))
			}
			slices.Sort(times)
			b.ReportMetric(milliseconds(times[len(times)/2]), "median-ms")
			b.ReportMetric(milliseconds(times[len(times)*99/100]), "p99-ms")
			used := term.quit()
			b.ReportMetric(milliseconds(used.cpu)/float64(len(times)), "cpu-ms/key") // with start-up, streaming and colouring
			b.ReportMetric(used.peakMB, "peak-MB")
		})
	}
}

// selected ends the style of any text on a selected row.
const selected = "48;2;43;52;71m"

// BenchmarkFrame is the work of one key and its frame, without a terminal, for profiling.
func BenchmarkFrame(b *testing.B) {
	text.SetProfile(termenv.TrueColor)
	live := feed.NewLive(hugeRun(b.Context(), true), 0)
	screen := debugger.NewLive(live, debugger.Setting{})
	for next := live.Update(nil, time.Now()); len(live.Progress().Reply) < 2000; {
		next = live.Update(next(), time.Now())
	}
	screen.Update(tea.WindowSizeMsg{Width: 250, Height: 70})
	screen.View()
	screen.Update(screen.Init()()) // colours the source
	b.ReportAllocs()
	for b.Loop() {
		screen.Update(ui.KeyPress{KeyMsg: tea.KeyMsg{Type: tea.KeyDown}})
		screen.View()
	}
}

// BenchmarkPaused reports the share of a core that the huge run takes while it stands still: the
// difference between a process that waits and one that leaves at once.
func BenchmarkPaused(b *testing.B) {
	const wait = 10 * time.Second
	spent := func(idle time.Duration) time.Duration {
		term := setup{env: []string{scenarioVariable + "=paused"}}.start(b, os.Args[0]).sees("PAUSED")
		time.Sleep(idle)
		return term.quit().cpu
	}
	for b.Loop() {
		b.ReportMetric(100*float64(spent(wait)-spent(0))/float64(wait), "%cpu")
	}
}

type usage struct {
	cpu    time.Duration
	peakMB float64
}

func (term *terminal) quit() usage {
	<-term.press("q").exited
	state := term.command.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	return usage{state.UserTime() + state.SystemTime(), peak}
}

// stopEmulating leaves only the raw output, so that the emulator's own time is not measured.
func (term *terminal) stopEmulating() {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	term.raw = true
}

func (term *terminal) forget() *terminal {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	term.output = term.output[:0]
	return term
}
