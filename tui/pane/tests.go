package pane

import (
	"path"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tools/domain"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// Tests lists the results of the moment: failures with their tracebacks, then what was fixed, then the rest.
type Tests struct {
	Base
	cursor  ui.Cursor
	results []domain.Test
	earlier map[string]*domain.Test // the failures of the first run
	first   *domain.Tests
	rows    []testRow
	counts  [ranks]int
}

// The order of the list.
const (
	failing = iota
	fixed
	passing
	skipped
	ranks
)

// A row is a test's name, its message, or one of its frames, by index.
const (
	nameRow    = -2
	messageRow = -1
)

type testRow struct {
	test *domain.Test
	rank int
	part int
}

func (p *Tests) refresh() {
	snap := p.Snapshot()
	results := snap.Results()
	if p.first != snap.State.Baseline {
		p.first, p.earlier, p.results = snap.State.Baseline, map[string]*domain.Test{}, nil
		for _, test := range p.first.Failing() {
			p.earlier[test.ID] = &test
		}
	}
	if len(results) > 0 && len(results) == len(p.results) && &results[0] == &p.results[0] {
		return
	}
	p.results = results
	p.arrange()
}

func (p *Tests) arrange() {
	var ranked [ranks][]testRow
	p.counts = [ranks]int{}
	for i := range p.results {
		test := &p.results[i]
		rank := p.rank(test)
		p.counts[rank]++
		ranked[rank] = append(ranked[rank], testRow{test, rank, nameRow})
		if rank <= fixed {
			ranked[rank] = append(ranked[rank], testRow{test, rank, messageRow})
		}
		for frame := range test.Frames {
			ranked[rank] = append(ranked[rank], testRow{test, rank, frame})
		}
	}
	p.rows = slices.Concat(ranked[:]...)
	p.cursor.Move(0, len(p.rows))
}

func (p *Tests) rank(test *domain.Test) int {
	switch {
	case test.Outcome == domain.Failed:
		return failing
	case test.Outcome != domain.Passed:
		return skipped
	case p.earlier[test.ID] != nil:
		return fixed
	}
	return passing
}

// Update moves the cursor, over the messages.
func (p *Tests) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case MoveMsg:
		p.move(int(msg))
	case ClickMsg:
		p.cursor.Index = p.cursor.Top + int(msg)
		p.move(0)
	}
	return p, nil
}

func (p *Tests) move(delta int) {
	p.refresh()
	if p.cursor.Move(delta, len(p.rows)); len(p.rows) == 0 || p.rows[p.cursor.Index].part != messageRow {
		return
	}
	if delta > 0 && p.cursor.Index+1 < len(p.rows) {
		p.cursor.Index++
	} else {
		p.cursor.Index--
	}
}

// Selected returns the test under the cursor, or nil, and the line that the row is about.
func (p *Tests) Selected() (*domain.Test, domain.Place) {
	if p.refresh(); len(p.rows) == 0 {
		return nil, domain.Place{}
	}
	row := p.rows[p.cursor.Index]
	if row.part >= 0 {
		return row.test, row.test.Frames[row.part].Place
	}
	return row.test, row.test.Place
}

// Report draws all that is known of a test.
func (p *Tests) Report(test *domain.Test, width int) []text.Line {
	rows := slices.Concat(
		text.Field("Test", text.Bold, test.ID, width),
		text.Field("Outcome", text.Plain, strings.TrimSpace(string(test.Outcome)+"  "+string(test.Cause)), width),
		text.Field("Message", text.Bad, test.Message, width))
	if before := p.earlier[test.ID]; before != nil && test.Outcome != domain.Failed {
		rows, test = append(rows, text.Field("At first", text.Bad, before.Message, width)...), before
	}
	if test.Detail != "" {
		rows = append(append(rows, nil), failure(test.Detail, width)...)
	}
	return rows
}

// failure draws pytest's account of a failure, with its error lines standing out.
func failure(detail string, width int) (rows []text.Line) {
	for line := range strings.Lines(text.Printable(strings.Trim(detail, "\n"))) {
		style := text.Muted
		if strings.HasPrefix(line, "E ") {
			style = text.Bad
		} else if strings.HasPrefix(line, ">") {
			style = text.Bold
		}
		rows = append(rows, text.Of(style, strings.TrimSuffix(line, "\n")).Fold(width)...)
	}
	return rows
}

// View draws the list. The cursor shows only with the focus.
func (p *Tests) View() string {
	p.refresh()
	box, width := p.titled("Tests", p.tally()), p.box.Body().W
	if len(p.rows) == 0 {
		return box.View(text.Of(text.Muted, " No results yet."))
	}
	return p.cursor.View(box, len(p.rows), func(index int) text.Line {
		return text.Pointed(p.row(p.rows[index], width-1), box.Focused && index == p.cursor.Index, width)
	})
}

func (p *Tests) tally() text.Line {
	count := func(style text.Style, n int, word string) text.Line {
		if n == 0 {
			return nil
		}
		return text.Format(style, "%d %s", n, word)
	}
	return text.Separated(text.Of(text.Muted, ", "),
		count(text.Bad, p.counts[failing], "fail"), count(text.Good, p.counts[passing]+p.counts[fixed], "pass"),
		count(text.Good, p.counts[fixed], p.fixedWord()), count(text.Muted, p.counts[skipped], "skipped"))
}

// fixedWord describes a test that has stopped failing. Only a repair fixes one.
func (p *Tests) fixedWord() string {
	if snap := p.Snapshot(); snap.Update() != nil || IsRevert(snap.Proposal()) {
		return "passing again"
	}
	return "fixed"
}

func (p *Tests) row(row testRow, width int) text.Line {
	test := row.test
	switch {
	case row.part >= 0:
		frame := test.Frames[row.part]
		where := text.Format(text.Accent, "%s:%d", path.Base(frame.Path), frame.Line)
		return text.Join(text.Of(text.Faint, "  ↳ "), where).Add(text.Muted, " "+frame.Function)
	case row.part == messageRow && row.rank == fixed:
		return text.Of(text.Muted, "  was: "+p.earlier[test.ID].Message)
	case row.part == messageRow:
		return text.Of(text.Bad, "  "+test.Message)
	}
	sign, tag := text.Of(text.Good, "✓ "), text.Line(nil)
	switch row.rank {
	case failing:
		sign, tag = text.Of(text.Bad|text.Bold, "✗ "), text.Of(text.Warn, string(test.Cause))
		if test.Cause == "" && p.first != nil && p.earlier[test.ID] == nil {
			tag = text.Of(text.Bad|text.Bold, "broken")
		}
	case fixed:
		tag = text.Of(text.Good|text.Bold, p.fixedWord())
	case skipped:
		sign, tag = text.Of(text.Muted, "- "), text.Of(text.Muted, string(test.Outcome))
	}
	return text.Spread(sign.Add(text.Plain, TestName(test.ID)), tag, width-1)
}

// TestName is a test's id without its file.
func TestName(id string) string {
	if _, name, found := strings.Cut(id, "::"); found {
		return name
	}
	return id
}
