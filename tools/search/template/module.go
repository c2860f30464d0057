package template

import (
	"cmp"
	"slices"
	"strings"

	"patchpilot/tools/patch"
	"patchpilot/tools/python"
)

// module is one file, with its habits and what it defines.
type module struct {
	*python.Module
	quote string // the quote that most of its strings use
	step  string // one level of indentation

	imported    []string
	aliases     []*python.Node            // of its imports, at any depth
	definitions []*python.Node            // every def and class, at any depth
	named       map[string]*python.Node   // the first of each name
	texts       []*python.Node            // its strings, docstrings aside
	attributes  map[string][]string       // by the text of an owner, the attributes taken from it
	reads       map[string]int            // how often each name or attribute is read
	uses        map[string][]*python.Node // of each variable and self.x
	scopes      map[*python.Node]*scope
	members     map[*python.Node][]string // of classes, once needed
	empties     []term                    // once needed
	bySource    map[string][]*python.Node // once needed, for clones
}

func newModule(file *python.Module) *module {
	m := &module{
		Module: file, quote: `"`,
		attributes: map[string][]string{}, reads: map[string]int{}, scopes: map[*python.Node]*scope{},
		uses: map[string][]*python.Node{}, members: map[*python.Node][]string{}, named: map[string]*python.Node{},
	}
	singles := 0
	for n := range file.Root.All() {
		m.note(n)
		if isString(n) && !n.Parent.Is(python.Expr, python.JoinedStr) {
			singles += map[byte]int{'\'': 1, '"': -1}[file.Text[n.End-1]]
			m.texts = append(m.texts, n)
		}
	}
	if singles > 0 {
		m.quote = "'"
	}
	if m.step == "" {
		m.step = "    "
	}
	return m
}

func (m *module) note(n *python.Node) {
	if n.Attr("ctx") == "Load" {
		m.reads[n.LastName()]++
	}
	if n.Is(python.Name) || isReceiver(n.Child("value")) && n.Is(python.Attribute) {
		m.uses[n.DottedName()] = append(m.uses[n.DottedName()], n)
	}
	switch {
	case n.Is(python.Attribute):
		owner := n.Child("value").LastName()
		m.attributes[owner] = appendNew(m.attributes[owner], n.Attr("attr"))
	case n.Is(python.Alias):
		m.imported, m.aliases = appendNew(m.imported, n.BoundNames()[0]), append(m.aliases, n)
	case n.IsFunction(), n.Is(python.ClassDef):
		m.definitions = append(m.definitions, n)
		m.named[n.Attr("name")] = cmp.Or(m.named[n.Attr("name")], n)
		if m.step == "" {
			m.step = strings.TrimPrefix(m.indent(n.Child("body")), m.indent(n))
		}
	}
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// idleImports lists a few names that are imported and never read, and so may have lost their use.
func (m *module) idleImports() []string {
	const most = 3 // more are there for other modules to import
	idle := slices.DeleteFunc(slices.Clone(m.imported), func(name string) bool { return m.reads[name] > 0 || name == "annotations" || name == "*" })
	if len(idle) > most {
		return nil
	}
	return idle
}

// knows reports whether a name is imported or defined in the module, or built in.
func (m *module) knows(name string) bool {
	return slices.Contains(m.imported, name) || m.named[name] != nil || slices.Contains(builtins, name)
}

func (m *module) indent(n *python.Node) string {
	return patch.Indent(m.Text[patch.LineStart(m.Text, n.Start):])
}

// standsAlone reports whether a statement has its lines to itself. An elif does not count.
func (m *module) standsAlone(n *python.Node) bool {
	before := m.Text[patch.LineStart(m.Text, n.Start):n.Start]
	after := strings.TrimSpace(m.Text[n.End:patch.LineEnd(m.Text, n.End)])
	return strings.TrimSpace(before) == "" && (after == "" || after[0] == '#') && !n.Is(python.ExceptHandler) && !m.isElif(n)
}

func (m *module) isElif(n *python.Node) bool {
	return n.Is(python.If) && strings.HasPrefix(m.Source(n), "elif")
}

// lines returns the span of a statement's lines, with its decorators and the comments just above it
// and without the last \n.
func (m *module) lines(n *python.Node) Splice {
	start := n.Start
	if decorator := n.Child("decorator_list"); decorator != nil {
		start = decorator.Start
	}
	start = patch.LineStart(m.Text, start)
	for start > 0 {
		above := patch.LineStart(m.Text, start-1)
		if above == 0 || !strings.HasPrefix(m.Text[above:], m.indent(n)+"#") {
			break
		}
		start = above
	}
	end := patch.LineEnd(m.Text, n.End)
	return replacing(start, end, m.Text[start:end])
}

// before inserts code, which is written from column 0 with a tab for each level, above a statement.
func (m *module) before(n *python.Node, code string) Splice {
	return insert(m.lines(n).Start, m.block(n, code)+"\n")
}

// after is like before, below the statement.
func (m *module) after(n *python.Node, code string) Splice {
	return insert(patch.LineEnd(m.Text, n.End), "\n"+m.block(n, code))
}

func (m *module) block(like *python.Node, code string) string {
	return patch.Reindent(strings.ReplaceAll(code, "\n\t", "\n"+m.step), "", m.indent(like))
}

// literal spells a string with the file's quotes.
func (m *module) literal(value string) string {
	quote := m.quote
	if strings.Contains(value, quote) {
		quote = map[string]string{`"`: `'`, `'`: `"`}[quote]
	}
	return quote + escaped(value, quote) + quote
}

var escapes = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\x00", `\0`)

func escaped(value, quote string) string {
	return strings.ReplaceAll(escapes.Replace(value), quote, `\`+quote)
}

// definitionOf returns the def or class for which a name or an attribute stands, or nil.
func (s site) definitionOf(n *python.Node) *python.Node {
	if !n.Is(python.Name, python.Attribute) {
		return nil
	}
	if own := s.named[n.LastName()]; own != nil && own.Parent.Is(python.ClassDef) == n.Is(python.Attribute) { // it may be nested in a function
		return own
	}
	for _, d := range s.project.resolver.Resolve(s.Module, n, s.project.suspect) {
		if d.Node.IsFunction() || d.Node.Is(python.ClassDef) {
			return d.Node
		}
	}
	return nil
}
