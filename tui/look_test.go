package tui_test

import (
	"bytes"
	"image/color"
	"os"
	"regexp"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"patchpilot/tools/testkit"
)

func TestExploreTheProgram(t *testing.T) {
	t.Parallel()
	r := repair(t, "--break", "locate_fault")
	r.sees("BREAKPOINT").press(tab).sees("›✗ test_two", "Source  test_cart.py", "def test_two")
	r.press(enter).sees("Outcome   failed", "E  ").press(esc).sees("!Outcome")
	r.press(down).sees("›  ↳ test_cart.py:5").press(enter).sees("┏━ Source", "›    5      assert total")
	r.press("y").wrote(ansi.SetSystemClipboard("    assert total([310, 47], 29) == 386"))

	r.press("o").sees("Open a file", "notes.txt").press("notes"+enter).sees("Source  notes.txt", "Needle two ␛[2J␛]0;owned␇")
	r.press("/").sees("text to find").press("needle"+enter).sees("match 1 of 2").press("n").sees("match 2 of 2", "›    3  Needle")
	r.press("z").sees("!Steps", "z unzoom").press("z").sees("Steps")

	r.click("run_tests").sees("step 1 as it was").click("✓ test_label").sees("›✓ test_label", "def test_label")
	r.press("M").mouseIs(false).press("M").mouseIs(true)
}

func TestStepThroughARecording(t *testing.T) {
	t.Parallel()
	r := repair(t)
	r.sees("YOUR CALL").press("v").sees("│  7 +     " + fixedLine)
	r.press("t").sees("● before the patch: failed", "○ after the patch: passed", "Recording  test_cart.py:5", "Fails here")
	r.press("g"+right).sees("Recording  cart.py:6", "prices = [310, 47]", "test_two test_cart.py:5")
	r.press("n").sees("Recording  cart.py:7", "* subtotal = 357").press(left).sees("returns 357")
	r.press("d").sees("The two runs part here", "returns 328", "≠ after: returns 386")
	r.press(tab).sees("● after the patch", fixedLine, "≠ before: returns 328").press(esc).sees("a approve")
}

func TestReplay(t *testing.T) {
	t.Parallel()
	r := repair(t)
	r.sees("YOUR CALL").press("t").sees("Call stack").press(esc)
	r.approveAndWrite()
	testkit.Must(t, os.RemoveAll(r.project))
	replay := func() *terminal { return setup{env: []string{"PATH="}}.start(t, binary, "replay", r.trace) }

	term := replay().sees("REPLAY", "playing").press(" ").sees("paused", "space play")
	term.press("<").sees("2 of 3 fail", "!locate_fault").press(right).sees("locate_fault", "subtotal=357")
	term.press(left).sees("!locate_fault").press("++++ ").sees("16×", "the end", "WRITTEN", fixedLine, "!w write")
	term.press("t").sees("before the patch: failed").press(esc).sees("REPLAY").press("q").exits(0)

	whole, err := os.ReadFile(r.trace)
	testkit.Must(t, err)
	for problem, damaged := range map[string][]byte{
		"was altered at line": bytes.Replace(whole, []byte("2 of 3 fail"), []byte("0 of 3 fail"), 1),
		"was cut after event": whole[:len(whole)/2],
	} {
		testkit.Must(t, os.WriteFile(r.trace, damaged, 0o600))
		replay().sees("REPLAY", problem)
	}
}

func TestDemoPicker(t *testing.T) {
	t.Parallel()
	term := setup{}.start(t, binary, "demo", "--python", testkit.Python(t).Path, "--pace", "0")
	term.sees("›billing", "def seat_charge", "def test_").press(down).sees("›calculator")
	term.press("/zzz").sees("No task matches").press(esc).sees("/ filter").press("/calcul").sees("›calculator", "!pagination")
	term.press(enter).sees("YOUR CALL").press("a").sees("REPAIRED", "q back to tasks")
	term.press("q").sees("›calculator", "pagination").press(enter).sees("Steps").press(ctrlC).exits(130)
}

func TestResize(t *testing.T) {
	t.Parallel()
	r := repair(t)
	r.sees("YOUR CALL").resize(250, 70).sees("YOUR CALL", "def label", "o open file")
	r.resize(20, 6).sees("too", "small").resize(80, 24).sees("YOUR CALL", fixedLine, "q quit").press("q").exits(130)
}

func TestThemes(t *testing.T) {
	t.Parallel()
	const darkAccent, lightAccent = "38;2;108;182;255", "38;2;10;95;208"
	white := func(emulator *vt.Emulator) { emulator.SetBackgroundColor(color.White) }
	setup{answers: white}.start(t, binary, "demo").wrote(lightAccent).sees("›billing", "/ filter")
	setup{}.start(t, binary, "demo").wrote(darkAccent)
	setup{}.start(t, binary, "demo", "--theme", "light").wrote(lightAccent)

	r := setup{env: []string{"NO_COLOR=1"}}.repair(t, shop)
	r.sees("YOUR CALL", "┏━ Diff", "›6 ✓ run_tests").wrote(esc + "[1;7m+").press("q").exits(130)
	r.until("no colour", func() bool { return !regexp.MustCompile(`\x1b\[[\d;]*\d\d+m`).Match(r.output) })
}

// Bubble Tea's own query ends with a request for the cursor's position, and waits five seconds for the answer.
func TestNothingWaitsForTheTerminal(t *testing.T) {
	t.Parallel()
	term := setup{}.start(t, binary, "demo").sees("Tasks")
	term.until("no query for the cursor", func() bool { return !bytes.Contains(term.output, []byte(ansi.RequestCursorPositionReport)) })
	term.press("q").exits(0)
}

func TestLeavingRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(run){
		"ctrl-c":  func(r run) { r.press(ctrlC) },
		"hang-up": func(r run) { _ = r.command.Process.Signal(syscall.SIGHUP) },
		"term":    func(r run) { _ = r.command.Process.Signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := setup{}.repair(t, map[string]string{"test_slow.py": "import time\n\n\ndef test_slow():\n    time.sleep(600)\n"})
			r.sees("RUNNING", "run_tests")
			leave(r)
			r.exits(130)
			r.commands("") // the trace is whole
		})
	}
	t.Run("panic", func(t *testing.T) {
		t.Parallel()
		setup{env: []string{scenarioVariable + "=panic"}}.start(t, os.Args[0]).wrote("a broken view").exits(1)
	})
}

func TestSuspend(t *testing.T) {
	t.Parallel()
	// Only a shell with job control can take the terminal from a stopped program and give it back.
	term := setup{}.start(t, "sh", "-mc", `"$0" demo; echo stopped; read -r line; fg`, binary)
	term.sees("Tasks").press(ctrlZ).sees("stopped", "!Tasks").mouseIs(false)
	term.press(enter).sees("›billing").mouseIs(true).press("q").exits(0)
}
