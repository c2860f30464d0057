package timeline

import (
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
)

// The two sides of a Comparison.
const (
	Before = iota
	After
)

// Comparison lines up the runs of one test before and after a change, whose line numbers differ.
type Comparison struct {
	Sides [2]*Timeline
	// Partings are where a value first differs, or the runs take different branches, in order.
	Partings []Parting

	hunks map[string][]patch.Hunk
	twins [2]map[int]int
}

// Parting is a tick of each side.
type Parting struct {
	Ticks [2]int
	Path  string // of the value that differs; empty for a branch
}

const mostPartings = 50

// Compare takes the hunks of the change, by path.
func Compare(before, after *Timeline, hunks map[string][]patch.Hunk) *Comparison {
	c := &Comparison{Sides: [2]*Timeline{before, after}, hunks: hunks, twins: [2]map[int]int{{}, {}}}
	values := differ{sides: c.Sides, told: map[[2]string]bool{}}
	early := -1 // the number of partings before any changed line had run
	for at := [2]int{}; at[Before] < len(before.Ticks) && at[After] < len(after.Ticks); {
		a, b := before.Ticks[at[Before]], after.Ticks[at[After]]
		if early < 0 && (c.within(a, Before) || c.within(b, After)) {
			early = len(c.Partings)
		}
		switch {
		case (before.Skipped(at[Before]) > 0 || after.Skipped(at[After]) > 0) && a.Number != b.Number:
			at[Before] = len(before.Ticks) // nothing says how the two ends line up
		case c.sameSpot(a, b):
			c.twins[Before][at[Before]], c.twins[After][at[After]] = at[After], at[Before]
			if path, differs := values.first(at, len(c.Partings) < mostPartings); differs {
				c.Partings = append(c.Partings, Parting{at, path})
			}
			at = [2]int{at[Before] + 1, at[After] + 1}
		case c.within(a, Before) && (a.Exit == "" || len(a.Stack) > len(b.Stack)):
			at[Before]++
		case c.within(b, After) && (b.Exit == "" || len(b.Stack) > len(a.Stack)):
			at[After]++
		default:
			c.Partings = append(c.Partings, Parting{Ticks: at})
			at = c.rejoin(at)
		}
	}
	// What differs before the change has run is more likely a clock or a temporary folder.
	if early > 0 {
		c.Partings = slices.Concat(c.Partings[early:], c.Partings[:early])
	}
	return c
}

// rejoin returns the ticks at which both sides leave the call in which they took different branches.
func (c *Comparison) rejoin(at [2]int) (next [2]int) {
	depth := min(len(c.Sides[Before].Ticks[at[Before]].Stack), len(c.Sides[After].Ticks[at[After]].Stack))
	for side, t := range c.Sides {
		var ok bool
		if next[side], ok = t.Seek(at[side]-1, 1, func(i int) bool { return t.Ticks[i].Exit != "" && len(t.Ticks[i].Stack) <= depth }); !ok {
			next[side] = len(t.Ticks)
		}
	}
	if next == at {
		return [2]int{at[Before] + 1, at[After] + 1}
	}
	return next
}

// Twin returns the other side's tick for the same moment, if it has one.
func (c *Comparison) Twin(side, tick int) (twin int, ok bool) {
	twin, ok = c.twins[side][tick]
	return twin, ok
}

// Touches reports whether the change holds a line of one side.
func (c *Comparison) Touches(place domain.Place, side int) bool { return c.spot(place, side).Line < 0 }

// within reports whether a tick is on a changed line, or in a call that one has made.
func (c *Comparison) within(tick domain.Tick, side int) bool {
	return slices.ContainsFunc(tick.Stack, func(frame domain.Frame) bool { return c.Touches(frame.Place, side) })
}

// spot names a line in a way that both sides share: an unchanged line by its number before the
// change, and a changed one by its hunk, as a negative number.
func (c *Comparison) spot(place domain.Place, side int) domain.Place {
	shift := 0
	for i, hunk := range c.hunks[place.Path] {
		first, count := hunk.Line, len(hunk.Old)
		if side == After {
			first, count = hunk.NewLine, len(hunk.New)
		}
		if place.Line < first {
			break
		}
		if place.Line < first+count {
			return domain.Place{Path: place.Path, Line: -1 - i}
		}
		if side == After {
			shift += len(hunk.Old) - len(hunk.New)
		}
	}
	place.Line += shift
	return place
}

// sameSpot takes two exits from one function for the same, on whatever lines they are.
func (c *Comparison) sameSpot(before, after domain.Tick) bool {
	a, b := before.Frame(), after.Frame()
	if len(before.Stack) != len(after.Stack) || (before.Exit == "") != (after.Exit == "") {
		return false
	}
	return c.spot(a.Place, Before) == c.spot(b.Place, After) || before.Exit != "" && a.Path == b.Path && a.Function == b.Function
}

var address = regexp.MustCompile(`0x[0-9a-f]{6,}`)

// Alike compares texts from two processes, in which the same object has different addresses.
func Alike(a, b string) bool {
	return a == b || strings.Contains(a, "0x") && address.ReplaceAllString(a, "") == address.ReplaceAllString(b, "")
}

// Differs reports whether two variables, one of each side, have different values at any depth.
func (c *Comparison) Differs(before, after Variable) bool {
	_, differs := (&differ{sides: c.Sides, seen: map[[2]int]bool{}}).inside(before, after)
	return differs
}

// differ finds values that differ between the sides.
type differ struct {
	sides [2]*Timeline
	seen  map[[2]int]bool    // pairs of objects, at one moment
	told  map[[2]string]bool // pairs of values that are not news any more; nil if all are
}

func (d *differ) first(at [2]int, wanted bool) (path string, differs bool) {
	if !wanted {
		return "", false
	}
	d.seen = map[[2]int]bool{}
	others := d.sides[After].Variables(Moment{Tick: at[After]})
	for _, v := range d.sides[Before].Variables(Moment{Tick: at[Before]}) {
		// The result of a call on the line lies ahead, and has a tick of its own.
		if i := slices.IndexFunc(others, func(other Variable) bool { return other.Path == v.Path }); i >= 0 && (v.Kind != Result || v.Path == ResultName) {
			if found, ok := d.inside(v, others[i]); ok && !differs {
				path, differs = found, true
			}
		}
	}
	return path, differs
}

func (d *differ) inside(a, b Variable) (path string, differs bool) {
	one, _ := d.sides[Before].version(a.Object, a.seen)
	other, _ := d.sides[After].version(b.Object, b.seen)
	pair := [2]int{a.Object, b.Object}
	switch {
	case a.Object == 0 && b.Object == 0:
		return a.Path, !Alike(a.Repr, b.Repr) && d.isNews(a, b)
	case a.Object == 0 || b.Object == 0:
		return a.Path, d.isNews(a, b)
	case one == nil || other == nil || one.Unread || other.Unread || d.seen[pair]:
		return "", false
	}
	d.seen[pair] = true
	sameNames := slices.EqualFunc(one.Parts, other.Parts, func(x, y domain.Value) bool { return Alike(x.Name, y.Name) })
	if !sameNames || one.More != other.More || one.Heading != other.Heading || d.sides[Before].Objects[a.Object-1].Class != d.sides[After].Objects[b.Object-1].Class {
		return a.Path, d.isNews(a, b)
	}
	for i, part := range one.Parts {
		if part.Object == 0 && part == other.Parts[i] {
			continue
		}
		if found, ok := d.inside(a.part(part), b.part(other.Parts[i])); ok && !differs {
			path, differs = found, true
		}
	}
	return path, differs
}

func (d *differ) isNews(a, b Variable) bool {
	if d.told == nil {
		return true
	}
	pair := [2]string{d.sides[Before].Text(a, writeRoom), d.sides[After].Text(b, writeRoom)}
	known := d.told[pair]
	d.told[pair] = true
	return !known
}
