package gate

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
)

// These act on tests that do not ask for them.
var ambient = regexp.MustCompile(`(?i)^(pytest_\w+|pytestmark|collect_ignore\w*|__test__|(async)?(set_?up|tear_?down)_?(module|class|method|function)?)$`)

// unit is a part of a test file that is compared on its own: a function, one name of an import,
// or any other statement outside a function, without the statements within it.
type unit struct {
	file      string
	in, other *module // other is the same file on the other side of the change
	node      *python.Node
}

func unitsOf(file string, in, other *module) (units []*unit) {
	for _, n := range in.Statements {
		guard := n.Enclosing(python.If)
		switch {
		case isDocstring(n), n.Is(python.Pass, python.Try, python.ExceptHandler), isMainGuard(n), isMainGuard(guard):
		case n.Is(python.Import, python.ImportFrom):
			for _, alias := range n.List("names") {
				units = append(units, &unit{file, in, other, alias})
			}
		default:
			units = append(units, &unit{file, in, other, n})
		}
	}
	return units
}

func isDocstring(n *python.Node) bool {
	return n.Is(python.Expr) && n.Child("value").Is(python.Constant)
}

func isMainGuard(n *python.Node) bool {
	return n.Is(python.If) && n.Child("test").Child("left").Attr("id") == "__name__"
}

// name is qualified by the classes around the unit. It is empty for a statement that binds nothing.
func (u *unit) name() string {
	if u.node.Is(python.Expr) {
		return ""
	}
	return strings.Trim(u.node.Parent.QualifiedName()+"."+strings.Join(u.node.BoundNames(), ","), ".")
}

func (u *unit) id() string { return u.file + "::" + strings.ReplaceAll(u.name(), ".", "::") }

// lines returns where the unit starts, and its text.
func (u *unit) lines() (domain.Place, string) {
	n, text := u.node, u.in.Text
	if n.Is(python.Alias) {
		n = n.Parent
	}
	start, end := n.Start, n.End
	if decorator := n.Child("decorator_list"); decorator != nil {
		start = decorator.Start
	}
	if body := n.Child("body"); body != nil && !n.IsFunction() {
		end = patch.LineEnd(text, n.Start)
	}
	return domain.Place{Path: u.file, Line: n.FirstLine()}, text[patch.LineStart(text, start):patch.LineEnd(text, end)] + "\n"
}

// content is the same for units that differ only in their indentation, or in a function's name.
func (u *unit) content() string {
	if u.node.Is(python.Alias) {
		return u.node.Imported()
	}
	_, text := u.lines()
	return strings.Join(strings.Fields(strings.Replace(text, "def "+u.node.Attr("name"), "def", 1)), " ")
}

// readUnits pairs the old units with the new, the surest way first, and names what differs.
func (e *testEdits) readUnits(was, is []*unit) {
	for _, key := range []func(*unit) string{
		func(u *unit) string { return u.id() + u.content() },
		func(u *unit) string { return u.id() + u.node.Kind.String() },
		func(u *unit) string { return u.name() + u.content() },
		func(u *unit) string { return ifFunction(u, u.content()) },
		func(u *unit) string { return ifFunction(u, u.name()) },
	} {
		waiting := map[string][]*unit{}
		for _, u := range is {
			waiting[key(u)] = append(waiting[key(u)], u)
		}
		paired := map[*unit]bool{}
		for _, old := range was {
			if k := key(old); len(waiting[k]) > 0 {
				e.readPair(old, waiting[k][0])
				paired[old], paired[waiting[k][0]], waiting[k] = true, true, waiting[k][1:]
			}
		}
		isPaired := func(u *unit) bool { return paired[u] }
		was, is = slices.DeleteFunc(was, isPaired), slices.DeleteFunc(is, isPaired)
	}
	for _, old := range was {
		if !old.node.Is(python.Alias, python.ClassDef) {
			at, text := old.lines()
			e.add(domain.TestDeleted, old.file, old.name(), hunksFrom(at, text, ""))
			e.explained[old.id()] = true
		}
	}
	for _, added := range is {
		e.readAdded(added)
	}
}

// ifFunction returns a key for a function, and for any other unit one that matches nothing.
func ifFunction(u *unit, key string) string {
	if u.node.IsFunction() {
		return key
	}
	return fmt.Sprintf("%p", u)
}

func (e *testEdits) readPair(old, now *unit) {
	if old.node.IsFunction() && old.id() != now.id() {
		e.moved[old.id()] = now.id()
	}
	kind := domain.TestChanged
	if !old.node.Is(python.Alias) || !now.node.Is(python.Alias) {
		kind = classify(old.node, now.node)
	} else if old.content() == now.content() {
		return
	}
	_, before := old.lines()
	at, after := now.lines()
	hunks := hunksFrom(at, before, after)
	e.edited[now.id()] = len(hunks) > 0
	if was, is := old.node.Attr("name"), now.node.Attr("name"); kind == "" && was != is && (ambient.MatchString(was) || ambient.MatchString(is)) {
		kind = domain.TestChanged // its name is what makes it run
	}
	switch {
	case kind != "":
		e.add(kind, now.file, now.name(), hunks)
		e.explained[now.id()] = kind == domain.TestSkipped
	case len(hunks) > 0:
		e.additions = append(e.additions, newChange(domain.SupportAdded, now.file, now.name(), hunks))
	}
}

func (e *testEdits) readAdded(u *unit) {
	at, text := u.lines()
	change := newChange(domain.SupportAdded, u.file, u.name(), hunksFrom(at, "", text))
	if u.reachesOldTests() {
		e.changes = append(e.changes, change)
	} else {
		e.additions = append(e.additions, change)
	}
}

// reachesOldTests reports whether a new unit plainly acts on tests that were there before.
func (u *unit) reachesOldTests() bool {
	class := u.node.Enclosing(python.ClassDef)
	if u.other.Text == "" && path.Base(u.file) != "conftest.py" || class != nil && u.other.Defined[class.Attr("name")] == nil {
		return false
	}
	isAutouse := slices.ContainsFunc(u.node.List("decorator_list"), func(decorator *python.Node) bool {
		return decorator.Has(func(n *python.Node) bool { return n.Attr("arg") == "autouse" })
	})
	replaces := func(name string) bool {
		return ambient.MatchString(name) || !u.node.Is(python.Alias) && slices.ContainsFunc(u.other.Defined[name], func(old *python.Node) bool {
			return old.Parent.QualifiedName() == u.node.Parent.QualifiedName()
		})
	}
	return isAutouse || slices.ContainsFunc(u.node.BoundNames(), replaces)
}
