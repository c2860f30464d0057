package timeline

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"patchpilot/tools/domain"
)

// Kind says where a Variable lives.
type Kind int

// The kinds of variable.
const (
	Local  Kind = iota
	Global      // of the module
	Result      // what this call, or one that its line makes, returns or raises
	Part        // a field or an item
)

// Variable is a value that can be seen at some moment.
type Variable struct {
	domain.Value
	Kind Kind
	Path string // as in self.items[0]

	seen   int  // the tick at which its parts are read
	since  int  // the tick before, in its call, or -1
	own    int  // the tick that holds it, or its outermost owner
	owner  int  // the object that it is a part of
	global bool // it was reached through a global
}

// Tick returns the tick that holds the variable. For a result, that is where its call is left.
func (v Variable) Tick() int { return v.own }

// ResultName is the name of what the call itself gives, as it is left.
const ResultName = "→"

const mostResults = 6

// Variables returns what can be seen at a moment: results, then locals, then globals.
func (t *Timeline) Variables(at Moment) []Variable {
	own, ok := t.TickOf(at)
	if !ok {
		return nil
	}
	var found []Variable
	if at.Up == 0 {
		found = t.results(own)
	}
	add := func(kind Kind, values []domain.Value) {
		for _, value := range values {
			found = append(found, Variable{Value: value, Kind: kind, Path: value.Name, seen: at.Tick, since: t.earlier[own], own: own, global: kind == Global})
		}
	}
	add(Local, t.Ticks[own].Locals)
	add(Global, t.Ticks[own].Globals)
	return found
}

// results lists what a tick gives, and then what the calls on its line give, the last first.
func (t *Timeline) results(at int) (found []Variable) {
	add := func(name string, exit int) {
		value := domain.Value{Repr: t.Ticks[exit].Exit}
		if result := t.Ticks[exit].Result; result != nil {
			value = *result
		}
		value.Name = name
		found = append(found, Variable{Value: value, Kind: Result, Path: name, seen: exit, since: -1, own: exit})
	}
	first, last := at, t.later[at]
	if t.Ticks[at].Exit != "" {
		add(ResultName, at)
		first, last = t.earlier[at], at
	}
	// A statement of several lines comes back to its first, and its calls are on any of them.
	for first >= 0 && t.earlier[first] >= 0 && t.Ticks[t.earlier[first]].Frame().Line > t.Ticks[at].Frame().Line && t.Ticks[at].Exit != "" {
		first = t.earlier[first]
	}
	named := map[string]int{}
	for exit := last - 1; first >= 0 && exit > first && len(found) < mostResults; exit-- {
		tick := t.Ticks[exit]
		if tick.Exit == "" || t.caller[exit] < first || !t.sameCall(t.caller[exit], last) || tick.Frame().Function == "__init__" && !raises(tick) {
			continue
		}
		if before := t.earlier[exit]; tick.Exit == "returns None" && before >= 0 && t.yielded(before) {
			continue // a generator has run out
		}
		name := tick.Frame().Function + "()"
		if named[name]++; named[name] > 1 {
			name += fmt.Sprintf("~%d", named[name]-1) // as in git: so many before the last
		}
		add(name, exit)
	}
	return found
}

// yielded reports whether a call has yielded by one of its ticks.
func (t *Timeline) yielded(at int) bool {
	for at >= 0 && t.Ticks[at].Exit == "" {
		at = t.earlier[at]
	}
	return at >= 0
}

// Evaluated returns the value of an expression, and a timeline in which to read its parts.
func Evaluated(answer *domain.Evaluation) (*Timeline, Variable) {
	return New(&domain.Recording{Ticks: []domain.Tick{{}}, Objects: answer.Objects}),
		Variable{Value: answer.Value, Kind: Result, Path: answer.Value.Name, since: -1}
}

// version returns an object's state at a tick, and its index. A tick before the first gives nil.
func (t *Timeline) version(object, tick int) (*domain.Version, int) {
	if object < 1 || object > len(t.Objects) {
		return nil, -1
	}
	versions := t.Objects[object-1].Versions
	i := sort.Search(len(versions), func(i int) bool { return versions[i].Tick > tick }) - 1
	if i < 0 {
		return nil, -1
	}
	return &versions[i], i
}

func isItem(name string) bool { return strings.HasPrefix(name, "[") || strings.HasPrefix(name, "{") }

func (v Variable) part(value domain.Value) Variable {
	part := v
	if part.Value, part.Kind, part.owner, part.Path = value, Part, v.Object, v.Path+value.Name; !isItem(value.Name) {
		part.Path = v.Path + "." + value.Name
	}
	return part
}

// Parts returns a variable's fields or items, and how many more it has. The fields that changed
// last come first.
func (t *Timeline) Parts(v Variable) (parts []Variable, more int) {
	version, _ := t.version(v.Object, v.seen)
	if version == nil {
		return nil, 0
	}
	ages := map[string]int{}
	for i, value := range version.Parts {
		if parts = append(parts, v.part(value)); !isItem(value.Name) {
			ages[value.Name] = max(t.agesOf(v.Object, version)[i], t.lastChange(value.Object, v.seen, changeDepth-1).tick)
		}
	}
	slices.SortStableFunc(parts, func(a, b Variable) int { return cmp.Compare(ages[b.Name], ages[a.Name]) })
	return parts, version.More
}

// Find returns the variable or the part with a path, such as self.items[0].
func (t *Timeline) Find(at Moment, path string) (Variable, bool) {
	for among := t.Variables(at); ; {
		if i := slices.IndexFunc(among, func(v Variable) bool { return v.Path == path }); i >= 0 {
			return among[i], true
		}
		i := slices.IndexFunc(among, func(v Variable) bool { return v.Holds(path) })
		if i < 0 {
			return Variable{}, false
		}
		among, _ = t.Parts(among[i])
	}
}

// Holds reports whether a path leads into the variable.
func (v Variable) Holds(path string) bool {
	rest, ok := strings.CutPrefix(path, v.Path)
	return ok && (isItem(rest) || strings.HasPrefix(rest, "."))
}

// Changed reports whether the line that has just run in its call changed a variable, or something in it.
func (t *Timeline) Changed(v Variable) bool {
	if v.since < 0 {
		return false
	}
	before := t.Ticks[v.since].Locals
	switch v.Kind {
	case Global:
		before = t.Ticks[v.since].Globals
	case Part:
		version, _ := t.version(v.owner, v.since)
		if version == nil || version.Unread {
			return false
		}
		before = version.Parts
	}
	return !slices.Contains(before, v.Value) || t.lastChange(v.Object, v.seen, changeDepth).tick > v.since
}

// Text writes a variable's value much as Python would, in about so many characters.
func (t *Timeline) Text(v Variable, room int) string { return t.text(v, room, changeDepth) }

func (t *Timeline) text(v Variable, room, depth int) string {
	if v.Repr != "" || v.Object < 1 || v.Object > len(t.Objects) {
		return v.Repr
	}
	object := t.Objects[v.Object-1]
	version, _ := t.version(v.Object, v.seen)
	left, right := brackets(object, version)
	if version == nil || version.Unread || depth == 0 && len(version.Parts) > 0 {
		return left + "…" + right
	}
	var texts []string
	parts, more := t.Parts(v)
	for i, part := range parts {
		// What a long container leaves out is its middle.
		if room <= 0 || more > 0 && object.Form == domain.Sequence && part.Name != fmt.Sprintf("[%d]", i) {
			more++
			break
		}
		texts = append(texts, label(object, part.Name)+t.text(part, room, depth-1))
		room -= len(texts[i]) + 2
	}
	if more > 0 {
		texts = append(texts, "…")
	} else if object.Class == "tuple" && len(parts) == 1 {
		right = ",)"
	}
	return left + strings.Join(texts, ", ") + right
}

func label(object domain.Object, name string) string {
	switch keyed := object.Form == domain.Mapping || object.Class == "DataFrame" || object.Class == "Series"; {
	case !isItem(name):
		return name + "="
	case keyed:
		return strings.TrimSuffix(name[1:], "]") + ": "
	}
	return ""
}

func brackets(object domain.Object, version *domain.Version) (left, right string) {
	switch {
	case object.Form == domain.Table && version != nil && !version.Unread:
		return version.Heading + " [", "]"
	case object.Class == "list":
		return "[", "]"
	case object.Class == "tuple":
		return "(", ")"
	case object.Class == "dict", object.Class == "set" && version != nil && len(version.Parts) > 0:
		return "{", "}"
	case version != nil && len(version.Parts) == 0:
	case object.Form == domain.Sequence:
		return object.Class + "([", "])"
	case object.Form == domain.Mapping, object.Form == domain.Set:
		return object.Class + "({", "})"
	}
	return object.Class + "(", ")"
}
