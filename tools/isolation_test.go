package tools_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"patchpilot/tools/domain"
)

const (
	subtracts = "def add(a, b):\n    return a - b\n"
	edits     = `"edits":[{"path":"sums.py","old":"a - b","new":"a + b"}]`
	proposal  = `{"proposals":[{"by":"model",` + edits + `}]}`

	// The tests reach the fault only through service.call.
	serviceTests = `from service import call
def test_small(): assert call(31, 47) == 78
def test_zero(): assert call(5, 0) == 5
`
	// A library that, like some of macOS's, crashes in the child of a process that has used it.
	frameworks = `import os, signal
first = os.getpid()
def use():
    if os.getpid() != first:
        os.kill(os.getpid(), signal.SIGSEGV)
`
)

func TestTheFaultIsFoundWhereAForkWouldNotDoAsAColdRunDoes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		note   string
		files  map[string]string
		search string // the arguments, where a whole search would take long
	}{
		"nothing unusual": {files: map[string]string{"service.py": "from sums import add as call\n"}},
		"a thread that serves a queue": {note: "starts a thread", files: map[string]string{"service.py": `
import queue, threading, sums
asked, answered = queue.Queue(), queue.Queue()
def serve():
    while True:
        answered.put(sums.add(*asked.get()))
threading.Thread(target=serve, daemon=True).start()
def call(*pair):
    asked.put(pair)
    return answered.get()
`}},
		"an event loop that conftest starts": {note: "starts a thread", files: map[string]string{"conftest.py": `
import threading, service
def pytest_sessionstart():
    threading.Thread(target=service.loop.run_forever, daemon=True).start()
`, "service.py": `
import asyncio, sums
loop = asyncio.new_event_loop()
async def work(pair):
    return sums.add(*pair)
def call(*pair):
    return asyncio.run_coroutine_threadsafe(work(pair), loop).result()
`}},
		"a pool of forks": {note: "importing the project starts", files: map[string]string{"service.py": `
import multiprocessing, sums
pool = multiprocessing.get_context("fork").Pool(1)
def call(*pair):
    return pool.apply(sums.add, pair)
`}},
		"a pool that a test makes": {files: map[string]string{"service.py": `
import multiprocessing, sums
def call(*pair):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(sums.add, pair)
`}},
		"a child that has imported the code": {note: "starts a process", files: map[string]string{"service.py": `
import subprocess, sys
code = "import sys, sums\nfor line in sys.stdin: print(sums.add(*eval(line)), flush=True)"
child = subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
def call(*pair):
    print(pair, file=child.stdin, flush=True)
    return int(child.stdout.readline())
`}},
		"a cache that a hook fills": {files: map[string]string{
			"conftest.py": "import service\ndef pytest_configure():\n    service.call(31, 47)\n",
			"service.py":  "import functools, sums\ncall = functools.lru_cache(sums.add)\n",
		}},
		"a table that a thread has filled": {files: map[string]string{"service.py": `
import concurrent.futures, sums
with concurrent.futures.ThreadPoolExecutor() as pool:
    table = {pair: pool.submit(sums.add, *pair).result() for pair in [(31, 47), (5, 0)]}
def call(*pair):
    return table[pair]
`}},
		"a library that crashes in a fork": {note: "crashes where a new interpreter does not, so the project is imported anew", files: map[string]string{
			"frameworks.py": frameworks,
			"service.py":    "import frameworks, sums\ndef call(*pair):\n    frameworks.use()\n    return sums.add(*pair)\n",
		}},
		"a crash that only a right patch reaches": {note: "crashes where a new interpreter does not", files: map[string]string{
			"frameworks.py": frameworks,
			"service.py":    "import frameworks, sums\ndef call(*pair):\n    total = sums.add(*pair)\n    total == 78 and frameworks.use()\n    return total\n",
		}},
		"a library that is loaded before any fork": {note: "each candidate gets a new interpreter", search: proposal, files: map[string]string{
			"frameworks.py": frameworks, "sitecustomize.py": "import frameworks\n",
			"service.py": "import frameworks, sums\ndef call(*pair):\n    frameworks.use()\n    return sums.add(*pair)\n",
		}},
		"a library that hangs in a fork": {note: "hangs where a new interpreter does not", files: map[string]string{"service.py": `
import os, threading, sums
lock = threading.Lock()
os.register_at_fork(after_in_child=lock.acquire)
def call(*pair):
    with lock:
        return sums.add(*pair)
`}},
		"a connection that refuses a fork": {note: "ends otherwise in a test worker", files: map[string]string{"service.py": `
import os, sums
owner = os.getpid()
def call(*pair):
    return sums.add(*pair) if os.getpid() == owner else None
`}},
		"a file that is opened at import": {files: map[string]string{"first.txt": "31\n5\n", "service.py": `
import sums
first = open("first.txt")
def call(a, b):
    return sums.add(int(first.readline() or 0) if b else a, b)
`}},
		"a pipe that only one fork can read": {note: "imported anew", files: map[string]string{"service.py": `
import os, sums
tickets, end = os.pipe()
os.write(end, b"x")
os.close(end)
def call(a, b):
    if b and not os.read(tickets, 1):
        raise EOFError
    return sums.add(a, b)
`}},
		"random ids": {note: "matched by position", files: map[string]string{"test_service.py": `
import os, pytest, sums
@pytest.mark.parametrize("token, b", [(os.urandom(8).hex(), b) for b in (47, 0, 11)])
def test_add(token, b): assert sums.add(31, b) == 31 + b
`}},
		"cases drawn from a set": {note: "hash seed", files: map[string]string{"test_service.py": `
import pytest, sums
@pytest.mark.parametrize("case", {(word, 47 * (word < "d")) for word in "abcdefghijkl"})
def test_add(case): assert sums.add(31, case[1]) == 31 + case[1]
`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := map[string]string{"sums.py": subtracts, "test_service.py": serviceTests}
			maps.Copy(files, c.files)
			b := open(t, files, ".")
			if flaky := len(b.now.Tests.Failing()) - len(b.now.Tests.Repairable()); flaky > 0 {
				t.Errorf("%d tests are called flaky", flaky)
			}
			b.now.Location = b.call("locate_fault", "").Location
			if !slices.ContainsFunc(b.now.Location.Lines, func(s domain.Suspect) bool { return s.Path == "sums.py" && s.Line == 2 }) {
				t.Errorf("the fault is not among %+v", b.now.Location.Lines)
			}
			found := b.call("search_repairs", cmp.Or(c.search, `{"path":"sums.py"}`))
			if !strings.Contains(found.Output, "a + b") {
				t.Errorf("the search missed the fix: %s", found.Output)
			}
			if notes := strings.Join(found.Notes, "\n"); !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
				t.Errorf("the notes are %q, want %q", notes, c.note)
			}
			b.call("apply_patch", "{"+edits+"}")
			after := b.call("run_tests", "").Run
			if !after.Green() || !slices.Equal(domain.IDs(after.Results), domain.IDs(b.now.Tests.Results)) {
				t.Errorf("with the fix: %+v", after.Results)
			}
		})
	}
}

func TestOnlyIdsThatChangeByThemselvesAreMatched(t *testing.T) {
	t.Parallel()
	b := open(t, map[string]string{"sums.py": "SIZES = [1, -2]\n", "test_sums.py": `
import pytest, sums, time
@pytest.mark.parametrize("size", sums.SIZES)
def test_size(size): assert size > 0
@pytest.mark.parametrize("now", [time.time_ns()])
def test_clock(now): pass
`})
	b.call("apply_patch", `{"edits":[{"path":"sums.py","old":"-2","new":"3"}]}`)
	want := []string{"test_sums.py::test_size[1]", "test_sums.py::test_size[3]", b.now.Tests.Results[2].ID}
	if got := domain.IDs(b.call("run_tests", "").Run.Results); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestATestThatNeedsItsNeighbourCostsNoSpeed(t *testing.T) {
	t.Parallel()
	b := open(t, map[string]string{"sums.py": subtracts, "test_sums.py": `
import sums, time
seen = []
def test_small(): assert sums.add(31, 47) == 78
def test_slow(): seen.append(time.sleep(0.1))
def test_next(): assert seen
`})
	if notes := b.call("locate_fault", "").Notes; len(notes) > 0 {
		t.Errorf("the notes are %q", notes)
	}
}

func TestSlowTestsAreNotSaidToMissALine(t *testing.T) {
	t.Parallel()
	const slow = `
import pytest, sums, time
@pytest.mark.parametrize("n", range(60))
def test_quick(n): pass
def test_slow():
    end = time.process_time() + 0.2
    while time.process_time() < end:
        sum(range(10000))
    assert sums.add(5, 0) == 5
`
	b := open(t, map[string]string{"sums.py": subtracts, "test_far.py": slow, "test_sums.py": "import sums\ndef test_small(): assert sums.add(31, 47) == 78\n"})
	if why := b.call("locate_fault", "").Location.Lines[0].Why; !strings.Contains(why, "passing ones that were not traced") {
		t.Errorf("the line is said to be %s", why)
	}
}
