package event

import (
	"encoding/json"
	"time"

	"pgregory.net/rapid"

	"patchpilot/tools/domain"
)

// anyEvents draws a log that need not make sense: traces come from files, and the fold must bear them all.
func anyEvents(t *rapid.T) []Event {
	small, text := rapid.IntRange(-1, 6), rapid.String()
	tests := func() *domain.Tests {
		outcome := rapid.SampledFrom([]domain.Outcome{domain.Passed, domain.Failed}).Draw(t, "outcome")
		return &domain.Tests{Results: []domain.Test{{ID: "test", Outcome: outcome, Message: text.Draw(t, "message")}}}
	}
	makers := []func() Body{
		func() Body { return Planned{Action{Tool: "run_tests", Args: json.RawMessage(`{"a":1}`)}} },
		func() Body { return Observed{Status: OK, Tests: tests()} },
		func() Body { return Observed{Status: Interrupted} },
		func() Body {
			return Patched{Revision: Revision{Hash: "h", Changes: []Change{{Path: "a.py", After: "1"}}}}
		},
		func() Body { return Judged{domain.Verdict{Ruling: domain.Regression}} },
		func() Body { return Kept{} },
		func() Body { return RolledBack{Rejected: rapid.Bool().Draw(t, "rejected")} },
		func() Body { return Prompted{Messages: []Message{{"user", text.Draw(t, "prompt")}}} },
		func() Body { return Replied{Text: text.Draw(t, "reply")} },
		func() Body { return Stored{Hash: "1", Text: "é", Raw: []byte{0xe9}} },
		func() Body { return Commanded{Command{Verb: Rewind, Step: small.Draw(t, "step")}} },
		func() Body { return Commanded{Command{Verb: MarkLine, Mark: domain.Mark{Kind: domain.MarkSuspect}}} },
		func() Body { return Commanded{Command{Verb: Hint, Text: text.Draw(t, "hint")}} },
		func() Body { return Paused{Why: ForApproval} },
		func() Body { return Ended{Ending: Succeeded} },
	}
	events := []Event{{Seq: 1, Body: Started{Run: "run"}}}
	for _, which := range rapid.SliceOfN(rapid.IntRange(0, len(makers)-1), 0, 40).Draw(t, "kinds") {
		events = append(events, Event{Seq: len(events) + 1, Clock: time.Duration(len(events)) * time.Millisecond, Body: makers[which]()})
	}
	return append(events, Event{Seq: len(events) + 1, Clock: time.Minute, Body: Closed{}})
}
