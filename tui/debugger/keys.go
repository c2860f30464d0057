package debugger

import (
	"slices"
	"time"

	"github.com/charmbracelet/lipgloss"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tui/pane"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

type (
	group   = ui.Group[*Model]
	binding = ui.Binding[*Model]
)

// bindings is in the order of the footer, and of precedence.
var bindings ui.KeyMap[*Model]

// The help lists the table that it is in, so the table cannot be its own initialiser.
func init() {
	bindings = ui.KeyMap[*Model]{
		questionKeys, decisionKeys, updateKeys, endingKeys, stuckKeys, runKeys, pastKeys, sourceKeys, replayKeys, listKeys,
		diffKeys, steeringKeys, ui.Moving[*Model](), screenKeys,
	}
}

// Sections describes every key of the debugger.
func Sections() []ui.Section { return slices.Concat(bindings.Sections(), dialogSections()) }

// dialogSections leaves out the keys for moving, which are listed once.
func dialogSections() []ui.Section {
	return slices.Concat(changeKeys[:1].Sections(), stepperKeys.Sections())
}

func (m *Model) help() {
	m.Open(ui.NewHelp(slices.Concat(bindings.SectionsNow(m), dialogSections())))
}

var questionKeys = group{
	Title: "When asked a question",
	When:  func(m *Model) bool { return m.isLive() && m.pausedFor(event.ForAnswer) },
	Bindings: []binding{
		{Keys: "y", Label: "yes", Help: "yes", Deliberate: true, Do: func(m *Model) { m.live.Send(event.Command{Verb: event.Answer, Yes: true}) }},
		{Keys: "n", Label: "no", Help: "no", Do: func(m *Model) { m.send(event.Answer) }},
	},
}

var decisionKeys = group{Title: "Deciding on a patch", When: (*Model).canDecide, Bindings: []binding{
	{Keys: "a", Label: "approve the revert", Help: "approve a revert of the guilty hunks", Deliberate: true,
		When: func(m *Model) bool { return m.asProposed() && pane.IsRevert(m.patch().Proposal) }, Do: (*Model).approve},
	{Keys: "a", Label: "approve", Help: "approve the patch", Deliberate: true,
		When: func(m *Model) bool { return m.asProposed() && m.patch().Proposal.Verdict.Keeps() }, Do: (*Model).approve},
	{Keys: "a", Label: "keep it and go on", Help: "keep an edit of your own that fixes no test yet, and search on from it", Deliberate: true,
		When: func(m *Model) bool { return m.asProposed() && m.patch().Proposal.MayBeKept() }, Do: (*Model).approve},
	{Keys: "a", Label: "test this instead", Help: "test the rival or the hunks on screen instead, then decide again", Deliberate: true,
		When: func(m *Model) bool { return !m.asProposed() && m.patch().Taken() > 0 }, Do: (*Model).retest},
	{Keys: "r", Label: "reject", Help: "reject it, with a reason", Do: (*Model).reject},
	{Keys: "e", Label: "edit", Help: "edit it in $VISUAL or $EDITOR; the result is tested again", Deliberate: true,
		When: func(m *Model) bool { return m.focus != sourcePane }, Cmd: (*Model).edit},
	{Keys: "x", Label: "drop hunk", Help: "leave the selected hunk out, or take it again", When: (*Model).hasHunks, Do: func(m *Model) { m.patch().Toggle() }},
}}

var endingKeys = group{Title: "At the end", Bindings: []binding{
	{Keys: "w", Label: "write the revert", Help: "write a revert of the guilty hunks", Deliberate: true,
		When: func(m *Model) bool { return m.canWrite(pane.EndsInRevert(m.state())) }, Do: func(m *Model) { m.send(event.Write) }},
	{Keys: "w", Label: "write", Help: "write the verified fix to the project", Deliberate: true,
		When: func(m *Model) bool { return m.canWrite(m.state().Repaired()) }, Do: func(m *Model) { m.send(event.Write) }},
	{Keys: "w", Label: "write it anyway", Help: "write a suggestion: a patch that passes, but was not accepted", Deliberate: true,
		When: func(m *Model) bool { return m.canWrite(m.state().Suggested()) }, Do: func(m *Model) { m.send(event.Write) }},
	{Keys: "w", Label: "write partial fix", Help: "write a fix that leaves some tests failing", Deliberate: true,
		When: func(m *Model) bool { return m.canWrite(m.state().Partial()) }, Do: func(m *Model) { m.send(event.Write) }},
	{Keys: "B", Label: "extend the budget", Help: "add to a spent budget, and go on", Do: (*Model).extend,
		When: func(m *Model) bool {
			return m.isLive() && m.state().End != nil && m.state().End.Ending == event.BudgetExhausted
		}},
}}

var runKeys = group{Title: "Running", When: (*Model).isLive, Bindings: []binding{
	{Keys: "space", Label: "step", Help: "run one call", When: (*Model).stopped, Do: func(m *Model) { m.live.Step(time.Now()) }},
	{Keys: "c", Label: "continue", Help: "run on to the next breakpoint or approval", When: (*Model).stopped, Do: func(m *Model) { m.live.Continue() }},
	{Keys: "p", Label: "pause", Help: "pause at once, even in the middle of a call", When: (*Model).working, Do: func(m *Model) { m.live.Pause() }},
}}

var pastKeys = group{Title: "At an earlier step", When: func(m *Model) bool { return m.snapshot().Past }, Bindings: []binding{
	{Keys: "esc", Label: "back to now", Help: "back to the present", Do: (*Model).backToNow},
	{Keys: "R", Label: "rewind", Help: "rewind to just before it, with a hint or another policy or model", When: (*Model).canRewind, Do: (*Model).rewind},
}}

var listKeys = group{Title: "In the steps and the tests", Bindings: []binding{
	{Keys: "enter", Label: "details", Help: "open the step's arguments, output, prompt and reply",
		When: func(m *Model) bool { return m.focus == stepsPane && m.stepInView() > 0 }, Do: (*Model).showStep},
	{Keys: "enter", Label: "open", Help: "open the test's whole result or a group of tests, or go to a line of its traceback",
		When: func(m *Model) bool { return m.focus == testsPane && m.selectedTest() != nil }, Do: (*Model).openTest},
}}

func (m *Model) hasSource() bool { return m.source.Document() != nil }
func (m *Model) searching() bool { return m.source.Searching() }

var sourceKeys = group{
	Title: "In the source",
	When:  func(m *Model) bool { return m.focus == sourcePane && m.hasSource() },
	Bindings: []binding{
		{Keys: "n", Label: "next match", Help: "the next match", When: (*Model).searching, Do: func(m *Model) { m.source.NextMatch(1) }},
		{Keys: "N", Help: "the match before", When: (*Model).searching, Do: func(m *Model) { m.source.NextMatch(-1) }},
		{Keys: "esc", Help: "end the search", When: (*Model).searching, Do: func(m *Model) { m.source.Search("") }},
		{Keys: "/", Label: "search", Help: "search in the file", Do: (*Model).search},
		{Keys: "s", Label: "suspect", Help: "mark the line as suspect, or clear that", When: (*Model).isLive, Do: func(m *Model) { m.mark(domain.MarkSuspect) }},
		{Keys: "x", Label: "off limits", Help: "mark the line as off limits, or clear that", When: (*Model).isLive, Do: func(m *Model) { m.mark(domain.MarkOffLimits) }},
		{Keys: ":", Help: "go to a line", Do: (*Model).goToLine},
		{Keys: "right l", Help: "scroll right", Do: func(m *Model) { m.source.Shift(16) }},
		{Keys: "left h", Help: "scroll left", Do: func(m *Model) { m.source.Shift(-16) }},
	},
}

var replayKeys = group{Title: "In a replay", When: func(m *Model) bool { return !m.isLive() }, Bindings: []binding{
	{Keys: "space p", Label: "pause", Help: "pause", When: (*Model).working, Do: func(m *Model) { m.replay.Toggle() }},
	{Keys: "space c", Label: "play", Help: "play; at the end, play again", When: func(m *Model) bool { return !m.working() }, Do: func(m *Model) { m.replay.Toggle() }},
	{Keys: "left h ,", Label: "back", Help: "one step back", Do: func(m *Model) { m.replay.Scrub(-1) }},
	{Keys: "right l .", Label: "forward", Help: "one step forward", Do: func(m *Model) { m.replay.Scrub(1) }},
	{Keys: "<", Help: "to the first step", Do: func(m *Model) { m.replay.Scrub(-ui.Far) }},
	{Keys: ">", Help: "to the end", Do: func(m *Model) { m.replay.Scrub(ui.Far) }},
	{Keys: "+ =", Label: "faster", Help: "twice the speed", Do: func(m *Model) { m.replay.ChangeSpeed(1) }},
	{Keys: "-", Label: "slower", Help: "half the speed", Do: func(m *Model) { m.replay.ChangeSpeed(-1) }},
}}

var diffKeys = group{Title: "While a diff is shown", When: func(m *Model) bool { return m.patch() != nil }, Bindings: []binding{
	{Keys: "n", Label: "next hunk", Help: "the next hunk", When: (*Model).hasHunks, Do: func(m *Model) { m.detail.NextHunk(1) }},
	{Keys: "N", Help: "the hunk before", When: (*Model).hasHunks, Do: func(m *Model) { m.detail.NextHunk(-1) }},
	{Keys: "]", Label: "rival", Help: "the rival patch with the next answer", When: (*Model).hasRivals, Do: func(m *Model) { m.patch().Flip(m.snapshot(), 1) }},
	{Keys: "[", Help: "the rival before", When: (*Model).hasRivals, Do: func(m *Model) { m.patch().Flip(m.snapshot(), -1) }},
	{Keys: "}", Help: "the next rival that behaves like this one", When: func(m *Model) bool { return m.patch().HasSpellings() }, Do: func(m *Model) { m.patch().Respell(m.snapshot(), 1) }},
	{Keys: "Y", Help: "copy this rival's answer as a regression test", When: func(m *Model) bool { return m.patch().Answer().Test != "" }, Do: (*Model).copyTest},
	{Keys: "v", Help: "unified or side by side", Do: func(m *Model) { m.detail.SideBySide = !m.detail.SideBySide }},
}}

var steeringKeys = group{Title: "Looking and steering", Bindings: []binding{
	{Keys: "C", Help: "the change that broke the tests, with its guilty hunks", When: (*Model).hasChange, Do: (*Model).openChange},
	{Keys: "t", Label: "trace test", Help: "step through a test, with and without the patch or the guilty hunks", When: (*Model).canRecord, Do: (*Model).record},
	{Keys: "e", Label: "edit", Help: "edit the line in view in $VISUAL or $EDITOR; the result is tested like any patch", Deliberate: true, When: (*Model).canEdit, Cmd: (*Model).editSource},
	{Keys: "tab", Label: "pane", Help: "the next pane", Do: func(m *Model) { m.cycle(1) }},
	{Keys: "i", Label: "hint", Help: "give the agent a hint", When: (*Model).steerable, Do: (*Model).hint},
	{Keys: "b", Label: "breakpoints", Help: "stop at a tool, a file or a regression", When: (*Model).isLive, Do: (*Model).chooseBreakpoints},
	{Keys: "m", Label: "mode", Help: "the next mode: approve, step, auto", When: (*Model).isLive, Do: (*Model).nextMode},
	{Keys: "R", Help: "rewind the newest step", When: (*Model).canRewind, Do: (*Model).rewind},
	{Keys: "o", Label: "open file", Help: "open any file", Do: (*Model).openFile},
	{Keys: "-", Label: "slower", Help: "a slower pace, for an audience", When: (*Model).steerable, Do: func(m *Model) { m.changePace(-1) }},
	{Keys: "+ =", Label: "faster", Help: "a quicker pace", When: (*Model).steerable, Do: func(m *Model) { m.changePace(1) }},
	{Keys: "/", Help: "search in the open file", When: (*Model).hasSource, Do: (*Model).search},
	{Keys: "I", Help: "about this run: sandbox, model, budgets, hints and notes", Do: (*Model).showOverview},
}}

var screenKeys = group{Title: "The screen", Bindings: []binding{
	{Keys: "shift+tab", Help: "the pane before", Do: func(m *Model) { m.cycle(-1) }},
	{Keys: "1", Help: "the steps", Do: func(m *Model) { m.focusOn(stepsPane) }},
	{Keys: "2", Help: "the tests", Do: func(m *Model) { m.focusOn(testsPane) }},
	{Keys: "3", Help: "the source", Do: func(m *Model) { m.focusOn(sourcePane) }},
	{Keys: "4", Help: "the diff, the reply or the call", Do: func(m *Model) { m.focusOn(detailPane) }},
	{Keys: "z", Label: "zoom", Help: "let the pane fill the screen, or undo that", Do: (*Model).toggleZoom},
	{Keys: "esc", Help: "show all panes again", When: (*Model).isZoomed, Do: (*Model).toggleZoom},
	{Keys: "y", Help: "copy the step, the test's result, the line or the diff", Do: (*Model).copy},
	{Keys: "M", Help: "let the mouse select text, or take it back", Cmd: (*Model).toggleMouse},
	{Keys: "T", Help: "light or dark", Do: func(*Model) { text.SetDark(!lipgloss.HasDarkBackground()) }},
	{Keys: "?", Label: "help", Help: "show the keys", Do: (*Model).help},
	{Keys: "q", Label: "back to tasks", Help: "in a demo, return to the picker", When: func(m *Model) bool { return m.setting.Demo }, Cmd: ui.Quit[*Model]},
	{Keys: "q", Label: "quit", Help: "quit", When: func(m *Model) bool { return !m.setting.Demo }, Cmd: ui.Quit[*Model]},
}}
