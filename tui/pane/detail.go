package pane

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tui/code"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// Detail shows what the moment is about: a patch with its evidence, a model's reply, or a step.
type Detail struct {
	Base
	SideBySide bool

	patch    *Patch
	subject  subject
	viewport ui.Viewport
	content  content
	starts   []int
	guilty   guiltyHunks
}

// subject identifies what is shown. The scrolling starts afresh when it changes.
type subject struct {
	proposal, step, calls int
	whole, update         bool
}

// Patch returns the patch that the pane shows at a moment, or nil.
func (p *Detail) Patch() *Patch {
	snap := p.Snapshot()
	proposal := snap.Proposal()
	// A call that waits to be run comes first, if it has anything to show.
	if snap.Waiting() && hasArguments(snap.Step) || snap.Update() != nil {
		proposal = nil
	}
	next := subject{calls: len(snap.State.Calls), update: snap.Update() != nil}
	if proposal != nil {
		next = subject{proposal: proposal.ID, whole: proposal.ID == snap.Accepted}
	} else if snap.Step != nil {
		next.step = snap.Step.Number
	}
	if next != p.subject {
		p.subject, p.viewport, p.patch = next, ui.Viewport{}, nil
		if proposal != nil {
			p.patch = newPatch(snap, proposal)
		}
	}
	if p.patch != nil {
		p.patch.Proposal = proposal // the state may have moved it
	}
	return p.patch
}

// Update scrolls, or selects the hunk that was clicked.
func (p *Detail) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case MoveMsg:
		p.viewport.Move(int(msg))
	case ClickMsg:
		if patch := p.Patch(); patch != nil {
			after, _ := slices.BinarySearch(p.starts, p.viewport.YOffset+int(msg)+1)
			patch.Selected = ui.Clamp(after-1, 0, patch.Len()-1)
		}
	}
	return p, nil
}

// NextHunk selects the next hunk, for 1, or the one before, for -1, and scrolls to it.
func (p *Detail) NextHunk(direction int) {
	if p.patch.Select(direction); p.patch.Selected < len(p.starts) {
		p.viewport.YOffset = p.starts[p.patch.Selected]
	}
}

// content is all that a Detail has to show, before it is known how much will fit.
type content struct {
	title string
	about text.Line
	rows  []text.Line
	tail  bool // keep the end in sight
}

// Prepare lays out all that the pane has to show at a width, and returns its height. Roomy allows
// more context, and choosing offers to leave hunks out.
func (p *Detail) Prepare(width int, roomy, choosing bool) int {
	snap, patch := p.Snapshot(), p.Patch()
	options := code.DiffOptions{Width: width, SideBySide: p.SideBySide, Choosing: choosing}
	var gap []text.Line
	if roomy {
		options.Context, gap = 3, []text.Line{nil}
	}
	switch {
	case snap.Update() != nil:
		p.content = updateContent(snap, options)
		return len(p.content.rows)
	case p.ShowsChange():
		p.content = p.guilty.content(snap, options)
		return len(p.content.rows)
	case patch == nil:
		p.content = activity(snap, width-2)
		p.content.rows = text.Indent(p.content.rows)
		return len(p.content.rows)
	}
	warnings := text.Indent(patch.warnings(snap, width-2))
	var diff []text.Line
	if diff, p.starts = patch.Rows(options); len(diff) == 0 {
		diff = []text.Line{text.Of(text.Muted, " No line differs.")}
	}
	for i := range p.starts {
		p.starts[i] += len(warnings)
	}
	rows := slices.Concat(warnings, diff, gap, text.Indent(patch.evidence(snap, width-2)))
	p.content = content{title: "Diff", about: patch.headline(snap), rows: rows}
	if IsRevert(patch.Proposal) && patch.Rival() == nil {
		p.content.title = "Revert" // which is the guilty change already, backwards
	} else if change := p.guilty.content(snap, code.DiffOptions{Width: width, SideBySide: p.SideBySide}); roomy && change.rows != nil {
		p.content.rows = slices.Concat(rows, gap, []text.Line{rule(" What broke the tests ", width-1)}, change.rows)
	}
	return len(p.content.rows)
}

// ShowsChange reports whether the pane is given over to the guilty change.
func (p *Detail) ShowsChange() bool { return p.Patch() == nil && leadsWithChange(p.Snapshot()) }

// View shows as much of what was prepared as fits.
func (p *Detail) View() string {
	if p.content.tail {
		p.viewport.Move(ui.Far)
	}
	return p.viewport.View(p.titled(p.content.title, p.content.about), p.content.rows)
}
