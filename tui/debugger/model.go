// Package debugger is the screen on which a run is watched and steered. It joins a feed to the
// panes; keys.go lists all that a person can do.
//
// A new view is a ui.Dialog that a key opens, as stepper.go is; for plain text, ui.NewPager is enough.
// A new pane is a pane.Model, with an id and a rectangle in layout.go and a place in withPanes.
package debugger

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/agent/event"
	"patchpilot/tui/code"
	"patchpilot/tui/feed"
	"patchpilot/tui/pane"
	"patchpilot/tui/ui"
)

// Setting is what the screen needs to know that is not in the log.
type Setting struct {
	Demo     bool     // the project is a throw-away copy, and quitting returns to the picker
	Tools    []string // for breakpoints
	Policies []string // for a rewind
}

// Model is the screen of a live run or a replay.
type Model struct {
	ui.Screen
	setting Setting
	feed    feed.Feed
	live    *feed.Live   // nil in a replay
	replay  *feed.Replay // nil in a live run
	cache   *code.Cache
	fetch   func(path string) (event.Stored, bool)

	steps  pane.Steps
	tests  pane.Tests
	source pane.Source
	detail pane.Detail
	panes  [paneCount]pane.Model
	focus  paneID
	zoomed bool

	rects    [paneCount]ui.Rect
	banner   string
	status   string
	timeline ui.Rect
	notice   notice
	seen     seen
	editing  *editing
	spinning bool
	mouseOff bool
}

// NewLive returns the screen for a run that is going on.
func NewLive(live *feed.Live, setting Setting) *Model {
	asked := map[string]bool{}
	fetch := func(path string) (event.Stored, bool) {
		if !asked[path] && !live.Behind() {
			asked[path] = true
			live.Send(event.Command{Verb: event.OpenFile, Path: path})
		}
		return event.Stored{}, false
	}
	return withPanes(&Model{setting: setting, feed: live, live: live, fetch: fetch})
}

// NewReplay returns the screen for a trace.
func NewReplay(replay *feed.Replay) *Model {
	fetch := func(path string) (event.Stored, bool) { return replay.Whole.Content(event.Revision{}, path) }
	return withPanes(&Model{feed: replay, replay: replay, fetch: fetch})
}

func withPanes(m *Model) *Model {
	base := pane.Base{Snapshot: m.snapshot}
	m.steps.Base, m.tests.Base, m.source.Base, m.detail.Base = base, base, base, base
	m.panes = [...]pane.Model{stepsPane: &m.steps, testsPane: &m.tests, sourcePane: &m.source, detailPane: &m.detail}
	m.cache = code.NewCache()
	return m
}

// Init implements tea.Model.
func (m *Model) Init() tea.Cmd { return m.cache.Init() }

// Update implements tea.Model.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if _, pressed := msg.(ui.KeyPress); pressed && m.isLive() {
		m.live.Typed(time.Now())
	}
	command, taken := m.Intercept(msg)
	if !taken {
		command = tea.Batch(command, m.handle(msg))
	}
	command = tea.Batch(command, m.feed.Update(msg, time.Now()), m.cache.Update(msg))
	m.react()
	m.layout()
	// The spinner is the only timer, so nothing runs while the agent stands still.
	if m.working() && !m.spinning {
		m.spinning, command = true, tea.Batch(command, ui.Spin())
	}
	return m, command
}

func (m *Model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case ui.KeyPress:
		m.notice = notice{}
	case tea.MouseMsg:
		m.mouse(msg)
	case editedMsg:
		m.edited(msg)
	case ui.SpinMsg:
		m.spinning = false
	}
	return bindings.Handle(m, msg)
}

func (m *Model) state() *event.State { return m.feed.State() }

func (m *Model) working() bool {
	if m.live != nil {
		return m.live.Running()
	}
	return m.replay.Playing()
}

// snapshot is the moment on screen: the present, or the step that the person has selected.
func (m *Model) snapshot() pane.Snapshot {
	state := m.state()
	snap := pane.Snapshot{State: state, Moment: state.Moment, Working: m.working(), Cache: m.cache, Fetch: m.fetch}
	if n := len(state.Steps); m.steps.Selected > 0 && m.steps.Selected <= n {
		snap.Step = &state.Steps[m.steps.Selected-1]
		snap.Moment, snap.Past = snap.Step.After, true
	} else if n > 0 {
		snap.Step = &state.Steps[n-1]
	}
	if m.live != nil {
		snap.Progress = m.live.Progress()
	}
	return snap
}

func (m *Model) patch() *pane.Patch { return m.detail.Patch() }
