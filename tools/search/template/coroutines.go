package template

import (
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/python"
)

// awaitEverywhere answers an error about a coroutine: for each async function of the project, it awaits
// all the calls whose result is used as if it were ready.
func awaitEverywhere(a *adviser) {
	if !strings.Contains(a.test.Message, "coroutine") {
		return
	}
	nodes := a.nodesNear("async def")
	awaitable := map[string]bool{}
	for _, u := range nodes {
		if name := u.node.Attr("name"); u.node.IsFunction() {
			_, seen := awaitable[name]
			yields := u.node.Has(func(n *python.Node) bool { return n.Is(python.Yield) })
			awaitable[name] = (!seen || awaitable[name]) && u.node.Is(python.AsyncFunctionDef) && !yields && u.node.Child("decorator_list").LastName() != "asynccontextmanager"
		}
	}
	calls := lo.Filter(nodes, func(u use, _ int) bool {
		return u.node.Is(python.Call) && awaitable[u.node.LastName()] && a.qualified(use{u.module, u.node.Child("func")}) == "" && needsAwait(u.node)
	})
	// A method such as get may be another class's, unless it is called on the same thing.
	for _, group := range lo.PartitionBy(calls, func(u use) string { return u.node.Child("func").Child("value").LastName() + "." + u.node.LastName() }) {
		var w draft
		for _, u := range group {
			if slotBinding(u.node) > bindAwait {
				w.add(u.module, insert(u.node.Start, "(await "), insert(u.node.End, ")"))
			} else {
				w.add(u.module, insert(u.node.Start, "await "))
			}
		}
		a.offer("await "+group[0].node.LastName()+" wherever its result is used", w)
	}
}

// needsAwait leaves out a coroutine that is passed on, collected or awaited later.
func needsAwait(call *python.Node) bool {
	function := call.Enclosing(python.FunctionDef, python.AsyncFunctionDef, python.Lambda)
	usedAsValue := func(n *python.Node) bool {
		isMeasured := n.Field == "args" && lo.Contains(builtins, n.Parent.Child("func").Attr("id"))
		return isMeasured || isCondition(n) || n.Parent.Is(python.Expr, python.Return, python.Attribute, python.Subscript, python.BinOp, python.Compare, python.For, python.FormattedValue)
	}
	if name := assigned(call.Parent).Attr("id"); name != "" && function.Is(python.AsyncFunctionDef) {
		return !function.Has(func(n *python.Node) bool { return n.Attr("id") == name && n.IsRead() && !usedAsValue(n) })
	}
	return function.Is(python.AsyncFunctionDef) && usedAsValue(call)
}
