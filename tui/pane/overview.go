package pane

import (
	"cmp"
	"fmt"
	"strings"

	"patchpilot/agent/event"
	"patchpilot/tui/text"
)

// Overview draws what the header has no room for: the setting, the person's steering and every note.
func Overview(state *event.State, width int) (rows []text.Line) {
	field := func(name, value string) { rows = append(rows, text.Field(name, text.Plain, value, width)...) }
	spent, limit := state.Spent, state.Budget
	field("Run", state.Run)
	field("Project", state.Project)
	field("Goal", state.Goal)
	field("Python", state.Python)
	field("Sandbox", state.Confinement)
	field("Policy", state.Policy)
	field("Model", cmp.Or(strings.TrimSpace(state.Model+"  "+state.Endpoint), "none"))
	if prompt, reply := state.Tokens(); prompt+reply > 0 {
		field("Tokens", fmt.Sprintf("%d read, %d written", prompt, reply))
	}
	field("Spent", fmt.Sprintf("%d of %d steps, %d of %d tool calls, %d of %d patches, %.1f of %.0f seconds",
		spent.Steps, limit.Steps, spent.ToolCalls, limit.ToolCalls, spent.Patches, limit.Patches, spent.Seconds, limit.Seconds))
	for _, hint := range state.Hints {
		field("Hint", hint)
	}
	for _, mark := range state.Marks {
		field("Mark", mark.String()+" is "+strings.ReplaceAll(string(mark.Kind), "_", " "))
	}
	for _, breakpoint := range state.Breakpoints {
		field("Break on", breakpoint.String())
	}
	for _, note := range state.Notes {
		field(map[bool]string{false: "Note", true: "Warning"}[note.Warning], note.Text)
	}
	doubts := state.Doubts()
	if trial := state.OnTrial(); trial != nil {
		doubts = append(doubts, trial.Evidence().Doubts...)
	}
	for _, doubt := range doubts {
		field("Doubt", doubt)
	}
	if state.End != nil {
		field("Ending", string(state.End.Ending)+": "+state.End.Cause)
	}
	return rows
}
