package debugger

import (
	"testing"

	"pgregory.net/rapid"

	_ "patchpilot/tools/testkit/seeded"
	"patchpilot/tui/ui"
)

func TestPanesTileTheAreaAndTheFocusHasRoom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := func(name string, low, high int) int { return rapid.IntRange(low, high).Draw(t, name) }
		area := ui.Rect{Y: 1, W: number("width", 40, 250), H: number("height", 3, 68)}
		want := wishes{focus: paneID(number("focus", 0, 3)), stepRows: number("steps", 0, 2000), detailRows: number("detail", 0, 200)}
		rects := arrange(area, want)
		x, y, covering := number("x", 0, area.W-1), number("y", 1, area.H), 0
		for _, rect := range rects {
			if rect.Contains(x, y) {
				covering++
			}
		}
		if covering != 1 || rects[want.focus].Inner().H == 0 {
			t.Fatalf("%d panes cover the cell in %v", covering, rects)
		}
	})
}
