package python

import (
	"path"
	"slices"
	"strings"
	"sync"
)

const deepestImport = 4

// Module is a file of a project, with what is defined outside its functions.
type Module struct {
	*File
	Path       string
	Statements []*Node            // of the module and its classes, defs included, outermost first
	Defined    map[string][]*Node // those that bind or fill each name

	bindings func() bindings
}

// NewModule indexes a file. One that does not compile defines nothing.
func NewModule(path string, file *File) *Module {
	m := &Module{File: file, Path: path, Defined: map[string][]*Node{}}
	m.bindings = sync.OnceValue(m.bind)
	if file.Root != nil {
		m.index(file.Root)
	}
	return m
}

// Definition is a statement outside any function that gives a name its value.
type Definition struct {
	Module *Module
	Node   *Node
}

// Resolver finds where names are defined, from the source alone, following imports within a project.
// It does not know a function's local variables. It is not safe for concurrent use.
type Resolver struct {
	paths   []string
	parse   func(path string) *File
	modules map[string]*Module
}

// NewResolver returns a resolver whose imports lead to the Python files among some paths.
// Parse is called at most once for a path, and returns nil if the file cannot be read.
func NewResolver(paths []string, parse func(path string) *File) *Resolver {
	paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !strings.HasSuffix(name, ".py") })
	return &Resolver{paths: paths, parse: parse, modules: map[string]*Module{}}
}

// Paths returns the files to which an import can lead.
func (r *Resolver) Paths() []string { return slices.Clone(r.paths) }

// Module returns any file, or nil if it cannot be read.
func (r *Resolver) Module(path string) *Module {
	m, known := r.modules[path]
	if known {
		return m
	}
	if file := r.parse(path); file != nil {
		m = NewModule(path, file)
	}
	r.modules[path] = m
	return m
}

func (m *Module) index(block *Node) {
	for _, n := range block.Children {
		if !n.IsStatement() {
			continue
		}
		m.Statements = append(m.Statements, n)
		for _, name := range n.BoundNames() {
			m.Defined[name] = append(m.Defined[name], n)
		}
		if n.Is(ClassDef, If, Try, ExceptHandler, With, For) {
			m.index(n)
		}
	}
}

// OuterAt returns the innermost of the module's Statements that holds a line, or nil.
func (m *Module) OuterAt(line int) *Node {
	for _, n := range slices.Backward(m.Statements) {
		if n.Line <= line && line <= n.EndLine || n.Line > line && n.FirstLine() <= line {
			return n
		}
	}
	return nil
}

// Resolve returns the definitions of a Name or an Attribute in a module. An attribute of something
// other than a module may belong to any class of the modules in `among`.
func (r *Resolver) Resolve(in *Module, n *Node, among []*Module) []Definition {
	if n.Is(Name) {
		inClass := n.Enclosing(ClassDef, FunctionDef, AsyncFunctionDef).Is(ClassDef)
		return slices.DeleteFunc(r.Lookup(in, n.LastName()), func(d Definition) bool { return !inClass && d.Node.Parent.Is(ClassDef) })
	}
	if owner := r.ModuleNamed(in, n.Child("value").DottedName()); owner != nil {
		return r.Lookup(owner, n.LastName())
	}
	return Members(among, n.LastName())
}

// Members returns the definitions of a name in the classes of some modules.
func Members(modules []*Module, name string) []Definition {
	var found []Definition
	for _, m := range modules {
		for _, member := range m.Defined[name] {
			if member.Parent.Is(ClassDef) {
				found = append(found, Definition{m, member})
			}
		}
	}
	return found
}

// Lookup returns the definitions of a name in a module or its classes, or where it is imported from.
func (r *Resolver) Lookup(in *Module, name string) []Definition {
	return r.lookup(in, name, deepestImport)
}

func (r *Resolver) lookup(in *Module, name string, depth int) []Definition {
	var found []Definition
	for _, n := range slices.Concat(in.Defined[name], in.Defined["*"]) {
		if !n.Is(Import, ImportFrom) {
			found = append(found, Definition{in, n})
		}
		for _, alias := range n.List("names") {
			original := alias.Attr("name")
			if original == "*" && in.Defined[name] == nil {
				original = name
			} else if alias.BoundNames()[0] != name {
				continue
			}
			if n.Is(Import) || depth == 0 {
				continue
			}
			if source := r.importIn(in, n.importSource()); source != nil {
				found = append(found, r.lookup(source, original, depth-1)...)
			}
		}
	}
	return found
}

// importIn is Import for a name that may be relative to a module.
func (r *Resolver) importIn(in *Module, dotted string) *Module {
	name := strings.TrimLeft(dotted, ".")
	if level := len(dotted) - len(name); level > 0 {
		stem := path.Join(in.Path, strings.Repeat("../", level), strings.ReplaceAll(name, ".", "/"))
		return r.find(func(own string) bool { return own == stem })
	}
	return r.Import(name)
}

// ModuleNamed returns what a dotted name stands for, if it was imported as a module.
func (r *Resolver) ModuleNamed(in *Module, dotted string) *Module {
	head, _, _ := strings.Cut(dotted, ".")
	for _, n := range in.Defined[head] {
		for _, alias := range n.List("names") {
			if alias.BoundNames()[0] == head {
				return r.importIn(in, alias.Origin()+dotted[len(head):])
			}
		}
	}
	return nil
}

// Import returns the module to which an absolute import leads, from any folder such as src, or nil.
func (r *Resolver) Import(dotted string) *Module {
	stem := strings.ReplaceAll(dotted, ".", "/")
	suffix := "/" + stem
	return r.find(func(own string) bool { return own == stem || strings.HasSuffix(own, suffix) })
}

// find returns the module with the shortest path among those that match.
func (r *Resolver) find(matches func(stem string) bool) *Module {
	var best string
	for _, name := range r.paths {
		if matches(strings.TrimSuffix(strings.TrimSuffix(name, ".py"), "/__init__")) && (best == "" || len(name) < len(best)) {
			best = name
		}
	}
	if best == "" {
		return nil
	}
	return r.Module(best)
}
