package prompt

import (
	"fmt"
	"slices"
	"strings"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
)

// guidance is what the person has said, newest first where not all of it fits, and then why the
// gate refused the last patch. Other failed attempts are left out: a small model copies them.
func (s *Builder) guidance() string {
	room := s.share(guidanceShare)
	var notes []string
	for _, hint := range slices.Backward(s.state.Hints) {
		notes = append(notes, "Hint from the developer: "+clip(hint, room/2))
	}
	var rejected []event.Proposal
	for _, proposal := range slices.Backward(s.state.Proposals) {
		if proposal.Fate == event.WasRejected {
			rejected = append(rejected, proposal)
			if proposal.Cause != "" {
				notes = append(notes, "The developer rejected a patch, saying: "+clip(proposal.Cause, room/3))
			}
		}
	}
	for _, mark := range s.state.Marks {
		if mark.Kind == domain.MarkOffLimits {
			notes = append(notes, "Do not change "+s.quote(mark.Place)+".")
		} else {
			notes = append(notes, "The developer suspects "+s.quote(mark.Place)+".")
		}
	}
	for _, proposal := range rejected {
		notes = append(notes, "This patch was rejected; do not repeat it:\n"+s.changedLines(proposal, room/3))
	}
	if last := s.state.Proposal(len(s.state.Proposals)); last != nil && last.Fate == event.WasRolledBack && last.Base.Hash == s.state.Checkpoint.Hash {
		notes = append(notes, "The last patch was undone: "+clip(setback(*last), room/3))
	}
	return strings.Join(fitting(notes, room), "\n")
}

// setback says why a patch was rolled back, with the first failure that it caused or left.
func setback(proposal event.Proposal) string {
	for _, test := range proposal.Tests.Failing() {
		if proposal.Verdict != nil && (len(proposal.Verdict.Broken) == 0 || slices.Contains(proposal.Verdict.Broken, test.ID)) {
			return fmt.Sprintf("%s (%s: %s)", proposal.Cause, shortID(test), test.Message)
		}
	}
	return proposal.Cause
}

func (s *Builder) changedLines(proposal event.Proposal, room int) string {
	var out strings.Builder
	for _, change := range proposal.Revision.Changes {
		before, _ := s.state.Content(proposal.Base, change.Path)
		after, _ := s.state.Content(proposal.Revision, change.Path)
		for _, edit := range patch.Edits(change.Path, before.Text, after.Text) {
			for line := range strings.Lines(edit.Old) {
				fmt.Fprintln(&out, "-", strings.TrimSpace(line))
			}
			for line := range strings.Lines(edit.New) {
				fmt.Fprintln(&out, "+", strings.TrimSpace(line))
			}
		}
	}
	return clip(strings.TrimSpace(out.String()), room)
}
