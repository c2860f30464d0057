package debugger

import (
	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tui/code"
	"patchpilot/tui/ui"
)

// opener returns a file as it is in a revision, or nil.
type opener func(revision event.Revision, path string) *code.Document

// stepper walks through a recording of one test, line by line, before and after a patch, or with
// and without the guilty hunks. It is a dialog that fills the screen.
type stepper struct {
	ui.Modal
	recorded   event.Recorded
	subject    string // what lies between the two sides: a patch or a revert
	open       opener
	comparison comparison
	parting    int // the first tick at which the two sides differ, or -1

	after     bool // the side being shown
	position  int
	cursor    ui.Cursor
	variables ui.Viewport
}

// newStepper opens a recording at the start of the side before the patch.
func newStepper(recorded event.Recorded, subject string, open opener) *stepper {
	if recorded.Before == nil {
		recorded.Before = &domain.Recording{}
	}
	s := &stepper{recorded: recorded, subject: subject, open: open, comparison: comparison{}, parting: -1}
	for _, change := range recorded.Revision.Changes {
		if change.Before == "" {
			continue
		}
		if before, after := open(event.Revision{}, change.Path), open(recorded.Revision, change.Path); before != nil && after != nil {
			s.comparison[change.Path] = patch.Hunks(before.Content, after.Content)
		}
	}
	if s.patched() {
		s.parting = s.comparison.parting(recorded.Before, recorded.After)
	}
	return s
}

var stepperKeys = ui.KeyMap[*stepper]{{Title: "In a recording", Bindings: []ui.Binding[*stepper]{
	{Keys: "right down l j space", Label: "next", Help: "forward one line, into calls", Do: func(s *stepper) { s.move(1) }},
	{Keys: "left up h k", Label: "back", Help: "back one line", Do: func(s *stepper) { s.move(-1) }},
	{Keys: "d", Label: "where they part", Help: "go to the first place where the two runs differ",
		When: func(s *stepper) bool { return s.parting >= 0 }, Do: func(s *stepper) { s.position = s.parting }},
	{Keys: "tab b", Label: "other run", Help: "switch to the other run",
		When: (*stepper).patched, Do: func(s *stepper) { s.after = !s.after }},
	{Keys: "n", Label: "over", Help: "forward one line, over calls", Do: func(s *stepper) { s.seek(1, 0) }},
	{Keys: "N", Help: "back one line, over calls", Do: func(s *stepper) { s.seek(-1, 0) }},
	{Keys: "o", Label: "out", Help: "forward to the caller", Do: func(s *stepper) { s.seek(1, 1) }},
	{Keys: "home g", Help: "to the first line", Do: func(s *stepper) { s.move(-ui.Far) }},
	{Keys: "end G", Help: "to the last line", Do: func(s *stepper) { s.move(ui.Far) }},
	{Keys: "pgdown ctrl+d", Help: "scroll the variables down", Do: func(s *stepper) { s.variables.Move(3) }},
	{Keys: "pgup ctrl+u", Help: "scroll the variables up", Do: func(s *stepper) { s.variables.Move(-3) }},
	{Keys: "esc q t", Label: "close", Help: "close the recording", Do: (*stepper).Close},
}}}

func (s *stepper) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if rows := ui.Wheel(msg); rows != 0 {
		s.move(ui.Clamp(rows, -1, 1))
	}
	return s, stepperKeys.Handle(s, msg)
}

func (s *stepper) Hints() []ui.Hint { return stepperKeys.Hints(s) }

func (s *stepper) patched() bool { return s.recorded.After != nil }

func (s *stepper) side(after bool) *domain.Recording {
	if after {
		return s.recorded.After
	}
	return s.recorded.Before
}

func (s *stepper) ticks() []domain.Tick { return s.side(s.after).Ticks }

// at is the position within the side being shown. The position itself survives a look at a shorter side.
func (s *stepper) at() int { return ui.Clamp(s.position, 0, len(s.ticks())-1) }

func (s *stepper) move(delta int) { s.position = ui.Clamp(s.at()+delta, 0, len(s.ticks())-1) }

// seek moves to the nearest tick that is at least so many calls further out.
func (s *stepper) seek(direction, out int) {
	ticks := s.ticks()
	if len(ticks) == 0 {
		return
	}
	depth := len(ticks[s.at()].Stack) - out
	for s.move(direction); s.at() > 0 && s.at() < len(ticks)-1 && len(ticks[s.at()].Stack) > depth; {
		s.move(direction)
	}
}

// twin returns the other side's tick at this position, if it is on the same line.
func (s *stepper) twin() *domain.Tick {
	at := s.at()
	if !s.patched() || at >= len(s.side(!s.after).Ticks) || !s.comparison.sameSpot(s.recorded.Before.Ticks[at], s.recorded.After.Ticks[at]) {
		return nil
	}
	return &s.side(!s.after).Ticks[at]
}
