package tui_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"patchpilot/agent/event"
	"patchpilot/tools/testkit"
)

func TestApproveAndWrite(t *testing.T) {
	t.Parallel()
	r := setup{width: 80, height: 24}.repair(t, shop)
	r.sees("no model", "sandboxed", "patch 1/5", "YOUR CALL", "fixes 2, breaks 0", "7 -     "+brokenLine, "7 +     "+fixedLine, "was: assert 328 == 386")
	r.press("a").sees("REPAIRED", "w write", "!a approve")
	r.holds("cart.py", brokenLine)
	r.press("w").sees("WRITTEN", "!w write").press("q").exits(0)
	r.holds("cart.py", fixedLine)
}

func TestWriteAPartialFix(t *testing.T) {
	t.Parallel()
	files := maps.Clone(shop)
	files["test_hopeless.py"] = "from cart import label\n\n\ndef test_hopeless():\n    assert label('x') != label('x')\n"
	r := setup{}.repair(t, files)
	r.sees("YOUR CALL", "Leaves    test_hopeless").press("a").sees("PARTIAL FIX", "✗ finish", "w write partial fix")
	r.press("w").sees("Some tests still fail").press("q").exits(1)
	r.holds("cart.py", fixedLine)
}

func TestWriteASuggestion(t *testing.T) {
	t.Parallel()
	// Only dropping a call passes the test.
	r := setup{}.repair(t, map[string]string{
		"tags.py":      "def clean(tag):\n    return tag.strip().upper()\n",
		"test_tags.py": "from tags import clean\n\n\ndef test_clean():\n    assert clean(' tEa ') == 'tEa'\n",
	}, "--mode", "auto")
	r.sees("SUGGESTION", "? finish", "Doubt", "w write it anyway", "!REPAIRED")
	r.holds("tags.py", "upper")
	r.press("w").sees("The suggestion is written", "!w write").press("q").exits(1)
	if content, err := os.ReadFile(filepath.Join(r.project, "tags.py")); err != nil || strings.Contains(string(content), "upper") {
		t.Errorf("the suggestion was not written (%v):\n%s", err, content)
	}
}

func TestOnlyATypedKeyApprovesOrWrites(t *testing.T) {
	t.Parallel()
	r := repair(t)
	r.sees("Steps").press("a").sees("run_tests").press("w")
	// Help opens only after the keys before it have been handled.
	settled := func() { r.press("?").sees("works now").press(esc).sees("!works now") }
	r.sees("YOUR CALL")
	for _, keys := range []string{" ", enter, "aa", "a a", ansi.BracketedPasteStart + "a" + ansi.BracketedPasteEnd} {
		r.press(keys)
		settled()
	}
	r.sees("YOUR CALL").press("a").sees("REPAIRED")
	for _, keys := range []string{"ww", ansi.BracketedPasteStart + "w" + ansi.BracketedPasteEnd} {
		r.press(keys)
		settled()
	}
	r.press("q").exits(0)
	r.holds("cart.py", brokenLine)
	if approvals := r.commands(event.Approve); len(approvals) != 1 {
		t.Errorf("approvals: %v", approvals)
	}
}

func TestRejectionReachesTheModel(t *testing.T) {
	t.Parallel()
	r, server := withModel(t, slices.Concat(patches(brokenLine, "return tax + subtotal"), patches(brokenLine, fixedLine)))
	r.sees("YOUR CALL", "return tax + subtotal").press("r").sees("Reject this patch").press("put the tax last" + enter)
	r.sees("rejected", "patch 2/5", fixedLine)
	r.approveAndWrite()
	r.holds("cart.py", fixedLine)
	if prompt := server.Requests()[2].Prompt; !strings.Contains(prompt, "put the tax last") {
		t.Errorf("the prompt after the rejection lacks its reason:\n%s", prompt)
	}
}

func TestTakeSomeHunks(t *testing.T) {
	t.Parallel()
	r, _ := withModel(t, patches("return sum(prices)", "return sum(list(prices))", brokenLine, fixedLine))
	r.sees("YOUR CALL", "hunk 1 of 2", "x drop hunk").press("x").sees("left out", "a test this instead", "!a approve")
	r.press("a").sees("YOUR CALL", "!hunk 1 of 2", "By        you")
	r.approveAndWrite()
	r.holds("cart.py", "return sum(prices)")
	r.holds("cart.py", fixedLine)
}

func TestEditInTheEditor(t *testing.T) {
	t.Parallel()
	// The first visit fails, the second changes nothing and the third edits.
	script := filepath.Join(t.TempDir(), "my editor")
	testkit.Must(t, os.WriteFile(script, []byte(`echo visit >> "$0.log"
case $(wc -l < "$0.log") in *1) exit 3 ;; *2) exit 0 ;; esac
echo "editing with $1"; read -r name
sed "s/subtotal + tax/tax + $name/" "$2" > "$0.new" && cat "$0.new" > "$2"
`), 0o600))
	r := setup{env: []string{"EDITOR=sh '" + script + "' --wait"}}.repair(t, shop)
	r.sees("YOUR CALL").press("e").sees("exit status 3", "e edit").press("e").sees("You changed nothing", "e edit")
	r.press("e").sees("editing with --wait").mouseIs(false).press("subtotal" + enter)
	r.sees("YOUR CALL", "return tax + subtotal", "fixes 2, breaks 0").mouseIs(true)
	r.approveAndWrite()
	r.holds("cart.py", "return tax + subtotal")
}

func TestChooseARival(t *testing.T) {
	t.Parallel()
	r := setup{}.repair(t, map[string]string{
		"area.py":      "def area(width, height):\n    return width - height\n",
		"test_area.py": "from area import area\n\n\ndef test_square():\n    assert area(2, 2) == 4\n",
	})
	r.sees("YOUR CALL", "What should area(", "›1 ").press("]").sees(", not verified yet", "›2 ", "a test this instead")
	r.press("Y").sees("Copied a regression test").wrote(esc + "]52;c;")
	_, rival, _ := strings.Cut(r.screen(), "2 +     ")
	rival, _, _ = strings.Cut(rival, "  ")
	r.press("a").sees("!not verified yet", "fixes 1, breaks 0", "YOUR CALL")
	r.press("a").sees("REPAIRED", "u keep the answer as a test").press("u").sees("Add this regression test?", "+ def test_area_regression():")
	r.press("r").sees("u keep the answer").press("u").sees("a approve").press("a").sees("TEST ADDED")
	r.press("w").sees("The fix and its regression test are written", "!w write").press("q").exits(0)
	r.holds("area.py", rival)
	r.holds("test_area.py", "== 4\n\n\ndef test_area_regression():\n    from area import area\n")
	if chosen := r.commands(event.Choose); len(chosen) != 1 || !strings.HasPrefix(rival, "return ") {
		t.Errorf("chose %v for %q", chosen, rival)
	}
}
