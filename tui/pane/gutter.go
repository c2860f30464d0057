package pane

import (
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tui/code"
	"patchpilot/tui/text"
)

// annotations is what a moment knows about the lines of one file.
type annotations struct {
	suspects []domain.Suspect
	ranks    map[int]int // index in suspects, by line
	marks    map[int]domain.MarkKind
	changes  []patch.Hunk
	guilty   []domain.Hunk
}

func annotate(snap Snapshot, path string, document *code.Document, changes []patch.Hunk) annotations {
	notes := annotations{ranks: map[int]int{}, marks: map[int]domain.MarkKind{}, changes: changes}
	// Suspects are lines of the checkpoint, and would be misplaced in any other text.
	if snap.Location != nil && document == stored(snap, snap.Checkpoint, path) {
		notes.suspects = snap.Location.Lines
	}
	if change := snap.Change(); change.Blame != nil && document == stored(snap, change.Revision, path) {
		notes.guilty = slices.DeleteFunc(change.Guilty(), func(h domain.Hunk) bool { return h.Path != path })
		for i, h := range notes.guilty { // the end of a file may have been removed
			notes.guilty[i].Line = min(h.Line, document.Len())
		}
	}
	for rank, suspect := range notes.suspects {
		if suspect.Path == path {
			notes.ranks[suspect.Line] = rank
		}
	}
	for _, mark := range snap.State.Marks {
		if mark.Path == path {
			notes.marks[mark.Line] = mark.Kind
		}
	}
	return notes
}

// gutter is three cells: the person's mark, a bar whose width is the suspicion, and a space.
func (a annotations) gutter(line int) text.Line {
	mark := text.Space(1)
	switch {
	case a.marks[line] == domain.MarkSuspect:
		mark = text.Of(text.Warn|text.Bold, "!")
	case a.marks[line] == domain.MarkOffLimits:
		mark = text.Of(text.Accent|text.Bold, "×")
	case slices.ContainsFunc(a.changes, func(h patch.Hunk) bool { return line >= h.NewLine && line < h.NewLine+len(h.New) }):
		mark = text.Of(text.Good|text.Bold, "+")
	case guiltyAt(a.guilty, line) != nil:
		mark = text.Of(text.Bad|text.Bold, "●")
	}
	if rank, suspected := a.ranks[line]; suspected {
		return text.Join(mark, suspicion(a.suspects, rank), text.Space(1))
	}
	return text.Join(mark, text.Space(2))
}

func suspicion(suspects []domain.Suspect, rank int) text.Line {
	switch score, top := suspects[rank].Score, suspects[0].Score; {
	case score >= top*0.95:
		return text.Of(text.Bad, "█")
	case score >= top*0.6:
		return text.Of(text.Warn, "▌")
	}
	return text.Of(text.Faint, "▎")
}

func (a annotations) values(line int) text.Line {
	rank, suspected := a.ranks[line]
	if !suspected {
		return nil
	}
	var seen []text.Line
	for _, value := range a.suspects[rank].Values {
		if value.Name == "return" {
			seen = append(seen, text.Of(text.Value|text.Bold, "→ "+value.Repr))
		} else {
			seen = append(seen, text.Of(text.Value, value.Name+"="+value.Repr))
		}
	}
	return text.Separated(text.Space(1), seen...)
}

// explain says in words what the gutter shows for a line.
func (a annotations) explain(line int) text.Line {
	switch a.marks[line] {
	case domain.MarkSuspect:
		return text.Of(text.Warn, "! you marked this line as suspect")
	case domain.MarkOffLimits:
		return text.Of(text.Accent, "× you marked this line as off limits")
	}
	if hunk := guiltyAt(a.guilty, line); hunk != nil {
		return explainGuilt(hunk)
	}
	rank, suspected := a.ranks[line]
	if !suspected {
		return nil
	}
	return text.Separated(text.Of(text.Muted, ": "),
		text.Join(suspicion(a.suspects, rank), text.Format(text.Muted, " suspect %d of %d", rank+1, len(a.suspects))),
		text.Of(text.Muted, a.suspects[rank].Why))
}
