package template

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/failure"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
)

// correctImport mends the name of a module, or of something in it, that cannot be imported.
func correctImport(s site) {
	if s.node = s.statement; !s.statement.Is(python.Import, python.ImportFrom) {
		return
	}
	for _, name := range s.clues.Missing {
		if hasWord(s.Source(s.statement), name) {
			s.respell(name, slices.Concat(s.project.vocabulary(), slices.Concat(standardNames...), standardModules), s.Root)
		}
	}
}

func addImport(s site) {
	if !s.clues.Raise("NameError") {
		return
	}
	for _, n := range s.statement.OwnNodes() {
		name := n.Attr("id")
		if !s.clues.Lack(name) {
			continue
		}
		if splice, ok := s.importOf(name); ok {
			s.offer("add the missing import", splice)
		}
		if slices.Contains(standardModules, name) {
			s.offer("add the missing import", s.importLine("import "+name), when(!n.Parent.Is(python.Attribute), "import/bare-module"))
		}
	}
	for _, name := range s.clues.Missing { // as the name may be in an annotation
		if splice, ok := s.importOf(name); ok && s.crashedHere() {
			s.offer("add the missing import", splice, is("import/unseen"))
		}
	}
}

// importOf imports a name from the project or, failing that, from the standard library.
func (s site) importOf(name string) (Splice, bool) {
	if s.clues.Lack(name) || slices.ContainsFunc(s.clues.Expected, func(w failure.Expected) bool { return w.Class == name }) {
		if home := s.project.homeOf(name); home != "" && home != s.Path {
			return s.importFrom(s.moduleName(home), name), true
		}
	}
	for _, group := range standardNames {
		if slices.Contains(group[1:], name) {
			return s.importFrom(group[0], name), true
		}
	}
	return Splice{}, false
}

// homeOf returns the file that defines a name at its top level, or "".
func (p *Project) homeOf(name string) string {
	if home, known := p.homes[name]; known {
		return home
	}
	p.homes[name] = ""
	defines := regexp.MustCompile(`(?m)^(?:(?:async )?def |class )` + regexp.QuoteMeta(name) + `\b|^` + regexp.QuoteMeta(name) + ` *[:=]`)
	for file, source := range p.sources {
		if strings.Contains(source, name) && defines.MatchString(source) {
			p.homes[name] = file
			break
		}
	}
	return p.homes[name]
}

// moduleName spells another file of the project as this one would import it.
func (m *module) moduleName(file string) string {
	file = strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "/__init__")
	relative := slices.ContainsFunc(m.Root.Children, func(n *python.Node) bool { return n.Is(python.ImportFrom) && n.Attr("level") != "0" })
	if rest, ok := strings.CutPrefix(file, path.Dir(m.Path)+"/"); ok && (relative || strings.HasPrefix(file, "src/")) {
		return "." + strings.ReplaceAll(rest, "/", ".")
	}
	return strings.ReplaceAll(strings.TrimPrefix(file, "src/"), "/", ".")
}

// importFrom extends the file's import from a module, or adds one.
func (m *module) importFrom(from, name string) Splice {
	for _, n := range m.Root.Children {
		if n.Is(python.ImportFrom) && strings.HasPrefix(m.Source(n), "from "+from+" import") && n.Line == n.EndLine && !strings.ContainsAny(m.Source(n), "*(") {
			return insert(n.End, ", "+name)
		}
	}
	return m.importLine("from " + from + " import " + name)
}

// importLine adds an import among those at the top of the file, in order if they are in order.
func (m *module) importLine(code string) Splice {
	var last *python.Node
	for _, n := range m.Root.Children {
		isImport := n.Is(python.Import, python.ImportFrom)
		switch {
		case isDocstring(n), n.Attr("module") == "__future__":
		case isImport && !strings.HasPrefix(code, "from .") && importOrder(code) < importOrder(m.Source(n)):
			return insert(patch.LineStart(m.Text, n.Start), code+"\n")
		case isImport:
			last = n
		case last != nil:
			return m.after(last, code)
		default:
			return m.before(n, code+"\n"+onlyIf(isCompound(n), "\n"))
		}
	}
	return insert(0, code+"\n")
}

func importOrder(code string) string {
	return strings.NewReplacer("import ", "0", "from .", "2", "from ", "1").Replace(code)
}
