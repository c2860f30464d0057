package python

import (
	"path"
	"slices"
	"strings"

	"patchpilot/tools/patch"
)

// Gist is a Fingerprint that also ignores Python's comments, and brackets around the whole of a
// condition or a value. Patches with the same gist fare the same in the tests.
func Gist(changes []patch.Change) string {
	bare := slices.Clone(changes)
	for i, c := range bare {
		if path.Ext(c.Path) == ".py" && c.After != nil {
			bare[i].After = []byte(undecorated(patch.Normalized(string(c.After))))
		}
	}
	return Fingerprint(bare)
}

func undecorated(text string) string {
	var tokens []string
	var open []int // into tokens
	for text != "" {
		token := text[:TokenLength(text)]
		text = text[len(token):]
		switch {
		case token[0] == '#' && !strings.Contains(token, "coding"):
			continue
		case token == "(":
			open = append(open, len(tokens))
		case token == ")" && len(open) > 0:
			start := open[len(open)-1]
			if open = open[:len(open)-1]; len(open) == 0 && isNeedless(tokens, start, text) {
				tokens[start], token = " ", ""
			}
		}
		tokens = append(tokens, token)
	}
	return strings.Join(tokens, "")
}

// isNeedless reports whether the bracket at start, which closes between the tokens and the rest, does nothing.
func isNeedless(tokens []string, start int, rest string) bool {
	before, inside := start-1, tokens[start+1:]
	for before > 0 && tokens[before] == " " {
		before--
	}
	rest = strings.TrimLeft(rest, blanks)
	matters := func(token string) bool { return slices.Contains([]string{"for", "yield", ",", ":=", "\n"}, token) }
	return before >= 0 && slices.Contains([]string{"return", "if", "elif", "while", "="}, tokens[before]) &&
		(rest == "" || strings.ContainsAny(rest[:1], "\n#:")) && len(inside) > 0 && !slices.ContainsFunc(inside, matters)
}
