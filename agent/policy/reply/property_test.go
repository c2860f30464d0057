package reply_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"patchpilot/tools/patch"
	"patchpilot/tools/python"
	_ "patchpilot/tools/testkit/seeded"
)

// line is a statement of a generated function.
type line struct {
	depth int
	code  string
}

func body(t *rapid.T, label string) []line {
	simple := rapid.SampledFrom([]string{"x += 1", "x = g(x,\n  y)", "y = [x, '#']", "return x", "z = '''a\n b'''", "h(x, y)", "x = y + \\\n  1"})
	opener := rapid.SampledFrom([]string{"if x:", "while y:", "for y in x:", "with x as y:"})
	var lines []line
	depth := 1
	for range rapid.IntRange(1, 8).Draw(t, label) {
		depth = rapid.IntRange(1, depth).Draw(t, "depth")
		if rapid.Bool().Draw(t, "opens") {
			lines = append(lines, line{depth, opener.Draw(t, "opener")})
			depth++
		}
		lines = append(lines, line{depth, simple.Draw(t, "statement")})
	}
	return lines
}

// spell writes a function, with a numbered comment above each line for which commented holds.
func spell(lines []line, margin, step string, commented func() bool) string {
	text := margin + "def f(self, x, y):\n"
	for i, l := range lines {
		indent := margin + strings.Repeat(step, l.depth)
		if commented() {
			text += fmt.Sprintf("%s# note %d.\n", indent, i)
		}
		text += indent + l.code + "\n"
	}
	return text
}

func never() bool { return false }

// meaning is the same for texts that differ only in comments and in spaces that Python ignores.
func meaning(text string) string {
	var code []string
	for l := range strings.Lines(patch.Normalized(text)) {
		if !strings.HasPrefix(strings.TrimSpace(l), "#") {
			code = append(code, l)
		}
	}
	return python.Fingerprint([]patch.Change{{Path: "a.py", After: []byte(strings.Join(code, ""))}})
}

func TestAMergeMeansWhatTheModelWroteAndKeepsTheRest(t *testing.T) {
	steps := rapid.SampledFrom([]string{"\t", "  ", "    "})
	rapid.Check(t, func(t *rapid.T) {
		step, ending := steps.Draw(t, "the file's step"), rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending")
		head, tail := "import os\n\nclass C:\n", "\n"+step+"def g(self): return  1\n"
		file := func(function string) string { return strings.ReplaceAll(head+function+tail, "\n", ending) }
		old, written := body(t, "old"), body(t, "new")
		before := file(spell(old, step, step, func() bool { return rapid.Bool().Draw(t, "comment") }))
		want := file(spell(written, step, step, never))
		if meaning(before) == meaning(want) {
			t.Skip("the same function twice")
		}

		p := project{"a.py": before}
		after, err := p.after(p.task(), fence(spell(written, "", steps.Draw(t, "the model's step"), never)))
		if err != nil {
			t.Fatal(err)
		}
		got := after["a.py"]
		if meaning(got) != meaning(want) {
			t.Errorf("the merge is\n%s\nbut the model wrote\n%s", got, want)
		}
		if strings.Count(got, "# note") != strings.Count(before, "# note") {
			t.Errorf("comments were lost or doubled:\n%s", got)
		}
		if plain := patch.Normalized(got); !strings.HasPrefix(plain, head) || !strings.HasSuffix(plain, tail) || strings.Count(got, ending) != strings.Count(plain, "\n") {
			t.Errorf("bytes outside the function changed: %q", got)
		}
	})
}

func TestChangingOneStatementEditsOneLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := append(body(t, "before"), line{1, "x = 1"})
		at := len(lines) - 1
		lines = append(lines, body(t, "after")...)
		p := project{"a.py": "class C:\n" + spell(lines, "\t", "\t", func() bool { return rapid.Bool().Draw(t, "comment") })}
		lines[at].code = "x = 2"
		edits, err := p.task().Edits(fence(spell(lines, "", "    ", never)))
		if err != nil || len(edits) != 1 || edits[0].Old != "\t\tx = 1\n" || edits[0].New != "\t\tx = 2\n" {
			t.Errorf("got %+v, %v", edits, err)
		}
	})
}

func TestAReplyCutInsideItsFenceGivesNoEdit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		answer := strings.TrimSpace(fence(spell(body(t, "new"), "", "    ", never)))
		cut := answer[:rapid.IntRange(0, len(answer)-1).Draw(t, "cut")]
		task := project{"a.py": "def f(self, x, y):\n    return 0\n"}.task()
		if edits, err := task.Edits(cut); err == nil || task.Complete(cut) {
			t.Errorf("%q was taken as whole: %+v", cut, edits)
		}
	})
}

var soup = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
	"\n", "\n", "\n    ", "\n\t", "\n        ", "\r", " ", "\n```\n", "\n```python\n", "def f(self):", "def g(", "async ", "class C:", "class ", "@d", "import ",
	"from ", "os", "x = ", "x", "f()", "self.g", "if x:", "else:", "(", ")", ",", ".", ":", "'", `"""`, `f"{`, "\\", "#", "# file: a.py", "...", "é", "\xff",
}), 0, 30), func(parts []string) string { return strings.Join(parts, "") })

func TestAnyReplyToAnyFileGivesEditsThatApplyOrAnError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			p := project{"a.py": soup.Draw(t, "file")}
			task := p.task()
			task.Part, task.Missing = rapid.Bool().Draw(t, "part"), []string{"g"}
			answer := fence(soup.Draw(t, "reply") + "\n")
			task.Complete(answer)
			if edits, err := task.Edits(answer); err == nil {
				if _, err := patch.Apply(p["a.py"], edits); err != nil {
					t.Fatalf("%+v: %v", edits, err)
				}
			}
		}
	})
}

func TestAnOutlineHoldsEveryByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := patch.Normalized(soup.Draw(t, "text")) + "\nend\n"
		file := python.ParseOutline("a.py", text)
		rows := file.Tail
		for _, statement := range file.Root.Whole() {
			for _, s := range []*python.Statement{statement, statement.Doc} {
				if s != nil {
					rows = slices.Concat(rows, s.Lead, s.Rows)
				}
			}
		}
		slices.SortFunc(rows, func(a, b python.Row) int { return a.Line - b.Line })
		var got strings.Builder
		for _, row := range rows {
			got.WriteString(row.String())
		}
		if strings.TrimRight(got.String(), "\n") != strings.TrimRight(text, "\n") {
			t.Errorf("got %q from %q", got.String(), text)
		}
	})
}
