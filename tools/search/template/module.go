package template

import (
	"cmp"
	"slices"
	"strings"

	"patchpilot/tools/syntax"
)

// module is one file, with its habits and what it defines.
type module struct {
	*syntax.Module
	quote string // the quote that most of its strings use
	step  string // one level of indentation

	imported    []string
	definitions []*syntax.Node            // every def and class, at any depth
	named       map[string]*syntax.Node   // the first of each name
	texts       []*syntax.Node            // its strings, docstrings aside
	attributes  map[string][]string       // by the text of an owner, the attributes taken from it
	reads       map[string]int            // how often each name or attribute is read
	uses        map[string][]*syntax.Node // of each variable and self.x
	scopes      map[*syntax.Node]*scope
	members     map[*syntax.Node][]string // of classes, once needed
	empties     []term                    // once needed
	bySource    map[string][]*syntax.Node // once needed, for clones
}

func newModule(file *syntax.Module) *module {
	m := &module{
		Module: file, quote: `"`,
		attributes: map[string][]string{}, reads: map[string]int{}, scopes: map[*syntax.Node]*scope{},
		uses: map[string][]*syntax.Node{}, members: map[*syntax.Node][]string{}, named: map[string]*syntax.Node{},
	}
	singles := 0
	for n := range file.Root.All() {
		m.note(n)
		if isString(n) && !n.Parent.Is("Expr", "JoinedStr") {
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

func (m *module) note(n *syntax.Node) {
	if n.Attr("ctx") == "Load" {
		m.reads[n.LastName()]++
	}
	if n.Is("Name") || isReceiver(n.Child("value")) && n.Is("Attribute") {
		m.uses[n.DottedName()] = append(m.uses[n.DottedName()], n)
	}
	switch {
	case n.Is("Attribute"):
		owner := n.Child("value").LastName()
		m.attributes[owner] = appendNew(m.attributes[owner], n.Attr("attr"))
	case n.Is("alias"):
		m.imported = appendNew(m.imported, n.BoundNames()[0])
	case n.IsFunction(), n.Is("ClassDef"):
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

func (m *module) indent(n *syntax.Node) string {
	return syntax.Indent(m.Text[syntax.LineStart(m.Text, n.Start):])
}

// standsAlone reports whether a statement has its lines to itself. An elif does not count.
func (m *module) standsAlone(n *syntax.Node) bool {
	before := m.Text[syntax.LineStart(m.Text, n.Start):n.Start]
	after := strings.TrimSpace(m.Text[n.End:syntax.LineEnd(m.Text, n.End)])
	return strings.TrimSpace(before) == "" && (after == "" || after[0] == '#') && !n.Is("ExceptHandler") && !m.isElif(n)
}

func (m *module) isElif(n *syntax.Node) bool {
	return n.Is("If") && strings.HasPrefix(m.Source(n), "elif")
}

// lines returns the span of a statement's lines, with its decorators and the comments just above it
// and without the last \n.
func (m *module) lines(n *syntax.Node) Splice {
	start := n.Start
	if decorator := n.Child("decorator_list"); decorator != nil {
		start = decorator.Start
	}
	start = syntax.LineStart(m.Text, start)
	for start > 0 {
		above := syntax.LineStart(m.Text, start-1)
		if above == 0 || !strings.HasPrefix(m.Text[above:], m.indent(n)+"#") {
			break
		}
		start = above
	}
	end := syntax.LineEnd(m.Text, n.End)
	return Splice{start, end, m.Text[start:end]}
}

// before inserts code, which is written from column 0 with a tab for each level, above a statement.
func (m *module) before(n *syntax.Node, code string) Splice {
	return insert(m.lines(n).Start, m.block(n, code)+"\n")
}

// after is like before, below the statement.
func (m *module) after(n *syntax.Node, code string) Splice {
	return insert(syntax.LineEnd(m.Text, n.End), "\n"+m.block(n, code))
}

func (m *module) block(like *syntax.Node, code string) string {
	return syntax.Reindent(strings.ReplaceAll(code, "\n\t", "\n"+m.step), "", m.indent(like))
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
func (s site) definitionOf(n *syntax.Node) *syntax.Node {
	if !n.Is("Name", "Attribute") {
		return nil
	}
	if own := s.named[n.LastName()]; own != nil && own.Parent.Is("ClassDef") == n.Is("Attribute") { // it may be nested in a function
		return own
	}
	for _, d := range s.project.resolver.Resolve(s.Module, n, s.project.suspect) {
		if d.Node.IsFunction() || d.Node.Is("ClassDef") {
			return d.Node
		}
	}
	return nil
}
