// Package safe makes text from projects and models harmless to print.
package safe

import (
	"fmt"
	"strings"
	"unicode"
)

// Text replaces control and direction-changing characters with visible marks. Tabs and line feeds stay.
func Text(s string) string {
	s = strings.ToValidUTF8(strings.ReplaceAll(s, "\r\n", "\n"), "\ufffd")
	if !strings.ContainsFunc(s, harmful) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		switch {
		case !harmful(r):
			out.WriteRune(r)
		case r < ' ':
			out.WriteRune('␀' + r)
		default:
			fmt.Fprintf(&out, "<U+%04X>", r)
		}
	}
	return out.String()
}

// Line is Text for something that must stay on one line.
func Line(s string) string { return flatten.Replace(Text(s)) }

var flatten = strings.NewReplacer("\n", " ", "\t", " ")

func harmful(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
