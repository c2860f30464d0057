package tools_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"patchpilot/tools"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/sandbox"
	"patchpilot/tools/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// bench is a toolbox whose suite has been run once.
type bench struct {
	*testing.T
	box *tools.Toolbox
	now tools.Situation
}

func open(t *testing.T, files map[string]string, pythonPath ...string) *bench {
	confined, err := sandbox.New(sandbox.Grants{})
	testkit.Must(t, err)
	box := tools.New(tools.Setup{
		Project: testkit.Project(t, files), Python: testkit.Python(t), Pytest: pytest.Options{PythonPath: pythonPath}, Sandbox: confined, Workers: 1,
	})
	testkit.Must(t, box.Open(t.Context()))
	t.Cleanup(func() { testkit.Must(t, box.Close()) })
	b := &bench{t, box, tools.At(box.Base)}
	b.now.Barred = func([]patch.Change) bool { return false }
	b.now.Tests = &b.call("run_tests", "").Run.Tests
	b.now.Baseline = b.now.Tests
	return b
}

func (b *bench) call(tool, args string) tools.Result {
	b.Helper()
	result, err := b.box.Call(b.Context(), b.now, tool, json.RawMessage(args))
	testkit.Must(b, err)
	if result.Patch != nil {
		b.now.Code = result.Patch.Code
	}
	return result
}

var shop = map[string]string{
	"shop/__init__.py":   "",
	"shop/cart.py":       "def total(prices, tax):\n    return sum(prices) - tax\n",
	"tests/test_cart.py": "from shop.cart import total\n\ndef test_total():\n    assert total([3], 1) == 4\n\ndef test_empty():\n    assert total([], 0) == 0\n",
	".env":               "API_TOKEN=tok-9f8e7d6c5b4a\n",
}

func TestEveryToolDoesItsJob(t *testing.T) {
	t.Parallel()
	b := open(t, shop)
	for _, step := range []struct{ tool, args, want string }{
		{"list_files", `{"path":"./shop/"}`, "shop/__init__.py\nshop/cart.py"},
		{"read_file", `{"path":"shop/cart.py","start":2,"end":99}`, "2      return sum(prices) - tax"},
		{"search_code", `{"query":"def total"}`, "shop/cart.py:1: def total(prices, tax):"},
		{"search_code", `{"query":"API_TOKEN"}`, "No line"},
		{"run_tests", `{"target":"tests/test_cart.py::test_empty"}`, "1 pass"},
		{"locate_fault", `{}`, "shop/cart.py:2 in total"},
		{"search_repairs", `{"path":"shop"}`, "sum(prices) + tax"},
		{"apply_patch", `{"edits":[{"path":"shop/cart.py","old":"- tax","new":"+ (tax"}]}`, "on trial"},
		{"check_syntax", `{}`, "shop/cart.py:2 does not compile"},
		{"view_diff", `{}`, "+    return sum(prices) + (tax"},
		{"restore_file", `{"path":"shop/cart.py"}`, "Restored"},
		{"view_diff", `null`, "Nothing has been changed"},
	} {
		if got := b.call(step.tool, step.args).Output; !strings.Contains(got, step.want) {
			t.Errorf("%s %s gave\n%s\nwant %q", step.tool, step.args, got, step.want)
		}
	}
}

func TestInvalidCallsSayWhatWasWrong(t *testing.T) {
	t.Parallel()
	b := open(t, shop)
	edit := func(path, old string) string {
		return fmt.Sprintf(`{"edits":[{"path":%q,"old":%q,"new":"x"}]}`, path, old)
	}
	for _, call := range []struct{ tool, args, want string }{
		{"shell", `{}`, "the tools are run_tests"},
		{"read_file", `{"file":"shop/cart.py"}`, "it takes: path, start, end"},
		{"read_file", `{"path":"shop/cart.py","start":"one"}`, "start"},
		{"read_file", `"shop/cart.py"`, "wrong arguments"},
		{"read_file", `{"path":"shop/cart.py","start":9}`, "lines 1 to 2"},
		{"read_file", `{"path":"../outside.py"}`, "outside.py"},
		{"read_file", `{"path":".env"}`, "secret"},
		{"run_tests", `{"target":"--collect-only"}`, "no test file"},
		{"apply_patch", edit("tests/test_cart.py", "4"), "test"},
		{"apply_patch", edit("conftest.py", ""), "conftest.py"},
		{"apply_patch", edit("shop/cart.py", "not there"), "shop/cart.py"},
		{"apply_patch", `{"edits":[]}`, "change nothing"},
		{"restore_file", `{}`, "nothing to restore"},
		{"finish", `{"outcome":"succeeded"}`, "has not passed"},
		{"finish", `{"outcome":"done"}`, "outcome must be"},
	} {
		if _, err := b.box.Call(t.Context(), b.now, call.tool, json.RawMessage(call.args)); !tools.IsInvalid(err) || !strings.Contains(err.Error(), call.want) {
			t.Errorf("%s %s gave %v, want %q", call.tool, call.args, err, call.want)
		}
	}
}

func TestSecretsThatTestsReadAreMasked(t *testing.T) {
	t.Parallel()
	b := open(t, map[string]string{
		".env":         shop[".env"],
		"auth.py":      "def token():\n    line = open('.env').read()\n    return line.split('=')[1]\n",
		"test_auth.py": "from auth import token\n\ndef test_token():\n    assert token() == ''\n",
	})
	before, _, err := b.box.Record(t.Context(), b.box.Base, b.now.Code, "test_auth.py::test_token")
	testkit.Must(t, err)
	seen, err := json.Marshal([]any{b.now.Tests, b.call("locate_fault", "{}"), before})
	testkit.Must(t, err)
	if strings.Contains(string(seen), "9f8e7d6c5b4a") || !strings.Contains(string(seen), "API_TOKEN=") {
		t.Errorf("found in %s", seen)
	}
}

func TestAFlakyTestIsToldFromOneThatDependsOnItsNeighbours(t *testing.T) {
	t.Parallel()
	b := open(t, map[string]string{
		"state.py": "seen = []\n",
		"test_it.py": `import os, state

def test_pollutes():
    state.seen.append(1)

def test_after():
    assert not state.seen

def test_steady():
    assert False
`,
	})
	if repairable := domain.IDs(b.now.Tests.Repairable()); len(repairable) != 2 {
		t.Errorf("repairable: %v", repairable)
	}

	// With forty coins it is as good as certain that one fails at first and is then seen to pass.
	b = open(t, map[string]string{"test_luck.py": "import random, pytest\n\n@pytest.mark.parametrize('n', range(40))\ndef test_coin(n):\n    assert random.random() < 0.5\n"})
	if failing := b.now.Tests.Failing(); len(failing) == len(b.now.Tests.Repairable()) {
		t.Errorf("none of these is marked as flaky: %+v", domain.IDs(failing))
	}
}

func TestAPatchThatPassesInOneOrderOfASetIsNoRepair(t *testing.T) {
	t.Parallel()
	first := exec.Command(testkit.Python(t).Path, "-c", "print(list(set('abcdefgh')))")
	first.Env = []string{"PYTHONHASHSEED=0"}
	lucky, err := first.Output()
	testkit.Must(t, err)
	b := open(t, map[string]string{
		"tags.py":      "def unique(tags):\n    return list(tags)\n",
		"test_tags.py": "from tags import unique\n\ndef test_unique():\n    assert unique('abcdefgha') == " + string(lucky),
	})
	b.call("apply_patch", `{"edits":[{"path":"tags.py","old":"list(tags)","new":"list(set(tags))"}]}`)
	if result := b.call("run_tests", "{}").Run.Results[0]; result.Outcome != domain.Failed || result.Cause != domain.Flaky {
		t.Errorf("got %+v", result)
	}
}

func TestCodeInAnObservationIsNotEscapedForHTML(t *testing.T) {
	t.Parallel()
	b := open(t, map[string]string{
		"stock.py":      "def enough(held, wanted):\n    return held > wanted\n",
		"test_stock.py": "from stock import enough\n\ndef test_enough():\n    assert enough(2, 2) and enough(3, 2) and not enough(1, 2)\n",
	})
	if output := b.call("search_repairs", "{}").Output; !strings.Contains(output, "held >= wanted") {
		t.Errorf("got %s", output)
	}
}
