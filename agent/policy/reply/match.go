package reply

import (
	"slices"
	"strings"

	"patchpilot/tools/python"
)

// site is a statement of a project file.
type site struct {
	file *python.Outline
	*python.Statement
}

func (s site) within(targets []Target) bool {
	return slices.ContainsFunc(targets, func(t Target) bool {
		return t.Path == s.file.Path && t.First <= s.Line() && s.Line() <= t.Last
	})
}

func (t Task) shows(s site) bool { return s.within(t.Suspects) || s.within(t.Related) }

// counterpart finds the statement of the project that a top-level statement of a reply stands for.
func (t Task) counterpart(written *python.Statement, named string) (site, bool) {
	files := t.files(named)
	if written.IsDefinition() {
		files = t.files(append([]string{named}, t.importedFrom(files, written.Name())...)...)
	}
	var sites []site
	for _, file := range files {
		for statement := range file.Root.Below() {
			if candidate := (site{file, statement}); t.fits(written, candidate, named) {
				sites = append(sites, candidate)
			}
		}
	}
	return t.likeliest(written, sites, named)
}

func (t Task) fits(written *python.Statement, candidate site, named string) bool {
	if written.Name() == "" {
		// With no name to go by, only a suspect may be replaced.
		return candidate.within(t.Suspects) && !candidate.Owner().IsFunction() && sameSort(written, candidate.Statement)
	}
	if !sameName(written, candidate.Statement) {
		return false
	}
	owner, shown := candidate.Owner(), t.shows(candidate)
	switch {
	case !written.IsDefinition():
		return owner.Parent == nil && !guarded(candidate.Statement) || owner.IsClass() && shown
	case written.TakesSelf():
		return owner.IsClass() || candidate.TakesSelf()
	}
	return shown || owner.Parent == nil || candidate.file.Path == named && !candidate.TakesSelf()
}

func sameName(a, b *python.Statement) bool {
	return a.Name() == b.Name() && a.IsFunction() == b.IsFunction() && a.IsClass() == b.IsClass()
}

// sameSort reports whether one statement without a name could be a correction of another.
func sameSort(written, old *python.Statement) bool {
	if !written.IsImport() {
		return written.Keyword() == old.Keyword() && isMainGuard(written) == isMainGuard(old)
	}
	return slices.ContainsFunc(written.Imports(), func(i python.ImportItem) bool {
		return slices.ContainsFunc(old.Imports(), func(o python.ImportItem) bool { return o.Name() == i.Name() || o.From != "" && o.From == i.From })
	})
}

func isMainGuard(s *python.Statement) bool {
	return s.Keyword() == "if" && slices.Contains(s.Tokens, "__name__")
}

func guarded(s *python.Statement) bool { return s != nil && (isMainGuard(s) || guarded(s.Parent)) }

// likeliest chooses among namesakes: methods of different classes, overloads, a getter and its setter.
func (t Task) likeliest(written *python.Statement, sites []site, named string) (best site, found bool) {
	highest := -1.0
	for _, candidate := range sites {
		score := likeness(written.Whole(), candidate.Whole())
		if candidate.file.Path == named {
			score += 0.5
		}
		if candidate.within(t.Suspects) {
			score += 0.25
		}
		if score > highest {
			best, highest = candidate, score
		}
	}
	return best, len(sites) > 0
}

// likeness is the share of neighbouring pairs of tokens that two runs of statements have in common.
func likeness(a, b []*python.Statement) float64 {
	counts, shared, total := map[[2]string]int{}, 0, 1
	for side, statements := range [][]*python.Statement{a, b} {
		for _, statement := range statements {
			previous := ""
			for _, token := range statement.Tokens {
				pair := [2]string{previous, token}
				if side == 0 {
					counts[pair]++
				} else if counts[pair]--; counts[pair] >= 0 {
					shared++
				}
				previous, total = token, total+1
			}
		}
	}
	return 2 * float64(shared) / float64(total)
}

// importedFrom returns the project's files from which some files import a name.
func (t Task) importedFrom(files []*python.Outline, name string) []string {
	var paths []string
	for _, file := range files {
		for _, statement := range file.Root.Members() {
			for _, imported := range statement.Imports() {
				if imported.From != "" && imported.Name() == name {
					paths = append(paths, t.resolve(strings.ReplaceAll(strings.TrimLeft(imported.From, "."), ".", "/")+".py"))
				}
			}
		}
	}
	return paths
}
