package python

import (
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/patch"
)

// StringLiteral matches a string in single or double quotes on one line, without its prefix.
var StringLiteral = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`)

// NumberLiteral matches a decimal number, with its sign.
var NumberLiteral = regexp.MustCompile(`-?\b\d+(?:\.\d+)?\b`)

const blanks = " \t\f"

var longOperators = strings.Fields("**= //= >>= <<= ... ** // >> << <= >= == != -> := += -= *= /= %= &= |= ^= @=")

// TokenLength measures the Python token, or the single blank, at the start of text, which is not empty.
func TokenLength(text string) int {
	word := strings.IndexFunc(text, func(r rune) bool {
		return r < 0x80 && !IsWordByte(byte(r))
	})
	switch {
	case word < 0:
		return len(text)
	case (text[word] == '"' || text[word] == '\'') && word <= 2 && strings.Trim(text[:word], "rbfutRBFUT") == "":
		return stringLength(text, word)
	case word > 0:
		return word
	case text[0] == '#':
		return patch.LineEnd(text, 0)
	case strings.HasPrefix(text, "\\\n"):
		return 2
	}
	for _, operator := range longOperators {
		if strings.HasPrefix(text, operator) {
			return len(operator)
		}
	}
	return 1
}

// stringLength measures the literal at the start of text, whose quote follows a prefix.
func stringLength(text string, prefix int) int {
	quote := text[prefix : prefix+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text[prefix:], triple) {
		quote = triple
	}
	for i := prefix + len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '\n' && len(quote) == 1:
			return i
		case !strings.HasPrefix(text[i:], quote):
		case strings.ContainsAny(text[:prefix], "ftFT") && len(quote) == 1 && strings.Count(text[:i], "{") > strings.Count(text[:i], "}"):
			return patch.LineEnd(text, i) // a string nested in a format field: keep the rest as it is
		default:
			return i + len(quote)
		}
	}
	return len(text)
}

// Nesting is 1 for a token that opens a bracket, -1 for one that closes it, and otherwise 0.
func Nesting(token string) int {
	switch token {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// IsString reports whether a token is a string literal.
func IsString(token string) bool { return strings.ContainsAny(token, `"'`) }

// Tokens returns the start and end of each token of a line that may not compile, without its comment.
// A dotted name or a run of operators counts as one token, and so does a quote that is never closed.
func Tokens(line string) [][]int {
	var spans [][]int
	for at, end := 0, 0; at < len(line) && line[at] != '#'; at = end {
		token := line[at : at+TokenLength(line[at:])]
		if quote := strings.IndexAny(token, `'"`); quote >= 0 && !strings.HasSuffix(token[quote+1:], token[quote:quote+1]) {
			token = token[:max(quote, 1)]
		}
		end = at + len(token)
		if last := len(spans) - 1; last >= 0 && spans[last][1] == at && !IsString(token) && runsOn(line[at-1], token[0]) {
			spans[last][1] = end
		} else if strings.TrimSpace(token) != "" {
			spans = append(spans, []int{at, end})
		}
	}
	return spans
}

func runsOn(a, b byte) bool {
	inName := func(c byte) bool { return c == '.' || IsWordByte(c) }
	inOperator := func(c byte) bool { return strings.IndexByte("-+*/=<>!&|:", c) >= 0 }
	return inName(a) && inName(b) || inOperator(a) && inOperator(b)
}

// IsWordByte reports whether a byte can be part of a name or a number.
func IsWordByte(b byte) bool {
	return b == '_' || b >= '0' && b <= '9' || b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' || b >= 0x80
}

var keywords = strings.Fields(`and as assert async await break class continue def del elif else except finally for from global if
	import in is lambda nonlocal not or pass raise return try while with yield None True False`)

// IsName reports whether a text is one identifier, and no keyword.
func IsName(text string) bool {
	return identifier.MatchString(text) && !slices.Contains(keywords, text)
}

var identifier = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
