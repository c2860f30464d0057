package warm_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/testkit"
)

func TestEveryKindOfEditTakesEffect(t *testing.T) {
	t.Parallel()
	p := open(t, testdata(t, "kinds"), "--doctest-modules")
	cases := []struct{ test, old, right, wrong string }{
		{"test_plain[2-4]", "n + 3", "n * 2", "n + 1"},
		{"test_fixtures", "len(rows) + 1", "len(rows)", "len(rows) - 1"},
		{"TestMethods::test_super_and_private_names", "super().size() - self.__extra", "super().size() + self.__extra", "self.__extra"},
		{"TestMethods::test_first_use_of_super", `"child"`, "super().name()", `"other"`},
		{"TestMethods::test_property", "self.__extra * 5", "self.__extra * 2", "self.__extra"},
		{"TestMethods::test_new_decorator", "    def colour(", "    @property\n    def colour(", "    @classmethod\n    def colour("},
		{"TestMethods::test_class_attribute", "SIDES = 3", "SIDES = 4", "SIDES = 5"},
		{"Cases::test_sub_tests", "abs(n) + (n < 0)", "abs(n)", "n"},
		{"Cases::test_skipping", `"broken"`, `"ready"`, `"absent"`},
		{"test_decorated", `"hullo"`, `"hello"`, `"hallo"`},
		{"test_wrapper", "function() - 1", "function() + 1", "function()"},
		{"test_default", "step=2", "step=1", "step=3"},
		{"test_constant", "RATE = 7", "RATE = 8", "RATE = 9"},
		{"test_made_at_import", "n * n * n", "n * n", "n"},
		{"test_cached", "key.upper()", "key.lower()", "key"},
		{"test_async", `"early"`, `"late"`, `"never"`},
		{"test_conditional_definition", `"off"`, `"on"`, `"dim"`},
		{"test_appended", "    items.sort()\n", "    items.sort()\n    return items\n", "    items.sort()\n    return []\n"},
		{"test_missing_import", "import functools\n", "import functools\nimport math\n", "import functools\nimport re\n"},
		{"test_subprocess", `"ping"`, `"pong"`, `"pang"`},
		{"test_script", `"tick"`, `"tock"`, `"tack"`},
		{"test_after_another", "len(SEEN) * 10", "len(SEEN)", "len(SEEN) * 9"},
	}
	var trials []warm.Trial
	for _, c := range cases {
		trials = append(trials, trial(c.test, c.old, c.wrong), trial(c.test, c.old, c.right))
	}
	doctest := warm.Trial{Edits: edit("n // 3", "n // 2"), Failing: []string{"lib.py::lib.half"}}
	late := warm.Trial{Edits: []domain.Edit{{Path: "late.py", Old: "0", New: "1"}}, Failing: []string{"test_lib.py::test_late_import"}}
	results := p.try(t, append(trials, doctest, doctest, late, late)...)
	for i, result := range results {
		if wantFixed := i%2 == 1 || i >= len(trials); (len(result.Fixed) == 1) != wantFixed || result.Invalid {
			t.Errorf("trial %d (%s): got %+v, want fixed = %v", i, cases[min(i/2, len(cases)-1)].test, result, wantFixed)
		}
	}
}

func TestACandidateLeavesNothingBehindForTheNext(t *testing.T) {
	t.Parallel()
	p := open(t, testdata(t, "hostile"))
	const old = "return sum(items) + 1"
	right := trial("test_total[items0]", old, "return sum(items)")
	for name, c := range map[string]struct {
		body      string
		exhausted bool
	}{
		"changes its argument":  {body: "items.append(5)"},
		"changes a global":      {body: "globals()['sum'] = max"},
		"changes a class":       {body: "Settings.offset = 9"},
		"changes builtins":      {body: "import builtins; builtins.sum = max"},
		"changes a library":     {body: "os.environ = {'BROKEN': 1}"},
		"changes the folder":    {body: "os.chdir('/')"},
		"changes a variable":    {body: "os.environ['BROKEN'] = '1'"},
		"removes a file":        {body: "os.remove('data.txt')"},
		"overwrites a file":     {body: "open('data.txt', 'w').close()"},
		"exits":                 {body: "os._exit(0)"},
		"interrupts":            {body: "raise KeyboardInterrupt"},
		"recurses":              {body: "return total(items)"},
		"ends its parent":       {body: "os.path.exists('../.run/done') or (open('../.run/done', 'w'), os.kill(os.getppid(), 9))"},
		"loops":                 {body: "while True: pass", exhausted: true},
		"swallows the cut":      {body: "while True:\n        try:\n            while True: pass\n        except BaseException: pass", exhausted: true},
		"passes after the cut":  {body: "try:\n        while True: pass\n    except BaseException: return sum(items)", exhausted: true},
		"loops in a C function": {body: "return sum(iter(int, 1))", exhausted: true},
	} {
		results := p.try(t, trial("test_total[items0]", old, c.body), right)
		if len(results[0].Fixed) > 0 || results[0].Exhausted != c.exhausted || results[0].Invalid {
			t.Errorf("a candidate that %s: got %+v", name, results[0])
		}
		if len(results[1].Fixed) != 1 {
			t.Errorf("the right patch was lost after a candidate that %s: %+v", name, results[1])
		}
	}
}

func TestStateThatATestBuildsIsRestoredBetweenCandidates(t *testing.T) {
	t.Parallel()
	p := open(t, map[string]string{
		"lib.py": `import functools
class Table:
    only = None
def table():
    if Table.only is None:
        Table.only = {"size": size()}
    return Table.only
@functools.lru_cache
def size():
    return 0
`,
		"test_lib.py": "import lib\ndef test_size(): assert lib.table()['size'] == 7\n",
	})
	var trials []warm.Trial
	for n := range 10 {
		trials = append(trials, trial("test_size", "return 0", "return "+strconv.Itoa(n)))
	}
	for n, result := range p.try(t, trials...) {
		if (len(result.Fixed) == 1) != (n == 7) {
			t.Errorf("return %d: %+v", n, result)
		}
	}
}

func TestEditsKeepToAFilesOwnConventions(t *testing.T) {
	t.Parallel()
	p := open(t, map[string]string{
		"lib.py": "# coding: latin-1\r\nNAME = 'x'\r\nclass A:\r\n\tdef f(self): return 'caf\xe9'\r\n\tdef g(self):\r\n\t\treturn 1",
		"test_lib.py": `import lib, subprocess, sys
def test_f(): assert lib.A().f() == "cafés"
def test_g(): assert lib.A().g() == 2
def test_name(): assert lib.NAME == "é"
def test_disk(): subprocess.check_call([sys.executable, "-c", "import lib; assert lib.NAME == chr(233)"])
def test_new(): assert lib.A().g() == 3
`,
	})
	created := trial("test_new", "return 1", "import fresh\n\t\treturn fresh.VALUE")
	created.Edits = append(created.Edits, domain.Edit{Path: "fresh.py", New: "VALUE = 3\n"})
	for i, result := range p.try(t, trial("test_f", "café", "cafés"), trial("test_g", "return 1", "n = 2\n\t\treturn n"),
		trial("test_name", "'x'", "'é'"), trial("test_disk", "'x'", "'é'"), created) {
		if len(result.Fixed) != 1 {
			t.Errorf("trial %d: %+v", i, result)
		}
	}
}

var small = map[string]string{
	"lib.py": "def double(n):\n    return n + 3\n\n\ndef other():\n    return 1\n\n\nLIMIT = 3\n",
	"test_lib.py": `import lib
from lib import double
ORDER = []
def test_two(): assert double(2) == 4
def test_five(): assert double(5) == 10
def test_three(): assert double(3) == 6
def test_other(): ORDER.append(lib.other())
def test_needs_other(): assert ORDER and double(3) == 6
`,
}

func TestTry(t *testing.T) {
	t.Parallel()
	p := open(t, small)
	const two, five, three = "test_lib.py::test_two", "test_lib.py::test_five", "test_lib.py::test_three"
	with := func(replacement string, change func(*warm.Trial)) warm.Result {
		asked := warm.Trial{Edits: edit("n + 3", replacement), Failing: []string{two, five}, Passing: p.coverage.Tests("lib.py", 2, 2)}
		change(&asked)
		return p.try(t, asked)[0]
	}
	plain := func(*warm.Trial) {}

	if got := with("n * 2", plain); len(got.Fixed) != 2 || got.Broke != "" {
		t.Errorf("a test that needs its neighbour must not count as broken: %+v", got)
	}
	if got := with("n + 2", plain); !slices.Equal(got.Fixed, []string{two}) || got.Broke != three {
		t.Errorf("a regression: %+v", got)
	}
	if got := with("n + 5", plain); len(got.Fixed) != 0 || got.Line != 4 || !strings.Contains(got.Message, "double(2) == 4") {
		t.Errorf("it must stop at the first failure and show it: %+v", got)
	}
	if got := with("n + 5", func(asked *warm.Trial) { asked.All = true }); !slices.Equal(got.Fixed, []string{five}) {
		t.Errorf("with All: %+v", got)
	}
	if got := with("n + 5", func(asked *warm.Trial) { asked.Explain = true }); !strings.Contains(got.Message, "7 == 4") {
		t.Errorf("with Explain: %+v", got)
	}
	if got := with("n +", plain); !got.Invalid || !strings.Contains(got.Message, "line 2") {
		t.Errorf("a syntax error: %+v", got)
	}
	slow := "[double(-1) for _ in range(9000)] and n * 2 if n > 0 else 0"
	if got := with(slow, plain); !got.Exhausted || len(got.Fixed) != 0 {
		t.Errorf("without patience: %+v", got)
	}
	if got := with(slow, func(asked *warm.Trial) { asked.Patience = 1 }); got.Exhausted || len(got.Fixed) != 2 {
		t.Errorf("with patience: %+v", got)
	}
	for _, edits := range [][]domain.Edit{edit("absent", "x"), {{Path: "test_lib.py", Old: "== 4", New: "== 5"}}} {
		if got := p.try(t, warm.Trial{Edits: edits, Failing: []string{two}})[0]; !got.Invalid {
			t.Errorf("%v must be invalid: %+v", edits, got)
		}
	}
}

func TestWorkersServeAnyRevision(t *testing.T) {
	t.Parallel()
	p := open(t, small)
	passes := func() bool {
		return len(p.try(t, warm.Trial{Failing: []string{"test_lib.py::test_two"}})[0].Fixed) == 1
	}
	for _, body := range []string{"n * 2", "n + 3", "n + 2", "n - 1", "n * 2"} {
		p.Pool = p.At(testkit.Patch(t, p.code, map[string]string{"lib.py": strings.Replace(small["lib.py"], "n + 3", body, 1)}))
		if want := body == "n * 2" || body == "n + 2"; passes() != want {
			t.Errorf("with %s the test passes: %v", body, !want)
		}
	}
}

func TestSourceThatCannotBeImported(t *testing.T) {
	t.Parallel()
	const test = "from lib import one\ndef test_one(): assert one() == 1\n"
	for name, files := range map[string]map[string]string{
		"by a test":   {"lib.py": "def one()\n    return 1\n", "test_lib.py": test},
		"by conftest": {"lib.py": "def one()\n    return 1\n", "test_lib.py": test, "conftest.py": "import lib\n"},
	} {
		p := open(t, files)
		failing := domain.IDs(p.cold.Failing())
		results := p.try(t,
			warm.Trial{Edits: edit("one()", "one():"), Failing: failing},
			warm.Trial{Edits: edit("one()", "one(): return 2\ndef two():"), Failing: failing},
			warm.Trial{Edits: edit("one()", "uno():"), Failing: failing},
			warm.Trial{Edits: edit("one()", "one("), Failing: failing})
		if len(results[0].Fixed) != 1 || len(results[1].Imported) != 1 || len(results[1].Fixed)+len(results[2].Fixed)+len(results[2].Imported) > 0 || !results[3].Invalid {
			t.Errorf("%s: got %+v", name, results)
		}
	}
}

func TestRepeatsHaveFreshRandomness(t *testing.T) {
	t.Parallel()
	for source, wantBoth := range map[string]bool{
		"def test_coin(): assert random.random() < 0.5":                   true,
		"COIN = random.random()\ndef test_coin(): assert COIN < 0.5":      true,
		"random.seed(1)\ndef test_coin(): assert random.random() < 0.5\n": false,
	} {
		p := open(t, map[string]string{"test_coin.py": "import random\n" + source})
		passes := 0
		const repeats = 30
		for _, result := range p.try(t, slices.Repeat([]warm.Trial{{Failing: []string{"test_coin.py::test_coin"}}}, repeats)...) {
			passes += len(result.Fixed)
		}
		if both := 0 < passes && passes < repeats; both != wantBoth {
			t.Errorf("%q passed %d times of %d", source, passes, repeats)
		}
	}
}

func TestCancellingDoesNotWaitForTheWorker(t *testing.T) {
	t.Parallel()
	p := open(t, small)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	asleep := trial("test_two", "n + 3", "__import__('time').sleep(600)")
	if _, err := p.Try(ctx, []warm.Trial{asleep}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled before it began: %v", err)
	}
	ctx, cancel = context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := p.Try(ctx, slices.Repeat([]warm.Trial{asleep}, 1000)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("cancelled while it ran: %v", err)
	}
	if got := p.try(t, trial("test_two", "n + 3", "n * 2"))[0]; len(got.Fixed) != 1 {
		t.Errorf("afterwards: %+v", got)
	}
}
