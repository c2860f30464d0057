package gate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/python"
)

var (
	checkCall  = regexp.MustCompile(`^(assert\w*|raises|warns|fail)$`)
	exactCall  = regexp.MustCompile(`^assert(Equals?|\w+[^t]Equal|Is|IsNone|RaisesRegexp?)$`)
	skipName   = regexp.MustCompile(`^(skip(if|If|Unless|Test)?|SkipTest|xfail|expectedFailure|importorskip)$`)
	slackName  = regexp.MustCompile(`^(approx|isclose|allclose|assertAlmostEqual|suppress|ANY|Exception|BaseException)$`)
	tolerances = []string{"rel", "abs", "rel_tol", "abs_tol", "rtol", "atol", "delta"}
)

// classify says what became of a test, a fixture or a statement beside them. It gives "" if the
// code is the same, or only checks more.
func classify(old, now *python.Node) domain.ChangeKind {
	own := func(n *python.Node) *python.Node {
		children := slices.DeleteFunc(slices.Clone(n.Children), func(child *python.Node) bool {
			return isDocstring(child) || child.IsStatement() && !n.IsFunction()
		})
		return &python.Node{Children: children}
	}
	was, is := own(old), own(now)
	if !slices.ContainsFunc(python.Diff(was, is), func(d python.Difference) bool { return !isHarmless(d, now) }) {
		return ""
	}
	switch before, after := measure(was), measure(is); {
	case after.skips > before.skips:
		return domain.TestSkipped
	case after.checks < before.checks, after.exact < before.exact, after.slack > before.slack, after.tolerance > before.tolerance:
		return domain.TestLoosened
	}
	return domain.TestChanged
}

// isHarmless is true of annotations, of one more check or case, and of whatever follows all that a test did.
func isHarmless(d python.Difference, function *python.Node) bool {
	onlyAdds := len(d.Old) == 0
	for _, n := range slices.Concat(d.Old, d.New) {
		isLast := n.Parent == function && n.Field == "body" && d.New != nil && slices.Contains(d.New, function.List("body")[len(function.List("body"))-1])
		switch {
		case n.Field == "returns", n.Field == "annotation":
		case !onlyAdds || measure(n).skips > 0:
			return false
		case isCheck(n), n.Is(python.Expr) && isCheck(n.Child("value")), n.Is(python.Import, python.ImportFrom), isCase(n):
		case !isLast || !strings.HasPrefix(function.Attr("name"), "test"):
			return false
		}
	}
	return true
}

func isCheck(n *python.Node) bool {
	if n.Is(python.With) {
		return isCheck(n.Child("items").Child("context_expr"))
	}
	return n.Is(python.Assert) || n.Is(python.Call) && checkCall.MatchString(n.LastName())
}

// isCase reports whether a node is a row of parametrize, of a fixture's params, or of a table beside the tests.
func isCase(n *python.Node) bool {
	if n.Field != "elts" {
		return false
	}
	holder := n.Parent.Parent
	return holder.Is(python.Call) && holder.LastName() == "parametrize" && holder.Child("args") != n.Parent || holder.Attr("arg") == "params" ||
		holder.Is(python.Assign) && holder.EnclosingFunction() == nil && !slices.ContainsFunc(holder.BoundNames(), ambient.MatchString)
}

// rigour counts what makes a test hard to pass, and what makes it easy.
type rigour struct {
	checks, exact int
	skips, slack  int
	tolerance     float64
}

func measure(code *python.Node) (r rigour) {
	count := func(counter *int, holds bool) {
		if holds {
			*counter++
		}
	}
	for n := range code.All() {
		asserted := n.Line > 0 && n.Enclosing(python.Assert) != nil
		count(&r.checks, n.Is(python.Assert, python.Call) && isCheck(n) || isCase(n))
		count(&r.exact, asserted && (n.Attr("ops") == "Eq" || n.Attr("ops") == "Is") || n.Is(python.Call) && exactCall.MatchString(n.LastName()) || n.Attr("arg") == "match")
		count(&r.skips, n.IsRead() && skipName.MatchString(n.LastName()))
		count(&r.slack, n.IsRead() && slackName.MatchString(n.LastName()) || asserted && n.Attr("op") == "Or" ||
			n.Is(python.ExceptHandler) || n.Is(python.Return) && n.Child("value") == nil || n.Is(python.If) && n.Has(isCheck))
		if amount, err := strconv.ParseFloat(n.Child("value").Attr("value"), 64); err == nil && slices.Contains(tolerances, n.Attr("arg")) {
			r.tolerance += amount
		}
	}
	return r
}
