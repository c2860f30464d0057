package template

import (
	"slices"
	"strings"

	"patchpilot/tools/patch"
	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

const mostItems = 8

// items returns what is listed between the commas of a call, a tuple, a list or a set.
func items(n *python.Node) []*python.Node {
	if n.Is(python.Call) {
		return n.Children[1:]
	}
	return n.List("elts")
}

func valueOf(item *python.Node) *python.Node {
	if item.Is(python.Keyword) {
		return item.Child("value")
	}
	return item
}

func swapItems(s site, n *python.Node) {
	listed := items(n)
	if n.Is(python.Set) || len(listed) > mostItems {
		return
	}
	for i, item := range listed {
		for j, other := range listed[i+1:] {
			a, b := valueOf(item), valueOf(other)
			fit := matchFeatures[max(s.scope.kindOf(a).match(s.scope.kindOf(b)), excused)]
			s.offerAll("swap two values", []Splice{over(a, s.Source(b)), over(b, s.Source(a))}, fit, position(float64(j)))
		}
	}
}

func dropItem(s site, n *python.Node) {
	listed := items(n)
	blamed := when(s.onStack() && s.clues.Say("argument"), "drop-item/in-error")
	for _, item := range listed {
		if n.Is(python.Tuple) && len(listed) < 3 || item.Is(python.GeneratorExp) {
			return
		}
		s.offer("drop an argument or item", s.without(item, listed), blamed, when(item.Is(python.Keyword), "drop-item/keyword"))
	}
}

// without deletes one of a list of nodes, with the comma or connective beside it.
func (s site) without(item *python.Node, listed []*python.Node) Splice {
	start, end := s.span(item)
	switch i := slices.Index(listed, item); {
	case i+1 < len(listed):
		end, _ = s.span(listed[i+1])
	case i > 0:
		_, start = s.span(listed[i-1])
	}
	return replacing(start, end, "")
}

// adding puts code into a call or a display, before the item at an index or after the last.
func (s site) adding(n *python.Node, index int, code string) Splice {
	listed := items(n)
	if len(listed) == 0 {
		return insert(n.End-1, code+onlyIf(n.Is(python.Tuple), ","))
	}
	last := listed[len(listed)-1]
	if last.Is(python.GeneratorExp) && last.End == n.End {
		if index == 0 {
			return over(last, "("+code+", "+s.Source(last)+")")
		}
		return over(last, "("+s.Source(last)+", "+code+")")
	}
	if index < len(listed) {
		start, _ := s.span(listed[index])
		return insert(start, code+s.comma(listed[index]))
	}
	_, end := s.span(last)
	return insert(end, s.comma(last)+code)
}

// comma separates a new item from its neighbour, on a line of its own if that has one.
func (s site) comma(beside *python.Node) string {
	if lead := s.Text[patch.LineStart(s.Text, beside.Start):beside.Start]; strings.TrimSpace(lead) == "" {
		return ",\n" + lead
	}
	return ", "
}

// parameterNames lists the parameters of what a call calls, if the project defines it.
func (s site) parameterNames(call *python.Node) []string {
	callee := s.definitionOf(call.Child("func"))
	if call.LastName() == "cls" || strings.HasPrefix(s.Source(call), "type(self)(") || call.LastName() == "__class__" {
		callee = call.Enclosing(python.ClassDef)
	}
	var names []string
	if callee.Is(python.ClassDef) {
		class := callee
		for _, member := range class.List("body") {
			if member.Attr("name") == "__init__" {
				callee, names = member, nil
				break
			}
			if member.Is(python.AnnAssign) { // a field of a dataclass
				names = append(names, assigned(member).Attr("id"))
			}
		}
	}
	for _, parameter := range callee.Parameters() {
		if name := parameter.Attr("arg"); name != "self" && name != "cls" {
			names = append(names, name)
		}
	}
	return names
}

func addArgument(s site, n *python.Node) {
	if !n.Is(python.Call, python.List, python.Tuple) || n.Attr("ctx") == "Store" || len(items(n)) > mostItems || !s.promising() {
		return
	}
	positional := len(items(n)) - len(n.List("keywords"))
	blamed := s.onStack() && (s.clues.Say("argument") || s.clues.Say("unpack"))
	more := s.with(is("argument/positional"), when(blamed, "argument/in-error"), when(s.isEmptyValue(n), "argument/first-item"))
	for index := positional; index >= 0; index-- {
		const idea = "pass one more value"
		inserted := when(index < positional, "argument/not-last")
		for _, v := range s.variables {
			more.offer(idea, s.adding(n, index, v.text), v.features, inserted, when(mentions(n, v.text), "argument/repeated"))
		}
		for _, name := range s.idleImports() {
			more.offer(idea, s.adding(n, index, name), inserted)
		}
		for _, value := range []string{"0", "1", "2", "-1", "None", "[]"} {
			more.offer(idea, s.adding(n, index, value), s.variant(value))
		}
	}
	if n.Is(python.Call) {
		s.addDeclared(n, positional)
		s.forwardRest(n, positional)
	}
}

// addDeclared passes a parameter that the callee has and the call leaves out.
func (s site) addDeclared(n *python.Node, positional int) {
	names := s.parameterNames(n)
	for _, name := range names[min(positional, len(names)):] {
		if slices.ContainsFunc(n.List("keywords"), func(k *python.Node) bool { return k.Attr("arg") == name }) {
			continue
		}
		pass := func(value string, more ...features) {
			s.offer("pass a missing argument", s.adding(n, len(items(n)), name+"="+value), more...)
		}
		for _, v := range s.variables {
			pass(v.text, is("argument/declared"), v.features, rank.Value("argument/kinship", python.NameSimilarity(name, v.text)))
		}
		pass("True", is("argument/true"))
		pass("False", is("argument/false"))
	}
}

// forwardRest hands on the function's own *args and **kwargs.
func (s site) forwardRest(n *python.Node, positional int) {
	for function := s.function(); function != nil; function = function.EnclosingFunction() {
		arguments := function.Child("args")
		if rest := arguments.Child("vararg").Attr("arg"); rest != "" && !mentions(n, rest) {
			s.offer("pass the other arguments on", s.adding(n, positional, "*"+rest), is("argument/args"))
		}
		if rest := arguments.Child("kwarg").Attr("arg"); rest != "" && !mentions(n, rest) {
			s.offer("pass the other arguments on", s.adding(n, len(items(n)), "**"+rest), is("argument/kwargs"))
		}
	}
}

// standardOptions holds the optional arguments of standard functions that are often forgotten.
var standardOptions = map[string][]string{
	"sorted": {"reverse=True", "key=len", "key=str.lower", "key=abs", "key=lambda item: item[1]", "key=lambda item: item[0]"},
	"sort":   {"reverse=True", "key=len", "key=str.lower", "key=lambda item: item[1]", "key=lambda item: item[0]"},
	"max":    {"default=0", "default=None", "key=len", "key=abs", "key=lambda item: item[1]"},
	"min":    {"default=0", "default=None", "key=len", "key=abs", "key=lambda item: item[1]"},
	"split":  {"1", `","`, `" "`, "maxsplit=1"}, "rsplit": {"1"}, "replace": {"1"}, "splitlines": {"keepends=True"},
	"strip": {`"/"`, `"\n"`}, "rstrip": {`"/"`, `"\n"`, `"0"`},
	"enumerate": {"start=1"}, "round": {"2", "1"}, "int": {"16", "2"}, "next": {"None"}, "getattr": {"None"},
	"get": {"0", "[]", `""`, "{}"}, "pop": {"0", "None"}, "range": {"-1", "2"}, "popitem": {"last=False"}, "zip": {"strict=True"},
	"dumps": {"sort_keys=True", "ensure_ascii=False"}, "open": {`encoding="utf-8"`}, "decode": {`errors="replace"`},
	"lru_cache": {"typed=True"}, "makedirs": {"exist_ok=True"}, "mkdir": {"exist_ok=True", "parents=True"},
}

func addOption(s site, n *python.Node) {
	if !n.Is(python.Call) {
		return
	}
	if n.LastName() == "range" && len(items(n)) == 1 {
		s.offer("start later", s.adding(n, 0, "1"), is("option/from-one"))
		s.offer("start later", s.adding(n, 0, "2"))
	}
	for i, code := range standardOptions[n.LastName()] {
		s.offer("pass an option", s.adding(n, len(items(n)), strings.ReplaceAll(code, `"`, s.quote)), is("option/standard"), position(float64(i)))
	}
	if slices.Contains([]string{"sorted", "sort", "min", "max"}, n.LastName()) && n.Child("keywords") == nil {
		for _, v := range s.variables {
			s.offer("pass an option", s.adding(n, len(items(n)), "key="+v.text), v.features, v.kind.fit(object))
			s.offer("pass an option", s.adding(n, len(items(n)), "key="+v.text+".get"), v.features, v.kind.fit(mapping))
		}
	}
}

func changeKeyword(s site, n *python.Node) {
	name := n.Attr("arg")
	if !n.Is(python.Keyword) || name == "" {
		return
	}
	for _, other := range slices.Concat(s.parameterNames(n.Parent), python.Alternatives(python.OppositeWords, name)) {
		s.offer("use another keyword", replacing(n.Start, n.Start+len(name), other), kinship("keyword/kinship", name, other))
	}
}

// changeCalling adds or drops the (), the await, the * or the from that a value needs.
func changeCalling(s site, n *python.Node) {
	switch {
	case n.Is(python.Yield) && n.Child("value") != nil:
		s.offer("yield each item", over(n, "yield from "+s.Source(n.Child("value"))), is("calling/yield"))
	case n.Is(python.YieldFrom):
		s.offer("yield it whole", over(n, "yield "+s.Source(n.Child("value"))), is("calling/yield"))
	case n.Is(python.Starred), n.Is(python.Await):
		s.replace(n, s.term(n.Child("value")), "pass it as it is", is("calling/bare"))
	case n.Is(python.Call) && len(items(n)) == 0:
		s.replace(n, s.term(n.Child("func")), "do not call it", is("calling/uncalled"), when(s.clues.Say("not callable"), "calling/not-callable"))
	case n.Is(python.Attribute, python.Name) && n.Field != "func" && n.Attr("ctx") == "Load" && !isReceiver(n):
		callable := s.clues.Say("method") || s.clues.Say("function") || n.Parent.Is(python.Expr) ||
			n.Is(python.Attribute) && s.named[n.LastName()].IsFunction() && isCalled(s.named[n.LastName()])
		s.replace(n, s.term(n).then("()"), "call it", is("calling/called"), when(callable, "calling/callable"))
	}
	if n.Is(python.Call) && !n.Parent.Is(python.Await) && s.function().Is(python.AsyncFunctionDef) {
		awaitable := s.clues.Say("coroutine") || s.definitionOf(n.Child("func")).Is(python.AsyncFunctionDef)
		s.replace(n, term{text: "await " + s.Source(n), binds: bindAwait}, "await it", is("calling/awaited"), when(awaitable, "calling/awaitable"))
	}
	if n.Field == "args" && n.Parent.Is(python.Call) && isValue(n) && !n.Is(python.Constant, python.GeneratorExp) {
		s.offer("unpack an argument", insert(n.Start, "*"), is("calling/star"), s.scope.kindOf(n).fit(sequence))
		s.offer("unpack an argument", insert(n.Start, "**"), is("calling/stars"), s.scope.kindOf(n).fit(mapping))
	}
}
