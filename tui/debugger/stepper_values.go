package debugger

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/timeline"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// valueRow is a row of the Variables box. Its text is made only when it is drawn.
type valueRow struct {
	timeline.Variable
	run     *timeline.Timeline // an answer has its own
	depth   int
	differs bool   // from the other run
	other   bool   // it is the other run's value, under this one's
	note    string // in place of a value
	ink     text.Style
}

func (r valueRow) selectable() bool { return !r.other && r.note == "" }

// answerMark keeps the path of an answer apart from that of a variable with the same name.
const answerMark = "» "

// list lays out the answers and the variables of the moment, with the parts of those that are open.
func (s *stepper) list() {
	s.rows, s.listed = nil, len(s.answers())
	for _, answer := range slices.Backward(s.answers()) {
		run, v := timeline.Evaluated(&answer.Evaluation)
		if v.Path = answerMark + v.Path; answer.Spot != s.spot() || slices.ContainsFunc(s.rows, func(row valueRow) bool { return row.Path == v.Path }) {
			continue
		}
		if answer.Error != "" {
			v.Repr = answer.Error
			s.rows = append(s.rows, valueRow{Variable: v, run: run, ink: text.Bad})
		} else {
			s.add(run, []timeline.Variable{v}, nil, 0)
		}
		if answer.Unsteady {
			s.rows = append(s.rows, valueRow{note: "The test had other values this time.", ink: text.Warn, depth: 1})
		}
	}
	var twins []timeline.Variable
	if twin, ok := s.comparison.Twin(s.side, s.Tick); ok {
		twins = s.comparison.Sides[1-s.side].Variables(timeline.Moment{Tick: twin, Up: s.Up})
	}
	s.add(s.run(), s.run().Variables(s.Moment), twins, 0)
	s.variables.Index = slices.IndexFunc(s.rows, func(row valueRow) bool { return row.selectable() && row.Path == s.selected })
	if s.variables.Index < 0 {
		s.variables.Index = s.likeliest()
	}
}

var identifier = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

// named lists the words of the line.
func (s *stepper) named() []string {
	frame := s.run().Frame(s.Moment)
	if document := s.document(frame.Path); document != nil {
		return identifier.FindAllString(document.Text(frame.Line), -1)
	}
	return nil
}

// preferNamed moves the selection from a variable that merely has the same value to one that the line names.
func (s *stepper) preferNamed() {
	s.list()
	named, chosen := s.named(), s.row()
	if chosen == nil || chosen.Kind != timeline.Local || slices.Contains(named, chosen.Name) {
		return
	}
	for _, row := range s.rows {
		if row.selectable() && row.Repr == chosen.Repr && row.Object == chosen.Object && slices.Contains(named, row.Name) {
			s.selected = row.Path
			return
		}
	}
}

// likeliest returns the row to start from: what a call on the line gives, or else the first variable that it names.
func (s *stepper) likeliest() int {
	named := s.named()
	rank := func(row valueRow) int {
		at := slices.Index(named, row.Name)
		switch {
		case !row.selectable() || row.Path == timeline.ResultName: // which leads nowhere but here
			return len(named) + 3
		case row.Kind == timeline.Result && row.Repr != "None" && !strings.HasPrefix(row.Name, "__"):
			return -1
		case at >= 0 && row.Name != "self":
			return at
		}
		return len(named) + 2
	}
	best := 0
	for at, row := range s.rows {
		if rank(row) < rank(s.rows[best]) {
			best = at
		}
	}
	return best
}

func (s *stepper) add(run *timeline.Timeline, variables, twins []timeline.Variable, depth int) {
	other := s.comparison.Sides[1-s.side]
	twinOf := map[string]timeline.Variable{}
	for _, twin := range twins {
		twinOf[twin.Path] = twin
	}
	rows := make([]valueRow, len(variables))
	for i, v := range variables {
		var pair [2]timeline.Variable
		twin, known := twinOf[v.Path]
		pair[s.side], pair[1-s.side] = v, twin
		rows[i] = valueRow{Variable: v, run: run, depth: depth, differs: known && s.comparison.Differs(pair[timeline.Before], pair[timeline.After])}
	}
	for _, row := range rows {
		s.rows = append(s.rows, row)
		if row.Object != 0 && s.expanded[row.Path] {
			parts, more := run.Parts(row.Variable)
			twinParts, _ := other.Parts(twinOf[row.Path])
			if s.add(run, parts, twinParts, depth+1); more > 0 {
				s.rows = append(s.rows, valueRow{note: fmt.Sprintf("%d more; p reaches them", more), depth: depth + 1, ink: text.Muted})
			} else if len(parts) == 0 && strings.Contains(run.Text(row.Variable, 1), "…") {
				s.rows = append(s.rows, valueRow{note: "too deep to keep; p reaches it", depth: depth + 1, ink: text.Muted})
			}
		} else if row.differs {
			s.rows = append(s.rows, valueRow{Variable: twinOf[row.Path], run: other, depth: depth, other: true})
		}
	}
}

// row returns the selected row, or nil.
func (s *stepper) row() *valueRow {
	if at := s.variables.Index; at >= 0 && at < len(s.rows) && s.rows[at].selectable() {
		return &s.rows[at]
	}
	return nil
}

// choose moves the selection by so many variables.
func (s *stepper) choose(count int) {
	step := ui.Clamp(count, -1, 1)
	for at := s.variables.Index + step; count != 0 && at >= 0 && at < len(s.rows); at += step {
		if s.rows[at].selectable() {
			s.selected, count = s.rows[at].Path, count-step
		}
	}
}

func (s *stepper) expand() {
	switch row := s.row(); {
	case row == nil:
	case row.Object != 0:
		s.selected, s.expanded[row.Path] = row.Path, !s.expanded[row.Path]
	default:
		whole := row.Repr
		s.show(ui.NewPager(row.Path, func(width int) []text.Line { return text.Wrap(text.Value, whole, width) }))
	}
}

// valueLine draws a row. A star marks what has just changed, and ≠ what differs in the other run.
func (s *stepper) valueLine(row valueRow, width int) text.Line {
	indent := text.Space(2 * row.depth)
	if row.note != "" {
		return text.Join(indent, text.Space(2), text.Of(row.ink, row.note))
	}
	value := row.run.Text(row.Variable, width)
	if row.Kind == timeline.Result && row.Name == timeline.ResultName && row.run.Ticks[row.Tick()].Result != nil {
		verb, _, _ := strings.Cut(row.run.Ticks[row.Tick()].Exit, " ")
		value = verb + " " + value
	}
	if row.other {
		word, _ := s.name(1 - s.side)
		return text.Join(indent, text.Of(text.Keyword|text.Bold, "    ≠ "+word+": ")).Add(text.Keyword, value)
	}
	fold, name, sign, ink := "  ", text.Of(text.Plain, row.Name), " = ", text.Value
	if row.Object != 0 {
		fold = map[bool]string{false: "▸ ", true: "▾ "}[s.expanded[row.Path]]
	}
	switch {
	case strings.HasPrefix(row.Path, answerMark) && row.depth == 0:
		name = text.Of(text.Accent|text.Bold, row.Path).Shorten(width / 2)
	case row.Name == timeline.ResultName:
		sign, ink = " ", text.Value|text.Bold
	case row.Kind == timeline.Result:
		sign = " → "
	case row.run.Changed(row.Variable):
		name, ink = text.Of(text.Warn|text.Bold, "* "+row.Name), text.Warn|text.Bold
	case row.Kind == timeline.Global:
		name = text.Of(text.Muted, "global ").Add(text.Plain, row.Name)
	}
	if row.differs && s.expanded[row.Path] && row.Object != 0 {
		name = name.Add(text.Keyword|text.Bold, " ≠")
	}
	if row.ink != 0 {
		sign, ink = " ", row.ink
	}
	return text.Join(indent, text.Of(text.Muted, fold), name).Add(text.Muted, sign).Add(ink, strings.ReplaceAll(value, "\n", " "))
}
