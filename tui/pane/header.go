package pane

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"patchpilot/agent/event"
	"patchpilot/tui/text"
)

// fact is one part of the header, with what it becomes as room runs out. Its last form stays.
type fact struct {
	forms []text.Line
	worth int // the facts of least worth shrink first
}

// Header says what is being repaired, where, by whom, and how much of the budget is spent.
func Header(state *event.State, unlogged time.Duration, width int) text.Line {
	title, label := text.Of(text.Bold, state.Title), text.Of(text.Muted, state.Label)
	left := []fact{
		{[]text.Line{text.Of(text.Accent|text.Bold, "PatchPilot"), nil}, 4},
		{[]text.Line{title, title.Shorten(24), title.Shorten(12)}, 3},
		{[]text.Line{label, label.Tail(12), nil}, 6},
		modelFact(state),
		{[]text.Line{sandbox(state.Sandbox)}, 0},
	}
	if state.Remote {
		left = append(left, fact{[]text.Line{text.Of(text.Warn|text.Badge, " code leaves this machine "), text.Of(text.Warn|text.Badge, " code is sent out ")}, 5})
	}
	right := budgets(state, unlogged)
	for width-2 < joined(left).Width()+2+joined(right).Width() && shrink(left, right) {
		continue
	}
	// Warnings are on the left, so that is the side that stays.
	room := width - 2 - joined(left).Width()
	return text.Join(text.Space(1), joined(left), text.Spread(nil, joined(right).Shorten(room-1), room))
}

func modelFact(state *event.State) fact {
	if state.Policy == "" {
		return fact{forms: []text.Line{nil}}
	}
	model := text.Of(text.Muted, "no model")
	if state.Model != "" {
		model = text.Of(text.Value, state.Model)
	}
	return fact{[]text.Line{text.Join(text.Of(text.Muted, "policy "+state.Policy+", "), model), model.Shorten(20)}, 1}
}

func sandbox(label string) text.Line {
	if label != "" && label == strings.ToUpper(label) {
		return text.Of(text.Bad|text.Badge, " "+label+" ")
	}
	return text.Of(text.Muted, label)
}

func budgets(state *event.State, unlogged time.Duration) []fact {
	spent, limit := state.Spent, state.Budget
	if limit == (event.Budget{}) {
		return nil
	}
	ink := func(spent, limit float64) text.Style {
		if spent >= limit*0.8 {
			return text.Warn | text.Bold
		}
		return text.Plain
	}
	meter := func(name string, spent, limit int) text.Line {
		return text.Of(text.Muted, name+" ").Add(ink(float64(spent), float64(limit)), fmt.Sprintf("%d/%d", spent, limit))
	}
	seconds := spent.Seconds + unlogged.Seconds()
	clock := text.Format(ink(seconds, limit.Seconds), "%.1fs", seconds)
	return []fact{
		{[]text.Line{meter("step", spent.Steps, limit.Steps)}, 0},
		{[]text.Line{meter("call", spent.ToolCalls, limit.ToolCalls), nil}, 2},
		{[]text.Line{meter("patch", spent.Patches, limit.Patches), nil}, 7},
		{[]text.Line{clock.Add(text.Muted, fmt.Sprintf("/%.0fs", limit.Seconds)), clock}, 2},
	}
}

func joined(facts []fact) text.Line {
	parts := make([]text.Line, len(facts))
	for i, f := range facts {
		parts[i] = f.forms[0]
	}
	return text.Separated(text.Space(2), parts...)
}

// shrink moves the fact of least worth to its next form, and reports whether any had one.
func shrink(sides ...[]fact) bool {
	var able []*fact
	for _, side := range sides {
		for i := range side {
			if len(side[i].forms) > 1 {
				able = append(able, &side[i])
			}
		}
	}
	if len(able) == 0 {
		return false
	}
	least := slices.MinFunc(able, func(a, b *fact) int { return cmp.Compare(a.worth, b.worth) })
	least.forms = least.forms[1:]
	return true
}
