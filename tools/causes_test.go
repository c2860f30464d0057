package tools_test

import (
	"fmt"
	"slices"
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/failure"
)

func TestFailuresAreGroupedByCause(t *testing.T) {
	t.Parallel()
	b := open(t, map[string]string{
		"lib.py": "def rate(name):\n    return {}[name]\n\ndef double(n):\n    return n * 3\n",
		"test_lib.py": `import lib, pytest
def check(n): assert lib.double(n) == 2 * n
def test_one(): check(1)
def test_two(): check(2)
def test_eu(): lib.rate("eu")
def test_us(): lib.rate("us")
def test_gone(): lib.gone()
def test_still_gone(): lib.gone(1)
@pytest.mark.parametrize("n", [1, 2, 3])
def test_cases(n): assert n == 0
`,
	})
	describe := func(blame *domain.Blame) (rows []string) {
		for _, group := range failure.Groups(b.now.Tests.Failing(), blame, nil) {
			rows = append(rows, fmt.Sprint(len(group.Tests), " ", group.Cause))
		}
		return rows
	}
	want := []string{"3 AssertionError at test_lib.py:10", "2 KeyError at lib.py:2", "2 AttributeError: module 'lib' has no attribute 'gone'"}
	if got := describe(nil); len(got) != 5 || !slices.Equal(got[:3], want) {
		t.Errorf("got %q", got)
	}
	blame := &domain.Blame{
		Tests: []string{"test_lib.py::test_one"}, AlsoBroken: []string{"test_lib.py::test_two"},
		Hunks: []domain.Hunk{{Place: domain.Place{Path: "lib.py", Line: 5}, Guilty: true}},
	}
	if got := describe(blame); len(got) != 4 || got[1] != "2 broken by the change at lib.py:5" {
		t.Errorf("with a guilty change: %q", got)
	}
}

func TestBothSidesOfAFailedComparisonAreKept(t *testing.T) {
	t.Parallel()
	b := open(t, map[string]string{".env": shop[".env"], "test_it.py": `import unittest, pytest
def test_plain(): assert 1 + 2 == 4
def test_reversed():
    got = "a\nb\n"
    assert "a\nc\n" == got
def test_long(): assert list(range(100)) == [*range(99), 0]
def test_caught():
    with pytest.raises(AssertionError):
        assert 1 == 2
    assert not True
def test_secret(): assert open(".env").read().strip() == ""
class Case(unittest.TestCase):
    def test_unit(self): self.assertEqual(dict(a=1), {"a": 2})
`})
	want := [][2]string{
		{"3", "4"}, {"'a\\n'\n'b\\n'", "'a\\n'\n'c\\n'"}, {"...\n  96,\n  97,\n  98,\n  99,\n]", "...\n  96,\n  97,\n  98,\n  0,\n]"},
		{}, {"'API_TOKEN=[redacted]'", "''"}, {"{'a': 1}", "{'a': 2}"},
	}
	for i, test := range b.now.Tests.Results {
		if got := [2]string{test.Actual, test.Expected}; got != want[i] {
			t.Errorf("%s compares %q, want %q", test.ID, got, want[i])
		}
	}
}
