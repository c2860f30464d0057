package debugger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tui/ui"
)

func (m *Model) isLive() bool { return m.live != nil }

func (m *Model) pausedFor(reasons ...event.Why) bool {
	pause := m.state().Pause
	return pause != nil && slices.Contains(reasons, pause.Why)
}

// stopped reports whether Space and c have something to do.
func (m *Model) stopped() bool {
	return m.live.Frozen() || m.pausedFor(event.BeforeStep, event.AtBreakpoint, event.ByRequest)
}

func (m *Model) steerable() bool { return m.isLive() && m.state().End == nil }

func (m *Model) send(verb event.Verb) { m.live.Send(event.Command{Verb: verb}) }

func (m *Model) nextMode() {
	next := map[event.Mode]event.Mode{event.ApproveMode: event.StepMode, event.StepMode: event.AutoMode, event.AutoMode: event.ApproveMode}
	mode := next[m.state().Mode]
	m.live.Send(event.Command{Verb: event.SetMode, Mode: mode})
	m.tell(map[event.Mode]string{
		event.StepMode:    "Step mode: stops before each call, and for each patch.",
		event.ApproveMode: "Approve mode: stops for each patch that passes the gate.",
		event.AutoMode:    "Auto mode: stops only at breakpoints.",
	}[mode])
}

func (m *Model) changePace(direction int) {
	if m.live.ChangePace(direction); m.live.Pace == 0 {
		m.tell("Pace: as fast as the agent.")
	} else {
		m.tell(fmt.Sprintf("Pace: at least %v a step.", m.live.Pace))
	}
}

func (m *Model) extend() {
	more := event.DefaultBudget
	m.live.Send(event.Command{Verb: event.Extend, Budget: more})
	m.tell(fmt.Sprintf("Added %d steps, %d tool calls, %d patches and %.0f seconds.", more.Steps, more.ToolCalls, more.Patches, more.Seconds))
}

func (m *Model) hint() {
	about := "A model reads hints with every prompt."
	if m.state().Model == "" {
		about += " This run has no model: to steer the search, mark a line in the source with s or x."
	}
	m.Open(ui.NewPrompt("Hint", about, "send", func(values []string) {
		if values[0] != "" {
			if m.live.Send(event.Command{Verb: event.Hint, Text: values[0]}); m.state().Stuck() {
				m.goOn()
			}
		}
	}, ui.Field{Placeholder: "what you know about the bug"}))
}

// mark puts a mark on the source pane's line, or takes that mark off.
func (m *Model) mark(kind domain.MarkKind) {
	mark := domain.Mark{Place: m.source.Place(), Kind: kind}
	if slices.Contains(m.state().Marks, mark) {
		mark.Kind = ""
	}
	m.live.Send(event.Command{Verb: event.MarkLine, Mark: mark})
}

func (m *Model) canRewind() bool {
	step := m.snapshot().Step
	return m.isLive() && step != nil && m.state().CanRewind(step.Number)
}

func (m *Model) rewind() {
	step, state := m.snapshot().Step, m.state()
	about := fmt.Sprintf("Go back to just before %s, and try another way. Leave a field empty to keep it as it is.", step.Tool)
	number := step.Number
	m.Open(ui.NewPrompt(fmt.Sprintf("Rewind to step %d", number), about, "rewind", func(values []string) {
		m.live.Send(event.Command{Verb: event.Rewind, Step: number, Text: values[0], Policy: values[1], Model: values[2]})
		m.steps.Selected = 0
	},
		ui.Field{Name: "Hint", Placeholder: "what to do differently"},
		ui.Field{Name: "Policy", Placeholder: strings.Join(m.setting.Policies, ", "), Check: m.checkPolicy},
		ui.Field{Name: "Model", Placeholder: cmp.Or(state.Model, "none now")}))
}

func (m *Model) checkPolicy(name string) string {
	if name == "" || slices.Contains(m.setting.Policies, name) {
		return ""
	}
	return fmt.Sprintf("There is no policy %q; choose one of %s.", name, strings.Join(m.setting.Policies, ", "))
}

func (m *Model) listFiles() {
	if m.isLive() && m.state().Paths == nil {
		m.send(event.ListFiles)
	}
}

// paths lists the files that can be opened.
func (m *Model) paths() []string {
	if m.isLive() {
		return m.state().Paths
	}
	return slices.Sorted(maps.Keys(m.replay.Whole.Originals))
}

func (m *Model) fileItems() (items []ui.Item) {
	for _, path := range m.paths() {
		items = append(items, ui.Item{Name: path})
	}
	return items
}
