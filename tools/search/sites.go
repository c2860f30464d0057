package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"patchpilot/tools/report"
	"patchpilot/tools/search/template"
	"patchpilot/tools/syntax"
)

const (
	mostFiles = 16

	// Code that runs at import costs an import for each candidate, so its fixes wait for likelier ones.
	importDelay = 5

	// How much of a line's suspicion passes to other statements.
	toBranch   = 0.8 // a condition that led to it
	toFunction = 0.3 // any other suspect of its function
	toHeader   = 0.7 // the def around it
	toSetUp    = 0.8 // a function that ran at import and touched a global that it reads
	toSkipped  = 0.5 // the end of a block that it skips
)

var functions = []string{"FunctionDef", "AsyncFunctionDef"}

// site is a statement at which fixes are tried.
type site struct {
	report.Place
	statement *syntax.Node // nil in a file that does not compile
	delay     float64      // divides the score of its candidates in the order of the search
	weight    float64      // up to 1
	skipped   bool         // no failing test ran it, so only moving it can help
	failing   []string     // once needed: the tests that a fix here must begin with
}

// siteList gathers the statements on suspect lines, and those that they depend on.
type siteList struct {
	paths []string
	sites []*site
	index map[*syntax.Node]*site
}

func (r *run) sitesOn(ctx context.Context, d *draft, lines []suspicion) *siteList {
	list := &siteList{index: map[*syntax.Node]*site{}}
	for _, line := range lines {
		known := slices.Contains(list.paths, line.Path)
		if !known && (len(list.paths) == mostFiles || !r.mayEdit(line.Path) || d.file(ctx, line.Path) == nil) {
			continue
		}
		file := d.files[line.Path]
		if !known {
			list.paths = append(list.paths, line.Path)
		}
		if file.Err == nil {
			for _, statement := range template.StatementsOn(file.Root, line.Line) {
				list.add(line.Path, statement, line.weight, false)
			}
		} else if !known {
			list.sites = append(list.sites, &site{Place: report.Place{Path: line.Path, Line: file.Err.Line}, weight: 1})
		}
	}
	list.addRelated()
	ranAtImport := func(place report.Place) bool { return d.base == nil && r.coverage.AtImport(place) }
	for _, path := range list.paths {
		list.addSetUp(path, d.files[path], ranAtImport)
	}
	list.sort(ranAtImport)
	return list
}

func (l *siteList) sort(ranAtImport func(report.Place) bool) {
	for _, s := range l.sites {
		s.delay = 1
		if s.statement != nil && (s.statement.Enclosing(functions...) == nil || ranAtImport(s.Place)) {
			s.delay = importDelay
		}
	}
	slices.SortStableFunc(l.sites, func(a, b *site) int { return cmp.Compare(b.weight/b.delay, a.weight/a.delay) })
}

func (l *siteList) add(path string, statement *syntax.Node, weight float64, skipped bool) {
	switch known := l.index[statement]; {
	case statement == nil, isAssertionHelper(statement):
	case known == nil:
		l.index[statement] = &site{Place: report.Place{Path: path, Line: statement.Line}, statement: statement, weight: weight, skipped: skipped}
		l.sites = append(l.sites, l.index[statement])
	case !skipped:
		known.weight = max(known.weight, weight)
	}
}

// isAssertionHelper reports whether a statement is part of a function such as raises or assert_close.
// Some packages ship those for their tests, and to change one would mend nothing.
func isAssertionHelper(statement *syntax.Node) bool {
	name := statement.Enclosing(functions...).Attr("name")
	return name == "raises" || strings.HasPrefix(name, "assert_")
}

func (l *siteList) addRelated() {
	for _, s := range slices.Clone(l.sites) {
		if s.statement == nil {
			continue
		}
		l.add(s.Path, s.statement.Enclosing(functions...), s.weight*toHeader, false)
		for up, weight := s.statement.Parent, s.weight*toBranch; up.Is("If", "While"); up, weight = up.Parent, weight*toBranch {
			l.add(s.Path, up, weight, false)
		}
		if s.statement.Is("If", "For", "While", "Try") {
			l.add(s.Path, s.statement.Children[len(s.statement.Children)-1], s.weight*toSkipped, true)
		}
	}
}

// addSetUp adds the functions that filled, at import, a global that a suspect statement reads.
func (l *siteList) addSetUp(path string, file *syntax.File, ranAtImport func(report.Place) bool) {
	read := map[string]float64{}
	for _, s := range l.sites {
		if s.Path == path && s.statement.Is("Assign", "AnnAssign") && s.statement.Parent.Is("Module") {
			read[s.statement.Children[0].Attr("id")] = s.weight
		}
	}
	delete(read, "")
	for _, function := range file.Root.List("body") {
		if len(read) == 0 || !function.IsFunction() {
			continue
		}
		weight := 0.0
		for n := range function.All() {
			weight = max(weight, read[n.Attr("id")])
		}
		for n := range function.All() {
			if weight > 0 && n != function && template.IsStatement(n) && ranAtImport(report.Place{Path: path, Line: n.Line}) {
				l.add(path, n, weight*toSetUp, false)
			}
		}
	}
}
