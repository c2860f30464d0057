package text_test

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	_ "patchpilot/tools/testkit/seeded"
	"patchpilot/tui/text"
)

var anyText = rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{"a", "word ", "日", "e\u0301", "👍", "\t", "\x1b[2J", "\r", "\xff"})),
	func(parts []string) string { return strings.Join(parts, "") })

func TestFitIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := text.Of(text.Plain, anyText.Draw(t, "first")).Add(text.Bad, anyText.Draw(t, "second"))
		from, width := rapid.IntRange(0, 10).Draw(t, "from"), rapid.IntRange(0, 40).Draw(t, "width")
		if got := line.Cut(from, line.Width()).Fit(width).String(); ansi.StringWidth(got) != width || strings.ContainsAny(got, "\x1b\r\t") {
			t.Fatalf("%q is not %d harmless cells", got, width)
		}
	})
}

func TestFoldLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line, width := text.Of(text.Plain, anyText.Draw(t, "text")), rapid.IntRange(2, 20).Draw(t, "width")
		pieces := line.Fold(width)
		for _, piece := range pieces {
			if piece.Width() > width {
				t.Fatalf("%q is wider than %d", piece, width)
			}
		}
		if joined := text.Join(pieces...).String(); joined != line.String() {
			t.Fatalf("%q became %q", line, joined)
		}
	})
}
