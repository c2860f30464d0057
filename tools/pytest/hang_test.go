package pytest_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"patchpilot/tools/pytest"
	"patchpilot/tools/testkit"
)

func impatient(t *testing.T, timeout time.Duration, project files) *pytest.Runner {
	t.Helper()
	runner, _ := testkit.Open(t, testkit.Python(t), testkit.Project(t, project), pytest.Options{TestTimeout: timeout})
	return runner
}

func expectMessage(t *testing.T, run *pytest.Run, id, want string) {
	t.Helper()
	if got := find(t, run, id).Message; !strings.Contains(got, want) {
		t.Errorf("the message of %s is %q, want %q in it", id, got, want)
	}
}

func TestALoopThatRepeatsItselfIsAHangAtOnce(t *testing.T) {
	t.Parallel()
	run := runOnce(t, files{"loops.py": `
def bits(n):
    count, seen = 0, []
    while n:
        n |= 1
        count += 1
        seen.append(n)
    return count

class Reader:
    def __init__(self, text): self.text, self.at = text, 0
    def peek(self): return self.text[self.at]
    def skip(self):
        while self.peek().isspace():
            self.at + 1

def stubborn(n):
    while n:
        try:
            bits(n)
        except BaseException:
            pass
`, "test_loops.py": `
import loops
def test_bits(): loops.bits(4)
def test_reader(): loops.Reader(" x").skip()
def test_swallowed(): loops.stubborn(4)
def test_last(): pass
`})
	expect(t, run, map[string]string{
		"test_loops.py::test_bits": "hang", "test_loops.py::test_reader": "hang",
		"test_loops.py::test_swallowed": "hang", "test_loops.py::test_last": "passed",
	})
	expectInnermost(t, run.Results[0], "loops.py:4")
	expectInnermost(t, run.Results[1], "loops.py:14")
	expectMessage(t, run, "test_loops.py::test_bits", "same state")
	expectMessage(t, run, "test_loops.py::test_reader", "same state")
}

func TestACounterThatRunsTheWrongWayIsAHangAtOnce(t *testing.T) {
	t.Parallel()
	run := runOnce(t, files{"loops.py": `
def down(n, step):
    i = total = 0
    while i < n - 1:
        total += i
        i -= step
def up(n):
    while n:
        n = n + 1
def ring(items):
    i = 0
    while i < len(items) and i != 9:
        items[i % 2] += 1
        i += -1
`, "test_loops.py": `
import loops
def test_down(): loops.down(5, 2)
def test_up(): loops.up(1)
def test_ring(): loops.ring([0, 0])
`})
	for _, name := range []string{"down", "up", "ring"} {
		expectMessage(t, run, "test_loops.py::test_"+name, "can never become false")
	}
	expectInnermost(t, run.Results[0], "loops.py:4")
}

func TestALoopThatOnlySeemsToRunAwayIsLeftToEnd(t *testing.T) {
	t.Parallel()
	run := runOnce(t, files{"loops.py": `
import time
def timer():
    end = time.process_time() + 0.35
    return lambda: time.process_time() > end
def breaks(late, i=0):
    while i < 1:
        i -= 1
        if late(): break
def jumps(late, i=0):
    while i < 1:
        i -= 1
        if late(): i = 1
def turns(late, i=0, step=1):
    while i < 1:
        i -= step
        if late(): step = -1000
def shared(late, i=0):
    def finish():
        nonlocal i
        i = 1
    while i < 1:
        i -= 1
        if late(): finish()
def raises(late, i=0):
    while i < 1:
        i -= 1
        if late(): raise KeyError
`, "test_loops.py": `
import pytest, unittest, loops
@pytest.mark.parametrize("name", ["breaks", "jumps", "turns", "shared"])
def test_ends(name): getattr(loops, name)(loops.timer())
def test_expected():
    with pytest.raises(KeyError): loops.raises(loops.timer())
def test_expected_by_a_library(): unittest.TestCase().assertRaises(KeyError, loops.raises, loops.timer())
`})
	if len(run.Passing()) != 6 {
		t.Errorf("want 6 tests to pass, but these fail: %+v", run.Failing())
	}
}

const burn = `
import time
calls = 0
def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
def step():
    global calls
    calls += 1
    return calls < 5_000_000
def walk():
    while step():
        pass
`

func TestSlowTestsOfAPassingSuitePass(t *testing.T) {
	t.Parallel()
	run := runOnce(t, files{"work.py": burn, "test_slow.py": `
import time, work
def test_spins(): work.burn(2.3)
def test_hidden_progress(): work.walk()
def test_sleeps(): time.sleep(1.2)
`})
	expect(t, run, map[string]string{"test_slow.py::test_spins": "passed", "test_slow.py::test_hidden_progress": "passed", "test_slow.py::test_sleeps": "passed"})
}

func TestASuspectedHangGetsItsFullTimeAfterAPatch(t *testing.T) {
	t.Parallel()
	runner, code := testkit.Runner(t, files{"calc.py": wrongAdd, "work.py": burn, "test_calc.py": testAdd + `
import work
def test_slow(): work.burn(2.5)
def test_slow_too(): work.burn(0.6)
`})
	run := cold(t, runner)
	expect(t, run, map[string]string{"test_calc.py::test_add": "failed", "test_calc.py::test_slow": "hang", "test_calc.py::test_slow_too": "hang"})
	expectMessage(t, run, "test_calc.py::test_slow_too", "same place")
	code = testkit.Patch(t, code, files{"calc.py": wrongAdd + "# no better\n"})
	expect(t, coldOn(t, runner, code), map[string]string{"test_calc.py::test_add": "failed", "test_calc.py::test_slow": "passed", "test_calc.py::test_slow_too": "passed"})
}

func TestATestThatWaitsOrIsStuckIsNamed(t *testing.T) {
	t.Parallel()
	run := cold(t, impatient(t, time.Second, files{"stuck.py": `
import itertools, threading
def wait():
    threading.Event().wait()
def spin_in_c():
    return any(itertools.repeat(False))
`, "test_stuck.py": `
import stuck
def test_waits(): stuck.wait()
def test_in_c(): stuck.spin_in_c()
def test_last(): pass
`}))
	expect(t, run, map[string]string{"test_stuck.py::test_waits": "hang", "test_stuck.py::test_in_c": "hang", "test_stuck.py::test_last": "passed"})
	expectInnermost(t, run.Results[0], "stuck.py:4")
	expectInnermost(t, run.Results[1], "stuck.py:6")
}

func TestACrashIsNamedAndTheRestStillRuns(t *testing.T) {
	t.Parallel()
	run := runOnce(t, files{
		"fragile.py":     "import os, signal\ndef fault():\n    os.kill(os.getpid(), signal.SIGSEGV)\n",
		"test_import.py": "import os\nos._exit(0)\n",
		"test_crash.py": `
import os, pytest, fragile
def test_exits(): os._exit(0)
def test_faults(): fragile.fault()
def test_stops_pytest(): pytest.exit("enough", 0)
def test_memory(): bytearray(1 << 60)
def test_last(): pass
`})
	expect(t, run, map[string]string{
		"test_import.py": "collection", "test_crash.py::test_exits": "crash", "test_crash.py::test_faults": "crash",
		"test_crash.py::test_stops_pytest": "crash", "test_crash.py::test_memory": "crash", "test_crash.py::test_last": "passed",
	})
	expectInnermost(t, find(t, run, "test_crash.py::test_faults"), "fragile.py:3")
	expectMessage(t, run, "test_crash.py::test_faults", "Segmentation fault")
}

func TestAThreadThatOutlivesTheTestsDoesNotHoldTheRun(t *testing.T) {
	t.Parallel()
	run := runOnce(t, files{"test_a.py": "import threading\ndef test_a(): threading.Thread(target=threading.Event().wait).start()\n"})
	expect(t, run, map[string]string{"test_a.py::test_a": "passed"})
}

func TestTheChildrenOfAHungTestEndWithTheRun(t *testing.T) {
	t.Parallel()
	project := testkit.Project(t, files{"lock": ""})
	lock := flock.New(filepath.Join(project, "lock"))
	testkit.Write(t, project, files{"test_a.py": `
import fcntl, subprocess
def test_a():
    held = open("` + lock.Path() + `")
    fcntl.flock(held, fcntl.LOCK_EX)
    subprocess.Popen(["sleep", "600"], stdin=held, start_new_session=True).wait()
`})
	runner, _ := testkit.Open(t, testkit.Python(t), project, pytest.Options{TestTimeout: time.Second})
	expect(t, cold(t, runner), map[string]string{"test_a.py::test_a": "hang"})
	if free, err := lock.TryLock(); !free {
		t.Errorf("the child still holds its lock: %v", err)
	}
	testkit.Must(t, lock.Close())
}
