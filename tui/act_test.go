package tui_test

import (
	"os"
	"path/filepath"
	"testing"

	"patchpilot/agent/event"
	"patchpilot/tools/testkit"
)

// ledger has a fault that no small edit mends.
var ledger = map[string]string{
	"ledger.py": `class Ledger:
    def __init__(self):
        self.owner = "somebody with a name so long that it leaves no room for any other field"
        self.entries = []
        self.__balance = 0

    def post(self, cents):
        self.entries.append(cents)
        self.__balance += cents

    def statement(self):
        return "none"
`,
	"test_ledger.py": `import pytest
from ledger import Ledger


@pytest.mark.parametrize("last", [7, 8, 9])
def test_statement(last):
    ledger = Ledger()
    for cents in (100, 20, last):
        ledger.post(cents)
    assert ledger.statement() == f"3 entries\n{120 + last} cents\n"
    for more in range(1, 9):
        ledger.post(1)
        assert ledger.statement() == f"{3 + more} entries\n{120 + last + more} cents\n"
`,
}

// stuck returns a run that has given up on the ledger. Its editor applies a sed script that it reads.
func stuck(t *testing.T, flags ...string) run {
	t.Helper()
	script := filepath.Join(t.TempDir(), "editor")
	testkit.Must(t, os.WriteFile(script, []byte(`echo "editing $(basename "$1")"; read -r edit; sed "$edit" "$1" > "$0.new" && cat "$0.new" > "$1"; printf '\033[2J'`), 0o600))
	return setup{env: []string{"EDITOR=sh " + script}}.repair(t, ledger, flags...)
}

func (r run) edits(script string) {
	r.t.Helper()
	r.press("e").sees("editing ledger.py").press(script + enter)
}

const statement = `s/"none"/f"{len(self.entries)} entries\\n{self.__balance} cents\\n"/`

func TestAFailedRunOffersItsNextMoves(t *testing.T) {
	t.Parallel()
	r := stuck(t)
	r.sees("NOT REPAIRED", "t record test", "e edit", "s suspect", "▸ 3 tests", "- actual  + expected", "- 'none'", `+ '127 cents\n'`, "!✗ test_statement[9] ")
	r.press("2"+enter).sees("▾ 3 tests", "✗ test_statement[8]").press("e").sees("No patch can change this file")
	r.press("4s").sees("c search on").press("c").sees("Search on from where", "6 ✗ finish", "NOT REPAIRED")
	r.edits(statement)
	r.sees("Keep this patch? It fixes 3 tests", "By        you")
	r.approveAndWrite()
	r.holds("ledger.py", "{self.__balance} cents")
}

func TestEditBeforeTheSearch(t *testing.T) {
	t.Parallel()
	r := stuck(t, "--break", "search_repairs")
	r.sees("BREAKPOINT", "Source  ledger.py")
	// Neither an edit that breaks the file nor one that fixes nothing is thrown away.
	r.edits("s/^class Ledger:/klass Ledger:/")
	r.sees("Your edit cannot be kept", "!a approve", "!a keep", "klass Ledger")
	r.edits("s/^klass Ledger:/class Ledger:  # in cents/")
	r.sees("Your edit fixes no test and breaks none", "a keep it and go on").press("a").sees("BREAKPOINT", "Source  ledger.py", "# in cents")
	r.edits(statement)
	r.sees("Keep this patch? It fixes 3 tests").press("a").sees("REPAIRED")
	r.edits("s/somebody/someone/")
	r.sees("YOUR CALL", "someone").press("r").sees("Reject this patch").press(enter).sees("REPAIRED", "!someone")
	r.press("w").sees("WRITTEN").press("q").exits(0)
	r.holds("ledger.py", "{self.__balance} cents")
	r.holds("ledger.py", "class Ledger:  # in cents")
	if edits := r.commands(event.Edit); len(edits) != 3 {
		t.Errorf("edits: %v", edits)
	}
}

func TestAskARecordingWhyAValueIsWrong(t *testing.T) {
	t.Parallel()
	r := stuck(t, "--break", "search_repairs")
	r.sees("BREAKPOINT").press("t").sees("Recording  test_ledger.py:10", "Fails here", "›  statement() → 'none'", "Ledger(__balance=127, entries=")
	r.press("JJ"+enter).sees("▾ ledger", "__balance = 127").press("Js").sees("This line sets ledger.__balance: 120 → 127", "Recording  ledger.py:9")
	r.press("s").sees("100 → 120", "cents = 20").press("p").sees("post › ").press("self.__balance + cents" + enter).sees("» self.__balance + cents = 120")
	r.press("<").sees("Variables  of test_statement", "Recording  test_ledger.py:9").press("p").press(enter).sees("NameError")
	r.press("p").press("[ledger.entries, last]" + enter).sees("= [[100, 20], 7]").press(enter).sees("[1] = 7")
	r.press("u").sees("cents = 7")

	r.press(`\`).sees("Search backward").press("cents = 100"+enter).sees("Found", "cents = 100")
	r.press("r").sees("Run forward to").press("ledger.py:12"+enter).sees("Found ledger.py:12", "statement ledger.py:12")
	r.press("R").press("8" + enter).sees("cents = 7").press(",").sees("cents = 20").press(".").sees("cents = 7").press(".").sees("does not come after this")
	r.press("/").press("no such thing" + enter).sees("is nowhere in the recording").press("r").press("x" + enter).sees("That is not a line")
	r.press("?").sees("works now", "run backward to a line").press("q").sees("Call stack").press("f").sees("Fails here")
	r.press("s").sees("Recording  ledger.py:12")
	r.edits(statement)
	r.sees("Keep this patch? It fixes 3 tests").press("q").exits(130)

	term := setup{}.start(t, binary, "replay", r.trace).sees("REPLAY")
	term.press("t").sees("Fails here", "!p eval").press("R").press("ledger.py:9" + enter).sees("cents = 7").press(",").sees("» self.__balance + cents = 120")
}
