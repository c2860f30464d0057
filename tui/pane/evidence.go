package pane

import (
	"cmp"
	"slices"
	"strings"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tui/text"
)

// verdict is the gate's verdict on what is shown. For the checkpoint it adds up the patches that made it.
func (p *Patch) verdict(snap Snapshot) *domain.Verdict {
	if !p.AsProposed() || snap.Verdict(p.Proposal) == nil {
		return nil
	}
	var sum domain.Verdict
	for _, part := range p.parts(snap) {
		if part.Verdict != nil {
			earlier := sum
			sum = *part.Verdict
			sum.Fixed, sum.Flags = slices.Concat(earlier.Fixed, sum.Fixed), distinct(slices.Concat(earlier.Flags, sum.Flags))
		}
	}
	return &sum
}

func (p *Patch) headline(snap Snapshot) text.Line {
	var file, fate text.Line
	if len(p.Files) == 1 {
		file = text.Of(text.Muted, p.Files[0].Path)
	}
	if p.Proposal.ID != snap.Trial && !p.whole && p.Rival() == nil {
		fate = text.Of(text.Warn|text.Bold, fateWords[p.Proposal.Fate])
	}
	tested := text.Of(text.Warn, "not tested yet")
	if p.Rival() != nil {
		tested = text.Format(text.Warn, "rival %d of %d, not verified yet", p.rival+1, len(p.Rivals))
	} else if !p.AsProposed() {
		tested = text.Format(text.Warn, "%d of %d hunks, not tested yet", p.Taken(), p.Len())
	} else if verdict := p.verdict(snap); verdict != nil {
		ink := text.Bad
		if verdict.Keeps() {
			ink = text.Good
		}
		tested = text.Format(ink|text.Bold, "%s %d, breaks %d", strings.ToLower(p.verb()), len(verdict.Fixed), len(verdict.Broken))
	}
	return text.Separated(text.Space(2), fate, tested, file)
}

// verb says what the patch does to failing tests. A revert fixes nothing.
func (p *Patch) verb() string {
	if IsRevert(p.Proposal) {
		return "Passes"
	}
	return "Fixes"
}

// warnings go above the diff, where they cannot be missed.
func (p *Patch) warnings(snap Snapshot, width int) (rows []text.Line) {
	if verdict := p.verdict(snap); verdict != nil {
		for _, refusal := range verdict.Refusals {
			rows = append(rows, text.Hang(text.Of(text.Bad|text.Bold, "✗ Refused: "), text.Bad, refusal, width)...)
		}
		for _, flag := range verdict.Flags {
			rows = append(rows, text.Hang(text.Of(text.Warn|text.Bold, "! Flagged: "), text.Warn, flag, width)...)
		}
	}
	return rows
}

func (p *Patch) evidence(snap Snapshot, width int) []text.Line {
	rows := p.rivalry(width)
	if rival := p.Rival(); rival != nil {
		return append(rows, slices.Concat(origin(*rival, width), text.Field("Weakness", text.Warn, rival.Weakness, width))...)
	}
	verdict := p.verdict(snap)
	if verdict != nil {
		rows = slices.Concat(rows,
			text.Field(p.verb(), text.Good, testNames(verdict.Fixed), width),
			text.Field("Breaks", text.Bad, testNames(verdict.Broken), width),
			text.Field("Leaves", text.Warn, testNames(verdict.Remaining), width))
	}
	if p.Proposal.Fate == event.WasRejected && p.Proposal.ID != snap.Trial {
		rows = append(rows, text.Field("Reason", text.Warn, p.Proposal.Cause, width)...)
	}
	for _, part := range p.parts(snap) {
		candidate := cmp.Or(part.Search.Survivor(part.Candidate), &domain.Candidate{By: part.By})
		rows = append(rows, origin(*candidate, width)...)
		var evidence domain.Evidence
		if verdict != nil && verdict.Keeps() {
			evidence = part.Evidence()
		}
		if len(evidence.Doubts) == 0 { // a doubt would say the same
			rows = append(rows, text.Field("Weakness", text.Warn, candidate.Weakness, width)...)
		}
		rows = append(rows, grade(evidence, width)...)
	}
	return rows
}

// parts returns the proposals whose work the diff shows.
func (p *Patch) parts(snap Snapshot) []event.Proposal {
	if !p.whole {
		return []event.Proposal{*p.Proposal}
	}
	then := *snap.State
	then.Moment = snap.Moment
	return then.KeptProposals()
}

func origin(candidate domain.Candidate, width int) []text.Line {
	return text.Field("By", text.Plain, strings.TrimSuffix(candidate.By+": "+candidate.Idea, ": "), width)
}

// grade draws how far a patch can be trusted: what speaks for it, or else every doubt.
func grade(evidence domain.Evidence, width int) []text.Line {
	if len(evidence.Doubts) == 0 {
		return text.Field("Evidence", text.Plain, strings.Trim(string(evidence.Strength)+": "+evidence.Reason, ": "), width)
	}
	rows := text.Field("Evidence", text.Warn|text.Bold, string(evidence.Strength), width)
	for _, doubt := range evidence.Doubts {
		rows = append(rows, text.Field("Doubt", text.Warn, doubt, width)...)
	}
	return rows
}

func testNames(ids []string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = TestName(id)
	}
	return domain.Few(names)
}
