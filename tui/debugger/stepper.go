package debugger

import (
	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/timeline"
	"patchpilot/tui/code"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// host is what a stepper needs of the screen under it.
type host struct {
	subject string    // what lies between the two sides: a patch or a revert
	errors  [2]string // how the test failed on each side, if that is known
	open    func(revision event.Revision, path string) *code.Document
	show    func(ui.Dialog)
	answers func() []event.Evaluated
	send    func(event.Command)        // nil in a replay
	edit    func(domain.Place) tea.Cmd // likewise
}

// stepper walks through a recording of one test, line by line, before and after a patch, or with
// and without the guilty hunks. It is a dialog that fills the screen.
type stepper struct {
	ui.Modal
	host
	recorded   event.Recorded
	comparison *timeline.Comparison
	failures   [2]int

	position
	trail    []position // where each jump came from
	remark   text.Line  // about the last key
	expanded map[string]bool
	glance   glance
	search   search
	question *question
	partings int // the index of the one that d last went to
	asked    int // the number of answers that there will be

	cursor, variables, calls ui.Cursor
	listed                   int    // the number of answers that rows was made with
	file                     string // that cursor is in
	rows                     []valueRow
	valuesAt, callsAt        ui.Rect
}

// position is all that a jump changes.
type position struct {
	side int
	timeline.Moment
	selected string // the path of a variable
}

// glance is a look away from the line of a moment. It ends when the moment changes.
type glance struct {
	from  event.Spot
	lines int
}

// newStepper opens a recording where the test failed: with the patch if it still does.
func newStepper(recorded event.Recorded, host host) *stepper {
	s := &stepper{host: host, recorded: recorded, expanded: map[string]bool{}}
	hunks := map[string][]patch.Hunk{}
	for _, change := range recorded.Revision.Changes {
		if change.Before == "" {
			continue
		}
		if before, after := s.open(event.Revision{}, change.Path), s.open(recorded.Revision, change.Path); before != nil && after != nil {
			hunks[change.Path] = patch.Hunks(before.Content, after.Content)
		}
	}
	s.comparison = timeline.Compare(timeline.New(recorded.Before), timeline.New(recorded.After), hunks)
	for side, run := range s.comparison.Sides {
		s.failures[side] = run.Failure()
	}
	if s.patched() && !recorded.Good && recorded.After.Outcome == domain.Failed {
		s.side = timeline.After
	}
	if s.fails() {
		s.Tick = s.failures[s.side]
	}
	s.list()
	return s
}

type stepperBinding = ui.Binding[*stepper]

var stepperKeys ui.KeyMap[*stepper]

// The help lists the table that it is in.
func init() {
	live := func(s *stepper) bool { return s.send != nil }
	searched := func(s *stepper) bool { return s.search.matcher != nil }
	stepperKeys = ui.KeyMap[*stepper]{{Title: "In a recording", When: (*stepper).hasTicks, Bindings: []stepperBinding{
		{Keys: "right down l j space", Label: "step", Help: "forward one line, into calls", Do: func(s *stepper) { s.move(1) }},
		{Keys: "left up h k", Help: "back one line", Do: func(s *stepper) { s.move(-1) }},
		{Keys: "s", Label: "who set it", Help: "go back to the line that last set the selected variable or field, or gave the selected result", Do: (*stepper).followBack},
		{Keys: "J shift+down", Label: "select", Help: "select the next variable", Do: func(s *stepper) { s.choose(1) }},
		{Keys: "K shift+up", Help: "select the variable before", Do: func(s *stepper) { s.choose(-1) }},
		{Keys: "enter", Label: "open", Help: "open or close an object or a container, or show a long value whole", Do: (*stepper).expand},
		{Keys: "d", Label: "differs", Help: "go to the first value or branch that differs between the two runs, and from there to the next",
			When: func(s *stepper) bool { return len(s.comparison.Partings) > 0 }, Do: (*stepper).nextParting},
		{Keys: "p", Label: "eval", Help: "evaluate an expression in the selected call, at this moment", When: live, Do: (*stepper).askExpression},
		{Keys: "pgdown ctrl+d", Help: "scroll the variables down", Do: func(s *stepper) { s.choose(s.valuesAt.Inner().H - 1) }},
		{Keys: "pgup ctrl+u", Help: "scroll the variables up", Do: func(s *stepper) { s.choose(1 - s.valuesAt.Inner().H) }},
	}}, {Title: "Moving in a recording", When: (*stepper).hasTicks, Bindings: []stepperBinding{
		{Keys: "u backspace", Label: "undo jump", Help: "return to where the last jump began", When: func(s *stepper) bool { return len(s.trail) > 0 }, Do: (*stepper).undoJump},
		{Keys: "n", Label: "over", Help: "forward one line, over calls", Do: func(s *stepper) { s.seek(1, 0) }},
		{Keys: "N", Help: "back one line, over calls", Do: func(s *stepper) { s.seek(-1, 0) }},
		{Keys: "o", Label: "out", Help: "forward to the caller", Do: func(s *stepper) { s.seek(1, 1) }},
		{Keys: "O", Help: "back to the caller", Do: func(s *stepper) { s.seek(-1, 1) }},
		{Keys: "<", Label: "caller", Help: "select the caller in the call stack, at the same moment", Do: func(s *stepper) { s.climb(s.Up + 1) }},
		{Keys: ">", Help: "select the call that it made", Do: func(s *stepper) { s.climb(s.Up - 1) }},
		{Keys: "/", Label: "search", Help: "search forward, in the lines that run and in new values", Do: func(s *stepper) { s.askText(1) }},
		{Keys: `\`, Help: "search backward", Do: func(s *stepper) { s.askText(-1) }},
		{Keys: "r", Label: "run to", Help: "run forward to a line, given as 12 or cart.py:12", Do: func(s *stepper) { s.askLine(1) }},
		{Keys: "R", Help: "run backward to a line", Do: func(s *stepper) { s.askLine(-1) }},
		{Keys: "]", Help: "move down the source without stepping; r and R then offer that line", Do: func(s *stepper) { s.browse(1) }},
		{Keys: "[", Help: "move up the source", Do: func(s *stepper) { s.browse(-1) }},
		{Keys: ".", Help: "the next match, or the next time that the line runs", When: searched, Do: func(s *stepper) { s.find(1) }},
		{Keys: ",", Help: "the match or the time before", When: searched, Do: func(s *stepper) { s.find(-1) }},
		{Keys: "f", Label: "failure", Help: "to the failure", When: (*stepper).fails, Do: func(s *stepper) { s.jump(s.failures[s.side], "") }},
		{Keys: "home g", Help: "to the first line", Do: func(s *stepper) { s.jump(0, s.selected) }},
		{Keys: "end G", Help: "to the last line", Do: func(s *stepper) { s.jump(len(s.run().Ticks)-1, s.selected) }},
	}}, {Title: "Leaving a recording", Bindings: []stepperBinding{
		{Keys: "tab b", Label: "other run", Help: "switch to the other run", When: (*stepper).patched, Do: (*stepper).switchSide},
		{Keys: "e", Label: "edit", Help: "close the recording, and edit this line", Deliberate: true, When: func(s *stepper) bool { return live(s) && s.hasTicks() },
			Cmd: func(s *stepper) tea.Cmd { s.Close(); return s.edit(s.inView()) }},
		{Keys: "?", Label: "help", Help: "show these keys", Do: func(s *stepper) { s.show(ui.NewHelp(stepperKeys.SectionsNow(s))) }},
		{Keys: "q esc t", Label: "close", Help: "close the recording", Do: (*stepper).Close},
	}}}
}

func (s *stepper) Update(msg tea.Msg) (_ tea.Model, command tea.Cmd) {
	switch msg := msg.(type) {
	case ui.KeyPress:
		if s.remark = nil; s.question != nil {
			s.typeKey(msg)
			return s, nil
		}
		command = stepperKeys.Handle(s, msg)
	case tea.MouseMsg:
		s.mouse(msg)
	default:
		return s, nil
	}
	s.list()
	return s, command
}

func (s *stepper) mouse(msg tea.MouseMsg) {
	values, calls := s.valuesAt.Inner(), s.callsAt.Inner()
	switch rows := ui.Wheel(msg); {
	case !s.hasTicks():
	case rows != 0 && values.Contains(msg.X, msg.Y):
		s.choose(rows)
	case rows != 0:
		s.remark = nil
		s.move(ui.Clamp(rows, -1, 1))
	case ui.Clicked(msg, calls):
		s.climb(s.calls.Top + msg.Y - calls.Y)
	case ui.Clicked(msg, values):
		if row := s.variables.Top + msg.Y - values.Y; row == s.variables.Index {
			s.expand()
		} else if row < len(s.rows) {
			s.selected = s.rows[row].Path
		}
	}
}

func (s *stepper) Hints() []ui.Hint {
	if s.question != nil {
		return []ui.Hint{{Key: "enter", Label: s.question.verb}, {Key: "esc", Label: "cancel"}}
	}
	return stepperKeys.Hints(s)
}

func (s *stepper) run() *timeline.Timeline { return s.comparison.Sides[s.side] }
func (s *stepper) patched() bool           { return s.recorded.After != nil }
func (s *stepper) hasTicks() bool          { return len(s.run().Ticks) > 0 }
func (s *stepper) fails() bool             { return s.run().Outcome == domain.Failed }

func (s *stepper) spot() event.Spot {
	return event.Spot{After: s.side == timeline.After, Tick: s.Tick, Up: s.Up}
}

// document returns a file of the side being shown, or nil.
func (s *stepper) document(path string) *code.Document {
	_, revision := s.recorded.Side(s.side == timeline.After)
	return s.open(revision, path)
}
