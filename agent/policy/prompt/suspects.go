package prompt

import (
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/python"
)

const (
	maxSuspects     = 12
	suspectsPerPage = 3
	partsPerBody    = 2
)

// pages groups the suspects, likeliest first, into what one prompt can show.
func (s *Builder) pages() [][]excerpt {
	var pages [][]excerpt
	room := 0
	for _, suspect := range s.suspects() {
		last := len(pages) - 1
		if last < 0 || suspect.part() || pages[last][0].part() || len(pages[last]) == suspectsPerPage || suspect.size() > room {
			pages, last, room = append(pages, nil), last+1, s.share(suspectShare)
		}
		pages[last], room = append(pages[last], suspect), room-suspect.size()
	}
	return pages
}

func (s *Builder) suspects() []excerpt {
	var found []excerpt
	parts := map[*python.Statement]int{}
	for _, place := range s.places() {
		if len(found) == maxSuspects || slices.ContainsFunc(found, func(e excerpt) bool { return e.holds(place) }) {
			continue
		}
		suspect, ok := s.around(place)
		if !ok || !suspect.part() && slices.ContainsFunc(found, suspect.overlaps) {
			continue
		}
		if owner := suspect.statements[0].Owner(); suspect.part() {
			if parts[owner]++; parts[owner] > partsPerBody {
				continue
			}
		}
		found = append(found, suspect)
	}
	return found
}

// places lists where the fault may be: the person's marks, then the ranking, then the tracebacks.
func (s *Builder) places() []domain.Place {
	var places []domain.Place
	for _, mark := range s.state.Marks {
		if mark.Kind == domain.MarkSuspect {
			places = append(places, mark.Place)
		}
	}
	if location := s.state.Location; location != nil {
		for _, function := range location.Functions {
			for _, line := range location.Lines {
				if line.Path == function.Path && function.Start <= line.Line && line.Line <= function.End {
					places = append(places, line.Place)
				}
			}
		}
		for _, line := range location.Lines {
			places = append(places, line.Place)
		}
	}
	for _, test := range s.state.CheckpointTests.Repairable() {
		for _, frame := range slices.Backward(test.Frames) {
			places = append(places, frame.Place)
		}
	}
	return slices.DeleteFunc(places, func(place domain.Place) bool {
		return slices.Contains(s.state.Marks, domain.Mark{Place: place, Kind: domain.MarkOffLimits})
	})
}

// around returns the code that a model should rewrite if the fault is at a place: the outermost
// function that fits, or else some lines of the innermost.
func (s *Builder) around(place domain.Place) (excerpt, bool) {
	file := s.editable(place.Path)
	if file == nil {
		return excerpt{}, false
	}
	var at *python.Statement
	for line := min(place.Line, len(file.Lines)); at == nil && line > 0; line-- { // a syntax error may be blamed on a later, empty line
		at = file.At(line)
	}
	if at == nil {
		return excerpt{}, false
	}
	room := s.share(suspectShare)
	var best excerpt
	for up := at; up.Parent != nil; up = up.Parent {
		standsAlone := up.IsFunction() || !up.Owner().IsFunction() && up.Parent == up.Owner() && (up == at || !up.IsClass() && best.file == nil)
		if candidate := chain(file, up); standsAlone && candidate.size() <= room {
			best = candidate
		}
	}
	if best.file != nil || !at.IsFunction() && !at.Owner().IsFunction() {
		return best, best.file != nil
	}
	return linesAround(file, at, room/2)
}

// chain returns a statement with the clauses that it belongs with, as an if does with its else.
func chain(file *python.Outline, statement *python.Statement) excerpt {
	siblings := statement.Parent.Body
	first := slices.Index(siblings, statement)
	last := first
	for first > 0 && siblings[first].IsClause() {
		first--
	}
	for last+1 < len(siblings) && siblings[last+1].IsClause() {
		last++
	}
	return excerpt{file: file, statements: siblings[first : last+1]}
}

// linesAround returns as many whole statements around one as fit.
func linesAround(file *python.Outline, at *python.Statement, room int) (excerpt, bool) {
	alone := func(s *python.Statement) excerpt { return excerpt{file: file, statements: []*python.Statement{s}} }
	for alone(at).size() > room {
		if len(at.Body) == 0 {
			return excerpt{}, false
		}
		at = at.Body[0]
	}
	for !at.Parent.IsFunction() && at.Parent.Parent != nil && alone(at.Parent).size() <= room {
		at = at.Parent
	}
	siblings := at.Parent.Body
	span := func(first, last int) excerpt { return excerpt{file: file, statements: siblings[first : last+1]} }
	first := slices.Index(siblings, at)
	last := first
	for grew := true; grew; {
		grew = false
		if first > 0 && span(first-1, last).size() <= room {
			first, grew = first-1, true
		}
		if last+1 < len(siblings) && span(first, last+1).size() <= room {
			last, grew = last+1, true
		}
	}
	return span(first, last), true
}
