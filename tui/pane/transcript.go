package pane

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"patchpilot/agent/event"
	"patchpilot/tui/text"
)

// Transcript draws a step in full, with the prompts and replies that led to it. The step may not be planned yet.
func Transcript(state *event.State, number, width int) (rows []text.Line) {
	section := func(title string, style text.Style, content string) {
		if content != "" {
			rows = slices.Concat(rows, []text.Line{nil, text.Of(text.Accent|text.Bold, title)}, text.Wrap(style, content, width))
		}
	}
	if number <= len(state.Steps) {
		step := state.Steps[number-1]
		rows = slices.Concat(
			text.Field("Tool", text.Bold, step.Tool, width), text.Field("By", text.Plain, step.By, width),
			text.Field("Why", text.Plain, step.Reason, width), text.Field("Belief", text.Plain, step.Hypothesis, width))
		if step.Status != "" {
			rows = append(rows, text.Field("Result", text.Plain, fmt.Sprintf("%s in %.2fs: %s", step.Status, step.Seconds, step.Summary), width)...)
		}
		section("Arguments", text.Value, indented(step.Args))
		section("Output", text.Plain, step.Output)
	}
	for _, call := range state.Calls {
		if call.Step != number {
			continue
		}
		for _, message := range call.Messages {
			section(fmt.Sprintf("Prompt to %s (%s)", call.Model, message.Role), text.Muted, message.Text)
		}
		if reply := call.Reply; reply != nil {
			section("Thinking", text.Muted, reply.Thinking)
			section(fmt.Sprintf("Reply (%d tokens in %.1fs)", reply.ReplyTokens, reply.Seconds), text.Plain, reply.Text)
			for _, action := range reply.ToolCalls {
				section("Call of "+action.Tool, text.Value, indented(action.Args))
			}
			section("Error", text.Bad, reply.Error)
		}
	}
	return rows
}

func indented(raw json.RawMessage) string {
	var out bytes.Buffer
	if json.Indent(&out, raw, "", "  ") != nil {
		return string(raw)
	}
	return out.String()
}
