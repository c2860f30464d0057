package evidence

import (
	"slices"
	"strings"

	"patchpilot/tools/change"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
	"patchpilot/tools/source"
)

// To do less can pass a test without mending anything. Each function here knows one way of doing
// less, and returns what the patch does, as in "drops `log.flush()`", or "".
var removals = []func(edit) string{
	dropsCode, dropsCondition, dropsValue, dropsStore, divertsCall, cutsOffCode, orphansVariable, swallowsError, blursError, loosensAccess,
}

// Weakness says how a patch removes or loosens behaviour, or returns "" if it does not. The
// change that broke the tests may be nil.
func Weakness(files []source.Pair, guilty *change.Change, renames ...domain.Rename) string {
	for _, e := range editsOf(files, guilty, renames...) {
		for _, removal := range removals {
			if what := removal(e); what != "" {
				return what
			}
		}
	}
	return ""
}

func dropsCode(e edit) string {
	for _, kinds := range [][]python.Kind{{python.Raise, python.Assert}, {python.Call}, {python.Subscript}, {python.Assign, python.AugAssign, python.AnnAssign, python.Delete}, {python.For, python.While, python.With, python.Try}, {python.Return, python.Yield, python.YieldFrom, python.Break, python.Continue}} {
		if n := e.lost(kinds...); n != nil && !isPlaceholder(n) {
			return "drops " + quote(e.Before, n)
		}
	}
	for _, d := range e.differences {
		if len(d.New) == 0 && len(d.Old) > 0 && !d.Old[0].Is(python.Pass, python.Alias) && e.isGone(d.Old[0]) {
			return "drops " + quote(e.Before, d.Old[0])
		}
	}
	return ""
}

// isPlaceholder reports whether a node is part of a raise that stands for code yet to be written.
func isPlaceholder(n *python.Node) bool {
	return n.LastName() == "NotImplementedError" || n.Child("exc").LastName() == "NotImplementedError"
}

// isGone tells code that was deleted from code that was moved.
func (e edit) isGone(old *python.Node) bool {
	return !slices.ContainsFunc(e.fresh, func(n *python.Node) bool { return python.Same(old, n) })
}

func dropsCondition(e edit) string {
	if n := e.lost(python.If, python.IfExp, python.While, python.BoolOp); n != nil {
		return "drops a condition from " + quote(e.Before, n)
	}
	return ""
}

func dropsValue(e edit) string {
	for old, fresh := range e.swaps {
		if holds(old, python.Name) && !holds(fresh, python.Name) && old.Child("body") == nil {
			return "puts a constant in the place of " + quote(e.Before, old)
		}
	}
	return ""
}

// divertsCall finds a call that is made for its effect, and now goes to something else.
func divertsCall(e edit) string {
	for old, fresh := range e.swaps {
		callee, other := calleeOfStatement(old), calleeOfStatement(fresh)
		if callee == nil || other == nil || e.renamed(callee, other) {
			continue
		}
		sameOwner := python.Same(callee.Child("value"), other.Child("value"))
		if !python.Same(callee, other) && (!sameOwner || !e.links(callee, other)) && !python.Misspells(old.DottedName(), fresh.DottedName()) {
			return "no longer calls " + quote(e.Before, callee)
		}
	}
	return ""
}

// calleeOfStatement returns what is called by the statement that holds a node, if it is a bare call.
func calleeOfStatement(n *python.Node) *python.Node {
	if !n.Is(python.Expr) {
		n = n.Enclosing(python.Expr)
	}
	if n = n.Child("value"); n.Is(python.Await) {
		n = n.Child("value")
	}
	return n.Child("func")
}

func cutsOffCode(e edit) string {
	for _, d := range e.differences {
		for _, n := range d.New {
			if next := n.Sibling(1); n.Is(python.Return, python.Raise, python.Break, python.Continue) && next != nil {
				return "leaves " + quote(e.After, next) + " unreachable"
			}
			if test := n.Child("test"); n.Is(python.If) && test.Is(python.Constant) {
				return "adds a condition that always or never holds, " + quote(e.After, test)
			}
		}
	}
	return ""
}

// dropsStore finds an assignment to an attribute that now has neither its object nor its name. One slip changes only one.
func dropsStore(e edit) string {
	for old, fresh := range e.swaps {
		if old.Is(python.Attribute) && old.Attr("ctx") == "Store" && old.Attr("attr") != fresh.Attr("attr") &&
			(!fresh.Is(python.Attribute) || !python.Same(old.Child("value"), fresh.Child("value"))) {
			return "no longer sets " + quote(e.Before, old)
		}
	}
	return ""
}

func orphansVariable(e edit) string {
	for _, n := range e.old {
		name, function := n.Attr("id"), n.EnclosingFunction()
		if n.Attr("ctx") != "Load" || name == "" || name == "self" || function == nil {
			continue
		}
		for now := range e.After.Root.All() {
			if now.IsFunction() && now.QualifiedName() == function.QualifiedName() && now.Binds(name) && !now.Reads(name) {
				return "leaves `" + name + "` unused"
			}
		}
	}
	return ""
}

var broadErrors = []string{"Exception", "BaseException", "LookupError", "ArithmeticError", "OSError"}

func swallowsError(e edit) string {
	if n := e.gained(python.ExceptHandler); n != nil && !holds(n, python.Raise) {
		return "swallows an error with " + quote(e.After, n)
	}
	for _, n := range e.fresh {
		handler := n.Enclosing(python.ExceptHandler)
		caught := handler != nil && !slices.Contains(e.fresh, handler) && slices.Contains(below(handler.List("type")), n)
		if caught && (e.gained(python.Name, python.Attribute) != nil || slices.Contains(broadErrors, n.LastName())) {
			return "catches more with " + quote(e.After, handler)
		}
		if n.Is(python.Call) && n.LastName() == "suppress" {
			return "swallows an error with " + quote(e.After, n)
		}
	}
	return ""
}

// blursError finds an exception that says less: a built-in one for the project's own, or most of its message gone.
func blursError(e edit) string {
	for old, fresh := range e.swaps {
		raise := old.Enclosing(python.Raise)
		isClass := old.Field == "exc" || old.Field == "func" && old.Parent.Field == "exc"
		was, now := old.Attr("value"), fresh.Attr("value")
		switch {
		case raise == nil:
		case isClass && fresh.Is(python.Name) && declares(e.Before, old.LastName()) && !declares(e.After, fresh.LastName()) && !e.links(old, fresh):
			return "no longer raises " + quote(e.Before, old)
		case old.Attr("type") == "str" && fresh.Attr("type") == "str" && 2*len(now) < len(was):
			return "drops most of the message " + quote(e.Before, old)
		}
	}
	return ""
}

func declares(file *python.File, name string) bool {
	return file.Root.Has(func(n *python.Node) bool {
		return n.Is(python.Alias, python.ClassDef) && slices.Contains(n.BoundNames(), name)
	})
}

var accessWords = strings.Fields(`may can allow allowed allows deny denied forbidden permit permitted permission permissions perm perms
	access auth authorize authorized authorise authorised authenticate authenticated admin superuser staff owner owns role roles
	privilege privileges grant granted password login signature acl banned safe unsafe secure insecure trusted untrusted`)

// loosensAccess finds a check of who may do what that now lets more through. Tests seldom try every intruder.
func loosensAccess(e edit) string {
	for old, fresh := range e.swaps {
		if (widens(old, fresh) || widens(fresh, old) && refuses(old)) && isAboutAccess(e.Before, old) {
			return "loosens a permission check to " + quote(e.After, fresh)
		}
		if negates(old, fresh) && refuses(old) && isAboutAccess(e.Before, old) && e.change == nil {
			return "turns round a permission check to " + quote(e.After, fresh)
		}
	}
	for _, d := range e.differences {
		if len(d.Old) == 0 && len(d.New) > 0 && isAboutAccess(e.After, d.New[0]) && (d.New[0].Parent.Attr("op") == "Or" || holds(d.New[0], python.Return)) {
			return "loosens a permission check with " + quote(e.After, d.New[0])
		}
	}
	return ""
}

// widens reports whether a condition may now hold where it did not, other than by being turned round.
func widens(old, fresh *python.Node) bool {
	switch ops := fresh.Attr("ops"); {
	case fresh.Attr("op") == "Or":
		return old.Attr("op") != "Or"
	case old.Attr("ops") == "Eq":
		return ops != "NotEq"
	case old.Is(python.Compare):
		return !fresh.Is(python.Compare, python.BoolOp, python.UnaryOp)
	}
	return old.Attr("value") == "False" && fresh.Attr("value") == "True"
}

// refuses reports whether a node is in the condition of a branch that raises or returns False.
func refuses(n *python.Node) bool {
	branch := n.Enclosing(python.If)
	exit := branch.Child("body")
	return branch != nil && n.End <= exit.Start && (exit.Is(python.Raise) || exit.Child("value").Attr("value") == "False")
}

func isAboutAccess(file *python.File, n *python.Node) bool {
	line := file.Text[patch.LineStart(file.Text, n.Start):n.End]
	return slices.ContainsFunc(python.NameWords(n.EnclosingFunction().Attr("name")+" "+line), func(word string) bool { return slices.Contains(accessWords, word) })
}
