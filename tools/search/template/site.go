package template

import (
	"slices"
	"strings"
	"sync"

	"patchpilot/tools/domain"
	"patchpilot/tools/failure"
	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

// site is the place that templates are looking at. It is passed by value, so that a template can
// narrow it for some of its offers.
type site struct {
	*module
	project   *Project
	clues     *failure.Clues
	scope     *scope
	statement *python.Node
	node      *python.Node          // nil for templates of the whole statement
	variables []term                // in reach, likeliest first
	soleUses  []*python.Node        // names that the function reads in this statement alone
	borrowed  func() []*python.Node // borrowable, worked out once
	sink      Sink

	mistyped bool // it raised an error about the type of a value
	template string
	features features // of every fix that is offered here
	score    float64  // of those and of the template
	weakness string
	renames  []domain.Rename
}

func (p *Project) site(path string, statement *python.Node, sink Sink) site {
	m := p.modules[path]
	sc := p.scopeOf(m, statement)
	s := site{module: m, project: p, clues: p.clues, scope: sc, statement: statement, soleUses: sc.soleUses(statement), sink: sink, score: 1}
	s.variables = s.visible(statement, true)
	s.mistyped = s.crashedHere() && (p.clues.Raise("TypeError") || p.clues.Raise("AttributeError"))
	s.borrowed = sync.OnceValue(s.borrowable)
	aboutEquality := slices.ContainsFunc(strings.Fields("eq ne equal equals equality unequal compare comparison hash"), p.clues.Use)
	// Every == in a test runs __eq__, and loosening it passes the test whatever is really wrong.
	return s.with(when(sc.node.Attr("name") == "__eq__" && !aboutEquality && !s.crashedHere(), "place/in-eq"))
}

// In nodes. A large statement, such as a table, shares its suspicion out among them. In a huge one,
// only the entries that the tests mention are looked at.
const largeStatement, hugeStatement = 60, 1000

// at narrows the site to one of its statement's nodes.
func (s site) at(n *python.Node, among int) site {
	s.node = n
	if bound := s.scope.bound(n); bound != nil {
		s.variables = slices.Concat(bound, s.variables)
	}
	if among > largeStatement && !s.isTested(n) {
		s = s.with(rank.Log("place/size", float64(among)/largeStatement))
	}
	target := assigned(s.statement)
	return s.with(
		when(target != nil && target != n && contains(target, n), "place/in-target"),
		when(n.Enclosing(python.Raise) != nil && !s.clues.AboutMessage && !s.crashedHere(), "place/in-raise"))
}

// isTested reports whether the tests speak of an entry of a table: of its key, or of its value.
func (s site) isTested(n *python.Node) bool {
	entry := []*python.Node{n}
	if n.Parent.Is(python.Dict) {
		all := n.Parent.Children // the keys, then the values
		entry = append(entry, all[(slices.Index(all, n)+len(all)/2)%len(all)])
	}
	return n.Is(python.Dict, python.Set, python.List, python.Tuple) && isResult(n) || slices.ContainsFunc(entry, func(part *python.Node) bool {
		value := part.Attr("value")
		return s.clues.Lack(part.LastName()) || value != "" && (slices.Contains(s.clues.Strings, value) || slices.Contains(s.clues.Numbers, value))
	})
}

// put splices a term over a node, adding the parentheses that it needs and dropping those it does not.
func (s site) put(n *python.Node, with term) Splice {
	if isSoleArgument(n) && n.Is(python.GeneratorExp) && n.End == n.Parent.End { // its span is the call's parentheses
		return over(n, "("+with.within(bindLambda)+")")
	}
	if !s.parenthesized(n) {
		return over(n, with.within(slotBinding(n)))
	}
	if with.binds < slotBinding(n) || with.binds < bindAtom && with.binds <= s.term(n).binds || strings.Contains(with.text, "\n") {
		return over(n, with.text)
	}
	return replacing(n.Start-1, n.End+1, s.spaceBefore(n.Start-1)+with.text)
}

// spaceBefore keeps a keyword apart from what follows it, as in not(x).
func (s site) spaceBefore(at int) string {
	if at > 0 && python.IsWordByte(s.Text[at-1]) {
		return " "
	}
	return ""
}

func isSoleArgument(n *python.Node) bool { return n.Field == "args" && len(n.Parent.Children) == 2 }

func (s site) parenthesized(n *python.Node) bool {
	return strings.HasSuffix(s.Text[:n.Start], "(") && strings.HasPrefix(s.Text[n.End:], ")") && !isSoleArgument(n) && n.Field != "bases"
}

// span is a node's place with the parentheses around it.
func (s site) span(n *python.Node) (start, end int) {
	if s.parenthesized(n) {
		return n.Start - 1, n.End + 1
	}
	return n.Start, n.End
}

func (s site) term(n *python.Node) term {
	source := s.Source(n)
	return term{text: source, binds: nodeBinding(n, source), kind: s.scope.kindOf(n)}
}

// expected is the kind of value that belongs in the place of a node.
func (s site) expected(n *python.Node) kind {
	own, use := s.scope.kindOf(n), s.scope.kindOfUse(n)
	if own == unknown || use != unknown && s.mistyped { // then what is there may be of the wrong kind
		return use
	}
	return own
}

// between finds a token that lies between two nodes, such as their operator.
func (s site) between(left, right *python.Node, token string) (Splice, bool) {
	if left.End > right.Start {
		return Splice{}, false
	}
	i := strings.Index(s.Text[left.End:right.Start], token)
	return replacing(left.End+i, left.End+i+len(token), token), i >= 0 && token != ""
}

// function is the def that the statement is in, or nil.
func (s site) function() *python.Node {
	if s.scope.node.IsFunction() {
		return s.scope.node
	}
	return nil
}

// crashedHere reports whether a failing test's exception was raised by this statement.
func (s site) crashedHere() bool { return s.holdsAny(s.clues.Crashes) }

// onStack reports whether a failing test's exception passed through this statement.
func (s site) onStack() bool { return s.holdsAny(s.clues.Stack) }

func (s site) holdsAny(places []domain.Place) bool {
	last := s.statement.EndLine
	if body := s.statement.Child("body"); body != nil {
		last = max(body.Line-1, s.statement.Line)
	}
	return slices.ContainsFunc(places, func(p domain.Place) bool {
		return p.Path == s.Path && s.statement.Line <= p.Line && p.Line <= last
	})
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func onlyIf(condition bool, text string) string { return either(condition, text, "") }
