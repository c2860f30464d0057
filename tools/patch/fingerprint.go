package patch

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Fingerprint identifies a patch by its outcome. In Python files it ignores the whitespace that
// Python ignores, but not block structure or what is inside a string.
func Fingerprint(changes []Change) string {
	hash := sha256.New()
	for _, c := range byPath(changes) {
		if after := canonical(c.Path, c.After); after != canonical(c.Path, c.Before) {
			fmt.Fprintf(hash, "%q %d %s", c.Path, len(after), after)
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

func canonical(name string, content []byte) string {
	if content == nil {
		return "absent"
	}
	text := Normalized(string(content))
	if ext := path.Ext(name); ext == ".py" || ext == ".pyi" {
		text = canonicalPython(text)
	}
	return "file " + text
}

// canonicalPython writes each logical line as its depth and its tokens. It needs no parser, since a
// patch that does not compile has a fingerprint too.
func canonicalPython(text string) string {
	var out strings.Builder
	indents := []string{""}
	for text != "" {
		code := strings.TrimLeft(text, blanks)
		if code != "" && code[0] != '\n' && code[0] != '#' {
			indent := text[:len(text)-len(code)]
			var sound bool
			if indents, sound = enter(indents, indent); !sound {
				out.WriteString(indent)
			}
			fmt.Fprintf(&out, "\n%d", len(indents))
		}
		text = writeLogicalLine(&out, code)
	}
	return out.String()
}

const blanks = " \t\f"

// enter moves the stack of open blocks to a line's indent, and reports whether the indent fits it.
func enter(indents []string, indent string) ([]string, bool) {
	if i := slices.Index(indents, indent); i >= 0 {
		return indents[:i+1], true
	}
	return append(indents, indent), strings.HasPrefix(indent, indents[len(indents)-1])
}

// writeLogicalLine writes the tokens of the first logical line and returns the text after it.
func writeLogicalLine(out *strings.Builder, text string) string {
	for depth := 0; text != ""; text = strings.TrimLeft(text, blanks) {
		token := text[:TokenLength(text)]
		text = text[len(token):]
		switch {
		case token == "\n" && depth <= 0:
			return text
		case token == "\n" || token == "\\\n":
			continue
		case token[0] == '#':
			token = strings.Join(strings.Fields(token), "")
		case strings.ContainsAny(token[:1], "([{"):
			depth++
		case strings.ContainsAny(token[:1], ")]}"):
			depth--
		}
		out.WriteByte(0)
		out.WriteString(token)
	}
	return ""
}

var longOperators = strings.Fields("**= //= >>= <<= ... ** // >> << <= >= == != -> := += -= *= /= %= &= |= ^= @=")

// TokenLength measures the Python token, or the single blank, at the start of text, which is not empty.
func TokenLength(text string) int {
	word := strings.IndexFunc(text, func(r rune) bool {
		return r < 0x80 && r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	})
	switch {
	case word < 0:
		return len(text)
	case (text[word] == '"' || text[word] == '\'') && word <= 2 && strings.Trim(text[:word], "rbfutRBFUT") == "":
		return stringLength(text, word)
	case word > 0:
		return word
	case text[0] == '#':
		return LineEnd(text, 0)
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
			return LineEnd(text, i) // a string nested in a format field: keep the rest as it is
		default:
			return i + len(quote)
		}
	}
	return len(text)
}
