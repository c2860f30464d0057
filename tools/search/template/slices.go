package template

import (
	"slices"

	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

// addSlice takes a part of a sequence where all of it was used.
func addSlice(s site, n *python.Node) {
	if !s.isWrappable(n) || isCondition(n) || !n.Is(python.Name, python.Attribute, python.Call, python.Subscript) || n.Parent.Is(python.Attribute) ||
		slices.Contains([]string{"range", "enumerate", "zip", "reversed"}, n.LastName()) || n.Parent.LastName() == "len" {
		return
	}
	value := s.term(n)
	s = s.with(s.expected(n).fit(sequence, text), when(n.Parent.Is(python.Subscript) && n.Field == "value", "add-slice/sliced-already"))
	if !s.promising() {
		return
	}
	for _, part := range []string{"[1:]", "[:-1]", "[::-1]", "[0]", "[-1]", "[1]", "[1:-1]", "[:1]", "[:2]", "[2:]"} {
		s.replace(n, value.then(part), "take a part", s.variant(part))
	}
	for _, v := range s.variables {
		s := s.with(is("add-slice/by-variable"), v.features, v.kind.fit(number))
		s.replace(n, value.then("["+v.text+":]"), "take a part")
		s.replace(n, value.then("[:"+v.text+"]"), "take a part")
		s.replace(n, value.then("["+v.text+"]"), "take a part", is("add-slice/one-item"))
	}
}

// changeSlice adds, drops and swaps the bounds of a slice, or makes a slice of an index.
func changeSlice(s site, n *python.Node) {
	if n.Field != "slice" || n.Is(python.Tuple) {
		return
	}
	if !n.Is(python.Slice) {
		for _, slice := range []string{s.Source(n) + ":", ":" + s.Source(n)} {
			s.offer("take a slice", over(n, slice), is("slice/for-index"), s.scope.kindOf(n).fit(number))
		}
		if edge, ok := map[string]string{"0": ":1", "-1": "-1:"}[s.Source(n)]; ok {
			s.offer("allow for no items", over(n, edge), is("slice/for-end"), when(s.clues.Raise("IndexError") && s.crashedHere(), "slice/index-error"))
		}
		return
	}
	bound := func(field string) string {
		if child := n.Child(field); child != nil {
			return s.Source(child)
		}
		return ""
	}
	lower, upper, step := bound("lower"), bound("upper"), bound("step")
	try := func(lower, upper, step string, more ...features) {
		if step != "" {
			upper += ":" + step
		}
		s.offer("change a slice", over(n, lower+":"+upper), more...)
	}
	try(upper, lower, step, is("slice/swapped"))
	try("", upper, step, is("slice/bound-dropped"))
	try(lower, "", step, is("slice/bound-dropped"))
	try(lower, upper, "", is("slice/step-dropped"))
	try(lower, upper, "-1", is("slice/backwards"))
	try(lower, upper, "2", is("slice/every-other"))
	if (lower == "") != (upper == "") {
		s.offer("take one item", over(n, lower+upper), is("slice/to-index"))
	}
	for _, v := range append([]term{atom("1").as(number), atom("-1").as(number)}, s.variables...) {
		added := rank.Join(is("slice/bound-added"), v.features, v.kind.fit(number))
		if lower == "" {
			try(v.text, upper, step, added)
		}
		if upper == "" {
			try(lower, v.text, step, added)
		}
	}
}
