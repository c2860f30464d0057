package failure

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	"patchpilot/tools/python"
)

// Expected is an exception that a test waits for. Message is empty if any will do.
type Expected struct{ Class, Message string }

func (c *Clues) readSource(resolver *python.Resolver, test domain.Test) {
	parts := strings.Split(pytest.FunctionOf(test.ID), "::")
	words := func(names ...string) []string {
		return lo.Without(python.NameWords(strings.Join(names, " ")), "test", "tests", "py")
	}
	c.Title, c.Suite = append(c.Title, words(parts[len(parts)-1])...), append(c.Suite, words(parts[:len(parts)-1]...)...)

	frames := test.Frames
	if len(frames) == 0 {
		frames = []domain.Frame{{Place: test.Place}}
	}
	// The outermost frame is the test itself, even if it is inherited. Others in its file are its helpers.
	for i, frame := range frames {
		if i > 0 && frame.Path != test.Place.Path {
			continue
		}
		module := resolver.Module(frame.Path)
		if module == nil || module.Root == nil {
			continue
		}
		statement := module.Root.StatementAt(frame.Line)
		if c.Module == nil {
			c.Module, c.Statement = module, statement
		}
		if statement != nil {
			c.readStatement(statement)
		}
	}
}

// readStatement looks at the statement on which a test failed, and at the function around it.
func (c *Clues) readStatement(statement *python.Node) {
	function := statement
	for ; !function.IsFunction() && !function.Is(python.ModuleRoot); function = function.Parent {
		for _, n := range function.OwnNodes() {
			c.readExpectation(n)
			c.readLiteral(n)
		}
	}
	if !function.IsFunction() {
		return
	}
	var assignments []*python.Node
	for n := range function.All() {
		c.readLiteral(n)
		if name := n.LastName() + n.Attr("arg"); name != "" {
			c.Names[name] = true
			c.AboutMessage = c.AboutMessage || strings.Contains(strings.ToLower(name), "raises")
		}
		if n.Is(python.Assign) && n.Line < statement.Line {
			assignments = append(assignments, n)
		}
	}
	c.touch(statement)
	for _, assignment := range slices.Backward(assignments) {
		if slices.ContainsFunc(assignment.BoundNames(), func(name string) bool { return c.Touched[name] }) {
			c.touch(assignment)
		}
	}
}

func (c *Clues) touch(statement *python.Node) {
	for n := range statement.All() {
		if n.IsRead() {
			c.Touched[n.LastName()] = true
		}
	}
}

func (c *Clues) readLiteral(n *python.Node) {
	switch kind, value := n.Attr("type"), n.Attr("value"); {
	case kind == "str" && !n.Parent.Is(python.Expr):
		c.Strings = append(c.Strings, value)
		for _, input := range append(strings.Fields(value), value) {
			c.Inputs[strings.ToLower(input)] = true
		}
	case kind == "int", kind == "float":
		c.Numbers = append(c.Numbers, value)
	}
}

// readExpectation knows pytest.raises, pytest.warns, assertRaises and their relatives by name.
func (c *Clues) readExpectation(n *python.Node) {
	name, arguments := strings.ToLower(n.LastName()), n.List("args")
	warns := strings.Contains(name, "warns") || name == "deprecated_call"
	if !n.Is(python.Call) || !warns && (!strings.Contains(name, "raises") || len(arguments) == 0) {
		return
	}
	var pattern *python.Node
	if strings.Contains(name, "regex") && len(arguments) > 1 {
		pattern = arguments[1]
	}
	for _, keyword := range n.List("keywords") {
		if keyword.Attr("arg") == "match" {
			pattern = keyword.Child("value")
		}
	}
	message := plainText(pattern.Attr("value"))
	if pattern.Is(python.Call) { // re.escape
		message = pattern.Child("args").Attr("value")
	}
	if warns {
		c.Warning = message
		return
	}
	class := arguments[0]
	if class.Is(python.Tuple) {
		class = class.Child("elts")
	}
	c.expect(class.LastName(), message)
}

func (c *Clues) expect(class, message string) {
	class = python.LastPart(class)
	known := slices.ContainsFunc(c.Expected, func(e Expected) bool { return e.Class == class && (e.Message == message || message == "") })
	if class != "" && !known {
		c.Expected = append(c.Expected, Expected{class, message})
	}
}

var patternSyntax = regexp.MustCompile(`\\[sS][*+]?|\\[dwb][*+]?|\.[*+]\??|\\.|[$^]`)

// plainText returns words that a simple regular expression matches.
func plainText(pattern string) string {
	return strings.TrimSpace(patternSyntax.ReplaceAllStringFunc(pattern, func(token string) string {
		switch {
		case token == "^", token == "$":
			return ""
		case token[0] == '\\' && !python.IsWordByte(token[1]):
			return token[1:]
		}
		return " "
	}))
}
