package failure

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"patchpilot/tools/domain"
	"patchpilot/tools/python"
)

// Difference is a piece of what a test got, and what it expected there. Assertions do not say
// which side is which, so each difference is kept in both directions.
type Difference struct{ Got, Want string }

const (
	mostDifferences = 60
	longestCompared = 400
)

var (
	comparedSides = regexp.MustCompile(`(?m)^(?:E +)?(?:\w*Error: )?(?:assert |At index \d+ diff: |\w+ differ: )?(.+?) (?:==|!=|is|in|not found in) (.+)$`)
	diffLines     = regexp.MustCompile(`(?m)^E +- (.*)\n(?:E +\?.*\n)?E +\+ (.*)$`)
	unmatched     = regexp.MustCompile(`(?i)regex: (.+?)\s+(?:E +)?(?:Input|Actual message): (.+)|(".*") does not match (".*")`)
	tokens        = regexp.MustCompile(`\w+|\W`)
)

func (c *Clues) readDifferences(test domain.Test) {
	account := test.Message + "\n"
	for line := range strings.Lines(test.Detail) {
		if strings.HasPrefix(line, "E ") {
			account += line
		}
	}
	for _, match := range unmatched.FindAllStringSubmatch(account, 2) {
		c.compare(unquoted(match[2]+match[4]), plainText(unquoted(match[1]+match[3])))
	}
	for _, match := range comparedSides.FindAllStringSubmatch(account, 4) {
		for _, literal := range []*regexp.Regexp{python.StringLiteral, python.NumberLiteral} {
			left, right := literal.FindAllString(match[1], mostLiterals), literal.FindAllString(match[2], mostLiterals)
			for i := range min(len(left), len(right)) {
				c.compare(unquoted(left[i]), unquoted(right[i]))
			}
		}
	}
	for _, match := range diffLines.FindAllStringSubmatch(account, 4) {
		c.compare(match[2], match[1])
	}
}

// compare notes how two texts differ: as wholes, in the words that differ, and in the characters.
func (c *Clues) compare(got, want string) {
	if got == want || len(got)+len(want) > longestCompared {
		return
	}
	c.differ(got, want)
	c.differ(differingMiddle(got, want))
	if edits := udiff.Strings(got, want); len(edits) <= 4 {
		for _, edit := range edits {
			c.differ(got[edit.Start:edit.End], edit.New)
		}
	}
}

func (c *Clues) differ(got, want string) {
	c.Differences = append(c.Differences, Difference{got, want}, Difference{want, got})
}

// differingMiddle strips the words that two texts share at their start and at their end.
func differingMiddle(one, other string) (string, string) {
	a, b := tokens.FindAllString(one, -1), tokens.FindAllString(other, -1)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return strings.Join(a, ""), strings.Join(b, "")
}

// unquoted reads the repr of a string. Anything else is returned as it is.
func unquoted(repr string) string {
	if len(repr) < 2 || repr[0] != '\'' && repr[0] != '"' {
		return repr
	}
	body := repr[1 : len(repr)-1]
	if value, err := strconv.Unquote(`"` + strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`).Replace(body) + `"`); err == nil {
		return value
	}
	return body
}
