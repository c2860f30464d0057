package debugger

import (
	"slices"

	"patchpilot/agent/event"
	"patchpilot/tui/ui"
)

func (m *Model) chooseBreakpoints() {
	m.listFiles()
	// The list is kept here because the state lags behind a quick hand.
	given := m.state().Breakpoints
	set := slices.Clone(given)
	choices := func() []event.Breakpoint {
		all := []event.Breakpoint{{Regression: true}}
		for _, tool := range m.setting.Tools {
			all = append(all, event.Breakpoint{Tool: tool})
		}
		for _, path := range m.paths() {
			all = append(all, event.Breakpoint{File: path})
		}
		return append(all, slices.DeleteFunc(slices.Clone(given), func(b event.Breakpoint) bool { return slices.Contains(all, b) })...)
	}
	load := func() (items []ui.Item) {
		for _, choice := range choices() {
			items = append(items, ui.Item{Name: choice.String(), Note: breakpointNote(choice), On: slices.Contains(set, choice)})
		}
		return items
	}
	menu := ui.NewMenu("Breakpoints", load, func(index int) {
		choice := choices()[index]
		if at := slices.Index(set, choice); at >= 0 {
			set = slices.Delete(set, at, at+1)
		} else {
			set = append(set, choice)
		}
		m.live.Send(event.Command{Verb: event.SetBreakpoints, Breakpoints: slices.Clone(set)})
	})
	menu.Switches = true
	m.Open(menu)
}

func breakpointNote(breakpoint event.Breakpoint) string {
	switch {
	case breakpoint.Regression:
		return "before a patch that breaks a test is undone"
	case breakpoint.Tool != "":
		return "before this tool is called"
	}
	return "before a call names it"
}
