package template

import (
	"strings"

	"patchpilot/tools/python"
)

// protocols holds, for Python's complaint that a class lacks a special method, the way to hand
// the job to an attribute. ITEMS stands for that attribute.
var protocols = []struct{ complaint, signature, body string }{
	{"has no len()", "__len__(self)", "return len(ITEMS)"},
	{"is not iterable", "__iter__(self)", "return iter(ITEMS)"},
	{"argument of type", "__contains__(self, item)", "return item in ITEMS"},
	{"is not subscriptable", "__getitem__(self, key)", "return ITEMS[key]"},
	{"does not support item assignment", "__setitem__(self, key, value)", "ITEMS[key] = value"},
	{"support item deletion", "__delitem__(self, key)", "del ITEMS[key]"},
	{"is not reversible", "__reversed__(self)", "return reversed(ITEMS)"},
	{"unhashable type", "__hash__(self)", "return hash(ITEMS)"},
	{"'<' not supported", "__lt__(self, other)", "return ITEMS < OTHERS"},
}

// addSpecialMethod gives a class the special method that an error asks for.
func addSpecialMethod(s site) {
	class := s.statement
	if !class.Is(python.ClassDef) || !s.clues.Say(class.Attr("name")+"'") {
		return
	}
	last := class.Children[0]
	for _, member := range class.List("body") {
		last = member
	}
	for _, protocol := range protocols {
		if !s.clues.Say(protocol.complaint) {
			continue
		}
		for _, items := range s.delegates(protocol.signature) {
			body := strings.NewReplacer("ITEMS", items.text, "OTHERS", strings.ReplaceAll(items.text, "self.", "other.")).Replace(protocol.body)
			s.offer("add a special method", s.after(last, "\ndef "+protocol.signature+":\n\t"+body), items.features)
		}
	}
}

// delegates are the attributes of the site's class. To hash or order it, all that __eq__ compares come first.
func (s site) delegates(signature string) []term {
	sc := s.project.scopeOf(s.module, s.statement.Child("body"))
	var found []term
	var compared []string
	for _, v := range sc.variables {
		found = append(found, atom(v.name).with(is("special-method/any-attribute"), sc.kindOfName(v.name).fitCollection()))
		for _, method := range s.statement.List("body") {
			if method.Attr("name") == "__eq__" && mentions(method, v.name) {
				compared = append(compared, v.name)
			}
		}
	}
	if byValue := strings.HasPrefix(signature, "__hash__") || strings.HasPrefix(signature, "__lt__"); byValue && len(compared) > 1 {
		found = append(found, atom("("+strings.Join(compared, ", ")+")"))
	} else if byValue && len(compared) == 1 {
		found = append(found, atom(compared[0]))
	}
	return s.project.likeliest(found, mostItems)
}
