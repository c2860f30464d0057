package warm_test

import (
	"fmt"
	"slices"
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/testkit"
)

var shop = map[string]string{
	"lib.py": `RATE = 2


class Loud:
    def __init__(self):
        """Starts at nothing."""
        self.count = 0
    def __repr__(self):
        self.count += 1
        while True:
            pass


def total(prices, tax):
    subtotal = sum(prices)
    if not prices:
        return 0
    return subtotal - tax


def spin(n):
    for i in range(n):
        last = i
    return {}[last]
`,
	"test_lib.py": `import lib
def test_total():
    loud = lib.Loud()
    assert loud.count == 0
    assert lib.total([310, 47], 29) == 386
def test_empty(): assert lib.total([], 1) == 0
def test_loud(): assert lib.Loud()
def test_spin(): lib.spin(5000)
`,
}

const testTotal = "test_lib.py::test_total"

func at(line int) domain.Place { return domain.Place{Path: "lib.py", Line: line} }

func TestCoverage(t *testing.T) {
	t.Parallel()
	c := open(t, shop).coverage
	if lines := c.Lines(testTotal); !slices.Contains(lines, at(18)) || slices.Contains(lines, at(17)) {
		t.Errorf("the failing test ran %v", lines)
	}
	for line, want := range map[int][]string{
		1: {"test_lib.py::test_empty", "test_lib.py::test_loud"}, 15: {"test_lib.py::test_empty"}, 18: nil,
	} {
		if got := c.Tests("lib.py", line, line); !slices.Equal(got, want) {
			t.Errorf("line %d is covered by %v, want %v", line, got, want)
		}
	}
	if !c.AtImport(at(1)) || c.AtImport(at(15)) || len(c.Unknown()) > 0 {
		t.Errorf("at import: %v, %v; unknown: %v", c.AtImport(at(1)), c.AtImport(at(15)), c.Unknown())
	}
}

func TestCoverageOfTestsThatDoNotEnd(t *testing.T) {
	t.Parallel()
	runner, code := testkit.Runner(t, map[string]string{
		"lib.py":      "def count(n):\n    while n:\n        n -= 2\n",
		"test_lib.py": "import lib, pytest\ndef test_odd(): lib.count(3)\n@pytest.mark.parametrize('n', range(40))\ndef test_even(n): lib.count(2 if n else 10**12)\n",
	})
	pool := warm.Start(runner, code, 2)
	defer pool.Close()
	cold := &domain.Tests{Results: []domain.Test{{ID: "test_lib.py::test_odd", Outcome: domain.Failed, Cause: domain.Hang, Seconds: 60}}}
	for n := range 40 {
		cold.Results = append(cold.Results, domain.Test{ID: fmt.Sprintf("test_lib.py::test_even[%d]", n), Outcome: domain.Passed})
	}
	c, err := pool.Cover(t.Context(), cold)
	testkit.Must(t, err)
	if !slices.Contains(c.Lines("test_lib.py::test_odd"), at(3)) || len(c.Tests("lib.py", 3, 3)) != 40 ||
		!slices.Equal(c.Unknown(), []string{"test_lib.py::test_even[0]"}) {
		t.Errorf("the hang ran %v; unknown: %v", c.Lines("test_lib.py::test_odd"), c.Unknown())
	}
}

func TestValues(t *testing.T) {
	t.Parallel()
	values, err := open(t, shop).Values(t.Context(), testTotal, []domain.Place{at(15), at(17), at(18)})
	testkit.Must(t, err)
	want := []domain.Value{{Name: "subtotal", Repr: "357"}, {Name: "tax", Repr: "29"}, {Name: "return", Repr: "328"}}
	if !slices.Equal(values[at(18)], want) || len(values[at(15)]) != 2 || values[at(17)] != nil {
		t.Errorf("got %v", values)
	}
}

func TestValuesAreReadBeforeALineAndAssignedAfterIt(t *testing.T) {
	t.Parallel()
	p := open(t, map[string]string{
		"lib.py":      "def drain(items):\n    last = 0\n    last = items.pop()\n    return last\n",
		"test_lib.py": "import lib\ndef test_drain(): assert lib.drain([1, 2]) == 1\n",
	})
	values, err := p.Values(t.Context(), "test_lib.py::test_drain", []domain.Place{at(3)})
	testkit.Must(t, err)
	if want := []domain.Value{{Name: "last", Repr: "2"}, {Name: "items", Repr: "[1, 2]"}}; !slices.Equal(values[at(3)], want) {
		t.Errorf("got %v", values)
	}
}

func TestRecordNumbersLinesAsEdited(t *testing.T) {
	t.Parallel()
	route, err := open(t, shop).Record(t.Context(), testTotal, edit("    return subtotal - tax", "    tax = -tax\n    return subtotal - tax"))
	testkit.Must(t, err)
	var lines []int
	for _, tick := range route.Ticks {
		if tick.Frame().Path == "lib.py" {
			lines = append(lines, tick.Frame().Line)
		}
	}
	if want := []int{7, 15, 16, 18, 19}; !slices.Equal(slices.Compact(lines), want) {
		t.Errorf("it ran %v, want %v", lines, want)
	}
}
