package locate

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

const (
	longestSmall  = 8 // lines
	mostBulkLines = 100
	deepestData   = 3
)

// dependencies follows names back to their definitions.
type dependencies struct {
	files   *files
	visited []*python.Module // by the test
	inputs  []string         // the words of its strings
	best    map[python.Definition]suspect
}

// scoreWhatIsRead suspects the tables, constants and patterns that suspect lines read, and the
// functions that made them at import. No test runs those lines, so coverage cannot.
func (t *testRanking) scoreWhatIsRead() {
	places, top, read := t.found.sorted(), t.found.top(), rank.Is("line/read")
	deps := dependencies{files: t.files, inputs: python.NameWords(strings.Join(lo.Keys(t.clues.Inputs), " ")), best: map[python.Definition]suspect{}}
	deps.visited = lo.UniqMap(places, func(place domain.Place, _ int) *python.Module { return t.files.Module(place.Path) })
	for _, place := range places {
		module, found := t.files.Module(place.Path), t.found[place].with(read)
		for _, n := range t.files.readsOn(module, place.Line) {
			deps.follow(module, n, found, 0)
		}
	}
	for n := range t.clues.Statement.All() {
		if n.IsRead() {
			deps.follow(t.clues.Module, n, top.with(read), 0)
		}
	}
	for d, found := range deps.best {
		t.scoreDefinition(d, found, top)
	}
}

func (deps *dependencies) follow(from *python.Module, read *python.Node, found suspect, depth int) {
	// A function that a test calls is judged by its coverage; one that made data or decorates is not.
	atImport := depth > 0 || read.Field == "decorator_list" || read.Parent.Field == "decorator_list"
	if isReflected(read) && depth < deepestData {
		if module := deps.files.ModuleNamed(from, read.DottedName()); module != nil {
			deps.followMembers(module, module.Root, found, depth)
		} else if name := read.Attr("id"); name == "self" || name == "cls" {
			deps.followMembers(from, read.Enclosing(python.ClassDef), found, depth)
		}
	}
	for _, d := range deps.files.Resolve(from, read, deps.visited) {
		if d.Node.Is(python.ClassDef) && depth < deepestData && (isReflected(read) || depth > 0 && read.Parent.Is(python.Dict, python.List, python.Tuple)) {
			deps.followMembers(d.Module, d.Node, found, depth)
		}
		if found.score <= deps.best[d].score || d.Node.Is(python.ClassDef) || d.Node.IsFunction() && !atImport || !deps.files.canEdit(d.Module.Path) {
			continue
		}
		deps.suspect(d, found, depth)
	}
}

// suspect notes a definition, and follows what it is made from.
func (deps *dependencies) suspect(d python.Definition, found suspect, depth int) {
	deps.best[d] = found
	if depth == deepestData || d.Node.IsFunction() {
		return
	}
	input := found.with(rank.Is("line/input-of-data"))
	for n := range d.Node.All() {
		if n.IsRead() {
			deps.follow(d.Module, n, input, depth+1)
		}
	}
}

// isReflected reports whether the members of a value are read by a name that is computed.
func isReflected(n *python.Node) bool {
	callee := n.Parent.Child("func").Attr("id")
	return n == n.Parent.Child("args") && (callee == "getattr" || callee == "vars") || n.Parent.Attr("attr") == "__dict__"
}

// followMembers suspects all the data of a class or a module, since the source does not say which
// is read. Members that are named like the test's input come first.
func (deps *dependencies) followMembers(module *python.Module, owner *python.Node, reader suspect, depth int) {
	for _, member := range owner.List("body") {
		names := member.BoundNames()
		if !member.Is(python.Assign, python.AnnAssign) || len(names) == 0 || !deps.files.canEdit(module.Path) {
			continue
		}
		named := python.WordOverlap(owner.Attr("name")+" "+names[0], deps.inputs) > 0
		found := reader.with(rank.Is("line/by-computed-name"), rank.When(!named, "line/unlike-input"))
		if d := (python.Definition{Module: module, Node: member}); found.score > deps.best[d].score {
			deps.suspect(d, found, depth+1)
		}
	}
}

// scoreDefinition keeps a table, and an entry that the test mentions, near the top: that many tests
// read a table does not clear it, since each needs other entries.
func (t *testRanking) scoreDefinition(d python.Definition, reader, top suspect) {
	why := "data that a suspect line reads"
	if d.Node.IsFunction() {
		why = "ran at import to make what a suspect line uses"
	}
	lines := strings.Split(d.Module.Source(d.Node), "\n")
	table := len(lines) > longestSmall && !d.Node.IsFunction()
	bulk := 0
	for i, text := range lines {
		place, found := lineOf(d.Module, d.Node.Line+i), reader.derive(why)
		switch text = strings.TrimSpace(text); {
		case d.Node.IsFunction() && (i == 0 || !t.coverage.AtImport(place)), len(text) < 3, text[0] == '#':
			continue
		case table && i == 0:
			found = likelier(found, top.derive(why, rank.Is("line/table")))
		case table && t.holdsInput(text):
			found = likelier(found, top.with(rank.Is("line/entry-in-test"))).derive("an entry like the test's input, in " + why)
		case table:
			if bulk++; bulk > mostBulkLines {
				continue
			}
			found = found.with(rank.Is("line/other-entry"))
		}
		t.found.raise(place, found)
	}
}

// holdsInput reports whether a line holds a string that is one of the test's, or a word of one.
func (t *testRanking) holdsInput(line string) bool {
	return slices.ContainsFunc(python.StringLiteral.FindAllString(line, -1), func(literal string) bool {
		return len(literal) > 2 && t.clues.Inputs[strings.ToLower(literal[1:len(literal)-1])]
	})
}
