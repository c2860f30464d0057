package search_test

import (
	"maps"
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/evidence"
	"patchpilot/tools/pytest"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/search"
	"patchpilot/tools/testkit"
)

// library is an installed package, as it is after an upgrade.
var library = map[string]string{
	"gauge/__init__.py": `import warnings

top = 99


def __getattr__(name):
    if name == "FLOOR":
        raise AttributeError("'gg.FLOOR' was removed in 2.0. Use '-gg.top' instead.")
    raise AttributeError(f"module 'gauge' has no attribute {name!r}")


def scale(x, *, offset=0, factor=1, **old):
    if "times" in old:
        raise TypeError("'times' is removed, use 'factor' instead")
    return x * factor + offset


def show(x, *, linebreak="", label="", quiet=False):
    return f"{label}{x}{linebreak}"


def total(*parts):
    if isinstance(parts[0], list):
        raise TypeError("Number expected, got a list. Did you mean to say total(1, 2)?")
    return sum(parts)


def raw(text):
    return [text]


def period(unit):
    if unit == "M":
        raise ValueError("'M' is no longer supported. Please use 'ME' instead.")
    return 30


class Dial:
    ready = True

    def isLive(self):
        raise DeprecationWarning("isLive() is deprecated, get the ready attribute instead")

    def send(self, order):
        if isinstance(order, str):
            raise TypeError(f"{order!r} should be explicitly declared as raw({order!r})")
        return order

    def readings(self):
        return [1]
`,
	"gauge/units.py": "class Metre: pass\nclass Second: pass\n",
}

// In the files, «old¦new» marks the repair. The check runs after `from shop import *`.
var errorsThatAdvise = map[string]struct {
	files   map[string]string
	check   string
	doubted bool
}{
	"advice, at a place that no test runs too": {check: "f() == -99", files: map[string]string{
		"shop.py":  "import gauge as g\ndef f():\n    return «g.FLOOR¦-g.top»\n",
		"other.py": "import gauge\ndef f():\n    return «gauge.FLOOR¦(-gauge.top)» ** 2\n",
		"old.py":   "import gauge\ntry:\n    low = gauge.FLOOR\nexcept AttributeError:\n    low = 0\n",
	}},
	"one error behind another": {check: "f() == 60", files: map[string]string{
		"shop.py": "from gauge import period, scale\ndef f():\n    return scale(period(«'M'¦'ME'»), «times¦factor»=2) + dict(times=0)['times']\n",
	}},
	"a list that is used as a deque": {check: "first([1]) == 1", files: map[string]string{
		"shop.py": "def first(jobs):\n    return jobs.«popleft(¦pop(0»)\n",
	}},
	"an attribute that a base class never sets": {check: "Tray().add(1) == [1]", files: map[string]string{
		"shop.py": "class Box:\n    def __init__(self):\n        self.open = True«¦\n        self.items = []»\n\n" +
			"    def add(self, item):\n        self.items.append(item)\n        return self.items\n\nclass Tray(Box):\n    pass\n",
	}},
	"items for a list": {check: "f() == 3", files: map[string]string{
		"shop.py": "from gauge import total\ndef f():\n    return total(«[1, 2]¦1, 2»)\ndef g(a):\n    return total(«[a]¦a»), sum([a])\n",
	}},
	"a string that must be wrapped": {check: "f() == ['go']", files: map[string]string{
		"shop.py": "from gauge import Dial«¦, raw»\ndef f():\n    return Dial().send(«'go'¦raw('go')»)\n",
	}},
	"a method that is now an attribute": {check: "f() is True", files: map[string]string{
		"shop.py": "import gauge\ndef f():\n    return gauge.Dial().«isLive()¦ready»\n",
	}},
	"names that moved together": {check: "f()", files: map[string]string{
		"shop.py":  "from gauge import «Metre, show¦show\nfrom gauge.units import Metre»\ndef f():\n    return show(Metre())\n",
		"other.py": "import gauge«¦\nimport gauge.units»\ndef f():\n    return gauge.«¦units.»Second()\n",
	}},
	"a name that moved in the standard library": {check: "f() == 2", files: map[string]string{
		"shop.py": "from «fractions¦math» import gcd\ndef f():\n    return gcd(4, 6)\n",
	}},
	"a method of a like name": {check: "f() == [1]", files: map[string]string{
		"shop.py": "import gauge\ndef f():\n    return gauge.Dial().«iterreadings¦readings»()\n",
	}},
	"a keyword of a like name": {check: "f() == '1;'", files: map[string]string{
		"shop.py": "import gauge\ndef f():\n    return gauge.show(1, «line_break¦linebreak»=';')\n",
	}},
	"an unlike keyword that the test pins": {check: "f() == 'n1'", files: map[string]string{
		"shop.py": "import gauge\ndef f():\n    return gauge.show(1, «title¦label»='n')\n",
	}},
	"an unlike keyword that makes no difference": {check: "f() == '1'", doubted: true, files: map[string]string{
		"shop.py": "import gauge\ndef f():\n    return gauge.show(1, «loop¦quiet»=True)\n",
	}},
	"a cycle made by an annotation": {check: "Shop().open()", files: map[string]string{
		"shop.py": "from till import ring\nclass Shop:\n    def open(self):\n        return ring(self)\n",
		"till.py": "«¦from __future__ import annotations\n\nfrom typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    »from shop import Shop\ndef ring(shop: Shop):\n    return shop\n",
	}},
	"a cycle that a function can put off": {check: "PRICE == 6", files: map[string]string{
		"shop.py": "from till import ring\nRATE = 2\nPRICE = ring(3)\n",
		"till.py": "«from shop import RATE\n¦»def ring(n):\n«¦    from shop import RATE\n\n»    return n * RATE\n",
	}},
	"await at each place, but not for a task": {check: "asyncio.run(f()) == 2", files: map[string]string{
		"shop.py": "import asyncio\nasync def get():\n    return 1\nasync def f():\n    return «¦await »get() + 1\n" +
			"async def g():\n    return «get()¦(await get())».real, asyncio.create_task(get())\n",
	}},
	"an enum that shows its name": {check: "url(Kind.TEA) == '/tea'", files: map[string]string{
		// As it is from Python 3.11 on.
		"conftest.py": "import enum\nenum.Enum.__format__ = lambda self, spec: format(str(self), spec)\n",
		"shop.py": "import enum\nclass Kind(str, enum.Enum):\n    TEA = 'tea'«¦\n\n    def __format__(self, spec):\n        return format(self.value, spec)»\n" +
			"def url(kind):\n    return f'/{kind}'\n",
	}},
}

func TestAnErrorLeadsToOnePatchForItsCause(t *testing.T) {
	installed := testkit.Project(t, library)
	for name, c := range errorsThatAdvise {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files, want := map[string]string{"test_shop.py": "from shop import *\ndef test():\n    assert " + c.check + "\n"}, map[string]string{}
			for path, marked := range c.files {
				before, after := testkit.Sides(marked)
				if files[path] = before; after != before {
					want[path] = after
				}
			}
			runner, code := testkit.Open(t, testkit.Python(t), testkit.Project(t, files), pytest.Options{PythonPath: []string{installed}})
			pool := warm.Start(runner, code, 1)
			t.Cleanup(pool.Close)
			run, err := runner.Cold(t.Context(), runner.Workspace.Base(), nil, nil)
			testkit.Must(t, err)
			found, err := search.New(pool).Run(t.Context(), search.Request{Code: code, Tests: &run.Tests})
			testkit.Must(t, err)
			if len(found.Survivors) == 0 {
				t.Fatalf("nothing survived of %+v", run.Failing())
			}
			best := &found.Survivors[0]
			got, err := code.Edited(t.Context(), best.Edits)
			testkit.Must(t, err)
			if !maps.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
			pairs, err := code.Compare(t.Context(), best.Edits)
			testkit.Must(t, err)
			if grade := evidence.Grade(evidence.Facts{Files: pairs, Search: found, Candidate: best}); (grade.Strength != domain.Strong) != c.doubted {
				t.Errorf("it is graded %+v", grade)
			}
		})
	}
}

func TestTextIsEncodedWhereBytesAreNeeded(t *testing.T) {
	open(t, "import zlib\n\ndef check(text):\n    return zlib.crc32(text)\n", "assert check('a') == 3904355907").wantBest("text.encode()")
}

func TestAClassConstantThatIsReadByAComputedNameIsReached(t *testing.T) {
	const module = "class Seats:\n    SOLO = 1\n    TEAM = 3 + 7\n\ndef seats(plan):\n    return getattr(Seats, plan.upper())\n"
	open(t, module, "assert seats('solo') == 1", "assert seats('team') == 21").wantBest("TEAM = 3 * 7")
}
