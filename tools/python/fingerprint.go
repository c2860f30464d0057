package python

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"

	"patchpilot/tools/patch"
)

// Fingerprint identifies a patch by its outcome. In Python files it ignores the whitespace that
// Python ignores, but not block structure or what is inside a string.
func Fingerprint(changes []patch.Change) string {
	hash := sha256.New()
	for _, c := range slices.SortedFunc(slices.Values(changes), func(a, b patch.Change) int { return strings.Compare(a.Path, b.Path) }) {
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
	text := patch.Normalized(string(content))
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
		}
		depth += Nesting(token)
		out.WriteByte(0)
		out.WriteString(token)
	}
	return ""
}
