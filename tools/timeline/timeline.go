// Package timeline answers questions about a recorded test: where it failed, what its variables
// held, which line set one of them, and where two runs part. It runs nothing. Start at New.
package timeline

import (
	"slices"
	"strings"

	"patchpilot/tools/domain"
)

// Timeline is a recording with its indexes. It is for one goroutine.
type Timeline struct {
	*domain.Recording
	earlier, later, caller []int // for each tick: its neighbours in its call, and its caller's; or -1
	ages                   map[*domain.Version][]int
	latest                 map[lookup]change
}

// Moment is a tick, by its index, and one of the calls on its stack: 0 is the innermost.
type Moment struct{ Tick, Up int }

// New indexes a recording, which may be nil.
func New(recording *domain.Recording) *Timeline {
	if recording == nil {
		recording = &domain.Recording{}
	}
	t := &Timeline{Recording: recording, ages: map[*domain.Version][]int{}, latest: map[lookup]change{}}
	last := map[int]int{} // one more than the index of each call's newest tick
	for i, call := range calls(recording.Ticks) {
		t.earlier, t.later, t.caller = append(t.earlier, last[call[0]]-1), append(t.later, -1), append(t.caller, last[call[1]]-1)
		if before := t.earlier[i]; before >= 0 {
			t.later[before] = i
		}
		last[call[0]] = i + 1
	}
	return t
}

// calls returns each tick's call and caller. Older recordings lack them, and there the stack tells.
func calls(ticks []domain.Tick) [][2]int {
	found, open := make([][2]int, len(ticks)), []int{0}
	for i, tick := range ticks {
		if found[i] = [2]int{tick.Call, tick.Caller}; tick.Call != 0 {
			continue
		}
		depth := max(len(tick.Stack), 1)
		for open = open[:min(len(open), depth+1)]; len(open) <= depth; {
			open = append(open, -(i*len(ticks) + len(open)))
		}
		if found[i] = [2]int{open[depth], open[depth-1]}; tick.Exit != "" {
			open = open[:depth]
		}
	}
	return found
}

// TickOf returns the newest tick of a moment's call: for an outer one, the line that is waiting.
func (t *Timeline) TickOf(at Moment) (tick int, ok bool) {
	if at.Tick < 0 || at.Tick >= len(t.Ticks) || at.Up < 0 || at.Up >= max(len(t.Ticks[at.Tick].Stack), 1) {
		return 0, false
	}
	for tick = at.Tick; at.Up > 0 && tick >= 0; at.Up-- {
		tick = t.caller[tick]
	}
	return tick, tick >= 0
}

// Frame returns the line that a moment is on.
func (t *Timeline) Frame(at Moment) domain.Frame {
	if at.Tick < 0 || at.Tick >= len(t.Ticks) || at.Up < 0 || at.Up >= len(t.Ticks[at.Tick].Stack) {
		return domain.Frame{}
	}
	stack := t.Ticks[at.Tick].Stack
	return stack[len(stack)-1-at.Up]
}

// Failure returns the tick at which the exception that failed the test was raised. Without one, that
// is the last tick.
func (t *Timeline) Failure() int {
	for at, tick := range slices.Backward(t.Ticks) {
		if t.Outcome == domain.Failed && len(tick.Stack) == 1 && raises(tick) && !strings.HasPrefix(tick.Exit, "raises GeneratorExit") {
			return t.origin(at)
		}
	}
	return max(len(t.Ticks)-1, 0)
}

func raises(tick domain.Tick) bool { return strings.HasPrefix(tick.Exit, "raises ") }

// origin follows an exception down into the calls that it came out of, past any with and finally.
func (t *Timeline) origin(exit int) int {
	for at := exit - 1; at >= 0 && t.earlier[exit] >= 0; at-- {
		switch tick := t.Ticks[at]; {
		case tick.Exit == t.Ticks[exit].Exit && t.caller[at] >= 0 && t.sameCall(t.caller[at], exit):
			exit = at
		case t.earlier[at] < 0 && t.sameCall(at, exit):
			return exit
		}
	}
	return exit
}

func (t *Timeline) sameCall(first, second int) bool {
	if call := t.Ticks[first].Call; call != 0 {
		return call == t.Ticks[second].Call
	}
	for second > first {
		second = t.earlier[second]
	}
	return first == second
}

// Skipped returns the number of ticks that were not kept just before one.
func (t *Timeline) Skipped(at int) int {
	if at < 1 || at >= len(t.Ticks) {
		return 0
	}
	return max(t.Ticks[at].Number-t.Ticks[at-1].Number-1, 0)
}

// Seek returns the nearest tick that matches, after one for direction 1 and before it for -1.
func (t *Timeline) Seek(from, direction int, matches func(tick int) bool) (tick int, ok bool) {
	for tick = from + direction; tick >= 0 && tick < len(t.Ticks); tick += direction {
		if matches(tick) {
			return tick, true
		}
	}
	return from, false
}

// Runs matches the ticks that start a line. The last parts of its path are enough.
func (t *Timeline) Runs(place domain.Place) func(tick int) bool {
	return func(tick int) bool {
		frame := t.Ticks[tick].Frame()
		return frame.Line == place.Line && t.Ticks[tick].Exit == "" && strings.HasSuffix("/"+frame.Path, "/"+place.Path)
	}
}

// Shows matches the ticks at which a text comes into view: in the name or file of a function that starts,
// in a result, or in a variable or a part that has just got its value, as in "total = 5".
func (t *Timeline) Shows(found func(text string) bool) func(tick int) bool {
	isNew := func(now, before []domain.Value) bool {
		return slices.ContainsFunc(now, func(v domain.Value) bool { return !slices.Contains(before, v) && found(v.Name+" = "+v.Repr) })
	}
	inParts := map[int]bool{}
	for _, object := range t.Objects {
		var before []domain.Value
		for _, version := range object.Versions {
			if !version.Unread {
				inParts[version.Tick], before = inParts[version.Tick] || isNew(version.Parts, before), version.Parts
			}
		}
	}
	return func(at int) bool {
		tick := t.Ticks[at]
		if inParts[at] || tick.Exit != "" && found(tick.Exit) {
			return true
		}
		if t.earlier[at] < 0 {
			return found(tick.Frame().Function) || found(tick.Frame().Path) || isNew(tick.Locals, nil)
		}
		return isNew(tick.Locals, t.Ticks[t.earlier[at]].Locals)
	}
}
