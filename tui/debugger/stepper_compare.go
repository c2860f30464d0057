package debugger

import (
	"regexp"
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
)

// comparison lines up the recordings from before and after a patch, whose line numbers differ.
type comparison map[string][]patch.Hunk // by path

// spot names a line in a way that both sides share: an unchanged line by its number before the
// patch, and a changed one by its hunk, as a negative number.
func (c comparison) spot(place domain.Place, after bool) domain.Place {
	shift := 0
	for i, hunk := range c[place.Path] {
		first, count := hunk.Line, len(hunk.Old)
		if after {
			first, count = hunk.NewLine, len(hunk.New)
		}
		if place.Line < first {
			break
		}
		if place.Line < first+count {
			return domain.Place{Path: place.Path, Line: -1 - i}
		}
		if after {
			shift += len(hunk.Old) - len(hunk.New)
		}
	}
	place.Line += shift
	return place
}

func (c comparison) sameSpot(before, after domain.Tick) bool {
	return len(before.Stack) == len(after.Stack) && c.spot(top(before).Place, false) == c.spot(top(after).Place, true)
}

var address = regexp.MustCompile(`0x[0-9a-f]{6,}`)

// alike compares reprs from two processes, in which the same object has different addresses.
func alike(a, b string) bool {
	return a == b || address.ReplaceAllString(a, "") == address.ReplaceAllString(b, "")
}

// parting returns the first tick at which the recordings are in different places or hold different values, or -1.
func (c comparison) parting(before, after *domain.Recording) int {
	shared := min(len(before.Ticks), len(after.Ticks))
	for i := range shared {
		a, b := before.Ticks[i], after.Ticks[i]
		sameValues := slices.EqualFunc(a.Locals, b.Locals, func(x, y domain.Value) bool { return x.Name == y.Name && alike(x.Repr, y.Repr) })
		if !c.sameSpot(a, b) || !alike(a.Exit, b.Exit) || !sameValues {
			return i
		}
	}
	if len(before.Ticks) != len(after.Ticks) && shared > 0 && !before.Cut && !after.Cut {
		return shared - 1
	}
	return -1
}

func top(tick domain.Tick) domain.Frame {
	if len(tick.Stack) == 0 {
		return domain.Frame{}
	}
	return tick.Stack[len(tick.Stack)-1]
}

// previous returns the tick before this one in the same call, or nil at the start of the call.
func previous(ticks []domain.Tick, at int) *domain.Tick {
	depth := len(ticks[at].Stack)
	for i := at - 1; i >= 0 && len(ticks[i].Stack) >= depth; i-- {
		if len(ticks[i].Stack) > depth {
			continue
		}
		if ticks[i].Exit != "" {
			return nil
		}
		return &ticks[i]
	}
	return nil
}

func valueOf(tick *domain.Tick, name string) (string, bool) {
	for _, value := range tick.Locals {
		if value.Name == name {
			return value.Repr, true
		}
	}
	return "", false
}
