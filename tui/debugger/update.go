package debugger

import "patchpilot/agent/event"

var updateKeys = group{
	Title: "Updating or adding a test",
	When:  func(m *Model) bool { return m.isLive() && m.steps.Selected == 0 && m.state().End != nil },
	Bindings: []binding{
		{Keys: "u", Label: "update the test", Help: "try the test with the value that the code now gives", Deliberate: true,
			When: func(m *Model) bool { return m.state().CanUpdate() }, Do: (*Model).updateTests},
		{Keys: "u", Label: "keep the answer as a test", Help: "after a choice between rivals, add a regression test of the chosen answer", Deliberate: true,
			When: func(m *Model) bool { return m.state().CanPin() }, Do: (*Model).updateTests},
		{Keys: "a", Label: "approve", Help: "approve the update", Deliberate: true,
			When: func(m *Model) bool { return m.updateIs(false) && m.rects[detailPane].H > 0 }, Do: func(m *Model) { m.send(event.Approve) }},
		{Keys: "w", Label: "write", Help: "write the approved update to the project", Deliberate: true,
			When: func(m *Model) bool { return m.updateIs(true) }, Do: func(m *Model) { m.send(event.Write) }},
		{Keys: "r", Label: "reject", Help: "drop the update",
			When: func(m *Model) bool { return m.updateIs(false) || m.updateIs(true) }, Do: func(m *Model) { m.send(event.Reject) }},
	},
}

// updateIs reports whether there is an unwritten update that has, or has not, been approved.
func (m *Model) updateIs(approved bool) bool {
	state := m.state()
	return state.Update != nil && state.Update.Approved == approved && !state.UpdateWritten()
}

func (m *Model) updateTests() {
	m.tell("Changing the tests in the copy, and running them…")
	m.send(event.UpdateTests)
}
