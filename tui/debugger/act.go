package debugger

import (
	"maps"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tui/pane"
)

// stuckKeys put the next moves first in the footer, once a run has given up.
var stuckKeys = group{
	Title: "When there is no patch",
	When:  func(m *Model) bool { return m.isLive() && m.steps.Selected == 0 && m.state().Stuck() },
	Bindings: []binding{
		{Keys: "t", Label: "record test", Help: "record a failing test, and follow its values back", When: (*Model).canRecord, Do: (*Model).record},
		{Keys: "e", Label: "edit", Help: "edit the line in view", Deliberate: true, When: (*Model).canEdit, Cmd: (*Model).editSource},
		{Keys: "c", Label: "search on", Help: "search for longer, with the marks as they are now",
			When: func(m *Model) bool { return m.state().CanGoOn() }, Do: (*Model).goOn},
		{Keys: "s", Label: "suspect", Help: "mark the line in view as suspect, or clear that", When: (*Model).hasSource, Do: func(m *Model) { m.mark(domain.MarkSuspect) }},
		{Keys: "i", Label: "hint", Help: "give the model a hint, and go on", When: func(m *Model) bool { return m.state().Model != "" }, Do: (*Model).hint},
	},
}

func (m *Model) goOn() { m.live.Send(event.Command{Verb: event.GoOn, Budget: event.DefaultBudget}) }

// editing is a visit to the editor that is not about the patch being decided on.
type editing struct {
	revision event.Revision
	texts    map[string]string
}

func (m *Model) canEdit() bool {
	return m.isLive() && m.hasSource() && m.state().CheckpointTests != nil && !m.state().Closed && !m.pausedFor(event.ForAnswer)
}

func (m *Model) editSource() tea.Cmd { return m.editAt(m.source.Place()) }

// editAt opens a file as it is now, with any patch that is on trial.
func (m *Model) editAt(place domain.Place) tea.Cmd {
	state := m.state()
	revision := state.RevisionAt(state.Moment)
	content, known := state.Content(revision, place.Path)
	if why := state.Locked[place.Path]; why != "" || !known {
		m.warn(pane.Sentence("no patch can change this file: " + map[bool]string{true: why, false: "it has not been read"}[known]))
		return nil
	}
	if m.working() {
		m.live.Pause()
	}
	m.editing = &editing{revision, map[string]string{place.Path: content.Text}}
	return m.visitEditor(m.editing.texts, place)
}

func (m *Model) visitEditor(texts map[string]string, place domain.Place) tea.Cmd {
	command, err := openEditor(texts, place)
	if err != nil {
		m.editing = nil
		m.warn(pane.Sentence(err.Error()))
	}
	return command
}

func (m *Model) edited(result editedMsg) {
	own := m.editing
	switch m.editing = nil; {
	case result.err != nil:
		m.warn(pane.Sentence(result.err.Error()))
	case own != nil && !maps.Equal(result.texts, own.texts):
		m.steps.Selected = 0
		m.live.Send(event.Command{Verb: event.Edit, Revision: own.revision, Files: result.texts})
	case own == nil && m.deciding() && !maps.Equal(result.texts, m.shownTexts()):
		m.answer(event.Command{Verb: event.Amend, Files: result.texts})
	default:
		m.tell("You changed nothing.")
	}
}
