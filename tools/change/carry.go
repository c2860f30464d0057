package change

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

const (
	mostRenames = 12
	mostFiles   = 40 // that mention one name
)

// spot is a piece of a file's text, and what is to stand there.
type spot struct {
	path       string
	file       *python.File
	node       *python.Node
	start, end int
	text       string
}

// carry takes each rename and each new argument to the places that the change missed.
func (g *generator) carry(ctx context.Context) {
	for _, r := range g.renames[:min(len(g.renames), mostRenames)] {
		g.carryRename(ctx, r)
	}
	for _, s := range g.signatures() {
		g.carryArguments(ctx, s)
	}
}

// mentions yields the nodes of the editable modules that have a name somewhere.
func (g *generator) mentions(ctx context.Context, name string, visit func(spot)) {
	seen := 0
	for _, path := range g.code.Files() {
		if !strings.HasSuffix(path, ".py") || seen == mostFiles {
			continue
		}
		if data, _ := g.code.Read(path); !strings.Contains(string(data), name) || g.code.Workspace.CanEdit(path) != nil {
			continue
		}
		if file, err := g.code.File(ctx, path); err == nil {
			seen++
			for n := range file.Root.All() {
				visit(spot{path: path, file: file, node: n})
			}
		}
	}
}

func (g *generator) isSuspect(s spot) bool {
	statement := s.file.Root.StatementAt(s.node.Line)
	return g.suspects[domain.Place{Path: s.path, Line: s.node.Line}] || statement != nil && g.suspects[domain.Place{Path: s.path, Line: statement.Line}]
}

// carryRename renames all that is left of a name if that completes the rename of a definition, and
// otherwise what is left of it in a suspect function or on a suspect line.
func (g *generator) carryRename(ctx context.Context, r rename) {
	const template, idea = "carry-rename", "carry a rename to where it was missed"
	var spots []spot
	oldDefined, newDefined := 0, 0
	g.mentions(ctx, r.to, func(s spot) {
		if s.node.NameAt(s.file, r.to) >= 0 && definesOuter(s.node) {
			newDefined++
		}
	})
	g.mentions(ctx, r.from, func(s spot) {
		if s.start = s.node.NameAt(s.file, r.from); s.start >= 0 {
			s.end, s.text = s.start+len(r.from), r.to
			if spots = append(spots, s); definesOuter(s.node) {
				oldDefined++
			}
		}
	})
	if (oldDefined == 0) != (newDefined == 0) {
		// A variable of some function may have the same name by chance.
		outer := slices.DeleteFunc(slices.Clone(spots), func(s spot) bool {
			return s.node.Is(python.Arg, python.Keyword) || s.node.Is(python.Name) && s.node.EnclosingFunction().Binds(r.from)
		})
		g.offer(template, idea, editsAt(outer), rank.Is("carry-rename/everywhere"))
	}
	done := map[*python.Node]bool{}
	for _, s := range spots {
		if !g.isSuspect(s) && !s.node.IsFunction() && !s.node.Is(python.Arg) {
			continue
		}
		g.offer(template, idea, editsAt([]spot{s}), rank.Is("carry/one-place"))
		if function := s.node.EnclosingFunction(); function != nil && !done[function] {
			done[function] = true
			g.offer(template, idea, editsAt(slices.DeleteFunc(slices.Clone(spots), func(other spot) bool { return other.node.EnclosingFunction() != function })))
		}
	}
}

// definesOuter reports whether a node defines a name that other functions can use.
func definesOuter(n *python.Node) bool {
	return n.IsFunction() || n.Is(python.ClassDef) || n.Attr("ctx") == "Store" && (n.Is(python.Attribute) || n.EnclosingFunction() == nil)
}

// signature is a def whose parameters the change alters.
type signature struct {
	callee   string // a class's name, for __init__
	old, new []string
}

func (c *Change) signatures() []signature {
	var found []signature
	for _, path := range slices.Sorted(maps.Keys(c.old)) {
		for _, d := range python.Diff(c.old[path].Root, c.now[path].Root) {
			for _, n := range slices.Concat(d.Old, d.New) {
				if !n.Is(python.Arg) || !n.Parent.Parent.IsFunction() {
					continue
				}
				was, is := namesake(n.Parent.Parent, c.old[path].Root), namesake(n.Parent.Parent, c.now[path].Root)
				s := signature{is.Attr("name"), parameterNames(was), parameterNames(is)}
				if s.callee == "__init__" {
					s.callee = is.Parent.Attr("name")
				}
				if was != nil && is != nil && !slices.ContainsFunc(found, func(known signature) bool { return known.callee == s.callee }) {
					found = append(found, s)
				}
			}
		}
	}
	return found
}

func parameterNames(function *python.Node) (names []string) {
	for _, parameter := range function.Parameters() {
		if name := parameter.Attr("arg"); name != "self" && name != "cls" {
			names = append(names, name)
		}
	}
	return names
}

// carryArguments makes the calls that the change left alone fit a new signature. A new parameter gets
// what the changed calls give it, or a variable or an attribute of its name.
func (g *generator) carryArguments(ctx context.Context, s signature) {
	const template, idea = "carry-argument", "carry a new signature to a call that was missed"
	var missed []spot
	examples := map[string][]string{}
	g.mentions(ctx, s.callee, func(call spot) {
		switch {
		case !call.node.Is(python.Call) || call.node.LastName() != s.callee:
		case g.isChanged(call):
			for name, value := range argumentsOf(call, s.new) {
				examples[name] = append(examples[name], value)
			}
		default:
			missed = append(missed, call)
		}
	})
	for choice := range 4 {
		var all []spot
		for _, call := range missed {
			values := argumentsOf(call, s.old)
			for _, name := range s.new {
				if options := slices.Concat(examples[name], []string{name, "self." + name, "self._" + name}); !slices.Contains(s.old, name) {
					values[name] = options[min(choice, len(options)-1)]
				}
			}
			call.start, call.end, call.text = call.node.Child("func").End, call.node.End, spellArguments(call.node, s, values)
			if all = append(all, call); g.isSuspect(call) {
				g.offer(template, idea, editsAt([]spot{call}), rank.Is("carry/one-place"), distance(choice))
			}
		}
		// A value may be out of reach at a call that no test makes, so only tested calls are changed together.
		if all = slices.DeleteFunc(all, func(call spot) bool { return !g.isSuspect(call) }); len(all) > 1 {
			g.offer(template, idea, editsAt(all), distance(choice))
		}
	}
}

func (g *generator) isChanged(s spot) bool {
	return slices.ContainsFunc(g.added, func(l line) bool {
		return l.hunk.Path == s.path && s.node.Line <= l.place().Line && l.place().Line <= s.node.EndLine
	})
}

// argumentsOf returns the text of what a call gives each parameter.
func argumentsOf(call spot, parameters []string) map[string]string {
	values := map[string]string{}
	for i, argument := range call.node.List("args") {
		if i < len(parameters) {
			values[parameters[i]] = call.file.Source(argument)
		}
	}
	for _, keyword := range call.node.List("keywords") {
		values[keyword.Attr("arg")] = call.file.Source(keyword.Child("value"))
	}
	return values
}

// spellArguments passes values by position for as long as it can, unless the call named them.
func spellArguments(call *python.Node, s signature, values map[string]string) string {
	var arguments []string
	named := false
	for _, name := range s.new {
		value, given := values[name]
		named = named || !given || slices.ContainsFunc(call.List("keywords"), func(k *python.Node) bool { return k.Attr("arg") == name })
		if given && named {
			arguments = append(arguments, name+"="+value)
		} else if given {
			arguments = append(arguments, value)
		}
	}
	if rest, given := values[""]; given {
		arguments = append(arguments, "**"+rest)
	}
	return "(" + strings.Join(arguments, ", ") + ")"
}

// editsAt spells spots as edits. Of two that overlap, the outer one is made.
func editsAt(spots []spot) (edits []domain.Edit) {
	for _, inFile := range lo.PartitionBy(spots, func(s spot) string { return s.path }) {
		slices.SortStableFunc(inFile, func(a, b spot) int { return a.start - b.start })
		var splices []patch.Splice
		for _, s := range inFile {
			if len(splices) == 0 || splices[len(splices)-1].End <= s.start {
				splices = append(splices, patch.Splice{Start: s.start, End: s.end, Text: s.text})
			}
		}
		edits = append(edits, patch.LineEdits(inFile[0].path, inFile[0].file.Text, splices)...)
	}
	return edits
}
