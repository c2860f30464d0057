package template

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

// correctName mends a name, attribute or keyword that an error says does not exist.
func correctName(s site, n *python.Node) {
	switch {
	case n.Is(python.Name) && s.clues.Lack(n.Attr("id")):
		words := slices.Concat(s.imported, builtins)
		for _, v := range s.variables {
			words = append(words, v.text)
			if python.LastPart(v.text) == n.Attr("id") {
				s.replace(n, atom(v.text), "add the missing self", is("respell/self"))
			}
		}
		for _, definition := range s.definitions {
			words = append(words, definition.Attr("name"))
			if definition.Parent.Is(python.ClassDef) && definition.Attr("name") == n.Attr("id") {
				s.replace(n, atom("self."+n.Attr("id")), "add the missing self", is("respell/self"))
			}
		}
		s.respell(n.Attr("id"), words, s.scope.node)
	case n.Is(python.Attribute) && s.clues.Lack(n.Attr("attr")):
		s.respell(n.Attr("attr"), slices.Concat(s.project.vocabulary(), slices.Concat(python.SiblingFunctions...), slices.Concat(standardNames...)), s.Root)
	case n.Is(python.Keyword) && s.clues.Lack(n.Attr("arg")):
		s.respell(n.Attr("arg"), s.parameterNames(n.Parent), n)
	}
	if n.Is(python.Name, python.Attribute) && n.Attr("ctx") == "Store" { // the slip may be where it is set
		for _, name := range s.nearest(n.LastName(), s.clues.Missing) {
			s.offer("correct a name", replacing(n.End-len(n.LastName()), n.End, name.text), is("respell/where-set"), name.features)
		}
	}
}

// respell replaces a word with those that are nearly it: wherever it is used in an area, or only here.
func (s site) respell(word string, words []string, area *python.Node) {
	for _, other := range s.nearest(word, words) {
		s := s.with(is("respell/where-used"), other.features, when(isConstantName(word[:1]) != isConstantName(other.text[:1]), "respell/other-case"))
		for i, in := range []*python.Node{area, s.node} {
			var splices []Splice
			for n := range in.All() {
				if at := n.NameAt(s.File, word); at >= 0 {
					splices = append(splices, replacing(at, at+len(word), other.text))
				}
			}
			if len(splices) > 0 {
				s.offerAll("correct a name", splices, when(i > 0, "respell/only-here"))
			}
		}
	}
}

var definedWord = regexp.MustCompile(`(?m)(?:\bdef |\bclass |\.)([A-Za-z_]\w*)|^ *([A-Za-z_]\w*) *[:=]`)

// vocabulary lists the modules, definitions and attributes of the whole project, if something is missing.
func (p *Project) vocabulary() []string {
	if p.words == nil && len(p.clues.Missing) > 0 {
		words := map[string]bool{}
		for file, source := range p.sources {
			words[strings.TrimSuffix(path.Base(file), ".py")] = true
			for _, match := range definedWord.FindAllStringSubmatch(source, -1) {
				words[strings.Clone(match[1]+match[2])] = true
			}
		}
		p.words = slices.Sorted(maps.Keys(words))
	}
	return p.words
}

// defineMissing gives a variable that an error finds missing its first value.
func defineMissing(s site) {
	const idea = "set a missing variable"
	for _, name := range s.clues.Missing {
		if s.function() == nil || !slices.ContainsFunc(s.statement.OwnNodes(), func(n *python.Node) bool { return n.Attr("id") == name }) {
			continue
		}
		// Before the statement, or before a loop or branch around it.
		for at, levels := s.statement, 0.0; !at.IsFunction(); at, levels = at.Parent, levels+1 {
			if !at.IsStatement() || !s.standsAlone(at) {
				continue
			}
			there := s
			there.variables = s.visible(at, true)
			reset := when(accumulates(at.Enclosing(python.For, python.While), name), "define/reset-in-loop")
			for _, value := range there.firstValues(name) {
				s.offer(idea, s.before(at, name+" = "+value.text), value.features, rank.Value("define/levels-up", levels), reset)
			}
		}
	}
}

var growers = strings.Fields("add append extend insert update setdefault")

// accumulates reports whether a loop adds to a variable, which is pointless if each turn starts it afresh.
func accumulates(loop *python.Node, name string) bool {
	return loop != nil && loop.Has(func(n *python.Node) bool {
		return n.Attr("id") == name && (slices.Contains(growers, n.Parent.Attr("attr")) || n.Field == "target" && n.Parent.Is(python.AugAssign) ||
			n.Parent.Is(python.Subscript) && n.Parent.Attr("ctx") == "Store")
	})
}

// firstValues are what the file assigns to a variable of this name, empty values, and what can be built here.
func (s site) firstValues(name string) []term {
	var values []term
	for _, use := range s.uses[name] {
		if value := use.Parent.Child("value"); assigned(use.Parent) == use && !use.Parent.Is(python.AugAssign) && value != nil && s.inReach(value) {
			values = append(values, s.term(value).with(is("define/as-elsewhere")))
		}
	}
	for _, value := range slices.Concat(s.emptyValues(), s.variables, s.builtTerms(), s.nearby(s.statement, func(n *python.Node) bool { return isValue(n) && !n.IsStatement() })) {
		values = append(values, value.with(s.scope.kindOfName(name).fit(value.kind), kinship("define/kinship", name, value.text)))
	}
	for _, v := range s.operands() {
		values = append(values, v.then("."+name).with(is("define/attribute"), v.features), v.then("["+s.literal(name)+"]").with(is("define/item"), v.features))
	}
	return s.project.likeliest(append(values, atom("self."+name).with(is("define/from-self"))), 60)
}

// declareOuter adds the global or nonlocal without which an assignment makes a new variable.
func declareOuter(s site) {
	name := assigned(s.statement).Attr("id")
	if name == "" || s.function() == nil || s.scope.variable(name) == nil || s.scope.variable(name).isParameter() {
		return
	}
	for outer := s.scope.outer; outer != nil; outer = outer.outer {
		if outer.variable(name) != nil {
			keyword := either(outer.node.IsFunction(), "nonlocal ", "global ")
			s.offer("assign to the outer variable", s.before(firstStatement(s.function()), keyword+name), when(s.clues.Lack(name), "outer/in-error"))
			return
		}
	}
}

// firstStatement returns the first statement of a function after its docstring.
func firstStatement(function *python.Node) *python.Node {
	body := function.List("body")
	if len(body) > 1 && isDocstring(body[0]) {
		return body[1]
	}
	return body[0]
}
