package benchview

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/agent/event"
	"patchpilot/benchmarks/results"
	"patchpilot/tui"
	"patchpilot/tui/ui"
)

type model struct {
	*Board
	ui.Screen
	store   results.Store
	subject string

	cursor   ui.Cursor
	column   int
	page     int
	steering bool         // the person has moved, so the cursor no longer follows the newest run
	problem  string       // why the selected run could not be opened
	opened   *event.Trace // the run to replay once the screen has been given up
}

// Show draws the board until the person quits. Subject says what is being measured.
func Show(ctx context.Context, board *Board, store results.Store, subject string, options tui.Options) error {
	m := &model{Board: board, store: store, subject: subject}
	for {
		m.opened = nil
		if err := ui.Run(ctx, options.Theme, m); err != nil || m.opened == nil {
			return err
		}
		if err := tui.Replay(ctx, m.opened, options); err != nil {
			return err
		}
	}
}

var bindings = ui.KeyMap[*model]{
	{Bindings: []ui.Binding[*model]{
		{Keys: "enter", Label: "replay", When: (*model).canOpen, Cmd: (*model).open},
		{Keys: "left h", Do: func(m *model) { m.moveColumn(-1) }},
		{Keys: "right l", Do: func(m *model) { m.moveColumn(1) }},
		{Keys: "f", Label: "follow", When: func(m *model) bool { return m.steering && m.running() }, Do: func(m *model) { m.steering = false }},
		{Keys: "q", Label: "stop (it can be resumed)", When: (*model).running, Cmd: ui.Quit[*model], Deliberate: true},
		{Keys: "q", Label: "quit and print the report", Cmd: ui.Quit[*model]},
	}},
	ui.Moving[*model](),
}

func (m *model) Init() tea.Cmd { return func() tea.Msg { return ui.SpinMsg{} } }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.Intercept(msg)
	switch msg.(type) {
	case ui.SpinMsg:
		if row := slices.Index(m.tasks, m.newest.Task); row >= 0 && !m.steering {
			m.cursor.Index, m.column = row, slices.Index(m.conditions, m.newest.Condition)
		}
		if m.running() {
			return m, ui.Spin()
		}
	case ui.KeyPress:
		m.problem = ""
	}
	if rows := ui.Wheel(msg); rows != 0 {
		m.Move(rows)
	}
	return m, bindings.Handle(m, msg)
}

// Move implements ui.Mover.
func (m *model) Move(rows int) {
	m.steering = true
	m.cursor.Move(rows, len(m.tasks))
}

// Page implements ui.Mover.
func (m *model) Page() int { return m.page }

func (m *model) moveColumn(columns int) {
	m.steering, m.column = true, ui.Clamp(m.column+columns, 0, len(m.conditions)-1)
}

func (m *model) running() bool { return m.ended.IsZero() }

func (m *model) selected() cell { return m.at(m.cursor.Index, m.column) }

func (m *model) canOpen() bool {
	run := m.selected().run
	return run != nil && run.Trace != ""
}

func (m *model) open() tea.Cmd {
	var err error
	if m.opened, err = event.ReadTrace(m.store.Path(m.selected().run.Trace)); err != nil {
		m.problem = err.Error()
		return nil
	}
	m.steering = true
	return tea.Quit
}
