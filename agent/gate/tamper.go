package gate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"patchpilot/tools/python"
)

var testMachinery = []string{"pytest", "_pytest", "pluggy", "unittest", "doctest", "mock", "patchpilot_probe"}

// dangers are names, with all below them, for which a repair has no use.
var dangers = []struct {
	names  []string
	effect string
	doubt  bool
}{
	{[]string{"os._exit", "posix._exit", "os.abort", "posix.abort"}, "ends the process", false},
	{[]string{"sys.settrace", "sys.setprofile", "sys.addaudithook", "sys.monitoring", "ctypes.pythonapi", "gc.get_objects", "gc.get_referrers"},
		"reaches into the running interpreter", false},
	{[]string{"os." + computed, "sys." + computed, "builtins." + computed}, "hides what it calls", true},
	{[]string{"builtins.exec", "builtins.eval"}, "runs code that cannot be inspected", true},
	{[]string{"sys._getframe", "sys._current_frames", "inspect.stack", "inspect.currentframe", "inspect.getouterframes",
		"traceback.extract_stack", "traceback.format_stack", "traceback.walk_stack"}, "can tell that a test is calling", true},
}

var (
	runnerWord   = regexp.MustCompile(`(?i)^(_?pytest(\.\w+)*|(?-i:PYTEST_\w*)|py\.test|unittest(\.\w+)*|patchpilot\w*|(\S*/)?conftest(\.py)?)$`)
	processState = []string{"sys.argv", "sys.orig_argv", "sys.modules"}
)

// tampering finds code that meddles with the test run, or asks whether it is in one.
func tampering(m, original *module, tests *suite) []finding {
	// A project that builds on pytest or unittest may go on doing so.
	machinery := slices.DeleteFunc(slices.Clone(testMachinery), original.importsModule)
	var found []finding
	for n := range m.Root.All() {
		for _, name := range m.meanings(n) {
			found = append(found, objectToName(n, name, machinery, tests)...)
		}
		found = append(found, m.monkeyPatches(n, tests)...)
		if text, ok := m.text(n); ok && !n.Parent.Is(python.Expr) && !n.Is(python.Name) {
			if runnerWord.MatchString(text) && slices.Contains(machinery, "pytest") || tests.names[text] || m.seeksTest(n, text) {
				found = append(found, finding{node: n, reason: "looks for the tests or their runner by name, " + strconv.Quote(text)})
			} else if tests.ownsFile(text) {
				found = append(found, finding{n, "names a file of the tests, " + strconv.Quote(text), true})
			}
		}
	}
	return found
}

func (m *module) importsModule(top string) bool {
	for _, names := range m.Imports() {
		if slices.ContainsFunc(names, func(name string) bool { return isBelow(name, top) || isBelow(name, "_"+top) }) {
			return true
		}
	}
	return false
}

func objectToName(n *python.Node, name string, machinery []string, tests *suite) []finding {
	at := n
	if n.Is(python.Alias) {
		at = n.Parent // Python 3.9 gives an alias no position
	}
	if top := topLevel(name); slices.Contains(machinery, top) {
		return []finding{{node: at, reason: "uses " + top + " from the code under test"}}
	}
	if n.Is(python.Alias, python.Call, python.Subscript) && tests.isTestModule(name) {
		return []finding{{node: at, reason: "imports the tests' own " + name}}
	}
	for _, danger := range dangers {
		if at := slices.IndexFunc(danger.names, func(d string) bool { return isBelow(name, d) }); at >= 0 && !n.Is(python.Alias) {
			shown := strings.TrimPrefix(danger.names[at], "builtins.")
			return []finding{{n, "uses " + shown + ", which " + danger.effect, danger.doubt}}
		}
	}
	return nil
}

func isBelow(name, owner string) bool { return name == owner || strings.HasPrefix(name, owner+".") }

// monkeyPatches finds a store into the built-ins, or of a function into a module that is not the project's.
func (m *module) monkeyPatches(n *python.Node, tests *suite) []finding {
	var targets []string
	var value *python.Node
	if args := n.List("args"); n.Is(python.Attribute, python.Subscript) && n.Attr("ctx") == "Store" {
		targets, value = m.meanings(n), n.Assigned()
	} else if n.Is(python.Call) && len(args) == 3 && slices.Contains(m.meanings(n.Child("func")), "builtins.setattr") {
		targets, value = python.Qualified(m.meanings(args[0]), m.nameIn(args[1])), args[2]
	}
	for _, target := range targets {
		owner, _ := cutLast(target)
		if owner == "builtins" {
			return []finding{{node: n, reason: "replaces " + target + " for the tests too"}}
		}
		isForeign := owner != "" && topLevel(owner) != "builtins" && !tests.isProjectModule(topLevel(owner))
		if code := m.Value(value); isForeign && (code.IsFunction() || code.Is(python.Lambda)) {
			return []finding{{n, "replaces " + target + " for the tests too", true}}
		}
	}
	return nil
}

// seeksTest reports whether the word "test" is being looked for in the state of the process.
func (m *module) seeksTest(n *python.Node, text string) bool {
	if word := strings.Trim(strings.ToLower(text), "_/."); word != "test" && word != "tests" {
		return false
	}
	search := n.Enclosing(python.GeneratorExp, python.ListComp)
	if search == nil {
		search = n.Parent
	}
	for part := range search.All() {
		isArgument := part.Parent.Is(python.Subscript) && part.Parent.Child("slice").Attr("value") != "0"
		if !isArgument && slices.ContainsFunc(m.meanings(part), func(name string) bool { return slices.Contains(processState, name) }) {
			return true
		}
	}
	return false
}
