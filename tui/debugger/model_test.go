package debugger_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"pgregory.net/rapid"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	_ "patchpilot/tools/testkit/seeded"
	"patchpilot/tui/debugger"
	"patchpilot/tui/feed"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// odd is in every text of the story that comes from a project or a model.
const odd = "\x1b[2J\t日本語\u202e\r"

// story is a run with a bit of everything in it, up to its approval.
func story() []event.Body {
	const path = "src/" + odd + ".py"
	place := domain.Place{Path: path, Line: 2}
	frames := []domain.Frame{{Place: place, Function: odd}}
	edits := []domain.Edit{{Path: path, Old: "a - b", New: "a * b"}}
	args, _ := json.Marshal(map[string]any{"edits": edits, odd: odd})
	patched := event.Revision{Hash: "r", Changes: []event.Change{{Path: path, Before: "old", After: "new"}, {Path: "new.py", After: "old"}}}
	recording := func(value string) *domain.Recording {
		// The object holds itself, and one that is not there.
		parts := []domain.Value{{Name: odd, Repr: value}, {Name: "[", Object: 1}, {Name: "gone", Object: 9}}
		return &domain.Recording{
			Test: odd, Outcome: domain.Failed, Objects: []domain.Object{{Class: odd, Form: domain.Mapping, Versions: []domain.Version{{Parts: parts[1:]}, {Tick: 1, Parts: parts}}}},
			Ticks: []domain.Tick{{Stack: frames, Sets: []string{odd}}, {Stack: frames, Locals: parts, Globals: parts, Exit: odd}, {}},
		}
	}
	step := func(tool string, observed event.Observed, between ...event.Body) []event.Body {
		observed.Status, observed.Summary, observed.Output = event.OK, odd, odd
		return slices.Concat([]event.Body{event.Planned{Action: event.Action{Tool: tool, Args: args, Reason: odd}}}, between, []event.Body{observed})
	}
	return slices.Concat([]event.Body{
		event.Started{Title: odd, Mode: event.StepMode, Budget: event.DefaultBudget}, event.Prepared{Label: odd, Sandbox: "NO SANDBOX"},
		event.Configured{Policy: "auto", Model: odd, Remote: true}, event.Noted{Text: odd, Warning: true}, event.Listed{Paths: []string{path, "gone.py"}},
		event.Stored{Hash: "old", Text: "def f(a, b):\r\n\treturn a - b  # " + strings.Repeat(odd, 5) + "\r\n\r\nx = 1"},
		event.Stored{Hash: "new", Text: "def f(a, b):\r\n\treturn a + b  # " + strings.Repeat(odd, 5) + "\r\n\r\nx = 2"},
		event.Opened{Path: path, Hash: "old"}},
		step("run_tests", event.Observed{Tests: &domain.Tests{Results: []domain.Test{
			{ID: odd, Outcome: domain.Failed, Message: odd, Detail: odd, Actual: odd, Expected: odd + odd, Frames: frames, Place: domain.Place{Path: "gone.py", Line: 99}}}}}),
		step("find_change", event.Observed{Blame: &domain.Blame{
			Commit: &domain.Commit{ID: odd, Subject: odd, Author: odd}, Tests: []string{odd}, Intent: odd,
			Drifts: []domain.Drift{{Function: odd, Before: odd, After: odd}},
			Hunks:  []domain.Hunk{{Place: place, Old: odd + "\n", New: odd, Guilty: true}, {Place: domain.Place{Path: odd, Line: 7}, Old: odd}}}}),
		step("locate_fault", event.Observed{Focus: place, Location: &domain.Location{Lines: []domain.Suspect{
			{Frame: frames[0], Score: 1, Why: odd, Values: []domain.Value{{Name: odd, Repr: odd}}}}}}),
		[]event.Body{event.Prompted{Model: odd, Messages: []event.Message{{Role: odd, Text: odd}}}, event.Replied{Text: odd}},
		step("search_repairs", event.Observed{Search: &domain.Search{
			Survivors:    []domain.Candidate{{ID: "plus", Idea: odd}, {ID: "times", Edits: edits}, {ID: "stale", Edits: []domain.Edit{{Path: path, Old: "?"}}}},
			Disagreement: &domain.Disagreement{Call: odd, Answers: []domain.Answer{{Candidate: "plus", Result: odd}}}}}),
		step("apply_patch", event.Observed{}, event.Patched{By: odd, Candidate: "plus", Revision: patched}),
		step("run_tests", event.Observed{Tests: &domain.Tests{Results: []domain.Test{{ID: odd, Outcome: domain.Passed}}}}),
		[]event.Body{
			event.Judged{Verdict: domain.Verdict{Ruling: domain.Verified, Fixed: []string{odd}, Flags: []string{odd},
				Evidence: domain.Evidence{Strength: domain.Weak, Doubts: []string{"It drops a call. " + odd, "It has a rival."}}}},
			event.Recorded{Before: recording("1"), After: recording(odd), Revision: patched},
			event.Evaluated{Spot: event.Spot{After: true, Tick: 1}, Evaluation: domain.Evaluation{Value: domain.Value{Name: odd, Repr: odd}}}, event.Paused{Why: event.ForApproval},
		})
}

var sequel = []event.Body{
	event.Continued{}, event.Kept{}, event.Ended{Ending: event.Succeeded, Cause: odd},
	event.Commanded{Command: event.Command{Verb: event.Rewind, Step: 2, Text: odd}}, event.Ended{Ending: event.Errored, Cause: odd},
}

func numbered(bodies []event.Body) []event.Event {
	events := make([]event.Event, len(bodies))
	for i, body := range bodies {
		events[i] = event.Event{Seq: i + 1, Body: body}
	}
	return events
}

// liveAt returns a screen that has caught up with some events.
func liveAt(events []event.Event) *debugger.Model {
	channel := make(chan event.Event, len(events))
	for _, e := range events {
		channel <- e
	}
	close(channel)
	live := feed.NewLive(event.Link{Events: channel}, 0)
	live.Close()
	for now := time.Now().Add(-time.Hour); live.State().Seq < len(events); now = now.Add(time.Second) {
		live.Update(nil, now)
	}
	return debugger.NewLive(live, debugger.Setting{Tools: []string{"run_tests"}})
}

func anyInput() *rapid.Generator[tea.Msg] {
	// All but the keys that reach outside: the editor, the clipboard and the theme.
	letter := rapid.Map(rapid.RuneFrom([]rune(`abcdfgGhijJkKlmnNoOpqrRstuvwxzBCI1234[]}<>+-/\:?.,`)), func(r rune) tea.Msg {
		return ui.KeyPress{KeyMsg: tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}, Alone: true}
	})
	special := rapid.Map(rapid.SampledFrom([]tea.KeyType{tea.KeyEnter, tea.KeyEsc, tea.KeyTab, tea.KeySpace, tea.KeyUp, tea.KeyPgDown}), func(kind tea.KeyType) tea.Msg {
		return ui.KeyPress{KeyMsg: tea.KeyMsg{Type: kind}}
	})
	mouse := rapid.Custom(func(t *rapid.T) tea.Msg {
		button := rapid.SampledFrom([]tea.MouseButton{tea.MouseButtonLeft, tea.MouseButtonWheelUp, tea.MouseButtonWheelDown}).Draw(t, "button")
		return tea.MouseMsg{X: rapid.IntRange(0, 130).Draw(t, "x"), Y: rapid.IntRange(0, 45).Draw(t, "y"), Button: button}
	})
	return rapid.OneOf(letter, letter, special, mouse)
}

// style matches the only escape sequences that a view may hold.
var style = regexp.MustCompile(`\x1b\[[\d;]*m`)

func TestAnyInputGivesAFrameThatFitsAndIsOnlyText(t *testing.T) {
	text.SetProfile(termenv.TrueColor)
	events := numbered(slices.Concat(story(), sequel))
	rapid.Check(t, func(t *rapid.T) {
		shown := events[:len(events)-rapid.IntRange(0, len(events)).Draw(t, "events left out")]
		screen := liveAt(shown)
		if rapid.Bool().Draw(t, "replay") {
			replay := feed.NewReplay(&event.Trace{Events: shown, Cut: true})
			replay.Scrub(ui.Far)
			screen = debugger.NewReplay(replay)
			if rapid.Bool().Draw(t, "in the recording") {
				screen.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
				screen.Update(ui.KeyPress{KeyMsg: tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{'t'}}})
			}
		}
		width, height := rapid.IntRange(40, 160).Draw(t, "width"), rapid.IntRange(10, 45).Draw(t, "height")
		for _, msg := range append([]tea.Msg{tea.WindowSizeMsg{Width: width, Height: height}}, rapid.SliceOfN(anyInput(), 8, 16).Draw(t, "input")...) {
			screen.Update(msg)
			rows := strings.Split(style.ReplaceAllString(screen.View(), ""), "\n")
			if len(rows) != height {
				t.Fatalf("%d rows in a window of %d:\n%s", len(rows), height, screen.View())
			}
			for _, plain := range rows {
				if ansi.StringWidth(plain) != width || strings.ContainsFunc(plain, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
					t.Fatalf("a row of %d cells in a window of %d: %q", ansi.StringWidth(plain), width, plain)
				}
			}
		}
	})
}

// frameAt returns the text of an 80x24 screen after some events.
func frameAt(bodies []event.Body) string {
	screen := liveAt(numbered(bodies))
	screen.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	return ansi.Strip(screen.View())
}

func TestWarningsSurviveTheSmallestLayout(t *testing.T) {
	frame := frameAt(story())
	for _, want := range []string{"NO SANDBOX", "code is sent out", "! Flagged", "YOUR CALL", "a approve", "q quit"} {
		if !strings.Contains(frame, want) {
			t.Errorf("%q is not on the screen:\n%s", want, frame)
		}
	}
}

func TestTheFirstDoubtStandsAboveTheKeyThatOverrulesIt(t *testing.T) {
	suggested := append(story(), event.Continued{}, event.Kept{Suggestion: true}, event.Ended{Ending: event.Escalated})
	for key, bodies := range map[string][]event.Body{" a approve": story(), " w write it anyway": suggested} {
		rows := strings.Split(frameAt(bodies), "\n")
		if !strings.HasPrefix(rows[22], " Doubt 1 of 2: It drops a call.") || !strings.HasPrefix(rows[23], key) {
			t.Errorf("no doubt above %q:\n%s", key, strings.Join(rows, "\n"))
		}
	}
}

func TestTheEvidenceListsEveryDoubt(t *testing.T) {
	screen := liveAt(numbered(story()))
	screen.Update(tea.WindowSizeMsg{Width: 80, Height: 100})
	frame := ansi.Strip(screen.View())
	for _, want := range []string{"Evidence  weak", "Doubt     It drops a call.", "Doubt     It has a rival."} {
		if !strings.Contains(frame, want) {
			t.Errorf("%q is not on the screen:\n%s", want, frame)
		}
	}
}
