package pane

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tui/code"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// Source shows a file, with suspicion in the gutter and the values that a failing test saw beside the lines.
type Source struct {
	Base
	path     string
	onTrial  bool // show the file with the patch on trial, as a traceback of that run needs
	followed domain.Place
	cursor   ui.Cursor
	shift    int

	query    code.Query
	searched *code.Document
	matches  []int

	compared [2]*code.Document
	hunks    []patch.Hunk
}

// NotRead stands in for a file that the log does not hold.
var NotRead = text.Of(text.Muted, " This run has not read that file.")

// Follow goes where the action is, if it has moved. Until then the person's own position stays.
func (p *Source) Follow(place domain.Place) {
	if place != p.followed && place.Path != "" {
		p.followed = place
		p.Show(place, false)
	}
}

// Track is Follow for action that moves many times a second.
func (p *Source) Track(place domain.Place) {
	if place.Path != p.path {
		p.Show(place, false)
	}
	p.GoTo(place.Line)
	p.Refollow()
}

// Refollow makes the next Follow count even if the action has not moved.
func (p *Source) Refollow() { p.followed = domain.Place{} }

// Show goes to a line, of the checkpoint or of the patch on trial.
func (p *Source) Show(place domain.Place, onTrial bool) {
	p.path, p.onTrial, p.shift = place.Path, onTrial, 0
	p.cursor.Jump(max(place.Line, 1) - 1)
}

// Place is the line under the cursor.
func (p *Source) Place() domain.Place { return domain.Place{Path: p.path, Line: p.cursor.Index + 1} }

// Document returns the file being shown, or nil.
func (p *Source) Document() *code.Document {
	snap := p.Snapshot()
	if _, exists := snap.State.Content(snap.Checkpoint, p.path); p.onTrial || !exists {
		return snap.Open(snap.State.RevisionAt(snap.Moment), p.path)
	}
	return snap.Open(snap.Checkpoint, p.path)
}

// Update moves the cursor.
func (p *Source) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case MoveMsg:
		p.GoTo(p.Place().Line + int(msg))
	case ClickMsg:
		p.GoTo(p.cursor.Top + int(msg) + 1)
	}
	return p, nil
}

// GoTo moves the cursor to a line, scrolling no more than it must.
func (p *Source) GoTo(line int) {
	if document := p.Document(); document != nil {
		p.cursor.Move(line-p.Place().Line, document.Len())
	}
}

// Shift scrolls sideways.
func (p *Source) Shift(columns int) { p.shift = max(p.shift+columns, 0) }

// Search marks a text and goes to its first match from the cursor on. An empty text ends the search.
func (p *Source) Search(query string) {
	p.query, p.searched = code.NewQuery(query), nil
	if !slices.Contains(p.found(p.Document()), p.cursor.Index+1) {
		p.NextMatch(1)
	}
}

// Searching reports whether there is a search.
func (p *Source) Searching() bool { return p.query.Text != "" }

func (p *Source) found(document *code.Document) []int {
	if document == nil || !p.Searching() {
		return nil
	}
	if p.searched != document {
		p.searched, p.matches = document, document.Find(p.query)
	}
	return p.matches
}

// NextMatch goes to the next match, for 1, or the one before, for -1, around the ends.
func (p *Source) NextMatch(direction int) {
	matches := p.found(p.Document())
	if len(matches) == 0 {
		return
	}
	at, on := slices.BinarySearch(matches, p.cursor.Index+1)
	if on || direction < 0 {
		at += direction
	}
	p.cursor.Jump(matches[(at+len(matches))%len(matches)] - 1)
}

// View draws the file.
func (p *Source) View() string {
	snap, document, width := p.Snapshot(), p.Document(), p.box.Body().W
	box := p.titled("Source", text.Of(text.Plain, p.path).Tail(width-14))
	switch {
	case p.path == "":
		return box.View(text.Of(text.Muted, " The code that a step is about shows here."))
	case document == nil:
		return box.View(NotRead)
	}
	notes := annotate(snap, p.path, document, p.changes(snap, document))
	if len(notes.changes) > 0 {
		box.About = box.About.Add(text.Good, "  patched")
	}
	row := func(number int) text.Line {
		content := text.Separated(text.Of(text.Faint, "  ‹ "), p.query.Highlight(document.Line(number)), notes.values(number))
		return text.Join(notes.gutter(number), document.Number(text.Faint, number), text.Space(1), content.Cut(p.shift, p.shift+width))
	}
	switch line := min(p.Place().Line, document.Len()); {
	case p.Searching():
		box.Foot = p.searchFoot(document)
	case row(line).Width() >= width && notes.values(line) != nil && notes.marks[line] == "":
		box.Foot = notes.values(line) // they do not fit beside the line
	default:
		box.Foot = notes.explain(line)
	}
	return p.cursor.View(box, document.Len(), func(index int) text.Line {
		return text.Pointed(row(index+1), index == p.cursor.Index, width)
	})
}

func (p *Source) searchFoot(document *code.Document) text.Line {
	matches := p.found(document)
	foot := text.Of(text.Warn, "/"+p.query.Text+"  ")
	if at, on := slices.BinarySearch(matches, p.cursor.Index+1); on {
		return text.Join(foot, text.Format(text.Muted, "match %d of %d", at+1, len(matches)))
	}
	return foot.Add(text.Muted, domain.Count(len(matches), "matching line"))
}

// changes returns how the document differs from the project.
func (p *Source) changes(snap Snapshot, document *code.Document) []patch.Hunk {
	original, _ := snap.State.Content(event.Revision{}, p.path)
	pair := [2]*code.Document{snap.Cache.Open(p.path, original.Hash, original.Text), document}
	if original.Hash == "" && len(snap.State.RevisionAt(snap.Moment).Changes) == 0 {
		return nil
	}
	if pair != p.compared {
		p.compared, p.hunks = pair, patch.Hunks(original.Text, document.Content)
	}
	return p.hunks
}
