package timeline_test

import (
	"slices"
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/timeline"
)

// run has a tick on each line. A clock is there from the start, and x is set at the last.
func run(clock, x string, lines ...int) *timeline.Timeline {
	var r domain.Recording
	for _, line := range lines {
		stack := []domain.Frame{{Place: domain.Place{Path: "a.py", Line: line}}}
		r.Ticks = append(r.Ticks, domain.Tick{Stack: stack, Locals: []domain.Value{{Name: "clock", Repr: clock}}})
	}
	last := &r.Ticks[len(lines)-1]
	last.Locals = append(last.Locals, domain.Value{Name: "x", Repr: x})
	return timeline.New(&r)
}

func TestPartings(t *testing.T) {
	// The patch adds a line at the top, which moves every other, and puts two in the place of the third.
	hunks := map[string][]patch.Hunk{"a.py": patch.Hunks("a\nb\nc\nd\ne\n", "import x\na\nb\nC\nC\nd\ne\n")}
	for name, test := range map[string]struct {
		after *timeline.Timeline
		want  []timeline.Parting
	}{
		"only numbers and addresses differ": {run("1", "<A at 0x7f0000bb>", 2, 3, 4, 5, 6), nil},
		"a value differs":                   {run("1", "None", 2, 3, 4, 5, 6), []timeline.Parting{{Ticks: [2]int{3, 4}, Path: "x"}}},
		"another line runs":                 {run("1", "None", 2, 7, 4, 6), []timeline.Parting{{Ticks: [2]int{1, 1}}}},
		"a clock differs from the start":    {run("2", "None", 2, 3, 4, 5, 6), []timeline.Parting{{Ticks: [2]int{3, 4}, Path: "x"}, {Path: "clock"}}},
	} {
		if got := timeline.Compare(run("1", "<A at 0x7f0000aa>", 1, 2, 3, 4), test.after, hunks).Partings; !slices.Equal(got, test.want) {
			t.Errorf("%s: they part at %v, want %v", name, got, test.want)
		}
	}
}
