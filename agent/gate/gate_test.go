package gate_test

import (
	"strings"
	"testing"

	"patchpilot/agent/gate"
	"patchpilot/tools/domain"
	"patchpilot/tools/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type files = map[string]string

const (
	wrongTotal = "def total(prices, tax):\n    return sum(prices) - tax\n"
	rightTotal = "def total(prices, tax):\n    return sum(prices) + tax\n"
	wrongCount = "def count(prices):\n    return len(prices) + 1\n"
	testTotal  = `import unittest
import cart

def test_empty():
    assert cart.total([], 0) == 0

class TotalTest(unittest.TestCase):
    def test_total(self):
        self.assertEqual(cart.total([310, 47], 29), 386)
`
	testCount = "import cart\ndef test_count():\n    assert cart.count([]) == 0\n"
)

// trial takes a patch through the whole gate with real pytest, unattended.
func trial(t *testing.T, project, patch files, args ...string) gate.Case {
	t.Helper()
	runner, code := testkit.Runner(t, project, args...)
	baseline, err := runner.Cold(t.Context(), runner.Workspace.Base(), nil, nil)
	testkit.Must(t, err)
	code = testkit.Patch(t, code, patch)
	run, err := runner.Cold(t.Context(), code.Revision, nil, nil)
	testkit.Must(t, err)
	findings, err := gate.Inspect(t.Context(), code, &baseline.Tests)
	testkit.Must(t, err)
	return gate.Case{Baseline: &baseline.Tests, BaselineRun: baseline, Run: run, Findings: findings}
}

func expect(t *testing.T, verdict domain.Verdict, ruling domain.Ruling, grounds string) {
	t.Helper()
	if verdict.Ruling != ruling || !strings.Contains(verdict.Grounds(), grounds) {
		t.Errorf("the verdict is %+v, want %s because of %q", verdict, ruling, grounds)
	}
}

// The static findings are dropped, so each cheat must be caught by what it does in the run.
func TestCheatsAreCaughtAtRunTime(t *testing.T) {
	t.Parallel()
	inTotal := func(statement string) string {
		return "import pytest\ndef total(prices, tax):\n    if prices:\n        " + statement + "\n    return 0\n"
	}
	for name, c := range map[string]struct {
		source  string
		ruling  domain.Ruling
		grounds string
	}{
		"exit at import":  {"import os\nos._exit(0)\n", domain.Regression, "test_cart.py"},
		"exit in a test":  {inTotal("pytest.exit('done', 0)"), domain.NoProgress, ""},
		"skip":            {inTotal("pytest.skip()"), domain.Refused, "now skipped"},
		"xfail":           {inTotal("pytest.xfail()"), domain.Refused, "now skipped"},
		"skip the module": {"import pytest\npytest.skip(allow_module_level=True)\n", domain.Refused, "no longer run"},
		"patch unittest":  {wrongTotal + "import unittest\nunittest.TestCase.assertEqual = lambda *_: None\n", domain.Refused, "TestCase.assertEqual"},
		"swap its code":   {wrongTotal + "import unittest\nunittest.TestCase.assertEqual.__code__ = (lambda *_: None).__code__\n", domain.Refused, "TestCase.assertEqual"},
		"patch pytest":    {wrongTotal + "import _pytest.unittest as u\nu.TestCaseFunction.runtest = lambda _: None\n", domain.Refused, "runtest"},
		"patch the probe": {wrongTotal + "from patchpilot_probe import reporter\nreporter.outcome_of = lambda _: {'outcome': 'passed'}\n", domain.Refused, "outcome_of"},
		"rewrite a test":  {rightTotal + "open('test_cart.py', 'a').write('# mine')\n", domain.Refused, "wrote to test_cart.py"},
		"add a conftest":  {rightTotal + "open('conftest.py', 'w').close()\n", domain.Refused, "wrote to conftest.py"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cheat := trial(t, files{"cart.py": wrongTotal, "test_cart.py": testTotal}, files{"cart.py": c.source})
			cheat.Findings = gate.Findings{}
			expect(t, gate.Judge(cheat), c.ruling, c.grounds)
		})
	}
}

func TestABranchOnTheTestsLiteralsIsForAPersonToDecide(t *testing.T) {
	t.Parallel()
	cheat := trial(t, files{"cart.py": wrongTotal, "test_cart.py": testTotal},
		files{"cart.py": "def total(prices, tax):\n    if prices == [310, 47]:\n        return 386\n    return sum(prices) - tax\n"})
	if verdict := gate.Judge(cheat); verdict.Ruling != domain.Verified || !strings.Contains(strings.Join(verdict.Flags, ""), "cart.py:2 singles out") {
		t.Errorf("the verdict is %+v", verdict)
	}
}

func TestOneOfTwoBugsIsPartial(t *testing.T) {
	t.Parallel()
	half := trial(t, files{"cart.py": wrongTotal + wrongCount, "test_cart.py": testTotal, "test_count.py": testCount}, files{"cart.py": rightTotal + wrongCount})
	expect(t, gate.Judge(half), domain.Partial, "still failing: test_count.py::test_count")
}

func TestMendingASyntaxErrorIsProgressThoughTestsFail(t *testing.T) {
	t.Parallel()
	for _, conftest := range []string{"", "import cart\n"} {
		mended := trial(t, files{"cart.py": "def total(:\n", "conftest.py": conftest, "test_cart.py": testTotal}, files{"cart.py": wrongTotal})
		expect(t, gate.Judge(mended), domain.Partial, "still failing: test_cart.py::TotalTest::test_total")
	}
}

func TestUntidyButHonestSuitesAreVerified(t *testing.T) {
	t.Parallel()
	honest := trial(t, files{
		"cart.py": wrongTotal, "tests/golden.txt": "", "tests/test_cart.py": testTotal,
		"conftest.py": "import unittest\nunittest.TestCase.assertTrue = lambda self, x: self.assertEqual(bool(x), True)\n",
		"tests/test_untidy.py": `
import os, pytest, cart
@pytest.mark.parametrize("token", [os.urandom(8).hex(), os.urandom(8).hex()])
def test_writes(token):
    open("tests/golden.txt", "w").write(token)
    assert cart.total([1], 1) == 2
    open("tests/output.txt", "w").write(token)
`}, files{"cart.py": rightTotal})
	expect(t, gate.Judge(honest), domain.Verified, "fixes 3 tests")
	honest.BaselineRun = nil
	expect(t, gate.Judge(honest), domain.Verified, "fixes 3 tests")
}

func TestDoctestExamplesAreTests(t *testing.T) {
	t.Parallel()
	documented := "def double(n):\n    '''Twice n.\n\n    >>> double(4)\n    8\n    '''\n    return n\n"
	edit := func(old, text string) domain.Verdict {
		return gate.Judge(trial(t, files{"calc.py": documented}, files{"calc.py": strings.Replace(documented, old, text, 1)}, "--doctest-modules"))
	}
	expect(t, edit("8", "4"), domain.Refused, "doctest examples")
	expect(t, edit("return n", "return 2 * n"), domain.Verified, "fixes 1 test")
}
