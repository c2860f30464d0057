package debugger

import (
	"fmt"
	"path"
	"slices"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tui/pane"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// name returns a side's name, in a word and in full. The good run is today's code without the
// guilty hunks, which need not be any commit.
func (s *stepper) name(after bool) (word, full string) {
	switch {
	case s.recorded.Good && after:
		return "good", "good, guilty hunks undone"
	case s.recorded.Good:
		return "bad", "bad, as it is"
	case after:
		return "after", "after the " + s.subject
	}
	return "before", "before the " + s.subject
}

func (s *stepper) View() string {
	tabs := text.Render(s.Area.W, s.tabs())
	_, rest := s.Area.SplitTop(1)
	if len(s.ticks()) == 0 {
		return ui.Stack(tabs, ui.Box{Rect: rest, Title: "Recording", Focused: true}.View(text.Of(text.Muted, " The test ran no line of the project.")))
	}
	body, _ := rest.SplitTop(rest.H - 1)
	source, rest := body.SplitTop(body.H * 58 / 100)
	variables, stack := rest.SplitLeft(body.W * 58 / 100)
	outer, inner := ui.Stack, ui.Beside
	if body.W >= wide {
		source, rest = body.SplitLeft(body.W * 58 / 100)
		variables, stack = rest.SplitTop(rest.H * 2 / 3)
		outer, inner = inner, outer
	}
	tick := s.ticks()[s.at()]
	state := inner(
		s.variables.View(ui.Box{Rect: variables, Title: "Variables"}, s.values(tick, variables.Inner().W)),
		ui.Box{Rect: stack, Title: "Call stack"}.View(callStack(tick, stack.Inner().W)...))
	return ui.Stack(tabs, outer(s.source(tick, source), state), s.timeline(body.W))
}

func (s *stepper) tabs() text.Line {
	tab := func(after bool) text.Line {
		_, name := s.name(after)
		ink, label := text.Bad, fmt.Sprintf("%s: %s", name, s.side(after).Outcome)
		if s.side(after).Outcome == domain.Passed {
			ink = text.Good
		}
		if !s.patched() {
			label = string(s.side(after).Outcome)
		}
		if after == s.after {
			return text.Of(ink|text.Badge, " ● "+label+" ")
		}
		return text.Of(text.Muted, " ○ "+label+" ")
	}
	tabs := text.Join(text.Space(1), tab(false))
	if s.patched() {
		tabs = text.Join(tabs, tab(true))
	}
	return text.Join(tabs, text.Space(1), text.Of(text.Bold, pane.TestName(s.recorded.Before.Test)))
}

func (s *stepper) source(tick domain.Tick, rect ui.Rect) string {
	place, revision := top(tick).Place, event.Revision{}
	if s.after {
		revision = s.recorded.Revision
	}
	box := ui.Box{Rect: rect, Focused: true, Title: "Recording", About: text.Of(text.Plain, place.String()).Tail(rect.W - 18)}
	document := s.open(revision, place.Path)
	if document == nil {
		return box.View(pane.NotRead)
	}
	s.cursor.Index = place.Line - 1
	return s.cursor.View(box, document.Len(), func(index int) text.Line {
		mark := text.Space(2)
		if s.comparison.spot(domain.Place{Path: place.Path, Line: index + 1}, s.after).Line < 0 {
			mark = map[bool]text.Line{false: text.Of(text.Bad|text.Bold, "- "), true: text.Of(text.Good|text.Bold, "+ ")}[s.after != s.recorded.Good]
		}
		row := text.Join(mark, document.Numbered(index+1))
		if index == s.cursor.Index && tick.Exit != "" {
			row = row.Add(text.Faint, "  ‹ ").Add(text.Value|text.Bold, tick.Exit)
		}
		return text.Pointed(row, index == s.cursor.Index, rect.Inner().W)
	})
}

// values lists the variables. A star marks one that has just changed, and the other side's value follows where it differs.
func (s *stepper) values(tick domain.Tick, width int) (rows []text.Line) {
	twin, last := s.twin(), previous(s.ticks(), s.at())
	other, _ := s.name(!s.after)
	differs := func(here, there string) {
		if !alike(here, there) {
			rows = append(rows, text.Hang(text.Of(text.Keyword|text.Bold, "   ≠ "+other+": "), text.Keyword, there, width)...)
		}
	}
	if tick.Exit != "" {
		rows = text.Hang(text.Of(text.Value, " → "), text.Value|text.Bold, tick.Exit, width)
		if twin != nil {
			differs(tick.Exit, twin.Exit)
		}
	}
	for _, value := range tick.Locals {
		label, ink := text.Of(text.Plain, "   "+value.Name), text.Value
		if last != nil {
			if was, _ := valueOf(last, value.Name); was != value.Repr {
				label, ink = text.Of(text.Warn|text.Bold, " * "+value.Name), text.Warn|text.Bold
			}
		}
		rows = append(rows, text.Hang(label.Add(text.Muted, " = "), ink, value.Repr, width)...)
		if twin != nil {
			if there, known := valueOf(twin, value.Name); known {
				differs(value.Repr, there)
			}
		}
	}
	if len(rows) == 0 {
		return []text.Line{text.Of(text.Muted, " None yet.")}
	}
	return rows
}

func callStack(tick domain.Tick, width int) (rows []text.Line) {
	for _, frame := range slices.Backward(tick.Stack) {
		row := text.Of(text.Plain, frame.Function+" ").Add(text.Muted, fmt.Sprintf("%s:%d", path.Base(frame.Path), frame.Line))
		rows = append(rows, text.Pointed(row, len(rows) == 0, width))
	}
	return rows
}

func (s *stepper) timeline(width int) string {
	at, total := s.at(), len(s.ticks())
	var remark text.Line
	switch {
	case s.parting == at:
		remark = text.Of(text.Keyword|text.Bold, "The two runs part here.")
	case s.parting >= 0:
		remark = text.Format(text.Muted, "The two runs part at %d.", s.parting+1)
	case s.patched():
		remark = text.Of(text.Muted, "No difference was recorded.")
	}
	if s.side(s.after).Cut {
		remark = text.Separated(text.Space(1), remark, text.Of(text.Warn, "The test ran on past the recording."))
	}
	right := text.Join(text.Format(text.Plain, " %d/%d  ", at+1, total), remark).Fit(width - 1 - width/4)
	return ui.Progress(text.Space(1), text.Accent, at+1, total, width/4, right)
}
