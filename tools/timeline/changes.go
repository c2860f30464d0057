package timeline

import (
	"slices"

	"patchpilot/tools/domain"
)

// changeDepth is how far inside a value a change still counts as a change of that value.
const changeDepth = 4

type lookup struct{ object, tick, depth int }

// change is the tick at which an object was first seen changed. Tick 0 stands for never.
type change struct{ tick, object int }

// readBefore returns the last state in which an object was read before one of its versions, or nil.
func (t *Timeline) readBefore(object, index int) *domain.Version {
	versions := t.Objects[object-1].Versions
	for index--; index >= 0; index-- {
		if !versions[index].Unread {
			return &versions[index]
		}
	}
	return nil
}

// agesOf returns, for each part of a version, the tick at which it took the place of another value, or 0.
func (t *Timeline) agesOf(object int, wanted *domain.Version) []int {
	if ages, known := t.ages[wanted]; known {
		return ages
	}
	type held struct {
		value domain.Value
		age   int
	}
	last, versions := map[string]held{}, t.Objects[object-1].Versions
	for i := range versions {
		ages := make([]int, len(versions[i].Parts))
		for n, part := range versions[i].Parts {
			before, known := last[part.Name]
			if ages[n] = before.age; known && before.value != part {
				ages[n] = versions[i].Tick
			}
			last[part.Name] = held{part, ages[n]}
		}
		t.ages[&versions[i]] = ages
	}
	return t.ages[wanted]
}

// lastChange finds the newest change, up to a tick, to an object or to those inside it.
func (t *Timeline) lastChange(object, tick, depth int) change {
	const mostRemembered = 1 << 16
	version, index := t.version(object, tick)
	if version == nil || depth == 0 {
		return change{}
	}
	key := lookup{object, tick, depth}
	if found, known := t.latest[key]; known {
		return found
	}
	var found change
	for versions := t.Objects[object-1].Versions; index > 0 && found.tick == 0; index-- {
		now, before := versions[index], t.readBefore(object, index)
		if !now.Unread && before != nil && (!slices.Equal(now.Parts, before.Parts) || now.More != before.More) {
			found = change{now.Tick, object}
		}
	}
	for _, part := range version.Parts {
		if inner := t.lastChange(part.Object, tick, depth-1); inner.tick > found.tick {
			found = inner
		}
	}
	if len(t.latest) > mostRemembered {
		clear(t.latest)
	}
	t.latest[key] = found
	return found
}
