// Package failure reads failing tests: their errors, the values that they compare, and their own
// source. Localisation and the templates both work from what it finds. Start at Read.
package failure

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/python"
)

// Clues is what some failing tests say about the fault.
type Clues struct {
	// From their errors.
	Raised      []string       // exceptions that escaped, failed assertions aside
	Crashes     []domain.Place // where they were raised
	Stack       []domain.Place // and the lines that they passed through
	Missing     []string       // names, attributes and keys that errors say are not there
	Quoted      []string       // the classes, modules and names that an error about a type or an import quotes
	Differences []Difference
	messages    string

	// From their names and source.
	Title, Suite     []string        // the words of their names, and of their classes and files
	Names            map[string]bool // anywhere in them
	Touched          map[string]bool // in the failing statements, and in those that gave them their values
	Inputs           map[string]bool // their strings and the words of those, in lower case
	Strings, Numbers []string        // their first literals, and the strings of their messages
	Expected         []Expected
	Warning          string // words that a warning which they wait for must have
	AboutMessage     bool   // one may be unhappy with the words of an exception

	// Of the first test: its file and the statement on which it failed, each nil if it is not known.
	Module    *python.Module
	Statement *python.Node
}

const (
	mostTests    = 12
	mostLiterals = 40
)

var (
	missingName = regexp.MustCompile(`(?:name|attribute|argument:?|variable|named|KeyError:) '([\w.]+)'`)
	quotedName  = regexp.MustCompile(`'([\w.]+)'`)
	notRaised   = regexp.MustCompile(`DID NOT RAISE (?:<class ')?([\w.]+)|(\w+) not raised`)
)

// Read studies the first few of some failing tests.
func Read(resolver *python.Resolver, failing ...domain.Test) *Clues {
	c := &Clues{Names: map[string]bool{}, Touched: map[string]bool{}, Inputs: map[string]bool{}}
	for _, test := range failing[:min(len(failing), mostTests)] {
		c.readError(test)
		c.readDifferences(test)
		c.readSource(resolver, test)
		if match := notRaised.FindStringSubmatch(test.Message); match != nil {
			c.expect(match[1]+match[2], "")
		}
	}
	c.Raised, c.Missing = lo.Uniq(c.Raised), lo.Uniq(c.Missing)
	c.Crashes, c.Stack = lo.Uniq(c.Crashes), lo.Uniq(c.Stack)
	c.Strings, c.Numbers = lo.Slice(lo.Uniq(c.Strings), 0, mostLiterals), lo.Slice(lo.Uniq(c.Numbers), 0, mostLiterals)
	c.Differences = lo.Slice(lo.Uniq(c.Differences), 0, mostDifferences)
	return c
}

// Crashed reports whether a test ended in an exception other than a failed assertion.
func Crashed(test domain.Test) bool {
	return !slices.Contains([]string{"", "AssertionError", "Failed"}, test.Exception)
}

func (c *Clues) readError(test domain.Test) {
	message := test.Exception + ": " + test.Message
	c.messages += message + "\n"
	c.AboutMessage = c.AboutMessage || strings.Contains(message, "not match")
	for _, match := range python.StringLiteral.FindAllString(test.Message+test.ID, mostLiterals) {
		c.Strings = append(c.Strings, unquoted(match))
	}
	if !Crashed(test) {
		return
	}
	c.Raised = append(c.Raised, test.Exception)
	for _, match := range missingName.FindAllStringSubmatch(message, -1) {
		c.Missing = append(c.Missing, python.LastPart(match[1]))
	}
	switch test.Exception {
	case "KeyError":
		if key := strings.Trim(test.Message, "'"); key != test.Message {
			c.Missing = append(c.Missing, key)
		}
	case "AttributeError", "TypeError", "ImportError":
		for _, match := range quotedName.FindAllStringSubmatch(test.Message, -1) {
			c.Quoted = append(c.Quoted, match[1])
		}
	}
	for i, frame := range test.Frames {
		c.Stack = append(c.Stack, frame.Place)
		if i == len(test.Frames)-1 {
			c.Crashes = append(c.Crashes, frame.Place)
		}
	}
}

// Say reports whether an error's class or message holds some words.
func (c *Clues) Say(words string) bool { return strings.Contains(c.messages, words) }

// Lack reports whether an error says that a name is not there.
func (c *Clues) Lack(name string) bool { return name != "" && slices.Contains(c.Missing, name) }

// Raise reports whether an exception of a class escaped.
func (c *Clues) Raise(class string) bool { return slices.Contains(c.Raised, class) }

// Use reports whether a name is in a test's source, or is a word of its title.
func (c *Clues) Use(name string) bool { return c.Names[name] || slices.Contains(c.Title, name) }

// Characters lists those of the tests' strings, punctuation first.
func (c *Clues) Characters() []string {
	letters, marks := lo.FilterReject(lo.Uniq(strings.Split(strings.Join(c.Strings, ""), "")), func(character string, _ int) bool {
		return len(character) == 1 && python.IsWordByte(character[0])
	})
	return lo.Slice(append(marks, letters...), 0, mostLiterals)
}
