package pane

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tui/code"
	"patchpilot/tui/text"
)

// Change is what history says of the failure, and the revision whose lines its hunks name.
type Change struct {
	*domain.Blame
	Revision event.Revision
}

// Change returns the newest change found by this moment. It outlasts the patch that mends it.
// Its Blame is nil if there is none.
func (s Snapshot) Change() Change {
	for i := len(s.State.Steps) - 1; i >= 0; i-- {
		step := &s.State.Steps[i]
		later := s.Past && step.Number > s.Step.Number
		if step.Blame != nil && len(step.Blame.Hunks) > 0 && !later && (!step.Abandoned || s.Past && step == s.Step) {
			return Change{step.Blame, s.State.RevisionAt(step.Before)}
		}
	}
	return Change{}
}

// Diff draws some of the change's hunks in their files.
func (c Change) Diff(snap Snapshot, hunks []domain.Hunk) *code.Diff {
	return code.NewChange(hunks, func(path string) *code.Document {
		if _, known := snap.State.Content(c.Revision, path); !known {
			return nil
		}
		return stored(snap, c.Revision, path)
	}, snap.Cache)
}

// Headline counts the guilty hunks.
func (c Change) Headline() text.Line {
	return text.Format(text.Bad|text.Bold, "%d of %s guilty", len(c.Guilty()), domain.Count(len(c.Hunks), "hunk"))
}

// Account says whose change it is, what it does to the tests, and whether it looks meant.
func (c Change) Account(width int) []text.Line {
	return slices.Concat(text.Field("Change", text.Plain, c.Culprit(), width), c.effects(width))
}

func (c Change) effects(width int) (rows []text.Line) {
	for _, drift := range c.Drifts {
		rows = append(rows, text.Field("Differs", text.Value, drift.String(), width)...)
	}
	return slices.Concat(rows,
		text.Field("Breaks", text.Bad, testNames(slices.Concat(c.Tests, c.AlsoBroken)), width),
		text.Field("Meant?", text.Warn, Sentence(c.Intent), width),
		text.Field("Note", text.Plain, Sentence(c.Note), width))
}

// Banner names the guilty change above the panes, in at most so many rows.
func (c Change) Banner(width, rows int) string {
	guilty := c.Guilty()
	if len(guilty) == 0 || rows < 1 {
		return ""
	}
	place, culprit := guilty[0].String(), "uncommitted"
	if len(guilty) > 1 {
		place += fmt.Sprintf(" and %d more", len(guilty)-1)
	}
	if c.Good == domain.LastGreen {
		culprit = "since " + domain.LastGreen
	}
	if c.Commit != nil {
		culprit = "commit " + domain.ShortID(c.Commit.ID) + " " + c.Commit.Subject
	}
	badge := text.Space(1).Add(text.Bad|text.Badge, " BROKEN BY ").Add(text.Plain, " ")
	key := text.Of(text.Accent|text.Bold, "C").Add(text.Muted, " the change")
	name := text.Join(badge, text.Of(text.Bold, place).Tail(width/2).Add(text.Plain, "  "+culprit))
	lines := []text.Line{text.Spread(name, key, width-1)}
	if len(c.Drifts) > 0 && rows > 1 {
		lines = append(lines, text.Space(badge.Width()).Add(text.Value, c.Drifts[0].String()).Shorten(width-1))
	}
	return text.Render(width, lines...)
}

// guiltyHunks keeps the diff of a change from frame to frame.
type guiltyHunks struct {
	of   *domain.Blame
	diff *code.Diff
}

// content shows the guilty hunks, and then what they do.
func (g *guiltyHunks) content(snap Snapshot, options code.DiffOptions) content {
	change := snap.Change()
	if len(change.Guilty()) == 0 {
		return content{}
	}
	if g.of != change.Blame {
		g.of, g.diff = change.Blame, change.Diff(snap, change.Guilty())
		g.diff.Selected = -1
	}
	rows, _ := g.diff.Rows(options)
	return content{title: "Guilty change", about: change.Headline(), rows: append(rows, text.Indent(change.Account(options.Width-2))...)}
}

// leadsWithChange reports whether a moment without a patch has nothing more pressing to show than the guilty change.
func leadsWithChange(snap Snapshot) bool {
	switch {
	case len(snap.Change().Guilty()) == 0, snap.Thinking() != nil, snap.Update() != nil:
		return false
	case snap.Step.Blame != nil:
		return true
	}
	stepping := snap.State.Pause != nil && (hasArguments(snap.Step) || snap.Step.Number < 2 || snap.State.Steps[snap.Step.Number-2].Blame == nil)
	return snap.Blame != nil && !snap.Past && !stepping
}

// guiltyAt returns the guilty hunk that wrote a line, or that removed lines just above it.
func guiltyAt(hunks []domain.Hunk, line int) *domain.Hunk {
	at := slices.IndexFunc(hunks, func(h domain.Hunk) bool {
		return line >= h.Line && line < h.Line+max(1, strings.Count(strings.TrimSuffix(h.New, "\n"), "\n")+1)
	})
	if at < 0 {
		return nil
	}
	return &hunks[at]
}

func explainGuilt(h *domain.Hunk) text.Line {
	was := strings.Join(strings.Fields(h.Old), " ")
	if h.New == "" {
		return text.Of(text.Bad, "● the guilty change removed above: ").Add(text.Muted, was)
	}
	return text.Of(text.Bad, "● guilty line; before: ").Add(text.Muted, cmp.Or(was, "nothing"))
}

// IsRevert reports whether a patch takes the person's change back, and so must not be called a repair.
func IsRevert(proposal *event.Proposal) bool {
	return proposal != nil && (proposal.By == event.Revert || proposal.Evidence().Reverts)
}

// EndsInRevert reports whether what the run has to write is a revert.
func EndsInRevert(state *event.State) bool {
	return state.Reverts() && (state.Repaired() || state.Suggested() || state.Partial())
}
