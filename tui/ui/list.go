package ui

import (
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/list"
	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tui/text"
)

// List is Bubbles' list in a box, with a filter: every word of it must be in an item, in any case.
type List struct {
	list.Model
	Query Input
	texts []string
}

type listItem struct {
	index int
	text  string
}

func (i listItem) FilterValue() string { return i.text }

// delegate draws the item with an index.
type delegate func(index int) text.Line

func (delegate) Height() int                         { return 1 }
func (delegate) Spacing() int                        { return 0 }
func (delegate) Update(tea.Msg, *list.Model) tea.Cmd { return nil }

func (d delegate) Render(w io.Writer, m list.Model, row int, item list.Item) {
	_, _ = io.WriteString(w, text.Render(m.Width(), text.Pointed(d(item.(listItem).index), row == m.Index(), m.Width())))
}

// NewList returns an empty list, whose items row will draw.
func NewList(row func(index int) text.Line) List {
	model := list.New(nil, delegate(row), 0, 0)
	model.SetShowTitle(false)
	model.SetShowFilter(false)
	model.SetShowStatusBar(false)
	model.SetShowPagination(false)
	model.SetShowHelp(false)
	model.Filter, model.FilterInput.CharLimit = matchWords, 0
	return List{Model: model, Query: NewInput()}
}

func matchWords(query string, texts []string) (found []list.Rank) {
	words := strings.Fields(strings.ToLower(query))
	for i, s := range texts {
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(s, word) }) {
			found = append(found, list.Rank{Index: i})
		}
	}
	return found
}

// SetTexts gives the list an item for each text, which is what the filter looks at.
func (l *List) SetTexts(texts []string) {
	if slices.Equal(texts, l.texts) {
		return
	}
	items := make([]list.Item, len(texts))
	for i, s := range texts {
		items[i] = listItem{i, strings.ToLower(s)}
	}
	l.texts = texts
	l.refilter(items)
}

// Type edits the filter.
func (l *List) Type(key KeyPress) {
	l.Query.Key(key)
	l.refilter(l.Items())
}

// ClearFilter shows every item again.
func (l *List) ClearFilter() {
	l.Query.Reset()
	l.refilter(l.Items())
}

// refilter keeps the selection if it still matches.
func (l *List) refilter(items []list.Item) {
	selected := l.SelectedItem()
	l.SetItems(items)
	l.SetFilterText(l.Query.Value())
	l.Select(max(slices.Index(l.VisibleItems(), selected), 0))
}

// Len is the number of items that match.
func (l *List) Len() int { return len(l.VisibleItems()) }

// Selected returns the index of the selected item among the texts. It is not ok if nothing matches.
func (l *List) Selected() (index int, ok bool) {
	item, ok := l.SelectedItem().(listItem)
	return item.index, ok
}

// Move moves the selection.
func (l *List) Move(rows int) { l.Select(Clamp(l.Index()+rows, 0, l.Len()-1)) }

// Click selects the item on a row of the page, if there is one.
func (l *List) Click(row int) (hit bool) {
	if hit = row < l.Paginator.ItemsOnPage(l.Len()); hit {
		l.Move(row - l.Cursor())
	}
	return hit
}

// View draws a box around the page that holds the selection.
func (l *List) View(box Box) string {
	if l.Len() == 0 {
		return box.View(text.Of(text.Muted, "  Nothing matches."))
	}
	l.SetSize(box.Body().W, box.Body().H)
	return box.around(l.Model.View(), l.Index()-l.Cursor(), l.Len())
}
