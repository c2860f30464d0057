package debugger

import (
	"maps"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/agent/event"
	"patchpilot/tui/pane"
	"patchpilot/tui/ui"
)

// deciding reports whether a patch waits for the person, and is the one on screen.
func (m *Model) deciding() bool {
	return m.isLive() && m.pausedFor(event.ForApproval) && m.steps.Selected == 0 && m.patch() != nil
}

// canDecide is deciding, with the diff in sight.
func (m *Model) canDecide() bool { return m.deciding() && m.rects[detailPane].H > 0 }

func (m *Model) asProposed() bool { return m.patch().AsProposed() }

func (m *Model) answer(command event.Command) {
	command.Proposal = m.state().Trial
	m.live.Send(command)
}

func (m *Model) approve() { m.answer(event.Command{Verb: event.Approve}) }

// retest puts what the diff shows on trial in place of the proposal: a rival, or some of the hunks.
func (m *Model) retest() {
	if patch := m.patch(); patch.Taken() == patch.Len() {
		m.answer(event.Command{Verb: event.Choose, Candidate: patch.Rival().ID})
	} else {
		m.answer(event.Command{Verb: event.Amend, Files: patch.Texts()})
	}
}

func (m *Model) reject() {
	about := "The patch is undone, and the agent looks for another. A model is told your reason."
	m.Open(ui.NewPrompt("Reject this patch", about, "reject", func(values []string) {
		m.answer(event.Command{Verb: event.Reject, Text: values[0]})
	}, ui.Field{Placeholder: "why (optional)"}))
}

func (m *Model) edit() tea.Cmd {
	_, place := m.patch().Place()
	return m.visitEditor(m.shownTexts(), place)
}

// shownTexts returns each file of the diff with the taken hunks applied.
func (m *Model) shownTexts() map[string]string {
	texts := map[string]string{}
	for _, file := range m.patch().Files {
		texts[file.Path] = file.Before.Content
	}
	maps.Copy(texts, m.patch().Texts())
	return texts
}

func (m *Model) hasRivals() bool { return m.patch() != nil && len(m.patch().Rivals) > 0 }

func (m *Model) hasHunks() bool {
	return m.focus == detailPane && m.patch() != nil && m.patch().Len() > 1
}

func (m *Model) copyTest() {
	ui.Copy(m.patch().Answer().Test)
	m.tell("Copied a regression test that pins this answer.")
}

func (m *Model) canWrite(fixed bool) bool {
	return m.isLive() && fixed && m.steps.Selected == 0 && !pane.IsWritten(m.state())
}
