package pane

import (
	"slices"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tui/code"
)

// Patch is a proposal under review: its diff, or that of the rival that the person has flipped to.
type Patch struct {
	*code.Diff
	Proposal *event.Proposal
	// Rivals are the survivors of the search that found the proposal, itself among them.
	Rivals []domain.Candidate

	whole bool // it is the checkpoint, shown against the project
	rival int
	camps [][]int
}

func newPatch(snap Snapshot, proposal *event.Proposal) *Patch {
	p := &Patch{Proposal: proposal, whole: snap.Accepted == proposal.ID}
	if search := proposal.Search; search != nil && len(search.Survivors) > 1 && !p.whole {
		if p.rival = slices.IndexFunc(search.Survivors, p.proposed); p.rival >= 0 {
			p.Rivals, p.camps = search.Survivors, camps(search.Survivors)
		}
	}
	p.compare(snap)
	return p
}

func (p *Patch) proposed(candidate domain.Candidate) bool {
	return candidate.ID == p.Proposal.Candidate
}

// Rival returns the rival being shown in place of the proposal, or nil.
func (p *Patch) Rival() *domain.Candidate {
	if len(p.Rivals) == 0 || p.proposed(p.Rivals[p.rival]) {
		return nil
	}
	return &p.Rivals[p.rival]
}

// AsProposed reports whether the diff is the very patch that was put on trial.
func (p *Patch) AsProposed() bool { return p.Rival() == nil && p.Taken() == p.Len() }

// Answer returns what the patch being shown does with the input on which the rivals differ.
func (p *Patch) Answer() domain.Answer {
	if rival := p.Rival(); rival != nil {
		return p.Proposal.Search.Answer(rival.ID)
	}
	return p.Proposal.Search.Answer(p.Proposal.Candidate)
}

// Focus is the line of the checkpoint that the selected hunk is about.
func (p *Patch) Focus() domain.Place {
	before, after := p.Place()
	if p.whole {
		return after
	}
	return before
}

func (p *Patch) compare(snap Snapshot) {
	if rival := p.Rival(); rival != nil {
		p.Diff = editsDiff(snap, p.Proposal.Base, rival.Edits)
		return
	}
	base := p.Proposal.Base
	if p.whole {
		base = event.Revision{}
	}
	var paths []string
	for _, change := range slices.Concat(base.Changes, p.Proposal.Revision.Changes) {
		paths = append(paths, change.Path)
	}
	var files []code.File
	for _, path := range distinct(paths) {
		if before, after := stored(snap, base, path), stored(snap, p.Proposal.Revision, path); before.Content != after.Content {
			files = append(files, code.File{Path: path, Before: before, After: after})
		}
	}
	p.Diff = code.NewDiff(files)
}

// editsDiff shows what edits would do to a revision, in the files to which they apply.
func editsDiff(snap Snapshot, base event.Revision, edits []domain.Edit) *code.Diff {
	byPath := map[string][]domain.Edit{}
	var paths []string
	for _, edit := range edits {
		byPath[edit.Path], paths = append(byPath[edit.Path], edit), append(paths, edit.Path)
	}
	var files []code.File
	for _, path := range distinct(paths) {
		if byPath[path][0].Old != "" {
			snap.Open(base, path) // asks for the file if the log does not hold it yet
		}
		before := stored(snap, base, path)
		if after, err := patch.Apply(before.Content, byPath[path]); err == nil {
			files = append(files, code.File{Path: path, Before: before, After: snap.Cache.Open(path, after, after)})
		}
	}
	return code.NewDiff(files)
}

// stored returns a file of a revision, which is empty if it does not exist there.
func stored(snap Snapshot, revision event.Revision, path string) *code.Document {
	content, _ := snap.State.Content(revision, path)
	return snap.Cache.Open(path, content.Hash, content.Text)
}

func distinct(names []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
