package debugger

import (
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
)

func recording(value string, lines ...int) *domain.Recording {
	var r domain.Recording
	for _, line := range lines {
		r.Ticks = append(r.Ticks, domain.Tick{Stack: []domain.Frame{{Place: domain.Place{Path: "a.py", Line: line}}}})
	}
	r.Ticks[len(lines)-1].Locals = []domain.Value{{Name: "x", Repr: value}}
	return &r
}

func TestParting(t *testing.T) {
	// The patch adds a line at the top, which moves every other, and changes the third.
	c := comparison{"a.py": patch.Hunks("a\nb\nc\nd\ne\n", "import x\na\nb\nC\nd\ne\n")}
	before := recording("<A at 0x7f0000aa>", 1, 2, 3, 4)
	for name, test := range map[string]struct {
		after *domain.Recording
		want  int
	}{
		"only numbers and addresses differ": {recording("<A at 0x7f0000bb>", 2, 3, 4, 5), -1},
		"a value differs":                   {recording("None", 2, 3, 4, 5), 3},
		"another line runs":                 {recording("None", 2, 6, 4, 5), 1},
	} {
		if got := c.parting(before, test.after); got != test.want {
			t.Errorf("%s: they part at %d, want %d", name, got, test.want)
		}
	}
}
