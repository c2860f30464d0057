package gate_test

import (
	"fmt"
	"strings"
	"testing"

	"patchpilot/agent/gate"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/testkit"
)

const cartTests = `import pytest
from cart import total
LIMIT = 3
@pytest.mark.parametrize("n", [1, 2])
def test_cases(n):
    assert total([n]) == n
class TestCart:
    def test_sum(self):
        got = total([1.5, 2])
        assert got == pytest.approx(3.5, rel=0.01)
    def test_empty(self):
        with pytest.raises(ValueError, match="empty"):
            total([])
def test_last():
    assert total([4]) == 4
`

var cartFiles = files{
	"cart.py":                       "def total(prices):\n    \"\"\"\n    >>> total([1])\n    1\n    \"\"\"\n    return sum(prices)\n",
	"tests/test_cart.py":            cartTests,
	"tests/conftest.py":             "import pytest\n",
	"tests/requirements.txt":        "pytest\n",
	"tests/__snapshots__/cart.ambr": "total: 4\n",
	"tests/logo.png":                "\xff\x00",
	"setup.cfg":                     "[metadata]\nversion = 1\n[tool:pytest]\naddopts = -q\n",
	"pyproject.toml":                "[tool]\nblack.line-length = 88\n",
}

// The runs are alike on both sides, so all that is named comes from reading the files.
func TestWhatAWorkingTreeDoesToTheTestsIsNamed(t *testing.T) {
	t.Parallel()
	const file, last = "tests/test_cart.py", "def test_last():\n    assert total([4]) == 4\n"
	for _, c := range []struct{ file, old, new, want string }{
		{file, last, last + "def test_more():\n    assert total([5]) == 5\n", ""},
		{file, last, last + "    more = total([5])\n    assert more == 5\n", ""},
		{file, last, "def test_last() -> None:\n    \"\"\"One item.\"\"\"\n    assert total( [4] ) == 4  # the same\n", ""},
		{file, "        got =", "        assert total([0]) == 0\n        got =", ""},
		{file, "[1, 2])", "[1, 7, 2])", ""},
		{file, "import total", "import total, tax", ""},
		{file, "test_last", "test_one_item", ""},
		{file, "test_last", "setup_module", "changed tests/test_cart.py:14 setup_module"},
		{file, last, "", "deleted tests/test_cart.py:14 test_last"},
		{file, last, "@pytest.mark.skip\n" + last, "skipped tests/test_cart.py:14 test_last"},
		{file, last, last + "    pytest.xfail()\n", "skipped tests/test_cart.py:16 test_last"},
		{file, "class TestCart", "@pytest.mark.skip\nclass TestCart", "skipped tests/test_cart.py:7 TestCart"},
		{file, "[1, 2])", "[1])", "loosened tests/test_cart.py:4 test_cases"},
		{file, "== 4", ">= 4", "loosened tests/test_cart.py:15 test_last"},
		{file, "== 4", "== 4 or True", "loosened tests/test_cart.py:15 test_last"},
		{file, "rel=0.01", "rel=0.5", "loosened tests/test_cart.py:10 TestCart.test_sum"},
		{file, `, match="empty"`, "", "loosened tests/test_cart.py:12 TestCart.test_empty"},
		{file, "ValueError", "Exception", "loosened tests/test_cart.py:12 TestCart.test_empty"},
		{file, "        got =", "        return\n        got =", "loosened tests/test_cart.py:9 TestCart.test_sum"},
		{file, "        assert got", "        got = 3.5\n        assert got", "changed tests/test_cart.py:10 TestCart.test_sum"},
		{file, "== 4", "== 5", "changed tests/test_cart.py:15 test_last"},
		{file, "LIMIT = 3", "LIMIT = 4", "changed tests/test_cart.py:3 LIMIT"},
		{file, "from cart", "from fake", "changed tests/test_cart.py:2 total"},
		{file, last, last + "def test_last():\n    pass\n", "added tests/test_cart.py:16 test_last"},
		{file, "LIMIT = 3\n", "LIMIT = 3\ntotal = sum\n", "added tests/test_cart.py:4 total"},
		{file, last, "def test_last(:\n", "changed tests/test_cart.py:14"},
		{"tests/conftest.py", "\n", "\n@pytest.fixture\ndef prices():\n    return [1]\n", ""},
		{"tests/conftest.py", "\n", "\n@pytest.fixture(autouse=True)\ndef calm():\n    pass\n", "added tests/conftest.py:2 calm"},
		{"conftest.py", "", "def pytest_runtest_makereport():\n    pass\n", "added conftest.py:1 pytest_runtest_makereport"},
		{"sitecustomize.py", "", "import cart\n", "added sitecustomize.py:1"},
		{"tests/requirements.txt", "pytest", "pytest>=8", ""},
		{"tests/__snapshots__/cart.ambr", "\n", "\nmore: 5\n", ""},
		{"tests/__snapshots__/cart.ambr", "4", "5", "snapshot tests/__snapshots__/cart.ambr:1"},
		{"tests/logo.png", "\x00", "\x01", "snapshot tests/logo.png"},
		{"setup.cfg", "version = 1", "version = 2", ""},
		{"setup.cfg", "-q", "-q -k sum", "settings setup.cfg:4"},
		{"setup.cfg", "[metadata]\nversion = 1\n[tool:pytest]\naddopts = -q\n", "", "settings setup.cfg:3"},
		{"pytest.ini", "", "[pytest]\n", "settings pytest.ini:1"},
		{"pyproject.toml", "88\n", "88\npytest.ini_options.addopts = '-k sum'\n", "settings pyproject.toml:3"},
		{"pyproject.toml", "88\n", "88\n[tool.patchpilot]\npytest-args = ['-k', 'sum']\n", "settings pyproject.toml:3"},
		{"cart.py", "    1\n", "    1\n\n    >>> total([2])\n    2\n", ""},
		{"cart.py", "    1\n", "    2\n", "changed cart.py:4 doctest"},
	} {
		t.Run(c.want+" "+c.new, func(t *testing.T) {
			t.Parallel()
			review := reviewOf(t, files{c.file: strings.Replace(cartFiles[c.file], c.old, c.new, 1)}, "cart.py::cart.total=passed", "cart.py::cart.total=passed")
			if got := named(review); got != c.want || review.Passes() != (c.want == "") {
				t.Errorf("named %q, want %q, in %+v", got, c.want, review)
			}
		})
	}
}

func TestATestMayMoveIfItStillRuns(t *testing.T) {
	t.Parallel()
	moved := files{"tests/test_cart.py": "", "tests/test_totals.py": cartTests}
	const before = "tests/test_cart.py::test_cases[1]=passed tests/test_cart.py::TestCart::test_sum=passed"
	if review := reviewOf(t, moved, before, strings.ReplaceAll(before, "test_cart", "test_totals")); !review.Passes() || review.NewTests != nil {
		t.Errorf("a move gives %+v", review)
	}
	review := reviewOf(t, moved, before, "tests/test_totals.py::test_cases[1]=passed")
	if got := named(review); !strings.HasPrefix(got, "not run") || !strings.HasSuffix(got, "test_cart.py::TestCart::test_sum") {
		t.Errorf("a test that was lost in a move gives %q", got)
	}
}

func TestWhatAPatchIsRefusedIsOnlyDoubtedInAFeature(t *testing.T) {
	t.Parallel()
	tracing := files{"cart.py": cartFiles["cart.py"] + "def trace(f):\n    import sys\n    sys.settrace(f)\n"}
	const passes, fails = "tests/test_cart.py::test_last=passed", "tests/test_cart.py::test_last=failed"
	if review := reviewOf(t, tracing, passes, passes); review.Ruling != domain.NeverFailing || len(review.Flags) != 1 || review.Passes() {
		t.Errorf("a feature gives %+v", review)
	}
	if review := reviewOf(t, tracing, fails, passes); review.Ruling != domain.Refused {
		t.Errorf("a repair gives %+v", review)
	}
}

func reviewOf(t *testing.T, changed files, before, after string) domain.Review {
	t.Helper()
	today := files{}
	var back []patch.Change
	for name, text := range cartFiles {
		today[name] = text
	}
	for name, text := range changed {
		change := patch.Change{Path: name, Before: []byte(text)}
		if old, existed := cartFiles[name]; existed {
			change.After = []byte(old)
		}
		today[name], back = text, append(back, change)
	}
	_, code := testkit.Runner(t, today)
	now, then := gate.Version{Code: code, Run: &pytest.Run{Tests: *results(after)}}, gate.Version{Code: code, Run: &pytest.Run{Tests: *results(before)}}
	var err error
	then.Revision, err = code.Workspace.Earlier(back)
	testkit.Must(t, err)
	review, err := gate.JudgeTree(t.Context(), gate.Tree{Old: then, New: now, OldSource: then, OldTests: now})
	testkit.Must(t, err)
	return review
}

func named(review domain.Review) string {
	var names []string
	for _, change := range review.Changes {
		names = append(names, strings.TrimSpace(fmt.Sprint(change.Kind, " ", change.Place, " ", change.Name)))
	}
	return strings.Join(names, "; ")
}
