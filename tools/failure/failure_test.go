package failure_test

import (
	"maps"
	"slices"
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/failure"
	"patchpilot/tools/python"
	"patchpilot/tools/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const source = `def test_grand_total():
    cart = Cart("Big box")
    other = unrelated(7)
    with pytest.raises(errors.Empty, match=r"^no items\.$"):
        cart.total()
`

func read(t *testing.T, exception, message string) *failure.Clues {
	parser := python.NewParser(testkit.Python(t).Path)
	defer parser.Close()
	file, err := parser.Parse(t.Context(), source)
	testkit.Must(t, err)
	return failure.Read(python.NewResolver(nil, func(string) *python.File { return file }), domain.Test{
		ID: "test_shop.py::test_grand_total", Place: domain.Place{Path: "test_shop.py", Line: 1}, Exception: exception, Message: message,
		Frames: []domain.Frame{{Place: domain.Place{Path: "test_shop.py", Line: 5}}, {Place: domain.Place{Path: "shop.py", Line: 9}}},
	})
}

func want[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestACrashAndTheTestsSourceAreRead(t *testing.T) {
	c := read(t, "AttributeError", "'Cart' object has no attribute 'items'")
	want(t, c.Raised, "AttributeError")
	want(t, c.Missing, "items")
	want(t, c.Quoted, "Cart", "items")
	want(t, c.Crashes, domain.Place{Path: "shop.py", Line: 9})
	want(t, slices.Concat(c.Title, c.Suite), "grand", "total", "shop")
	want(t, slices.Sorted(maps.Keys(c.Touched)), "Cart", "cart", "total")
	want(t, c.Expected, failure.Expected{Class: "Empty", Message: "no items."})
	want(t, c.Numbers, "7")
	want(t, []bool{c.Use("unrelated"), c.Use("grand"), c.Inputs["box"], c.Statement.Line == 5}, true, true, true, true)
}

func TestAFailedAssertionGivesDifferencesBothWays(t *testing.T) {
	c := read(t, "AssertionError", "assert 'a b' == 'a-b'")
	want(t, c.Raised)
	want(t, c.Differences, []failure.Difference{
		{Got: "a b", Want: "a-b"}, {Got: "a-b", Want: "a b"}, {Got: " ", Want: "-"}, {Got: "-", Want: " "},
	}...)
}
