package template

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/python"
)

// This file mends classes whose meaning an upgrade has changed.

var (
	enumMember   = regexp.MustCompile(`\b([A-Z]\w*)\.([A-Za-z]\w*)`)
	diffLine     = regexp.MustCompile(`(?m)^E +[-+] .*`)
	invalidModel = regexp.MustCompile(`validation errors? for (\w+)`)
	optionalType = regexp.MustCompile(`^(?:\w+\.)?(?:Optional\[|Union\[.*\bNone\]$)|\| *None$|^None *\|`)
)

// formatEnumsByValue answers a text that shows Colour.RED. Until Python 3.11, an enum that is also a
// str or a number was formatted as its value.
func formatEnumsByValue(a *adviser) {
	var shown []string
	for _, text := range slices.Concat(python.StringLiteral.FindAllString(a.test.Message, -1), diffLine.FindAllString(a.test.Detail, -1)) {
		for _, match := range enumMember.FindAllStringSubmatch(text, -1) {
			shown = appendNew(shown, match[1])
		}
	}
	if len(shown) == 0 {
		return
	}
	isMixed := func(u use, _ int) bool {
		bases := u.node.List("bases")
		return len(bases) == 2 && slices.Contains(builtins, bases[0].Attr("id")) && a.qualified(use{u.module, bases[1]}) == "enum.Enum" &&
			!u.node.Has(func(n *python.Node) bool { return n.Attr("name") == "__str__" || n.Attr("name") == "__format__" })
	}
	definitions := lo.Map(shown, func(name string, _ int) string { return "class " + name + "(" })
	if !slices.ContainsFunc(lo.Filter(a.nodesNear(definitions...), isMixed), func(u use) bool { return slices.Contains(shown, u.node.Attr("name")) }) {
		return
	}
	var w draft
	for _, u := range lo.Filter(a.nodesNear("Enum"), isMixed) {
		if last := lo.LastOrEmpty(u.node.List("body")); u.standsAlone(last) {
			w.add(u.module, u.after(last, "\ndef __format__(self, spec):\n\treturn format(self.value, spec)"))
		}
	}
	a.offer("format a member as its value, as Python did before 3.11", w)
}

// defaultOptionalFields answers a model that refuses its input. Some libraries once took a field that
// may be None to have that default. If no model of the project spells it out, all of them rely on it.
func defaultOptionalFields(a *adviser) {
	match := invalidModel.FindStringSubmatch(a.test.Message)
	if match == nil {
		return
	}
	model, ok := lo.Find(a.nodesNear("class "+match[1]), func(u use) bool { return u.node.Is(python.ClassDef) && u.node.Attr("name") == match[1] })
	base := model.node.Child("bases").LastName()
	if !ok || base == "" {
		return
	}
	fields := lo.Filter(a.nodesNear(base), func(u use, _ int) bool {
		return u.node.Is(python.AnnAssign) && u.node.Parent.Child("bases").LastName() == base && optionalType.MatchString(u.Source(u.node.Child("annotation")))
	})
	speltOut := slices.ContainsFunc(fields, func(u use) bool { return isNone(u.node.Child("value")) })
	var w draft
	for _, u := range fields {
		if u.node.Child("value") == nil && (!speltOut || u.node.Parent == model.node) && !strings.HasPrefix(u.Source(u.node), "_") {
			w.add(u.module, insert(u.node.End, " = None"))
		}
	}
	a.offer("give optional fields their default", w)
}
