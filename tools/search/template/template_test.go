package template_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/failure"
	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
	"patchpilot/tools/search/template"
	"patchpilot/tools/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type collector []template.Fix

func (c *collector) Floor() float64        { return 0.001 }
func (c *collector) Take(fix template.Fix) { *c = append(*c, fix) }

// bug is a faulty file and its repair. In code, «old¦new» marks what differs.
type bug struct {
	name, code string
	failure    string // as in "KeyError: 'a'", raised at the first mark
	test       string // the statement on which the test failed
	others     map[string]string
}

func (b bug) texts() (faulty, right string, line int) {
	for rest := b.code; ; {
		before, after, marked := strings.Cut(rest, "«")
		faulty, right = faulty+before, right+before
		if !marked {
			return faulty, right, line
		}
		line = cmp.Or(line, 1+strings.Count(faulty, "\n"))
		change, after, _ := strings.Cut(after, "»")
		old, mended, _ := strings.Cut(change, "¦")
		faulty, right, rest = faulty+old, right+mended, after
	}
}

// apply makes a fix in the plainest way, to check the edits against.
func apply(text string, splices []template.Splice) string {
	for _, splice := range slices.Backward(splices) {
		text = text[:splice.Start] + splice.Text + text[splice.End:]
	}
	return text
}

func newParser(t *testing.T) func(text string) *python.File {
	parser := python.NewParser(testkit.Python(t).Path)
	t.Cleanup(parser.Close)
	return func(text string) *python.File {
		file, err := parser.Parse(t.Context(), text)
		testkit.Must(t, err)
		return file
	}
}

// fixesOf returns the fixes for every statement of a file, likeliest first.
func fixesOf(ranker *rank.Ranker, file *python.File, clues *failure.Clues, others map[string]string) []template.Fix {
	var fixes collector
	resolver := python.NewResolver(nil, func(string) *python.File { return file })
	project := template.NewProject(ranker, resolver, clues, nil, maps.All(others))
	if file.Err != nil {
		project.Mend(resolver.Module("shop/cart.py"), &fixes)
	} else {
		project.Add(resolver.Module("shop/cart.py"))
		for n := range file.Root.All() {
			if n.IsStatement() {
				project.Fixes("shop/cart.py", n, &fixes)
			}
		}
	}
	slices.SortStableFunc(fixes, func(a, b template.Fix) int { return cmp.Compare(b.Prior(ranker), a.Prior(ranker)) })
	return fixes
}

func (b bug) clues(line int, parse func(string) *python.File) *failure.Clues {
	exception, _, _ := strings.Cut(b.failure, ":")
	test := domain.Test{ID: "test.py::test", Place: domain.Place{Path: "test.py", Line: 1}, Exception: exception, Message: b.failure}
	test.Frames = []domain.Frame{{Place: domain.Place{Path: "test.py", Line: 2}}, {Place: domain.Place{Path: "shop/cart.py", Line: line}}}
	source := parse("def test():\n    " + cmp.Or(b.test, "pass") + "\n")
	return failure.Read(python.NewResolver(nil, func(string) *python.File { return source }), test)
}

// The exact text is asked for, so each case also checks parentheses, quotes and indentation. It must
// be in the first third, which it cannot be in both this order and its reverse.
func TestTheRepairIsRankedEarly(t *testing.T) {
	const first = 150
	parse := newParser(t)
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			faulty, right, line := b.texts()
			places := map[string]int{}
			for _, fix := range fixesOf(rank.Default(), parse(faulty), b.clues(line, parse), b.others) {
				if text := apply(faulty, fix.Splices); places[text] == 0 {
					places[text] = len(places) + 1
				}
			}
			if place := places[right]; place == 0 || place > min(first, len(places)/3) {
				t.Errorf("in place %d of %d:\n%s", place, len(places), right)
			}
		})
	}
}

func TestAFixThatLeavesOneAnswerSaysSo(t *testing.T) {
	parse := newParser(t)
	b := bug{code: "def f(a):\n    if a:\n        return «False¦True»\n    return True\n"}
	faulty, right, line := b.texts()
	fixes := fixesOf(rank.Default(), parse(faulty), b.clues(line, parse), nil)
	i := slices.IndexFunc(fixes, func(fix template.Fix) bool { return apply(faulty, fix.Splices) == right })
	if i < 0 || fixes[i].Weakness != "makes a function always return True" {
		t.Errorf("no fix with that weakness gives:\n%s", right)
	}
}

func TestNoFixBranchesOnTheTestsOwnInput(t *testing.T) {
	parse := newParser(t)
	b := bug{
		code:    "def price(name, count):\n    «return len(name) * count¦»\n",
		failure: "AssertionError: assert 8712 == 9313", test: "assert price('marzipan', 1089) == 9313",
	}
	faulty, _, line := b.texts()
	for _, fix := range fixesOf(rank.Default(), parse(faulty), b.clues(line, parse), nil) {
		if text := apply(faulty, fix.Splices); strings.Contains(text, "marzipan") || strings.Contains(text, "1089") {
			t.Fatalf("a fix names the test's input:\n%s", text)
		}
	}
}
