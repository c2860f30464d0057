package pane

import (
	"path"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tools/domain"
	"patchpilot/tools/failure"
	"patchpilot/tui/code"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// Tests lists the results of the moment: failures by cause, with their tracebacks, then what was fixed, then the rest.
type Tests struct {
	Base
	cursor  ui.Cursor
	results []domain.Test
	earlier map[string]*domain.Test // the failures of the first run
	first   *domain.Tests
	rows    []testRow
	counts  [ranks]int

	blame      *domain.Blame // by which the rows are grouped
	search     *domain.Search
	unfolded   map[string]bool              // groups, by their first test
	mismatches map[*domain.Test][]text.Line // at the width of the box
	width      int
}

// The order of the list.
const (
	failing = iota
	fixed
	passing
	skipped
	ranks
)

// A row is one of these, or else one of a test's frames, by index.
const (
	groupRow = -1 - iota
	nameRow
	messageRow
	mismatchRow
)

const mostMismatchRows = 6

type testRow struct {
	test  *domain.Test
	rank  int
	part  int
	line  int // of a mismatch
	group *failure.Group
}

func (r testRow) selectable() bool { return r.part != messageRow && r.part != mismatchRow }

func (p *Tests) refresh() {
	snap := p.Snapshot()
	results := snap.Results()
	if p.first != snap.State.Baseline {
		p.first, p.earlier, p.results = snap.State.Baseline, map[string]*domain.Test{}, nil
		for _, test := range p.first.Failing() {
			p.earlier[test.ID] = &test
		}
	}
	blame, search := snap.Blame, snap.Search
	if snap.Tests != snap.CheckpointTests || len(snap.Progress.Tests) > 0 && !snap.Past {
		blame, search = nil, nil // they are about the checkpoint's failures
	}
	same := len(results) > 0 && len(results) == len(p.results) && &results[0] == &p.results[0]
	if same && blame == p.blame && search == p.search && p.width == p.box.Body().W {
		return
	}
	p.results, p.blame, p.search, p.width = results, blame, search, p.box.Body().W
	p.arrange()
}

func (p *Tests) arrange() {
	var ranked [ranks][]testRow
	p.counts, p.mismatches = [ranks]int{}, map[*domain.Test][]text.Line{}
	for i := range p.results {
		test := &p.results[i]
		rank := p.rank(test)
		if p.counts[rank]++; rank != failing {
			ranked[rank] = append(ranked[rank], p.rowsOf(test, rank)...)
		}
	}
	for _, group := range failure.Groups((&domain.Tests{Results: p.results}).Failing(), p.blame, p.search) {
		shown := group.Tests
		if len(shown) > 1 {
			ranked[failing] = append(ranked[failing], testRow{test: &shown[0], part: groupRow, group: &group})
			if !p.unfolded[shown[0].ID] {
				shown = shown[:1] // which stands for them all
			}
		}
		for i := range shown {
			ranked[failing] = append(ranked[failing], p.rowsOf(&shown[i], failing)...)
		}
	}
	p.rows = slices.Concat(ranked[:]...)
	p.cursor.Move(0, len(p.rows))
	p.settle(-1)
}

func (p *Tests) rowsOf(test *domain.Test, rank int) []testRow {
	rows := []testRow{{test: test, rank: rank, part: nameRow}}
	if rank <= fixed {
		rows = append(rows, testRow{test: test, rank: rank, part: messageRow})
	}
	const mostDrawn = 50 // since a run with thousands of failures is arranged again with each result
	if test.Actual != "" && !spellsOut(test) && len(p.mismatches) < mostDrawn {
		lines := code.Mismatch(test.Actual, test.Expected, max(p.width-2, 8), 0)
		p.mismatches[test] = append([]text.Line{text.Join(text.Space(1), code.MismatchKey())}, lines[:min(len(lines), mostMismatchRows)]...)
	}
	for line := range p.mismatches[test] {
		rows = append(rows, testRow{test: test, rank: rank, part: mismatchRow, line: line})
	}
	for frame := range test.Frames {
		rows = append(rows, testRow{test: test, rank: rank, part: frame})
	}
	return rows
}

// spellsOut reports whether a test's message is short, and holds both sides of its comparison.
func spellsOut(test *domain.Test) bool {
	return len(test.Actual+test.Expected) <= 20 && strings.Contains(test.Message, test.Actual) && strings.Contains(test.Message, test.Expected)
}

// Unfold shows all the tests of the selected group, or only one again. It reports whether a group is selected.
func (p *Tests) Unfold() bool {
	if p.refresh(); len(p.rows) == 0 || p.rows[p.cursor.Index].part != groupRow {
		return false
	}
	if p.unfolded == nil {
		p.unfolded = map[string]bool{}
	}
	id := p.rows[p.cursor.Index].test.ID
	p.unfolded[id] = !p.unfolded[id]
	p.arrange()
	return true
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
	p.cursor.Move(delta, len(p.rows))
	p.settle(delta)
}

// settle moves the cursor on to a row that can be selected.
func (p *Tests) settle(delta int) {
	if next := slices.IndexFunc(p.rows[p.cursor.Index:], testRow.selectable); delta > 0 && next >= 0 {
		p.cursor.Index += next
	}
	for p.cursor.Index > 0 && !p.rows[p.cursor.Index].selectable() {
		p.cursor.Index--
	}
}

// Selected returns the test under the cursor, or nil, and the line that the row is about.
func (p *Tests) Selected() (*domain.Test, domain.Place) {
	if p.refresh(); len(p.rows) == 0 {
		return nil, domain.Place{}
	}
	row := p.rows[p.cursor.Index]
	if row.part == groupRow {
		return row.test, row.group.Place
	}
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
	if test.Actual != "" {
		rows = slices.Concat(rows, []text.Line{nil, code.MismatchKey()}, code.Mismatch(test.Actual, test.Expected, min(width, 1000), 3))
	}
	if test.Detail != "" {
		rows = append(append(rows, nil), account(test.Detail, width)...)
	}
	return rows
}

// account draws pytest's account of a failure, with its error lines standing out.
func account(detail string, width int) (rows []text.Line) {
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
	case row.part == groupRow:
		fold := map[bool]string{false: "▸ ", true: "▾ "}[p.unfolded[test.ID]]
		label := text.Format(text.Bad|text.Bold, "%s%d tests  ", fold, len(row.group.Tests))
		// The place comes first, since a narrow pane cuts the rest.
		cause, placed := strings.CutSuffix(row.group.Cause, " at "+row.group.Place.String())
		if placed {
			label = label.Add(text.Accent, path.Base(row.group.Place.String())+" ")
		}
		return label.Add(text.Plain, cause)
	case row.part == mismatchRow:
		return text.Join(text.Space(1), p.mismatches[test][row.line])
	case row.part >= 0:
		frame := test.Frames[row.part]
		where := text.Format(text.Accent, "%s:%d", path.Base(frame.Path), frame.Line)
		return text.Join(text.Of(text.Faint, "  ↳ "), where).Add(text.Muted, " "+frame.Function)
	case row.part == messageRow && row.rank == fixed:
		return text.Of(text.Muted, "  was: "+p.earlier[test.ID].Message)
	case row.part == messageRow:
		return text.Join(text.Space(2), message(test))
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

// message draws a test's error, with the two sides of a short comparison in their colours.
func message(test *domain.Test) text.Line {
	line := text.Of(text.Bad, test.Message)
	if test.Actual == "" || !spellsOut(test) {
		return line
	}
	plain := line.String()
	actual, expected := strings.Index(plain, " "+test.Actual+" ")+1, len(plain)-len(test.Expected)
	if !strings.HasSuffix(plain, " "+test.Expected) {
		actual, expected = len(plain)-len(test.Actual), strings.Index(plain, " "+test.Expected+" ")+1
	}
	if actual <= 0 || expected <= 0 {
		return line
	}
	return line.Mark(actual, actual+len(test.Actual), text.RemovedWord|text.Bold).Mark(expected, expected+len(test.Expected), text.AddedWord|text.Bold)
}

// TestName is a test's id without its file.
func TestName(id string) string {
	if _, name, found := strings.Cut(id, "::"); found {
		return name
	}
	return id
}
