package code_test

import (
	"strings"
	"testing"

	"github.com/muesli/termenv"

	"patchpilot/tui/code"
	"patchpilot/tui/text"
)

func compare(before, after string) *code.Diff {
	cache := code.NewCache()
	return code.NewDiff([]code.File{{Path: "a.py", Before: cache.Open("a.py", before, before), After: cache.Open("a.py", after, after)}})
}

func TestDrawing(t *testing.T) {
	diff := compare("a = 1\nb = 2\nc = 3\nd = 4\n", "new\na = 1\nb = 2\nc = 30\nd = 4\n")
	for want, look := range map[string]code.DiffOptions{`
›hunk 1 of 2  a.py
  1 + new
  1   a = 1
 hunk 2 of 2  a.py
  2   b = 2
  3 - c = 3
  4 + c = 30
  4   d = 4
`: {Width: 30, Context: 1}, `
›[✓] hunk 1 of 2  a.py
              │  1 + new
 [✓] hunk 2 of 2  a.py
  3 - c = 3   │  4 + c = 30
`: {Width: 30, SideBySide: true, Choosing: true}} {
		if rows, _ := diff.Rows(look); "\n"+text.Unstyled(rows) != want {
			t.Errorf("got:\n%swant:%s", text.Unstyled(rows), want)
		}
	}
}

func TestChangedWordsStandOutWithoutColour(t *testing.T) {
	text.SetProfile(termenv.Ascii)
	rows, _ := compare("if low < high:\n", "if low <= high:\n").Rows(code.DiffOptions{Width: 40})
	if got := rows[1].Render(); !strings.Contains(got, "if low \x1b[1;7m<=\x1b[0m high:") {
		t.Errorf("got %q", got)
	}
}

func TestAChangedLineIsNeverCut(t *testing.T) {
	diff := compare("x = 1\n", "x = "+strings.Repeat("長", 900)+"\n")
	for width := 20; width <= 110; width += 3 {
		for _, sideBySide := range []bool{false, true} {
			rows, _ := diff.Rows(code.DiffOptions{Width: width, SideBySide: sideBySide})
			shown := 0
			for _, row := range rows {
				shown += strings.Count(row.Fit(width).String(), "長")
			}
			if shown != 900 {
				t.Fatalf("at width %d, side by side %v, %d characters show", width, sideBySide, shown)
			}
		}
	}
}

func TestLeavingAHunkOutKeepsTheOtherBytes(t *testing.T) {
	diff := compare("a\r\nb\r\nc", "A\r\nb\r\nC")
	diff.Toggle()
	if got := diff.Texts()["a.py"]; got != "a\r\nb\r\nC" || diff.Taken() != 1 {
		t.Errorf("got %q from %d hunks", got, diff.Taken())
	}
}

func TestACarriageReturnHidesNoChange(t *testing.T) {
	rows, _ := compare("a = 1\rb = 2\nc = 3\n", "a = 1\rb = 2\nc = 4\n").Rows(code.DiffOptions{Width: 30})
	if got := text.Unstyled(rows); got != "  3 - c = 3\n  3 + c = 4\n" {
		t.Errorf("got:\n%s", got)
	}
}
