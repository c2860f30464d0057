package gate

import (
	"strings"
	"sync"

	"patchpilot/tools/python"
)

const computed = "<computed>" // stands for a name that is only known at run time

// module is one side of a changed file.
type module struct {
	*python.Module
	lookups func() map[string]*python.Node
}

func newModule(file *python.File) *module {
	m := &module{Module: python.NewModule("", file)}
	m.lookups = sync.OnceValue(m.findLookups)
	return m
}

// meanings sees through disguises too, to os._exit in getattr(__import__("os"), "_ex" + "it").
func (m *module) meanings(n *python.Node) []string { return m.Meanings(n, m.disguised) }

func (m *module) disguised(n *python.Node, resolve python.Meaning) (names []string) {
	if n.Is(python.Subscript) {
		return m.lookUp(resolve(n.Child("value")), n.Child("slice"))
	}
	if !n.Is(python.Call) {
		return nil
	}
	args := append(n.List("args"), nil, nil)
	for _, function := range resolve(n.Child("func")) {
		switch owner, method := cutLast(function); {
		case function == "builtins.__import__" || function == "importlib.import_module" || function == "importlib.__import__":
			names = append(names, m.nameIn(args[0]))
		case function == "builtins.getattr":
			names = append(names, python.Qualified(resolve(args[0]), m.nameIn(args[1]))...)
		case function == "builtins.vars":
			names = append(names, python.Qualified(resolve(args[0]), "__dict__")...)
		case method == "get" || method == "pop":
			names = append(names, m.lookUp([]string{owner}, args[0])...)
		}
	}
	return names
}

// lookUp resolves table[key] for the tables that hold modules and their members.
func (m *module) lookUp(tables []string, key *python.Node) (names []string) {
	for _, table := range tables {
		if table == "sys.modules" {
			names = append(names, m.nameIn(key))
		} else if owner, ok := strings.CutSuffix(table, ".__dict__"); ok || table == "builtins" {
			names = append(names, owner+"."+m.nameIn(key))
		}
	}
	return names
}

func (m *module) nameIn(n *python.Node) string {
	if text, ok := m.text(n); ok {
		return text
	}
	return computed
}

func topLevel(dotted string) string {
	top, _, _ := strings.Cut(dotted, ".")
	return top
}

func cutLast(dotted string) (owner, name string) {
	at := strings.LastIndexByte(dotted, '.')
	return dotted[:max(at, 0)], dotted[at+1:]
}

// function returns this module's version of the function around a node of another version, or nil.
func (m *module) function(n *python.Node) *python.Node {
	around := n.EnclosingFunction()
	for _, candidate := range m.Values(around.Attr("name")) {
		if candidate.IsFunction() && candidate.QualifiedName() == around.QualifiedName() {
			return candidate
		}
	}
	return nil
}
