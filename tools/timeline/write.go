package timeline

import (
	"errors"
	"slices"
	"strings"

	"patchpilot/tools/domain"
)

// Write is the line that gave a variable its value.
type Write struct {
	Tick int    // just before that line runs; for a result, as the call is left
	Verb string // sets, changes, passes or gives
	Was  string // the value before, if there was one
	Now  string
	Path string // what to follow further from there, if anything in view holds the value or its place
}

// The reasons why no line can be named.
var (
	ErrBefore  = errors.New("it had this value before the test began")
	ErrNotKept = errors.New("it was set in the middle of this long test, which was not kept")
	ErrHere    = errors.New("it comes from this line")
)

const writeRoom = 60

// LastWrite goes back from the moment at which a variable was found to the line that last set it or
// changed something in it, in whichever call that was.
func (t *Timeline) LastWrite(at Moment, v Variable) (Write, error) {
	now := t.Text(v, writeRoom)
	if v.Kind == Result && v.own == at.Tick {
		return Write{}, ErrHere
	} else if v.Kind == Result {
		return Write{Tick: v.own, Verb: "gives", Now: now, Path: t.holder(v.own, v.Value)}, nil
	}
	bound, was, err := t.binding(v)
	write := Write{Tick: t.writer(bound), Verb: "sets", Was: was, Now: now}
	if v.Kind == Local && bound > 0 {
		write.Tick = t.earlier[bound]
	}
	if inside := t.lastChange(v.Object, v.seen, changeDepth); inside.tick > bound {
		bound, err, write.Tick, write.Verb = inside.tick, nil, t.writer(inside.tick), "changes"
		before := v
		before.seen = bound - 1
		write.Was = t.Text(before, writeRoom)
	}
	if line, ok := t.assignment(v, bound); ok {
		return Write{Tick: line, Verb: "sets", Was: now, Now: now, Path: t.pathAt(line, v)}, nil
	}
	switch {
	case bound > 0 && t.Ticks[bound].Number > 0 && t.resumes(bound):
		return Write{}, ErrNotKept
	case err == nil && write.Tick >= 0:
		write.Path = t.pathAt(write.Tick, v)
		return write, nil
	case v.Kind == Local:
		return t.argument(v, bound, now)
	}
	return Write{}, ErrBefore
}

// resumes reports whether a tick is one of those with which the recording takes up again after a gap.
func (t *Timeline) resumes(at int) bool {
	for at > 0 && t.Ticks[at-1].Number == t.Ticks[at].Number {
		at--
	}
	return t.Skipped(at) > 0
}

// binding returns the first tick of the unbroken stretch in which a variable has had its value, and
// what it held before. The error says that it had the value when it was first seen.
func (t *Timeline) binding(v Variable) (tick int, was string, err error) {
	text := func(among []domain.Value, tick int) string {
		if i := slices.IndexFunc(among, func(value domain.Value) bool { return value.Name == v.Name }); i >= 0 {
			return t.Text(Variable{Value: among[i], seen: tick}, writeRoom)
		}
		return ""
	}
	switch tick = v.own; v.Kind {
	case Local:
		for ; t.earlier[tick] >= 0; tick = t.earlier[tick] {
			if before := t.Ticks[t.earlier[tick]].Locals; !slices.Contains(before, v.Value) {
				return tick, text(before, t.earlier[tick]), nil
			}
		}
	case Global:
		for at := tick - 1; at >= 0; at-- {
			before := t.Ticks[at].Globals
			if t.Ticks[at].Frame().Path != t.Ticks[v.own].Frame().Path || text(before, at) == "" {
				continue
			}
			if !slices.Contains(before, v.Value) {
				return tick, text(before, at), nil
			}
			tick = at
		}
	case Part:
		_, index := t.version(v.owner, v.seen)
		versions := t.Objects[v.owner-1].Versions
		for ; index >= 0; index-- {
			if versions[index].Unread {
				continue
			}
			if !slices.Contains(versions[index].Parts, v.Value) {
				return tick, text(versions[index].Parts, tick-1), nil
			}
			tick = versions[index].Tick
		}
		// The line before the first sight of an object made it, unless the object was there all along.
		if tick > 0 && (!v.global || t.earlier[tick] >= 0) {
			return tick, "", nil
		}
	}
	return tick, "", ErrBefore
}

// writer returns the line that ran just before a tick. After a call has been left, that is its caller's.
func (t *Timeline) writer(seen int) int {
	if seen > 0 && t.Ticks[seen-1].Exit != "" && t.caller[seen-1] >= 0 {
		return t.caller[seen-1]
	}
	return seen - 1
}

// assignment finds a line that ended after a tick, and assigned to a variable the value that it had anyway.
func (t *Timeline) assignment(v Variable, after int) (line int, ok bool) {
	for end := v.seen; end > after; end-- {
		if line = t.earlier[end]; line < 0 {
			continue
		}
		for _, target := range t.Ticks[line].Sets {
			if !strings.HasSuffix(target, v.Name) {
				continue
			}
			if set, found := t.Find(Moment{Tick: end}, target); found && t.samePlace(set, v) {
				return line, true
			}
		}
	}
	return 0, false
}

func (t *Timeline) samePlace(a, b Variable) bool {
	switch {
	case a.Kind != b.Kind || a.Name != b.Name:
		return false
	case a.Kind == Local:
		return t.sameCall(min(a.own, b.own), max(a.own, b.own))
	case a.Kind == Global:
		return t.Ticks[a.own].Frame().Path == t.Ticks[b.own].Frame().Path
	}
	return a.owner == b.owner
}

// argument follows a parameter out of its call, whose first tick is given, or into the fixture of its name.
func (t *Timeline) argument(v Variable, first int, now string) (Write, error) {
	if line := t.caller[first]; line >= 0 {
		return Write{Tick: line, Verb: "passes", Now: now, Path: t.holder(line, v.Value)}, nil
	}
	if exit, ok := t.Seek(first, -1, func(at int) bool { return t.Ticks[at].Result != nil && t.Ticks[at].Frame().Function == v.Name }); ok {
		return Write{Tick: exit, Verb: "gives", Now: now, Path: t.holder(exit, v.Value)}, nil
	}
	return Write{}, ErrBefore
}

// holder returns the path of something that has a value at a tick, other than the call's own result.
func (t *Timeline) holder(tick int, value domain.Value) string {
	found, _ := t.nearest(tick, func(v Variable) bool {
		return v.Path != ResultName && v.Repr == value.Repr && v.Object == value.Object
	})
	return found.Path
}

// pathAt returns what a variable is called at the line that sets it. If it is not there yet, or the
// line has its value from a call, it returns where the value comes from.
func (t *Timeline) pathAt(tick int, v Variable) string {
	source := t.holder(tick, v.Value)
	if found, ok := t.Find(Moment{Tick: tick}, source); ok && found.Kind == Result {
		return source
	}
	if found, ok := t.nearest(tick, func(other Variable) bool { return t.samePlace(other, v) || v.Object != 0 && other.Object == v.Object }); ok {
		return found.Path
	}
	return source
}

// nearest searches all that is in view at a tick, the outermost first.
func (t *Timeline) nearest(tick int, matches func(Variable) bool) (Variable, bool) {
	opened := map[int]bool{}
	for waiting := t.Variables(Moment{Tick: tick}); len(waiting) > 0; waiting = waiting[1:] {
		v := waiting[0]
		if matches(v) {
			return v, true
		}
		if version, _ := t.version(v.Object, v.seen); version != nil && !opened[v.Object] && v.Path != ResultName {
			opened[v.Object] = true
			for _, part := range version.Parts {
				waiting = append(waiting, v.part(part))
			}
		}
	}
	return Variable{}, false
}
