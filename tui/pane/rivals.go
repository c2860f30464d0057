package pane

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tui/text"
)

// camps merges the rivals that no input told apart. Each camp is a list of indexes, best first.
func camps(rivals []domain.Candidate) (found [][]int) {
	for i, rival := range rivals {
		camp := slices.IndexFunc(found, func(camp []int) bool {
			first := rivals[camp[0]]
			return first.Standing.Inputs > 0 && rival.Standing.Inputs > 0 && first.Standing.Differs[rival.ID] == "" && rival.Standing.Differs[first.ID] == ""
		})
		if camp < 0 {
			found = append(found, []int{i})
		} else {
			found[camp] = append(found[camp], i)
		}
	}
	return found
}

func (p *Patch) camp() int {
	return slices.IndexFunc(p.camps, func(camp []int) bool { return slices.Contains(camp, p.rival) })
}

// Flip shows the next rival that behaves otherwise, for 1, or the one before, for -1. If all behave
// alike, it goes through those.
func (p *Patch) Flip(snap Snapshot, direction int) {
	if len(p.camps) == 1 {
		p.Respell(snap, direction)
		return
	}
	camp := p.camps[(p.camp()+direction+len(p.camps))%len(p.camps)]
	p.rival = camp[max(slices.IndexFunc(camp, func(i int) bool { return p.proposed(p.Rivals[i]) }), 0)]
	p.compare(snap)
}

// HasSpellings reports whether other rivals behave like the one being shown.
func (p *Patch) HasSpellings() bool { return len(p.Rivals) > 0 && len(p.camps[p.camp()]) > 1 }

// Respell shows the next of those.
func (p *Patch) Respell(snap Snapshot, direction int) {
	camp := p.camps[p.camp()]
	p.rival = camp[(slices.Index(camp, p.rival)+direction+len(camp))%len(camp)]
	p.compare(snap)
}

// question asks what the rivals disagree on, or is empty.
func (p *Patch) question() string {
	split := p.Proposal.Search.Disagreement
	switch {
	case len(p.camps) < 2 || split == nil:
		return ""
	case slices.ContainsFunc(split.Answers, func(a domain.Answer) bool { return strings.Contains(a.Result, ", and turns ") }):
		return "What should " + split.Call + " do?"
	}
	return "What should " + split.Call + " return?"
}

// answers returns each camp's answer. Long ones start alike, so they are shown from where they differ.
func (p *Patch) answers(room int) []text.Line {
	const context = 12
	answers, longest := make([]text.Line, len(p.camps)), 0
	var first []rune
	same := math.MaxInt
	for i, camp := range p.camps {
		result := []rune(p.Proposal.Search.Answer(p.Rivals[camp[0]].ID).Result)
		if answers[i] = text.Of(text.Value|text.Bold, string(result)); len(result) == 0 {
			continue
		}
		if first == nil {
			first = result
		}
		n := 0
		for n < min(len(first), len(result)) && first[n] == result[n] {
			n++
		}
		same, longest = min(same, n), max(longest, answers[i].Width())
	}
	for i, answer := range answers {
		if longest > room && same > context && len(answer) > 0 {
			answer = answer.Tail(answer.Width() - same + context)
		}
		if len(answer) == 0 && first != nil {
			answer = text.Of(text.Muted, "fixes other tests")
		}
		answers[i] = answer.Shorten(room)
	}
	return answers
}

// rivalry draws the question, and a row for each way of behaving.
func (p *Patch) rivalry(width int) []text.Line {
	if len(p.Rivals) == 0 {
		return nil
	}
	rows := text.Wrap(text.Bold, p.question(), width)
	if len(rows) == 0 {
		rows = text.Field("Rivals", text.Plain, "no input was found on which they differ", width)
	}
	results, widest := p.answers(width/2), 0
	for _, result := range results {
		if len(result) > 0 {
			widest = max(widest, result.Width()+2)
		}
	}
	for i, camp := range p.camps {
		shown, alike := camp[max(slices.Index(camp, p.rival), 0)], text.Line(nil)
		if len(camp) > 1 {
			alike = text.Format(text.Muted, "and %d alike ", len(camp)-1)
		}
		row := text.Join(text.Format(text.Muted, "%d ", i+1), results[i].Fit(widest)).Add(text.Plain, gist(p.Rivals[shown]))
		rows = append(rows, text.Pointed(text.Spread(row, alike, width-1), shown == p.rival, width))
	}
	return rows
}

// gist tells a rival from the others: by its code, if that is one line, or else by its idea.
func gist(rival domain.Candidate) string {
	if len(rival.Edits) == 1 {
		if code := strings.TrimSpace(rival.Edits[0].New); code != "" && !strings.Contains(code, "\n") {
			return code
		}
	}
	return cmp.Or(rival.Idea, rival.By)
}
