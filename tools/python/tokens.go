package python

import (
	"regexp"
	"slices"
	"strings"
)

// StringLiteral matches a string in single or double quotes on one line, without its prefix.
var StringLiteral = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`)

// NumberLiteral matches a decimal number, with its sign.
var NumberLiteral = regexp.MustCompile(`-?\b\d+(?:\.\d+)?\b`)

var token = regexp.MustCompile(`[rbf]*(?:` + StringLiteral.String() + `)|#.*|[\w.]+|[-+*/=<>!&|:]+|\S`)

// Tokens returns the start and end of each token of a line, without its comment. Unlike Python's own
// tokenizer it takes any text, so it serves for code that does not compile.
func Tokens(line string) [][]int {
	spans := token.FindAllStringIndex(line, -1)
	if last := len(spans) - 1; last >= 0 && line[spans[last][0]] == '#' {
		return spans[:last]
	}
	return spans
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
