package debugger

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tools/timeline"
	"patchpilot/tui/code"
	"patchpilot/tui/pane"
	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

func (s *stepper) move(delta int) {
	s.Moment = timeline.Moment{Tick: ui.Clamp(s.Tick+delta, 0, len(s.run().Ticks)-1)}
}

// seek moves to the nearest tick that is at least so many calls further out than the selected one.
func (s *stepper) seek(direction, out int) {
	ticks := s.run().Ticks
	depth := len(ticks[s.Tick].Stack) - s.Up - out
	tick, ok := s.run().Seek(s.Tick, direction, func(at int) bool { return len(ticks[at].Stack) <= depth })
	if !ok {
		tick = direction * ui.Far
	}
	s.move(tick - s.Tick)
}

func (s *stepper) climb(up int) { s.Up = ui.Clamp(up, 0, len(s.run().Ticks[s.Tick].Stack)-1) }

// inView is the line under the cursor: that of the moment, unless the person has moved away from it.
func (s *stepper) inView() domain.Place {
	place := s.run().Frame(s.Moment).Place
	if s.glance.from != s.spot() {
		s.glance = glance{from: s.spot()}
	}
	place.Line += s.glance.lines
	return place
}

func (s *stepper) browse(lines int) {
	place := s.inView()
	if document := s.document(place.Path); document != nil {
		s.glance.lines += ui.Clamp(place.Line+lines, 1, document.Len()) - place.Line
	}
}

// jump goes to a tick, and brings a variable into view there.
func (s *stepper) jump(tick int, path string) {
	s.trail = append(s.trail, s.position)
	s.Moment, s.selected = timeline.Moment{Tick: tick}, path
	for end := range path {
		if owner := (timeline.Variable{Path: path[:end]}); end > 0 && owner.Holds(path) {
			s.expanded[owner.Path] = true
		}
	}
}

func (s *stepper) undoJump() {
	last := len(s.trail) - 1
	s.position, s.trail = s.trail[last], s.trail[:last]
}

// switchSide goes to the same moment of the other run, or to the last that the two have in common.
func (s *stepper) switchSide() {
	twin := 0
	for at, ok := s.Tick, false; at >= 0 && !ok; at-- {
		twin, ok = s.comparison.Twin(s.side, at)
	}
	if i := s.parting(); i >= 0 {
		twin = s.comparison.Partings[i].Ticks[1-s.side]
	}
	s.side, s.Moment = 1-s.side, timeline.Moment{Tick: twin}
}

// parting returns the index of the parting at this tick, or -1.
func (s *stepper) parting() int {
	return slices.IndexFunc(s.comparison.Partings, func(p timeline.Parting) bool { return p.Ticks[s.side] == s.Tick })
}

func (s *stepper) nextParting() {
	partings := s.comparison.Partings
	s.partings = (s.partings + 1) % len(partings)
	if previous := partings[(s.partings+len(partings)-1)%len(partings)]; previous.Ticks[s.side] != s.Tick || len(s.trail) == 0 {
		s.partings = 0
	}
	s.jump(partings[s.partings].Ticks[s.side], partings[s.partings].Path)
}

func (s *stepper) followBack() {
	row := s.row()
	if row == nil || row.run != s.run() {
		s.remark = text.Of(text.Warn, "Select a variable first, with J and K.")
		return
	}
	write, err := s.run().LastWrite(s.Moment, row.Variable)
	if err != nil {
		s.remark = text.Of(text.Warn, pane.Sentence(strings.Replace(err.Error(), "it", subjectOf(row.Variable), 1)))
		return
	}
	subject := subjectOf(row.Variable)
	s.jump(write.Tick, write.Path)
	s.preferNamed()
	s.remark = text.Of(text.Plain, "This line "+write.Verb+" ").Add(text.Bold, subject).Add(text.Plain, ": ")
	if write.Was != "" {
		s.remark = text.Join(s.remark, text.Of(text.Value, write.Was).Shorten(s.Area.W/4)).Add(text.Muted, " → ")
	}
	s.remark = s.remark.Add(text.Value|text.Bold, write.Now)
}

func subjectOf(v timeline.Variable) string {
	if rest, ok := strings.CutPrefix(v.Path, timeline.ResultName); ok {
		return "the result" + rest
	}
	return v.Path
}

// question is a line being typed. It takes the last row, so that the values stay in sight.
type question struct {
	label, placeholder, verb string
	input                    ui.Input
	submit                   func(typed string)
}

func (s *stepper) ask(q question) {
	q.input, s.question = ui.NewInput(), &q
}

func (s *stepper) typeKey(key ui.KeyPress) {
	switch q := s.question; key.Name() {
	case "esc":
		s.question = nil
	case "enter":
		s.question = nil
		q.submit(strings.TrimSpace(q.input.Value()))
		s.list()
	default:
		q.input.Key(key)
	}
}

// askExpression repeats the last expression if none is typed, since it is often wanted at another moment.
func (s *stepper) askExpression() {
	last := ""
	if answers := s.answers(); len(answers) > 0 {
		last = answers[len(answers)-1].Value.Name
	}
	s.ask(question{label: s.run().Frame(s.Moment).Function, placeholder: cmp.Or(last, "a Python expression"), verb: "evaluate", submit: func(typed string) {
		if typed = cmp.Or(typed, last); typed != "" {
			s.asked = max(s.asked, len(s.answers())) + 1
			s.send(event.Command{Verb: event.Evaluate, Text: typed, Spot: s.spot()})
		}
	}})
}

// search is what . and , look for.
type search struct {
	about   string
	query   code.Query
	matcher func() func(tick int) bool // for the side being shown
}

var directions = map[int]string{1: "forward", -1: "backward"}

func (s *stepper) askText(direction int) {
	s.ask(question{label: "Search " + directions[direction], placeholder: "code, or a value as in total = 5", verb: "search", submit: func(typed string) {
		if typed == "" {
			return
		}
		query := code.NewQuery(typed)
		s.search = search{strconv.Quote(typed), query, func() func(int) bool {
			shows := s.run().Shows(query.Matches)
			return func(at int) bool {
				tick := s.run().Ticks[at]
				document := s.document(tick.Frame().Path)
				return shows(at) || tick.Exit == "" && document != nil && query.Matches(document.Text(tick.Frame().Line))
			}
		}}
		s.find(direction)
	}})
}

func (s *stepper) askLine(direction int) {
	here := s.inView()
	s.ask(question{label: "Run " + directions[direction] + " to", placeholder: here.String(), verb: "run", submit: func(typed string) {
		place, number := here, cmp.Or(typed, strconv.Itoa(here.Line))
		if colon := strings.LastIndex(number, ":"); colon >= 0 {
			place.Path, number = number[:colon], number[colon+1:]
		}
		var err error
		if place.Line, err = strconv.Atoi(number); err != nil {
			s.remark = text.Of(text.Warn, "That is not a line. Give a number, or a file and a number as in cart.py:12.")
			return
		}
		s.search = search{about: place.String(), matcher: func() func(int) bool { return s.run().Runs(place) }}
		s.find(direction)
	}})
}

func (s *stepper) find(direction int) {
	matches := s.search.matcher()
	if tick, ok := s.run().Seek(s.Tick, direction, matches); ok {
		s.jump(tick, s.selected)
		s.remark = text.Of(text.Muted, "Found "+s.search.about+". Press . for the next and , for the one before.")
		return
	}
	s.remark = text.Of(text.Warn, s.search.about+" is nowhere in the recording.")
	if _, ok := s.run().Seek(s.Tick+direction, -direction, matches); ok {
		advice := map[int]string{1: " does not come after this. Press , to look back.", -1: " does not come before this. Press . to look ahead."}
		s.remark = text.Of(text.Warn, s.search.about+advice[direction])
	}
}
