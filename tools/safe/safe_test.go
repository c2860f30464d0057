package safe

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "patchpilot/tools/testkit/seeded"
)

func TestControlCharactersBecomeVisible(t *testing.T) {
	for text, want := range map[string]string{
		"plain\ttext\r\n":  "plain\ttext\n",
		"\x1b[2Jgone\rx":   "␛[2Jgone␍x",
		"a\u202eb\u009b1m": "a<U+202E>b<U+009B>1m",
		"caf\xe9":          "caf\ufffd",
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestALineIsAlwaysOneHarmlessLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := Line(string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")))
		if !utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return r < ' ' || 0x7f <= r && r < 0xa0 }) {
			t.Fatalf("got %q", line)
		}
	})
}

func TestTextCannotLeaveACodeSpan(t *testing.T) {
	for text, want := range map[string]string{"a|b": "`a|b`", "x`` <img>\n#": "``` x`` <img> # ```"} {
		if got := Code(text); got != want {
			t.Errorf("Code(%q) = %q, want %q", text, got, want)
		}
	}
}
