package locate_test

import (
	"slices"
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/locate"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func locateIn(t *testing.T, files map[string]string, marks ...domain.Mark) *domain.Location {
	t.Helper()
	runner, code := testkit.Runner(t, files)
	pool := warm.Start(runner, code, 1)
	t.Cleanup(pool.Close)
	run, err := runner.Cold(t.Context(), runner.Workspace.Base(), nil, nil)
	testkit.Must(t, err)
	location, err := locate.Locate(t.Context(), code, pool, &run.Tests, nil, marks, nil)
	testkit.Must(t, err)
	return location
}

func places(location *domain.Location) []string {
	var spelled []string
	for _, suspect := range location.Lines {
		spelled = append(spelled, suspect.String())
	}
	return spelled
}

var cart = map[string]string{
	"lib.py": `def total(prices, tax):
    subtotal = sum(prices)
    if not tax:
        return subtotal
    return subtotal - tax


def unused():
    return 1
`,
	"test_lib.py": "from lib import total\ndef test_taxed(): assert total([3], 2) == 5\ndef test_free(): assert total([3], 0) == 3\n",
}

func TestItRanksLinesAndFunctionsWithValues(t *testing.T) {
	t.Parallel()
	location := locateIn(t, cart)
	if got := places(location); !slices.Equal(got, []string{"lib.py:5", "lib.py:3", "lib.py:2"}) {
		t.Fatalf("got %v", got)
	}
	top := location.Lines[0]
	if top.Function != "total" || !slices.Contains(top.Values, domain.Value{Name: "return", Repr: "1"}) {
		t.Errorf("the top line: %+v", top)
	}
	want := domain.Function{Path: "lib.py", Name: "total", Start: 1, End: 5, Score: top.Score}
	if !slices.Equal(location.Functions, []domain.Function{want}) {
		t.Errorf("the functions: %+v", location.Functions)
	}
}

func TestMarks(t *testing.T) {
	t.Parallel()
	location := locateIn(t, cart,
		domain.Mark{Place: domain.Place{Path: "lib.py", Line: 5}, Kind: domain.MarkOffLimits},
		domain.Mark{Place: domain.Place{Path: "lib.py", Line: 9}, Kind: domain.MarkSuspect},
		domain.Mark{Place: domain.Place{Path: "test_lib.py", Line: 2}, Kind: domain.MarkSuspect})
	if got := places(location); !slices.Equal(got, []string{"lib.py:9", "lib.py:3", "lib.py:2"}) {
		t.Errorf("got %v", got)
	}
}

func TestFaultsThatCoverageAloneMisses(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		lib, other, test string
		want             []string
		among            int
	}{
		"a table in another file": {
			lib:   "from other import RATES\ndef rate(land):\n    return RATES[land]\n",
			other: "UNREAD = 1\nRATES = {\n    'a': 1,\n}\n",
			test:  "def test_it(): assert rate('a') == 2", want: []string{"other.py:3"}, among: 3,
		},
		"what a pattern is made from": {
			lib:  "import re\nDIGITS = '[0-8]+'\nNUMBER = re.compile(DIGITS)\ndef valid(s):\n    return NUMBER.fullmatch(s)\n",
			test: "def test_it(): assert valid('9')", want: []string{"lib.py:2"}, among: 3,
		},
		"a function that ran at import": {
			lib:  "def build():\n    return [1]\nTABLE = build()\n",
			test: "def test_it(): assert TABLE == [2]", want: []string{"lib.py:2", "lib.py:3"}, among: 2,
		},
		"a class attribute": {
			lib:  "class Square:\n    SIDES = 3\n    def sides(self):\n        return self.SIDES\n",
			test: "def test_it(): assert Square().sides() == 4", want: []string{"lib.py:2"}, among: 2,
		},
		"a default": {
			lib:  "def advance(n, step=2):\n    return n + step\n",
			test: "def test_it(): assert advance(1) == 2", want: []string{"lib.py:1"}, among: 2,
		},
		"a missing method": {
			lib:  "X = 1\nclass Cart:\n    def __init__(self):\n        self.items = []\n",
			test: "def test_it(): assert len(Cart()) == 0", want: []string{"lib.py:2"}, among: 1,
		},
		"a call that is refused": {
			lib:  "X = 1\ndef other():\n    return 1\ndef label(a, strict):\n    return a\n",
			test: "def test_it(): assert other() and label(1)", want: []string{"lib.py:4"}, among: 1,
		},
		"a syntax error": {
			lib:  "X = 1\ndef one()\n    return 1\n",
			test: "def test_it(): assert one() == 1", want: []string{"lib.py:2"}, among: 1,
		},
		"an error at import": {
			lib: "import other\n", other: "X = 1\nY = Z\n",
			test: "def test_it(): pass", want: []string{"other.py:2"}, among: 1,
		},
		"a misspelled definition": {
			lib:  "def first():\n    pass\ndef grand_totl():\n    pass\n",
			test: "from lib import grand_total\ndef test_it(): pass", want: []string{"lib.py:3"}, among: 1,
		},
		"code in another process": {
			lib:  "def greet():\n    return 1\ndef main():\n    return 'hullo'\nif __name__ == '__main__':\n    print(main())\n",
			test: "import subprocess, sys\ndef test_greet(): assert subprocess.check_output([sys.executable, 'lib.py']) == b'hello'",
			want: []string{"lib.py:4"}, among: 3,
		},
		"code that cannot be followed": {
			lib:  "def other():\n    return 1\ndef greet():\n    return 'hullo'\n",
			test: "import subprocess, sys\ndef test_it(): subprocess.run([sys.executable, '-S', '-c', 'import lib; assert lib.greet() == \"hello\"'], check=True)",
			want: []string{"lib.py:4"}, among: 1,
		},
		"a fault beside a singleton that only the first test builds": {
			lib: "ONLY = []\ndef shared():\n    if not ONLY:\n        a = 1\n        b = a\n        ONLY.append(b)\n    return ONLY[0]\n" +
				"def scaled(n):\n    if n > 8:\n        return shared() * min(n, 10)\n    return shared() * n\n",
			test: "import pytest\n@pytest.mark.parametrize('n', range(12))\ndef test_it(n): assert scaled(n) == n",
			want: []string{"lib.py:10"}, among: 1,
		},
		"two bugs, of which one fails more tests": {
			lib: "def often(n):\n    a = n\n    b = a\n    c = b\n    return c\ndef once():\n    return 0\n",
			test: "import pytest\n@pytest.mark.parametrize('n', range(9))\ndef test_a(n): assert often(n) < 0\n" +
				"def test_b(): assert once()",
			want: []string{"lib.py:5", "lib.py:7"}, among: 5,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := places(locateIn(t, map[string]string{"lib.py": c.lib, "other.py": c.other, "test_lib.py": "from lib import *\n" + c.test + "\n"}))
			for _, want := range c.want {
				if !slices.Contains(got[:min(len(got), c.among)], want) {
					t.Errorf("%s is not among the first %d of %v", want, c.among, got)
				}
			}
		})
	}
}
