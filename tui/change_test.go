package tui_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"patchpilot/tools/testkit"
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
	term.sees("BREAKPOINT", "BROKEN BY", "billing.py:12  uncommitted", "gave 2000 and now gives 9800")
	term.press("C").sees("1 of 3 hunks guilty", "● guilty  billing.py:12", "-     if c > plan.storage_cap:")
	term.press(enter).sees("● guilty line; before: c = max(")
	term.press("t").sees("● bad, as it is: failed", "○ good, guilty hunks undone: passed").press("q").sees("c continue")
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
