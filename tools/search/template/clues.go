package template

import (
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/naming"
	"patchpilot/tools/report"
	"patchpilot/tools/syntax"
)

// Clues is what failing tests give away about the fix.
type Clues struct {
	raised       []string       // exceptions that escaped, failed assertions aside
	crashes      []report.Place // where they were raised
	stack        []report.Place // and the lines that they passed through
	messages     string
	missing      []string // names, attributes and keys that errors say are not there
	wanted       []wantedError
	aboutMessage bool // a test is unhappy with the words of an exception
	differences  []difference
	strings      []string        // literals of the failing tests
	words        map[string]bool // the names in them
	numbers      []string
	suspects     []report.Suspect
}

// wantedError is an exception that a test waits for.
type wantedError struct{ class, message string }

const (
	mostTests    = 12
	mostLiterals = 40
)

var (
	missingName = regexp.MustCompile(`(?:name|attribute|argument:?|variable|named|KeyError:) '([\w.]+)'`)
	notRaised   = regexp.MustCompile(`DID NOT RAISE (?:<class ')?([\w.]+)|(\w+) not raised`)
)

// ReadClues studies failing tests. Parse returns a file of the project, or nil.
func ReadClues(failing []report.Test, suspects []report.Suspect, parse func(path string) *syntax.File) *Clues {
	c := &Clues{suspects: suspects, words: map[string]bool{}}
	for _, test := range failing[:min(len(failing), mostTests)] {
		c.readFailure(test)
		c.readDifferences(test)
		for _, frame := range test.Frames {
			if frame.Path != test.Place.Path {
				continue
			}
			if file := parse(frame.Path); file != nil && file.Root != nil {
				c.readTest(StatementAt(file.Root, frame.Line))
			}
		}
		if match := notRaised.FindStringSubmatch(test.Message); match != nil {
			c.want(match[1]+match[2], "")
		}
	}
	return c
}

func (c *Clues) readFailure(test report.Test) {
	message := test.Exception + ": " + test.Message
	c.messages += message + "\n"
	c.aboutMessage = c.aboutMessage || strings.Contains(message, "not match")
	for _, match := range stringLiteral.FindAllString(test.Message+test.ID, mostLiterals) {
		c.strings = appendNew(c.strings, unquoted(match))
	}
	if slices.Contains([]string{"", "AssertionError", "Failed"}, test.Exception) {
		return
	}
	c.raised = appendNew(c.raised, test.Exception)
	for _, match := range missingName.FindAllStringSubmatch(message, -1) {
		c.missing = appendNew(c.missing, naming.LastPart(match[1]))
	}
	if key := strings.Trim(test.Message, "'"); test.Exception == "KeyError" && key != test.Message {
		c.missing = appendNew(c.missing, key)
	}
	for i, frame := range test.Frames {
		c.stack = appendNew(c.stack, frame.Place)
		if i == len(test.Frames)-1 {
			c.crashes = appendNew(c.crashes, frame.Place)
		}
	}
}

// readTest looks at the statement on which a test failed, and at the test around it.
func (c *Clues) readTest(statement *syntax.Node) {
	if statement == nil {
		return
	}
	for up := statement; up != nil && !up.IsFunction() && !up.Is("Module"); up = up.Parent {
		for _, n := range ownNodes(up) {
			c.readExpectation(n)
			c.readLiteral(n)
		}
	}
	for n := range statement.EnclosingFunction().All() {
		c.readLiteral(n)
		c.words[n.LastName()+n.Attr("arg")] = true
		for _, part := range naming.Parts(n.Attr("name")) {
			c.words[part] = true
		}
		c.aboutMessage = c.aboutMessage || strings.Contains(strings.ToLower(n.LastName()), "raises")
	}
}

// readExpectation knows pytest.raises, assertRaises and their relatives by name.
func (c *Clues) readExpectation(n *syntax.Node) {
	name, arguments := strings.ToLower(n.LastName()), n.List("args")
	if !n.Is("Call") || !strings.Contains(name, "raises") || len(arguments) == 0 {
		return
	}
	var pattern *syntax.Node
	if strings.Contains(name, "regex") && len(arguments) > 1 {
		pattern = arguments[1]
	}
	for _, keyword := range n.List("keywords") {
		if keyword.Attr("arg") == "match" {
			pattern = keyword.Child("value")
		}
	}
	message := plainText(pattern.Attr("value"))
	if pattern.Is("Call") { // re.escape
		message = pattern.Child("args").Attr("value")
	}
	class := arguments[0]
	if class.Is("Tuple") {
		class = class.Child("elts")
	}
	c.want(class.LastName(), message)
}

func (c *Clues) want(class, message string) {
	class = naming.LastPart(class)
	known := slices.ContainsFunc(c.wanted, func(w wantedError) bool {
		return w.class == class && (w.message == message || message == "")
	})
	if class != "" && !known {
		c.wanted = append(c.wanted, wantedError{class, message})
	}
}

func (c *Clues) readLiteral(n *syntax.Node) {
	switch kind := n.Attr("type"); {
	case isString(n) && !n.Parent.Is("Expr") && len(c.strings) < mostLiterals:
		c.strings = appendNew(c.strings, n.Attr("value"))
	case (kind == "int" || kind == "float") && len(c.numbers) < mostLiterals:
		c.numbers = appendNew(c.numbers, n.Attr("value"))
	}
}

func (c *Clues) say(words string) bool   { return strings.Contains(c.messages, words) }
func (c *Clues) lack(name string) bool   { return name != "" && slices.Contains(c.missing, name) }
func (c *Clues) raise(class string) bool { return slices.Contains(c.raised, class) }

// aboutEquality reports whether the failing tests are named for comparing or hashing.
func (c *Clues) aboutEquality() bool {
	return slices.ContainsFunc(strings.Fields("eq ne equal equals equality unequal compare comparison hash"), func(word string) bool { return c.words[word] })
}

// mention reports whether the tests speak of an entry of a table: of its key, or of its value.
func (c *Clues) mention(n *syntax.Node) bool {
	entry := []*syntax.Node{n}
	if n.Parent.Is("Dict") {
		all := n.Parent.Children // the keys, then the values
		entry = append(entry, all[(slices.Index(all, n)+len(all)/2)%len(all)])
	}
	return n.Is("Dict", "Set", "List", "Tuple") && isResult(n) || slices.ContainsFunc(entry, func(part *syntax.Node) bool {
		value := part.Attr("value")
		return c.lack(part.LastName()) || value != "" && (slices.Contains(c.strings, value) || slices.Contains(c.numbers, value))
	})
}

// valuesIn returns the reprs of the variables that were seen in a function.
func (c *Clues) valuesIn(path string, function *syntax.Node) map[string]string {
	values := map[string]string{}
	for _, suspect := range c.suspects {
		if function.IsFunction() && suspect.Path == path && function.Line <= suspect.Line && suspect.Line <= function.EndLine {
			for _, value := range suspect.Values {
				values[value.Name] = value.Repr
			}
		}
	}
	return values
}

var patternSyntax = regexp.MustCompile(`\\[sS][*+]?|\\[dwb][*+]?|\.[*+]\??|\\.|[$^]`)

// plainText returns words that a simple regular expression matches.
func plainText(pattern string) string {
	return strings.TrimSpace(patternSyntax.ReplaceAllStringFunc(pattern, func(token string) string {
		switch {
		case token == "^", token == "$":
			return ""
		case token[0] == '\\' && !isWordByte(token[1]):
			return token[1:]
		}
		return " "
	}))
}
