package template

import (
	"math"
	"slices"
	"strings"

	"patchpilot/tools/patch"
	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

func deleteStatement(s site) {
	n := s.statement
	list, _ := siblings(n)
	if !s.standsAlone(n) || n.IsFunction() || n.Is(python.ClassDef, python.Import, python.ImportFrom, python.Pass) || s.function() == nil {
		return
	}
	lines := s.lines(n)
	if len(list) > 1 {
		s.offer("delete a statement", replacing(lines.Start-1, lines.End, ""), when(isCompound(n), "delete/block"))
	}
	if body := n.List("body"); n.Is(python.If) && n.Child("orelse") == nil && s.standsAlone(body[0]) && !body[len(body)-1].Is(jumpKinds...) {
		lines.Text = patch.Reindent(s.Text[s.lines(body[0]).Start:lines.End], s.indent(body[0]), s.indent(n))
		s.offer("do it unconditionally", lines, is("delete/condition"))
	}
	if body := n.List("body"); n.Is(python.Try) && n.Child("orelse") == nil && n.Child("finalbody") == nil && s.standsAlone(body[0]) {
		lines.Text = patch.Reindent(s.Text[s.lines(body[0]).Start:s.lines(body[len(body)-1]).End], s.indent(body[0]), s.indent(n))
		s.offer("let the error out", lines, is("delete/handlers"), when(len(s.clues.Expected) > 0, "delete/error-wanted"))
	}
}

const farthestMove = 4

func moveStatement(s site) {
	n := s.statement
	if !s.standsAlone(n) || s.function() == nil {
		return
	}
	own := s.lines(n)
	for places := -farthestMove; places <= farthestMove; places++ {
		other := n.Sibling(places)
		if other == nil || other == n || !s.standsAlone(other) || isDocstring(other) ||
			places > 0 && (other.Is(jumpKinds...) || n.Is(jumpKinds...)) || places < 0 && n.Is(jumpKinds...) {
			continue
		}
		far := rank.Log("move/places", math.Abs(float64(places)))
		if places < 0 {
			start, end := s.lines(other).Start, s.lines(n.Sibling(-1)).End
			s.offer("move a statement up", replacing(start, own.End, own.Text+s.Text[end:own.Start]+s.Text[start:end]), far)
		} else if start, end := s.lines(n.Sibling(1)).Start, s.lines(other).End; start >= own.End {
			s.offer("move a statement down", replacing(own.Start, end, s.Text[start:end]+s.Text[own.End:start]+own.Text), far)
		}
	}
}

// reindent moves a statement out of the block that it ends or starts, or into the block beside it.
func reindent(s site) {
	n, block := s.statement, s.statement.Parent
	if !s.standsAlone(n) || s.function() == nil {
		return
	}
	list, i := siblings(n)
	own := s.lines(n)
	moved := func(like *python.Node) string { return patch.Reindent(own.Text, s.indent(n), s.indent(like)) }
	removed := replacing(own.Start-1, own.End, "")
	if !block.IsFunction() && len(list) > 1 {
		const idea = "move a statement out of its block"
		if i == len(list)-1 && n.End == block.End {
			s.offer(idea, replacing(own.Start, own.End, moved(block)), is("reindent/last"),
				when(n.Is(python.Return) && block.Is(loopKinds...), "reindent/return-in-loop"))
		} else if s.standsAlone(block) && !n.Is(jumpKinds...) {
			s.offerAll(idea, []Splice{removed, insert(patch.LineEnd(s.Text, block.End), "\n"+moved(block))})
		}
		if s.standsAlone(block) && !n.Is(jumpKinds...) {
			s.offerAll(idea, []Splice{insert(s.lines(block).Start, moved(block)+"\n"), removed}, when(i == 0, "reindent/first"))
		}
	}
	for above := n.Sibling(-1); above != nil && isCompound(above) && !above.IsFunction(); {
		above = above.Children[len(above.Children)-1]
		if above.IsStatement() && s.standsAlone(above) {
			s.offer("move a statement into the block above", replacing(own.Start, own.End, moved(above)),
				is("reindent/inwards"), when(n.Is(python.Return), "reindent/return-inwards"))
		}
	}
	for places := 1; places <= 2; places++ {
		if loop := n.Sibling(places); loop.Is(loopKinds...) && !isCompound(n) && s.standsAlone(loop.Child("body")) {
			first := loop.Child("body")
			s.offerAll("move a statement into the loop", []Splice{removed, insert(s.lines(first).Start, moved(first)+"\n")}, is("reindent/into-loop"))
		}
	}
}

// changeJump leaves a loop or a function in another way.
func changeJump(s site) {
	n := s.statement
	if s.function() == nil {
		return
	}
	jump := func(code string, more ...features) { s.offer("leave in another way", over(n, code), more...) }
	inLoop := enclosingLoop(n) != nil
	switch {
	case n.Is(python.Break, python.Continue):
		jump(either(n.Is(python.Break), "continue", "break"), is("jump/within-loop"))
		jump("return", is("jump/return"))
	case n.Is(python.Return, python.Pass, python.Raise) && inLoop:
		stay := is(either(n.Child("value") == nil && !n.Is(python.Raise), "jump/for-bare", "jump/for-value"))
		jump("continue", stay)
		jump("break", stay)
	}
	if n.Is(python.Pass, python.Continue, python.Return) && n.Enclosing(python.ExceptHandler) != nil {
		jump("raise", is("jump/reraise"), when(len(s.clues.Expected) > 0, "jump/error-wanted"))
	}
	if value := n.Child("value"); n.Is(python.Return) && value != nil {
		if inLoop || s.isGenerator() {
			s.offer("yield it", over(n, "yield "+s.Source(value)), is("jump/yield"))
		}
		if strings.HasSuffix(value.LastName(), "Error") {
			s.offer("raise it", over(n, "raise "+s.Source(value)), is("jump/returned-error"))
		}
	}
	if n.Is(python.Return, python.Pass) && n.Child("value") == nil || n.Is(python.Raise) && len(s.clues.Expected) == 0 && s.crashedHere() {
		for _, value := range s.results() {
			s.offer("return a value", over(n, "return "+value.text), is("jump/value"), value.features, when(n.Is(python.Raise), "jump/value-for-raise"))
		}
	}
}

// changeBranching exchanges if with while and with elif.
func changeBranching(s site) {
	n := s.statement
	keyword := func(from, to, feature string) {
		s.offer("use "+to+" for "+from, replacing(n.Start, n.Start+len(from), to), is(feature))
	}
	switch {
	case s.isElif(n):
		keyword("elif", "if", "branching/unchained")
	case n.Is(python.While):
		keyword("while", "if", "branching/once")
	case n.Is(python.If):
		if n.Child("orelse") == nil {
			keyword("if", "while", "branching/repeated")
		}
		if n.Sibling(-1).Is(python.If) {
			keyword("if", "elif", "branching/chained")
		}
	}
	if next := n.Child("orelse"); s.isElif(next) && s.standsAlone(n.Child("body")) { // the order of the cases matters
		first, second := n.List("body"), next.List("body")
		a := Splice{Start: n.Child("test").Start, End: first[len(first)-1].End}
		b := Splice{Start: next.Child("test").Start, End: second[len(second)-1].End}
		a.Text, b.Text = s.Text[b.Start:b.End], s.Text[a.Start:a.End]
		s.offerAll("test the cases in another order", []Splice{a, b}, is("branching/reordered"))
	}
}

// changeAssignment accumulates where a value was overwritten, and the other way round.
func changeAssignment(s site) {
	n := s.statement
	target, value := assigned(n), n.Child("value")
	switch {
	case n.Is(python.AugAssign):
		if token, found := s.between(target, value, symbolOf(n)+"="); found {
			for _, other := range append(otherOperators(symbolOf(n)), term{features: is("assignment/plain")}) {
				token.Text = other.text + "="
				s.offer("change an assignment", token, other.features)
			}
		}
		unshared := binary(s.term(target), symbolOf(n), s.term(value))
		s.offer("leave the old value alone", over(n, s.Source(target)+" = "+unshared.text),
			is("assignment/unshared"), s.scope.kindOf(target).fit(sequence))
		prepended := binary(s.term(value), symbolOf(n), s.term(target))
		s.offer("add at the front", over(n, s.Source(target)+" = "+prepended.text), is("assignment/at-front"), s.scope.kindOf(target).fit(text, sequence))
	case n.Is(python.Assign) && !target.Is(python.Tuple):
		known := !target.Is(python.Name) || s.scope.variable(target.Attr("id")) != nil && s.scope.variable(target.Attr("id")).set != target
		if token, found := s.between(target, value, "="); found && known {
			for _, token.Text = range []string{"+=", "-=", "*=", "|=", "/="} {
				s.offer("change an assignment", token, s.variant(token.Text), when(enclosingLoop(n) == nil, "assignment/outside-loop"))
			}
		}
	case n.Is(python.Expr) && symbolOf(value) == "==":
		if token, found := s.between(value.Children[0], value.Children[1], "=="); found {
			s.offer("assign instead of comparing", replacing(token.Start, token.End, "="), is("assignment/for-comparison"))
		}
	case n.Is(python.Expr) && len(items(value)) == 1 && value.Child("func").Attr("attr") == "append":
		owner, argument := s.Source(value.Child("func").Child("value")), s.Source(items(value)[0])
		s.offer("add at the front", over(n, owner+".insert(0, "+argument+")"), is("assignment/at-front"))
	}
}

// keepResult returns or assigns a value that was computed and thrown away.
func keepResult(s site) {
	n, value := s.statement, s.statement.Child("value")
	owner := value.Child("func").Child("value")
	if n.Is(python.Assign, python.Return) && value.LastName() == "sort" && owner != nil { // it sorts in place and gives None
		arguments := []term{s.term(owner)}
		for _, item := range items(value) {
			arguments = append(arguments, atom(s.Source(item)))
		}
		s.replace(value, call("sorted", arguments...), "keep the result", is("result/sorted"))
	}
	if !n.Is(python.Expr) || s.function() == nil || value.Is(python.Yield, python.YieldFrom) {
		return
	}
	pure := !value.Is(python.Call, python.Await) || resultKinds[value.LastName()] != unknown || value.LastName() == "replace"
	s.offer("return the result", insert(n.Start, "return "), when(n.Sibling(1) == nil, "result/last"),
		when(pure || s.clues.Say("None"), "result/wanted"))
	for _, subject := range []*python.Node{owner, value.Child("args"), value.Child("left")} {
		if subject.DottedName() != "" && !isReceiver(subject) {
			s.offer("keep the result", insert(n.Start, subject.DottedName()+" = "), when(pure, "result/pure"))
		}
	}
	if strings.HasSuffix(value.LastName(), "Error") {
		s.offer("raise it", insert(n.Start, "raise "), is("result/error"))
	}
	if value.Is(python.Call) && s.isGenerator() {
		s.offer("yield the results", insert(n.Start, "yield from "), is("result/yielded"))
	}
}

func (s site) isGenerator() bool {
	return slices.ContainsFunc(s.scope.nodes, func(n *python.Node) bool { return n.Is(python.Yield, python.YieldFrom) })
}
