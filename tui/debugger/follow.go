package debugger

import (
	"slices"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tui/pane"
)

// notice is a line for the person, which the next key clears.
type notice struct {
	text    string
	warning bool
}

func (m *Model) tell(text string) { m.notice = notice{text, false} }
func (m *Model) warn(text string) { m.notice = notice{text, true} }

// seen is what the screen has already reacted to.
type seen struct {
	notes, hints, proposals int
	pause                   *event.Paused
	recorded                *event.Recorded
	update                  *event.Updated
	blame                   *domain.Blame
	recording               bool // the person waits for a recording
}

// react moves the person's attention to what is new in the state.
func (m *Model) react() {
	state := m.state()
	if m.steps.Selected > len(state.Steps) {
		m.steps.Selected = 0
	}
	m.announce(state)
	if state.Pause != m.seen.pause && m.deciding() {
		m.focusOn(detailPane)
	}
	if state.Update != m.seen.update && state.Update != nil {
		m.notice = notice{}
		m.focusOn(detailPane)
	}
	m.seen.update = state.Update
	if m.seen.recording && state.Recorded != nil && state.Recorded != m.seen.recorded {
		m.seen.recording, m.notice = false, notice{}
		m.openRecording(state.Recorded)
	}
	m.seen.pause, m.seen.recorded = state.Pause, state.Recorded
	if m.focus != sourcePane && m.focus != testsPane || m.source.Place().Path == "" {
		m.follow()
	}
}

// announce shows new notes and hints. A patch or a guilty change needs the room more than an old note does.
func (m *Model) announce(state *event.State) {
	blamed := state.Blame != m.seen.blame && len(state.Blame.Guilty()) > 0
	if m.seen.blame = state.Blame; (blamed || len(state.Proposals) > m.seen.proposals) && !m.notice.warning {
		m.notice = notice{}
	}
	if n := len(state.Hints); n > m.seen.hints {
		m.tell("Hint noted: " + state.Hints[n-1])
	}
	for _, note := range state.Notes[min(m.seen.notes, len(state.Notes)):] {
		if note.Warning || !m.notice.warning {
			m.notice = notice{pane.Sentence(note.Text), note.Warning}
		}
		m.seen.recording = m.seen.recording && !note.Warning
	}
	m.seen.notes, m.seen.hints, m.seen.proposals = len(state.Notes), len(state.Hints), len(state.Proposals)
}

// follow has the source pane show the line that the moment is about.
func (m *Model) follow() {
	snap := m.snapshot()
	switch patch := m.detail.Patch(); {
	case patch != nil && patch.Len() > 0:
		m.source.Follow(patch.Focus())
	case snap.Update() != nil:
		before, _ := pane.UpdateDiff(snap).Place()
		m.source.Follow(before)
	case m.detail.ShowsChange() && snap.Progress.Place.Path == "":
		m.source.Follow(snap.Change().Guilty()[0].Place)
	case !snap.Past && snap.Progress.Place.Path != "":
		m.source.Track(snap.Progress.Place)
	case snap.Focus.Path != "":
		m.source.Follow(snap.Focus)
	default:
		m.source.Follow(firstFailure(snap.Results()))
	}
}

func firstFailure(results []domain.Test) domain.Place {
	at := slices.IndexFunc(results, domain.Test.Repairable)
	if at < 0 {
		return domain.Place{}
	}
	if frames := results[at].Frames; len(frames) > 0 {
		return frames[len(frames)-1].Place
	}
	return results[at].Place
}
