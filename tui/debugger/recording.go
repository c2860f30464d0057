package debugger

import (
	"slices"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tui/pane"
)

func (m *Model) canRecord() bool {
	if !m.isLive() {
		return m.replay.Whole.Recorded != nil
	}
	return m.state().Baseline != nil && !m.pausedFor(event.ForAnswer) && m.selectedTest() != nil
}

// record opens the recording of the selected test, asking for it first in a live run.
func (m *Model) record() {
	if m.live == nil {
		m.openRecording(m.replay.Whole.Recorded)
		return
	}
	test := m.selectedTest().ID
	if patch := m.patch(); m.focus != testsPane && patch != nil && patch.Proposal.Verdict != nil {
		// With no test picked, one that the patch changes explains it best.
		verdict := patch.Proposal.Verdict
		test = slices.Concat(verdict.Broken, verdict.Fixed, []string{test})[0]
	} else if blame := m.state().Blame; m.focus != testsPane && blame != nil && len(blame.Tests) > 0 {
		test = blame.Tests[0]
	}
	m.seen.recording = true
	m.tell("Recording " + pane.TestName(test) + "…")
	m.live.Send(event.Command{Verb: event.Record, Test: test})
}

func (m *Model) openRecording(recorded *event.Recorded) {
	state := m.state
	under := host{subject: "patch", open: m.snapshot().Open, show: m.Open}
	if m.isLive() {
		under.send, under.edit = m.live.Send, m.editAt
	} else {
		state = func() *event.State { return m.replay.Whole }
	}
	under.answers = func() []event.Evaluated { return state().Evaluations }
	runs := [2]*domain.Tests{state().Baseline}
	for _, p := range state().Proposals {
		if p.Revision.Hash == recorded.Revision.Hash {
			if runs[1] = p.Tests; pane.IsRevert(&p) {
				under.subject = "revert"
			}
		}
	}
	for side, run := range runs {
		for _, test := range run.Failing() {
			if recorded.Before != nil && test.ID == recorded.Before.Test {
				under.errors[side] = test.Message
			}
		}
	}
	m.Open(newStepper(*recorded, under))
}
