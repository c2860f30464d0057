package search

import (
	"cmp"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

const (
	mostFiles = 16

	// Code that runs only at import costs an import for each candidate, so its fixes wait for likelier ones.
	importDelay = 5
)

// site is a statement at which fixes are tried.
type site struct {
	domain.Place
	statement *python.Node // nil in a file that does not compile
	features  rank.Features
	score     float64  // of those, up to 1
	delay     float64  // divides the score of its candidates in the order of the search
	reached   bool     // a failing test runs it, in a function; so an edit shows there without a new import
	skipped   bool     // no failing test ran it, so only moving it can help
	failing   []string // once needed: the tests that a fix here must begin with
}

// siteList gathers the statements on suspect lines, and those that they depend on.
type siteList struct {
	ranker  *rank.Ranker
	modules []*python.Module
	sites   []*site
	index   map[*python.Node]*site
}

func (r *run) sitesOn(v *variant, lines []suspicion) *siteList {
	list := &siteList{ranker: r.ranker, index: map[*python.Node]*site{}}
	for _, line := range lines {
		known := slices.ContainsFunc(list.modules, func(m *python.Module) bool { return m.Path == line.Path })
		if !known && (len(list.modules) == mostFiles || !r.mayEdit(line.Path) || v.Module(line.Path) == nil) {
			continue
		}
		module := v.Module(line.Path)
		if !known {
			list.modules = append(list.modules, module)
		}
		if module.Err == nil {
			for _, statement := range module.Root.StatementsOn(line.Line) {
				list.add(line.Path, statement, line.features, false)
			}
		} else if !known {
			list.sites = append(list.sites, &site{Place: domain.Place{Path: line.Path, Line: module.Err.Line}, score: 1})
		}
	}
	list.addRelated()
	ranAtImport := func(place domain.Place) bool { return v.base == nil && r.coverage.AtImport(place) }
	for _, module := range list.modules {
		list.addSetUp(module, ranAtImport)
	}
	for _, s := range list.sites {
		s.reached = s.statement != nil && s.statement.EnclosingFunction() != nil &&
			(v.base != nil || r.suite.anyReaches(r.suite.failing, extent{s.Path, s.Line, s.statement.EndLine}))
	}
	list.sort(ranAtImport)
	return list
}

func (l *siteList) sort(ranAtImport func(domain.Place) bool) {
	for _, s := range l.sites {
		s.delay = 1
		if s.statement != nil && (s.statement.EnclosingFunction() == nil || ranAtImport(s.Place) && !s.reached) {
			s.delay = importDelay
		}
	}
	slices.SortStableFunc(l.sites, func(a, b *site) int { return cmp.Compare(b.score/b.delay, a.score/a.delay) })
}

func (l *siteList) add(path string, statement *python.Node, features rank.Features, skipped bool) {
	switch known, score := l.index[statement], l.ranker.Score(features); {
	case statement == nil, isAssertionHelper(statement):
	case known == nil:
		place := domain.Place{Path: path, Line: statement.Line}
		l.index[statement] = &site{Place: place, statement: statement, features: features, score: score, skipped: skipped}
		l.sites = append(l.sites, l.index[statement])
	case !skipped && score > known.score:
		known.features, known.score = features, score
	}
}

// isAssertionHelper reports whether a statement is part of a function such as assert_close.
// Some packages ship those for their tests, and to change one would mend nothing.
func isAssertionHelper(statement *python.Node) bool {
	return strings.HasPrefix(statement.EnclosingFunction().Attr("name"), "assert_")
}

// addRelated adds, for each statement, the def around it, the conditions that led to it, and the end of its block.
func (l *siteList) addRelated() {
	for _, s := range slices.Clone(l.sites) {
		if s.statement == nil {
			continue
		}
		l.add(s.Path, s.statement.EnclosingFunction(), s.features.Plus(rank.Is("site/header")), false)
		for up, levels := s.statement.Parent, 1.0; up.Is(python.If, python.While); up, levels = up.Parent, levels+1 {
			l.add(s.Path, up, s.features.Plus(rank.Value("site/branches-up", levels)), false)
		}
		if s.statement.Is(python.If, python.For, python.While, python.Try) {
			l.add(s.Path, s.statement.Children[len(s.statement.Children)-1], s.features.Plus(rank.Is("site/skipped")), true)
		}
	}
}

// addSetUp adds the functions that filled, at import, a global that a suspect statement reads.
func (l *siteList) addSetUp(module *python.Module, ranAtImport func(domain.Place) bool) {
	for _, global := range slices.Clone(l.sites) {
		if global.Path != module.Path || !global.statement.Is(python.Assign, python.AnnAssign) || !global.statement.Parent.Is(python.ModuleRoot) {
			continue
		}
		name := global.statement.Children[0].Attr("id")
		for _, function := range module.Root.List("body") {
			if name == "" || !function.IsFunction() || !function.Has(func(n *python.Node) bool { return n.Attr("id") == name }) {
				continue
			}
			for n := range function.All() {
				if n != function && n.IsStatement() && ranAtImport(domain.Place{Path: module.Path, Line: n.Line}) {
					l.add(module.Path, n, global.features.Plus(rank.Is("site/set-up")), false)
				}
			}
		}
	}
}
