package patch

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"patchpilot/tools/domain"
)

type edits = []domain.Edit

func TestApply(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		edits edits
		want  string
	}{
		"part of a line":      {"a = 1\n", edits{{Old: "1", New: "2"}}, "a = 2\n"},
		"line chooses":        {"x\nx\n", edits{{Line: 2, Old: "x", New: "y"}}, "x\ny\n"},
		"miscounted line":     {"a\nb\n", edits{{Line: 9, Old: "b", New: "c"}}, "a\nc\n"},
		"any order":           {"a\nb\n", edits{{Old: "b", New: "B"}, {Old: "a", New: "A\nA"}}, "A\nA\nB\n"},
		"new file":            {"", edits{{New: "a\n"}}, "a\n"},
		"insert":              {"a\r\nb\r\n", edits{{Line: 2, New: "x"}}, "a\r\nx\r\nb\r\n"},
		"insert and replace":  {"a\n", edits{{Line: 1, Old: "a", New: "b"}, {Line: 1, New: "x\n"}}, "x\nb\n"},
		"append, no newline":  {"a", edits{{Line: 2, New: "b\n"}}, "a\nb"},
		"CRLF":                {"a\r\nb\r\n", edits{{Old: "a\nb", New: "a\nx\nb"}}, "a\r\nx\r\nb\r\n"},
		"mixed endings":       {"a\r\nb\nc\r\n", edits{{Old: "a\nb\nc\n", New: "A\nb\nc\n"}}, "A\r\nb\nc\r\n"},
		"no final newline":    {"a\nb", edits{{Old: "b\n", New: "c\n"}}, "a\nc"},
		"lone CR ends a line": {"x\rx\r", edits{{Line: 2, Old: "x\n", New: "y\nz\n"}}, "x\ry\rz\r"},
		"others do not":       {"\f\u2028x\nx\n", edits{{Line: 2, Old: "x", New: "y"}}, "\f\u2028x\ny\n"},
		"BOM, Latin-1, tabs":  {"\ufeff#\xe9\n\ta\n", edits{{Old: "a", New: "b"}}, "\ufeff#\xe9\n\tb\n"},
	} {
		if got, err := Apply(c.text, c.edits); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestApplySaysWhatIsWrong(t *testing.T) {
	const text = "def f():\n\treturn a + a\nx\nx\n"
	for want, wrong := range map[string]edits{
		"lines 3, 4":                {{Old: "x"}},
		"more than once on line 2":  {{Line: 2, Old: "a"}},
		`line 2 is "\treturn a + a`: {{Old: "def f():\n    return a + a"}},
		"read the file again":       {{Old: "nothing like it"}},
		"the file exists":           {{New: "y"}},
		"the file has 4 lines":      {{Line: 7, New: "y"}},
		"overlap on line 1":         {{Old: "def f"}, {Old: "f()"}},
		"edit 2":                    {{Old: "def"}, {Line: -1, New: "y"}},
	} {
		if _, err := Apply(text, wrong); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}

// texts draws from few lines, so that they repeat, and from those that trip up line handling.
func texts(endings ...string) *rapid.Generator[string] {
	bodies := rapid.SampledFrom([]string{"", "a", "a", "b", "\tc ", "\f", "\u2028", "\xe9\xff", "-- x", "++ y", "@@ -1 +1 @@", `\ z`})
	return rapid.Custom(func(t *rapid.T) (text string) {
		for _, body := range rapid.SliceOfN(bodies, 0, 30).Draw(t, "lines") {
			text += body + rapid.SampledFrom(endings).Draw(t, "ending")
		}
		return text + bodies.Draw(t, "last")
	})
}

var anyText = texts("\n", "\n", "\r\n", "\r")

func TestEditsRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ending := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "ending")
		before, after := texts(ending).Draw(t, "before"), texts(ending).Draw(t, "after")
		if ending != "\n" && !strings.Contains(before, ending) {
			before += ending
		}
		if got, err := Apply(before, Edits("a.py", before, after)); got != after || err != nil {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestEditsKeepMixedEndings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := anyText.Draw(t, "before") + ".\n"
		lines := splitLines(before)
		i := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
		lines[i] = "changed" + lines[i]
		after := strings.Join(lines, "")
		if got, err := Apply(before, Edits("a.py", before, Normalized(after))); got != after || err != nil {
			t.Fatalf("got %q, %v; want %q", got, err, after)
		}
	})
}

func TestTake(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := anyText.Draw(t, "before"), anyText.Draw(t, "after")
		hunks := Hunks(before, after)
		if got := Take(before, hunks); got != after {
			t.Fatalf("all hunks gave %q", got)
		}
		for _, h := range hunks {
			if !slices.Equal(splitLines(after)[h.NewLine-1:][:len(h.New)], h.New) {
				t.Fatalf("%+v is misplaced", h)
			}
		}
	})
	if got := Take("a\nb\nc\n", Hunks("a\nb\nc\n", "A\nA\nb\nC\n")[1:]); got != "a\nb\nC\n" {
		t.Errorf("the second hunk alone gave %q", got)
	}
}

// longFile has every nth line changed.
func longFile(lines, nth int) (before, after string) {
	var a, b []byte
	for i := 1; i <= lines; i++ {
		a, b = fmt.Appendf(a, "    total_%d = price + tax\n", i), fmt.Appendf(b, "    total_%d = price %c tax\n", i, "-+"[min(i%nth, 1)])
	}
	return string(a), string(b)
}

func TestManyChangesStaySeparate(t *testing.T) {
	before, after := longFile(50_000, 100)
	if got := len(Edits("a.py", before, after)); got != 500 {
		t.Errorf("got %d edits, want 500", got)
	}
}

func BenchmarkEdit(b *testing.B) {
	for _, lines := range []int{5_000, 50_000} {
		before, after := longFile(lines, lines/2+1)
		one := Edits("a.py", before, after)
		changes := []Change{{"a.py", []byte(before), []byte(after)}}
		for name, run := range map[string]func(){
			"Apply": func() { _, _ = Apply(before, one) },
			"Edits": func() { Edits("a.py", before, after) },
			"Diff":  func() { Diff(changes) },
		} {
			b.Run(fmt.Sprint(name, "/", lines), func(b *testing.B) {
				for b.Loop() {
					run()
				}
			})
		}
	}
}
