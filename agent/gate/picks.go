package gate

import (
	"slices"
	"strconv"
	"strings"

	"patchpilot/tools/python"
)

// pick is code that singles out one value: a comparison, a case or a row of a table.
type pick struct {
	node    *python.Node
	subject *python.Node // what is compared or looked up
	key     constant
	whole   bool       // the key is a list, a tuple or the like
	partial bool       // the key need only be part of the subject
	table   string     // the table's name, for a row
	peers   []constant // all the keys of the same list or table
	answers []constant // the constants that it leads to
}

// place is the same for picks that differ only in their key.
func (m *module) place(p pick) string { return p.node.QualifiedName() + " " + m.Source(p.subject) }

func (m *module) picks() []pick {
	var all []pick
	for n := range m.Root.All() {
		switch {
		case n.Is(python.Dict):
			all = append(all, m.rows(n)...)
		case n.Is(python.Subscript) && n.Attr("ctx") == "Store" && n.Child("value").Is(python.Name):
			all = append(all, m.row(n.Child("value"), n.Child("slice"), n.Assigned())...)
		case n.Is(python.MatchCase):
			keys := n.List("pattern")
			if keys[0].Is(python.MatchOr) {
				keys = keys[0].Children
			}
			all = append(all, m.picksOf(pick{node: keys[0], subject: n.Parent.Child("subject"), answers: m.answersIn(n)}, keys...)...)
		case n.Is(python.Compare):
			all = append(all, m.compared(n)...)
		case n.Is(python.Call):
			all = append(all, m.matched(n)...)
		}
	}
	return all
}

// picksOf returns a pick like the given one for each of the keys that is a constant.
func (m *module) picksOf(like pick, keys ...*python.Node) []pick {
	var found []pick
	var peers []constant
	for _, key := range keys {
		if like.key = m.constant(key); like.key != nil {
			like.whole = m.Value(key).Is(python.List, python.Tuple, python.Set, python.Dict, python.MatchSequence)
			found, peers = append(found, like), append(peers, like.key)
		}
	}
	for i := range found {
		found[i].peers = peers
	}
	return found
}

func (m *module) compared(n *python.Node) []pick {
	left, right, ops := n.Children[0], n.Children[1], n.Attr("ops")
	p := pick{node: n, subject: left, answers: m.answersTo(n)}
	switch members := m.Value(right); {
	case strings.ContainsAny(ops, "LG"):
		return m.narrowed(p)
	case strings.HasSuffix(ops, "In") && members.Is(python.List, python.Tuple, python.Set):
		return m.picksOf(p, members.Children...)
	case m.constant(left) != nil:
		p.subject, p.partial = right, strings.HasSuffix(ops, "In")
		return m.picksOf(p, left)
	case strings.HasSuffix(ops, "In"):
		return nil
	}
	return m.picksOf(p, right)
}

// narrowed reads an order that leaves room for one value: 28 < n < 30, or abs(x - 2.5) < 1e-9.
func (m *module) narrowed(p pick) []pick {
	operands := p.node.Children
	if gap := operands[0].Child("args"); operands[0].Child("func").Attr("id") == "abs" && gap.Attr("op") == "Sub" {
		p.subject = gap.Child("left")
		return m.picksOf(p, gap.Child("right"))
	}
	low, lowKnown := m.number(operands[0], python.DeepestAlias)
	high, highKnown := m.number(operands[len(operands)-1], python.DeepestAlias)
	if !lowKnown || !highKnown || high != low && (high-low != 2 || p.node.Attr("ops") != "Lt,Lt") {
		return nil
	}
	p.subject, p.key = operands[1], constant{{text: strconv.FormatFloat((low+high)/2, 'f', -1, 64)}}
	return []pick{p}
}

func (m *module) matched(call *python.Node) []pick {
	function, args := call.Child("func"), call.List("args")
	switch name := function.Attr("attr") + function.Attr("id"); {
	case name == "isclose" && len(args) >= 2:
		return m.picksOf(pick{node: call, subject: args[0], answers: m.answersTo(call)}, args[1])
	case function.Attr("attr") == "replace" && len(args) == 2:
		return m.picksOf(pick{node: call, subject: function.Child("value"), partial: true}, args[0])
	case function.Child("value").Attr("id") == "re" && len(args) >= 2:
		return m.alternatives(pick{node: call, subject: args[len(args)-1], partial: true}, args[0])
	case function.Is(python.Attribute) && (name == "startswith" || name == "endswith") && len(args) > 0:
		keys := args[:1]
		if several := m.Value(args[0]); several.Is(python.Tuple) {
			keys = several.Children
		}
		return m.picksOf(pick{node: call, subject: function.Child("value"), partial: true, answers: m.answersTo(call)}, keys...)
	}
	return nil
}

// alternatives returns a pick for each branch of a regular expression, read as plain text.
func (m *module) alternatives(like pick, pattern *python.Node) []pick {
	text, _ := m.text(pattern)
	var found []pick
	for branch := range strings.SplitSeq(strings.ReplaceAll(text, `\`, ""), "|") {
		like.key = constant{{strings.Trim(branch, "^$()"), true}}
		found = append(found, like)
	}
	return found
}

// answersTo returns the constants to which a condition leads. One that is returned is its own answer.
func (m *module) answersTo(condition *python.Node) []constant {
	for condition.Parent.Is(python.BoolOp, python.UnaryOp) {
		condition = condition.Parent
	}
	switch {
	case condition.Parent.Is(python.Return, python.Lambda):
		return []constant{{{text: "True"}}}
	case condition.Parent.Is(python.If, python.IfExp):
		return m.answersIn(condition.Parent)
	}
	return nil
}

func (m *module) answersIn(conditional *python.Node) []constant {
	var found []constant
	for _, n := range slices.Concat(conditional.List("body"), conditional.List("orelse")) {
		if n.Is(python.Return, python.Assign) {
			n = n.Child("value")
		}
		if answer := m.constant(n); answer != nil {
			found = append(found, answer)
		}
	}
	return found
}

func (m *module) rows(table *python.Node) []pick {
	name := table
	if table.Parent.Is(python.Assign, python.AnnAssign) {
		name = table.Parent.Children[0]
	}
	var found []pick
	var peers []constant
	values := table.List("values")
	for i, key := range table.List("keys") {
		found, peers = append(found, m.row(name, key, values[i])...), append(peers, m.constant(key))
	}
	for i := range found {
		found[i].peers = peers
	}
	return found
}

// row gives nothing for a record that is only returned or passed on, such as {"total": 0}.
func (m *module) row(table, key, value *python.Node) []pick {
	answer, subject := m.constant(value), lookupIn(table)
	if answer == nil && subject == nil {
		return nil
	}
	if subject == nil {
		subject = m.lookups()[nameOfValue(table)]
	}
	if subject == nil {
		return nil
	}
	return m.picksOf(pick{node: key, subject: subject, table: "{" + nameOfValue(table), answers: []constant{answer}}, key)
}

// findLookups returns, by a table's name, an expression that is looked up in it.
func (m *module) findLookups() map[string]*python.Node {
	lookups := map[string]*python.Node{}
	for n := range m.Root.All() {
		if key := lookupIn(n); key != nil && n.Is(python.Name, python.Attribute) && m.constant(key) == nil {
			lookups[nameOfValue(n)] = key
		}
	}
	return lookups
}

// lookupIn returns the key in table[key] or table.get(key), or nil.
func lookupIn(table *python.Node) *python.Node {
	switch parent := table.Parent; {
	case table.Field != "value":
	case parent.Is(python.Subscript) && parent.Attr("ctx") == "Load":
		return parent.Child("slice")
	case parent.Attr("attr") == "get" && parent.Field == "func":
		return parent.Parent.Child("args")
	}
	return nil
}
