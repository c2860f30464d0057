package template

import (
	"slices"
	"strconv"
	"strings"

	"patchpilot/tools/python"
)

// kind is a guess at what an expression holds. It only orders fixes, so a wrong guess costs time.
type kind int

const (
	unknown kind = iota
	number
	boolean
	text
	sequence
	mapping
	set
	object
)

func (k kind) isCollection() bool { return k >= text && k <= set }

// match is how well a value of one kind stands in for a value of another, worst first.
type match int

const (
	mismatch match = iota
	bothCollections
	excused // they differ, but no error speaks of types, and the guess may be wrong
	oneUnknown
	bothUnknown
	sameKind
)

var matchFeatures = []features{
	mismatch: is("kind/mismatch"), bothCollections: is("kind/both-collections"), excused: is("kind/excused"),
	oneUnknown: is("kind/one-unknown"), bothUnknown: is("kind/both-unknown"), sameKind: is("kind/same"),
}

// match returns the best match with any of the others.
func (k kind) match(others ...kind) match {
	best := mismatch
	for _, other := range others {
		switch {
		case k == unknown && other == unknown:
			best = max(best, bothUnknown)
		case k == unknown || other == unknown:
			best = max(best, oneUnknown)
		case k == other:
			best = sameKind
		case k.isCollection() && other.isCollection():
			best = max(best, bothCollections)
		}
	}
	return best
}

func (k kind) fit(others ...kind) features { return matchFeatures[k.match(others...)] }
func (k kind) fitCollection() features     { return k.fit(text, sequence, mapping, set) }

func kindsByWord(words map[kind]string) map[string]kind {
	kinds := map[string]kind{}
	for k, list := range words {
		for word := range strings.FieldsSeq(list) {
			kinds[word] = k
		}
	}
	return kinds
}

// resultKinds holds the kinds of node classes, of annotations, and of what functions and methods return.
var resultKinds = kindsByWord(map[kind]string{
	number:   "int float len abs sum round ord pow count index find rfind floor ceil sqrt hash Decimal",
	boolean:  "Compare bool any all isinstance hasattr callable startswith endswith isdigit isalpha isalnum isspace",
	text:     "JoinedStr str bytes repr chr join format lower upper strip lstrip rstrip title decode encode sub",
	sequence: "List Tuple ListComp GeneratorExp list tuple sorted range reversed enumerate zip split splitlines findall deque keys values items Sequence Iterable Iterator",
	mapping:  "Dict DictComp dict defaultdict OrderedDict Counter Mapping",
	set:      "Set SetComp set frozenset union intersection difference",
})

// ownerKinds holds the kind of value that has a method.
var ownerKinds = kindsByWord(map[kind]string{
	text:     "join lower upper strip lstrip rstrip split splitlines startswith endswith encode isdigit isalpha isalnum find",
	sequence: "append extend insert sort reverse popleft appendleft",
	mapping:  "items keys values get setdefault popitem",
	set:      "add discard union intersection issubset issuperset",
})

// kindOf guesses the kind of an expression in this scope.
func (sc *scope) kindOf(n *python.Node) kind {
	if n == nil {
		return unknown
	}
	switch n.Kind {
	case python.Name, python.Attribute:
		return sc.kindOfName(n.DottedName())
	case python.Constant:
		return resultKinds[n.Attr("type")]
	case python.Call:
		return sc.kindOfCall(n)
	case python.UnaryOp:
		if n.Attr("op") == "Not" {
			return boolean
		}
		return number
	case python.BinOp:
		return sc.kindOfOperation(n)
	case python.BoolOp:
		return max(sc.kindOf(n.Children[0]), sc.kindOf(n.Children[1]))
	case python.IfExp:
		return max(sc.kindOf(n.Child("body")), sc.kindOf(n.Child("orelse")))
	case python.Subscript:
		if owner := sc.kindOf(n.Child("value")); owner == text || n.Child("slice").Is(python.Slice) {
			return owner
		}
	case python.Lambda:
		return object
	}
	return resultKinds[n.Kind.String()]
}

func (sc *scope) kindOfName(name string) kind {
	for ; sc != nil; sc = sc.outer {
		if k := sc.kinds[name]; k != unknown {
			return k
		}
	}
	return unknown
}

func (sc *scope) kindOfCall(n *python.Node) kind {
	name := n.LastName()
	if arguments := n.List("args"); (name == "min" || name == "max") && len(arguments) > 1 {
		return number
	}
	return resultKinds[name]
}

func (sc *scope) kindOfOperation(n *python.Node) kind {
	either := max(sc.kindOf(n.Child("left")), sc.kindOf(n.Child("right")))
	if either == unknown && !slices.Contains([]string{"+", "|", "&"}, symbolOf(n)) {
		return number
	}
	return either
}

// kindOfUse guesses what belongs in the place of a node from what is done with it.
func (sc *scope) kindOfUse(n *python.Node) kind {
	parent := n.Parent
	switch {
	case n.Field == "iter":
		return sequence
	case parent.Is(python.Slice), parent.Is(python.UnaryOp) && parent.Attr("op") == "USub":
		return number
	case parent.Is(python.Attribute):
		return ownerKinds[parent.Attr("attr")]
	case parent.Is(python.Subscript) && n.Field == "value":
		return sequence
	case parent.Is(python.Call) && n.Field == "args" && !isSoleArgument(n) && (parent.LastName() == "min" || parent.LastName() == "max"):
		return number
	case parent.Is(python.Call) && n.Field == "args":
		return argumentKinds[parent.LastName()]
	case parent.Is(python.AnnAssign) && n.Field == "value":
		return kindOfAnnotation(parent.Child("annotation"))
	case parent.Is(python.Return) && sc.node.IsFunction():
		return kindOfAnnotation(sc.node.Child("returns"))
	case parent.Is(python.Assign) && n.Field == "value":
		return sc.kindOf(assigned(parent))
	case parent.Is(python.BinOp, python.AugAssign, python.Compare):
		return sc.kindOfOperand(n)
	}
	return unknown
}

var argumentKinds = kindsByWord(map[kind]string{
	number:   "range abs round chr sqrt divmod",
	sequence: "len sum sorted list tuple set enumerate zip reversed any all join extend",
	text:     "startswith endswith split strip replace sub match search",
})

func (sc *scope) kindOfOperand(n *python.Node) kind {
	switch symbolOf(n.Parent) {
	case "-", "/", "//", "**", "<<", ">>":
		return number
	case "+", "==", "!=", "<", "<=", ">", ">=":
		for _, other := range n.Parent.Children {
			if other != n {
				return sc.kindOf(other)
			}
		}
	}
	return unknown
}

func kindOfAnnotation(n *python.Node) kind {
	switch {
	case n.Is(python.BinOp):
		return kindOfAnnotation(n.Child("left"))
	case n.Is(python.Subscript) && n.Child("value").LastName() == "Optional":
		return kindOfAnnotation(n.Child("slice"))
	case n.Is(python.Subscript):
		return kindOfAnnotation(n.Child("value"))
	}
	return resultKinds[n.LastName()]
}

// kindOfRepr reads the kind from a value that a test run showed.
func kindOfRepr(repr string) kind {
	if _, err := strconv.ParseFloat(repr, 64); err == nil {
		return number
	}
	switch first := strings.TrimPrefix(repr, "b") + " "; {
	case repr == "True", repr == "False":
		return boolean
	case first[0] == '\'', first[0] == '"':
		return text
	case first[0] == '[', first[0] == '(':
		return sequence
	case repr == "{}", first[0] == '{' && strings.Contains(repr, ": "):
		return mapping
	case first[0] == '{':
		return set
	}
	name, _, _ := strings.Cut(repr, "(")
	return resultKinds[name]
}
