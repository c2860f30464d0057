package tui_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"patchpilot/agent"
	"patchpilot/agent/event"
	"patchpilot/tools/testkit"
	"patchpilot/tui/plain"
)

// changed starts a repair of files that were committed, and of which one has been edited since.
func changed(t *testing.T, files map[string]string, path, old, edited string, flags ...string) run {
	t.Helper()
	r := run{project: testkit.Project(t, files), trace: filepath.Join(t.TempDir(), "trace.jsonl")}
	for _, args := range []string{"init -q", "add .", "-c user.name=author -c user.email=author@example.org commit -qm Start"} {
		git := exec.CommandContext(t.Context(), "git", strings.Fields(args)...)
		git.Dir, git.Env = r.project, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		testkit.Must(t, git.Run())
	}
	testkit.Write(t, r.project, map[string]string{path: strings.Replace(files[path], old, edited, 1)})
	r.terminal = setup{}.start(t, slices.Concat([]string{binary, r.project, "--python", testkit.Python(t).Path, "--trace", r.trace}, flags)...)
	return r
}

func TestTheDemoShowsTheGuiltyChangeAndMendsIt(t *testing.T) {
	t.Parallel()
	// None of this may reach the git that makes the demo's repository.
	env := []string{"GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_0=commit.gpgSign", "GIT_CONFIG_VALUE_0=true", "GIT_CONFIG_KEY_1=gpg.program", "GIT_CONFIG_VALUE_1=false"}
	term := setup{env: env, width: 80, height: 24}.start(t, binary, "demo", "billing", "--python", testkit.Python(t).Path, "--pace", "0", "--break", "search_repairs")
	term.sees("BREAKPOINT", "BROKEN BY", "charges.py:13  uncommitted", "gave 2000 and now gives 9800", "▸ 4 tests  charges.py:13")
	term.press("C").sees("1 of 3 hunks guilty", "● guilty  billing/charges.py:13", "-     if c > plan.storage_cap:")
	term.press(enter).sees("● guilty line; before: c = max(")
	term.press("t").sees("● bad, as it is: failed", "○ good, guilty hunks undone: passed", "Fails here: assert 10700 == 2900")
	term.press("ss").sees("This line sets self.net: 900 → 10700").press("JJJs").sees("This line passes cents: 9800")
	term.press("s").sees("This line gives storage_charge(): 9800", "return charge", "≠ good: returns 2000").press("q").sees("c continue")
	term.press("c").sees("YOUR CALL", "BROKEN BY", "+     if charge > plan.storage_cap:").press("a").sees("REPAIRED").press("q").exits(0)
}

func TestARevertIsCalledARevert(t *testing.T) {
	t.Parallel()
	files := maps.Clone(shop)
	files["cart.py"] = strings.Replace(shop["cart.py"], brokenLine, fixedLine, 1)
	r := changed(t, files, "cart.py", fixedLine, brokenLine)
	r.sees("Revert your change?", "━ Revert", "a approve the revert").press("a").sees("w write the revert", "!REPAIRED")
	r.press("w").sees("REVERTED").press("q").exits(0)
	r.holds("cart.py", fixedLine)
}

// fees has tests that a new FEE leaves out of date.
var fees = map[string]string{
	"fees.py": "FEE = 30\n\n\ndef charge(amount):\n    return amount + FEE if amount else 0\n\n\n" +
		"def notice():\n    return f'Every payment that is made by card costs {FEE} cents more, from today on'\n",
	"test_fees.py": `import pytest
from fees import charge, notice


@pytest.mark.parametrize("amount, want", [(0, 0), (100, 130)])
def test_charge(amount, want):
    assert charge(amount) == want


def test_notice():
    assert notice() == "Every payment that is made by card costs 30 cents more, from today on"
    assert charge(30) == 60
`,
}

func TestAnOutOfDateTestIsUpdatedOnlyWhenAskedApprovedAndWritten(t *testing.T) {
	t.Parallel()
	r := changed(t, fees, "fees.py", "30", "45", "--mode", "auto", "--apply")
	r.sees("TEST OUT OF DATE?", "u update the test").press("u").sees("Test update", "passes 2, breaks 0", "a approve")
	r.press("w").press("r").sees("u update the test").press("u").sees("a approve").press("a").sees("w write")
	r.holds("test_fees.py", fees["test_fees.py"])
	r.press("w").sees("The test update is written").press("q").exits(0)
	r.holds("test_fees.py", strings.NewReplacer("130", "145", "30 cents", "45 cents", "60", "75").Replace(fees["test_fees.py"]))

	trace, err := event.ReadTrace(r.trace)
	testkit.Must(t, err)
	state := event.Fold(trace.Events)
	if result := plain.Result(state); result != "test updated" {
		t.Errorf("the run is listed as %q", result)
	}
	_, err = agent.Undo(state)
	testkit.Must(t, err)
	r.holds("test_fees.py", fees["test_fees.py"])
}

func TestAProtectedTestIsNotUpdated(t *testing.T) {
	t.Parallel()
	r := changed(t, fees, "fees.py", "30", "45", "--protect", "test_fees.py")
	r.sees("u update the test").press("u").sees("cannot be updated safely: test_fees.py is protected", "!a approve").press("q").exits(1)
}
