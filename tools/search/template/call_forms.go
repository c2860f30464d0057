package template

import (
	"regexp"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/python"
)

var shownCall = regexp.MustCompile(`(?i:did you mean(?: to say)?|declared as|wrap(?:ped)?(?: it)? (?:in|with)) ` + "`*" + `(\w+)\(`)

// followCallForm answers an error that spells out the call which it wants.
func followCallForm(a *adviser) {
	match := shownCall.FindStringSubmatch(a.test.Message)
	if match == nil {
		return
	}
	function := match[1]
	for _, u := range a.culprits("(") {
		switch argument := u.node.Child("args"); {
		case !u.node.Is(python.Call):
		case u.node.LastName() == function && argument.Is(python.List):
			a.unpackLists(use{u.module, u.node.Child("func")})
		case isString(argument) && strings.Contains(a.test.Message, function+"('"+lo.Substring(argument.Attr("value"), 0, 20)):
			a.wrapStrings(use{u.module, u.node.Child("func")}, function)
		}
	}
}

// firstArguments returns the first argument of each call to what a callee stands for.
func (a *adviser) firstArguments(callee use) []use {
	return lo.FilterMap(a.alike(callee), func(u use, _ int) (use, bool) {
		argument := u.node.Parent.Child("args")
		return use{u.module, argument}, u.node.Field == "func" && argument != nil
	})
}

func (a *adviser) unpackLists(callee use) {
	var w draft
	for _, u := range a.firstArguments(callee) {
		if elements := u.node.List("elts"); u.node.Is(python.List) && len(elements) > 0 {
			inner := strings.TrimRight(u.Text[u.node.Start+1:u.node.End-1], ", \t\n")
			w.add(u.module, over(u.node, inner))
		}
	}
	a.offer("pass the items and not their list, as the error says", w)
}

// wrapStrings takes the function from whichever of the file's libraries has it.
func (a *adviser) wrapStrings(callee use, function string) {
	for _, library := range lo.Uniq(lo.Map(a.libraries(callee.name()), func(name string, _ int) string { return topOf(name) })) {
		if !a.inspect(domain.Query{Owner: library, Name: function}).Found {
			continue
		}
		var w draft
		for _, u := range a.firstArguments(callee) {
			if !isString(u.node) && !u.node.Is(python.JoinedStr) || u.node.EnclosingFunction().Binds(function) {
				continue
			}
			if w.add(u.module, insert(u.node.Start, function+"("), insert(u.node.End, ")")); !u.knows(function) {
				w.add(u.module, u.importFrom(library, function))
			}
		}
		a.offer("wrap the string in "+function+", as the error says", w)
	}
}
