package debugger

import (
	"cmp"
	"fmt"
	"path"

	"patchpilot/tools/domain"
	"patchpilot/tools/timeline"
	"patchpilot/tui/pane"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// name returns a side's name, in a word and in full. The good run is today's code without the
// guilty hunks, which need not be any commit.
func (s *stepper) name(side int) (word, full string) {
	switch after := side == timeline.After; {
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
	if !s.hasTicks() {
		return ui.Stack(tabs, ui.Box{Rect: rest, Title: "Recording", Focused: true}.View(text.Of(text.Muted, " The test ran no line of the project.")))
	}
	if answers := s.answers(); len(answers) > s.listed {
		last := answers[len(answers)-1]
		s.selected, s.remark = answerMark+last.Value.Name, text.Of(text.Bad, last.Error)
		s.list()
	}
	body, _ := rest.SplitTop(rest.H - 1)
	source, rest := body.SplitTop(body.H / 2)
	s.valuesAt, s.callsAt = rest.SplitLeft(body.W * 68 / 100)
	outer, inner := ui.Stack, ui.Beside
	if body.W >= wide {
		source, rest = body.SplitLeft(body.W * 55 / 100)
		s.valuesAt, s.callsAt = rest.SplitTop(rest.H * 3 / 4)
		outer, inner = inner, outer
	}
	return ui.Stack(tabs, outer(s.source(source), inner(s.values(), s.callStack())), s.lastRow(body.W))
}

func (s *stepper) tabs() text.Line {
	tab := func(side int) text.Line {
		_, name := s.name(side)
		outcome := s.comparison.Sides[side].Outcome
		ink, label := text.Bad, fmt.Sprintf("%s: %s", name, outcome)
		if outcome == domain.Passed {
			ink = text.Good
		}
		if !s.patched() {
			label = string(outcome)
		}
		if side == s.side {
			return text.Of(ink|text.Badge, " ● "+label+" ")
		}
		return text.Of(text.Muted, " ○ "+label+" ")
	}
	tabs := text.Join(text.Space(1), tab(timeline.Before))
	if s.patched() {
		tabs = text.Join(tabs, tab(timeline.After))
	}
	return text.Join(tabs, text.Space(1), text.Of(text.Bold, pane.TestName(s.comparison.Sides[timeline.Before].Test)))
}

func (s *stepper) source(rect ui.Rect) string {
	place, exit := s.run().Frame(s.Moment).Place, s.run().Ticks[s.Tick].Exit
	box := ui.Box{Rect: rect, Focused: true, Title: "Recording", About: text.Of(text.Plain, place.String()).Tail(rect.W - 18)}
	document := s.document(place.Path)
	if document == nil {
		return box.View(pane.NotRead)
	}
	draw := func(number int) text.Line {
		mark := text.Space(2)
		if s.comparison.Touches(domain.Place{Path: place.Path, Line: number}, s.side) {
			mark = map[bool]text.Line{false: text.Of(text.Bad|text.Bold, "- "), true: text.Of(text.Good|text.Bold, "+ ")}[(s.side == timeline.After) != s.recorded.Good]
		}
		return text.Join(mark, s.search.query.Highlight(document.Numbered(number)))
	}
	// The line that matters is folded, so that all of it can be read.
	const mostFolds = 3
	width, line := rect.Inner().W, s.inView().Line-1
	gutter := document.Number(text.Faint, 0).Width() + 3
	whole := draw(line + 1)
	folds := whole.Cut(gutter, whole.Width()).Fold(width - 1 - gutter)
	folds = folds[:min(len(folds), mostFolds)]
	if place.Path != s.file || line < s.cursor.Top-1 || line > s.cursor.Top+box.Body().H {
		s.cursor.Jump(line)
	} else if line != s.cursor.Index {
		s.cursor.Move(line-s.cursor.Index, document.Len())
	}
	s.file = place.Path
	return s.cursor.View(box, document.Len()+len(folds)-1, func(index int) text.Line {
		fold := index - line
		number := index + 1 - ui.Clamp(fold, 0, len(folds)-1)
		var row text.Line
		switch {
		case fold == 0:
			row = text.Join(whole.Cut(0, gutter), folds[0])
		case fold > 0 && fold < len(folds):
			row = text.Join(text.Space(gutter-2).Add(text.Faint, "↪ "), folds[fold])
		default:
			row = draw(number)
		}
		if number == place.Line && exit != "" && s.Up == 0 && (number != line+1 || fold == len(folds)-1) {
			row = row.Add(text.Faint, "  ‹ ").Add(text.Value|text.Bold, exit)
		}
		switch {
		case number == line+1 && fold > 0:
			return text.Join(text.Space(1), row).Fit(width).On(text.Selected)
		case number == place.Line && fold != 0:
			return text.Join(text.Of(text.Accent, "▷"), row)
		}
		return text.Pointed(row, fold == 0, width)
	})
}

func (s *stepper) values() string {
	box, width := ui.Box{Rect: s.valuesAt, Title: "Variables"}, s.valuesAt.Inner().W
	if s.Up > 0 {
		box.About = text.Of(text.Muted, "of "+s.run().Frame(s.Moment).Function)
	}
	if len(s.rows) == 0 {
		return box.View(text.Of(text.Muted, " None yet."))
	}
	return s.variables.View(box, len(s.rows), func(index int) text.Line {
		return text.Pointed(s.valueLine(s.rows[index], width), index == s.variables.Index, width)
	})
}

func (s *stepper) callStack() string {
	s.calls.Index = s.Up
	width := s.callsAt.Inner().W
	return s.calls.View(ui.Box{Rect: s.callsAt, Title: "Call stack"}, len(s.run().Ticks[s.Tick].Stack), func(up int) text.Line {
		frame := s.run().Frame(timeline.Moment{Tick: s.Tick, Up: up})
		row := text.Of(text.Plain, frame.Function+" ").Add(text.Muted, fmt.Sprintf("%s:%d", path.Base(frame.Path), frame.Line))
		return text.Pointed(row, up == s.Up, width)
	})
}

// lastRow holds the line being typed, or else a remark and how far into the test this is.
func (s *stepper) lastRow(width int) string {
	if q := s.question; q != nil {
		label := text.Of(text.Bold, " "+q.label).Shorten(width/3).Add(text.Accent|text.Bold, " › ")
		return text.Render(width, text.Join(label, q.input.Line(q.placeholder, width-label.Width())))
	}
	ticks := s.run().Ticks
	at, total := cmp.Or(ticks[s.Tick].Number, s.Tick+1), cmp.Or(ticks[len(ticks)-1].Number, len(ticks))
	right, bar := text.Format(text.Muted, " %d/%d ", at, total), 0
	if width >= wide {
		bar = width / 6
	}
	left := text.Join(text.Space(1), s.status()).Fit(width-bar-right.Width()-1).Add(text.Plain, " ")
	return ui.Progress(left, text.Accent, at, total, bar, right)
}

func (s *stepper) status() text.Line {
	run, parting := s.run(), s.parting()
	atFailure := s.fails() && s.Tick == s.failures[s.side]
	switch skipped := run.Skipped(s.Tick); {
	case s.asked > len(s.answers()):
		return text.Of(text.Accent, "Running the test again, up to here…")
	case s.remark != nil:
		return s.remark
	case skipped > 0:
		return text.Format(text.Warn, "The %d steps before this one were not kept.", skipped)
	case atFailure && run.Endless:
		return text.Of(text.Bad|text.Bold, "The test does not end, and was stopped here.")
	case parting >= 0 && (!atFailure || len(s.trail) > 0):
		return s.partingRemark(s.comparison.Partings[parting])
	case atFailure:
		return text.Of(text.Bad|text.Bold, "Fails here: ").Add(text.Bad, cmp.Or(s.errors[s.side], run.Ticks[s.Tick].Exit))
	case run.Cut:
		return text.Of(text.Muted, "This test is long, so only a part of it was kept.")
	case s.patched() && len(s.comparison.Partings) == 0:
		return text.Of(text.Muted, "No difference was recorded.")
	}
	return nil
}

func (s *stepper) partingRemark(parting timeline.Parting) text.Line {
	remark := text.Of(text.Keyword|text.Bold, "The two runs part here: ")
	if parting.Path != "" {
		return remark.Add(text.Bold, subjectOf(timeline.Variable{Path: parting.Path})).Add(text.Plain, " differs.")
	}
	word, _ := s.name(1 - s.side)
	frame := s.comparison.Sides[1-s.side].Frame(timeline.Moment{Tick: parting.Ticks[1-s.side]})
	return remark.Add(text.Plain, fmt.Sprintf("%s goes to %s:%d.", word, path.Base(frame.Path), frame.Line))
}
