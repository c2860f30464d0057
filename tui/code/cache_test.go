package code_test

import (
	"strings"
	"testing"

	"github.com/muesli/termenv"

	"patchpilot/tui/code"
	"patchpilot/tui/text"
)

func TestOnlyWhatIsDrawnIsColouredAndItsTextStays(t *testing.T) {
	text.SetProfile(termenv.TrueColor)
	cache := code.NewCache()
	document := cache.Open("big.py", "key", strings.Repeat("def f():\r\n\treturn '\x1b'\r\n", 1000))
	coloured := func(line int) bool {
		return strings.Contains(document.Line(line).Render(), "\x1b[")
	}
	coloured(500) // and scrolled past
	cache.Update(nil)
	if coloured(1000) {
		t.Error("the first frame waited for the lexer")
	}
	cache.Update(cache.Init()())
	if !coloured(1000) || coloured(500) || coloured(1) {
		t.Error("the coloured lines are not those that were drawn")
	}
	if got := document.Line(1000).String(); got != "    return '␛'" {
		t.Errorf("the line is %q", got)
	}
}
