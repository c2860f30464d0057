package tui_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"patchpilot/tools/testkit"
)

const ready = "Waiting for a save."

var goodCart = strings.Replace(shop["cart.py"], brokenLine, fixedLine, 1)

// greenShop is the shop without its bug, and with more files.
func greenShop(more map[string]string) map[string]string {
	files := maps.Clone(shop)
	files["cart.py"] = goodCart
	maps.Copy(files, more)
	return files
}

func (s setup) watch(t testing.TB, project string, flags ...string) run {
	t.Helper()
	return run{project: project, terminal: s.start(t, slices.Concat([]string{binary, "watch", project, "--python", testkit.Python(t).Path}, flags)...)}
}

// save writes a file as most editors do: beside it, and then over it.
func (r run) save(path, text string) run {
	r.t.Helper()
	testkit.Write(r.t, r.project, map[string]string{path + ".tmp": text})
	testkit.Must(r.t, os.Rename(filepath.Join(r.project, path+".tmp"), filepath.Join(r.project, path)))
	return r
}

func TestWatchBlamesTheSaveAndWritesOnlyOnRequest(t *testing.T) {
	t.Parallel()
	state := t.TempDir()
	r := setup{env: []string{"XDG_STATE_HOME=" + state}}.watch(t, testkit.Project(t, greenShop(nil)))
	r.sees("Green: 3 pass", ready)
	// This edit is harmless, and so becomes part of the good state.
	harmless := strings.Replace(goodCart, "name.title()", "name.strip().title()", 1)
	r.save("cart.py", harmless).sees("save 1: cart.py", "Green: 3 pass", ready)

	r.save("cart.py", strings.Replace(harmless, fixedLine, brokenLine, 1)).sees("Red: 2 of 3 fail", "a approve")
	r.press("C").sees("the last green run", fixedLine, "1 of 1").press("q")
	r.sees("a approve").press("a").sees("w write")
	r.holds("cart.py", brokenLine)
	r.press("w").sees("save 3: cart.py", "Green: 3 pass", ready, "patchpilot undo")
	r.holds("cart.py", harmless)
	r.press("q").exits(0)

	if runs, _ := filepath.Glob(filepath.Join(state, "patchpilot", "runs", "*")); len(runs) != 1 {
		t.Fatalf("only the run that wrote should be kept: %v", runs)
	}
	undo := exec.Command(binary, "undo")
	undo.Dir, undo.Env = r.project, append(os.Environ(), "XDG_STATE_HOME="+state)
	if output, err := undo.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	r.holds("cart.py", brokenLine)
}

func TestWatchShowsAffectedTestsFirstAndDropsStaleWork(t *testing.T) {
	t.Parallel()
	// While the file exists no full run can end, and this test comes first in one.
	block := filepath.Join(t.TempDir(), "block")
	waits := fmt.Sprintf("import os, time\n\ndef test_wait():\n    while os.path.exists(%q):\n        time.sleep(0.02)\n", block)
	r := setup{width: 100, height: 30}.watch(t, testkit.Project(t, greenShop(map[string]string{"test_a.py": waits})))
	r.sees("Green: 4 pass", ready)
	testkit.Must(t, os.WriteFile(block, nil, 0o600))

	r.save("cart.py", shop["cart.py"]).sees("Affected: ", "✗ test_two", "Running tests", "!test_label")
	r.save("cart.py", strings.Replace(goodCart, "title()", "upper()", 1)).sees("save 2", "✗ test_label", "!✗ test_two")
	r.save("cart.py", goodCart).sees("save 3", "Affected: ", "!✗")
	r.save("test_cart.py", shop["test_cart.py"]+"\n\ndef test_fresh():\n    assert total([1], 1) == 3\n").sees("save 4", "Affected: ", "✗ test_fresh")

	r.save("test_cart.py", shop["test_cart.py"])
	testkit.Must(t, os.Remove(block))
	r.sees("Green: 4 pass", ready).press(ctrlC).exits(130)
}

func TestWatchNeverWritesAPatchForStaleText(t *testing.T) {
	t.Parallel()
	project := testkit.Project(t, greenShop(map[string]string{"cart.py": shop["cart.py"], "rates.py": "RATE = 1\n"}))
	// A write through a link from outside the project raises no event, as if w had won the race.
	link := filepath.Join(filepath.Dir(project), "link.py")
	testkit.Must(t, os.Link(filepath.Join(project, "rates.py"), link))
	r := setup{}.watch(t, project)
	r.sees("a approve").press("a").sees("w write")
	testkit.Must(t, os.WriteFile(link, []byte("RATE = 2\n"), 0o600))
	r.press("w").sees("save 1: rates.py", "a approve")
	r.holds("cart.py", brokenLine)
}

func TestWatchShowsHalfTypedCodeAndSearchesNothing(t *testing.T) {
	t.Parallel()
	half := strings.Replace(goodCart, "def label(name):", "def label(name  # \x1b[2J", 1)
	r := setup{width: 80, height: 24}.watch(t, testkit.Project(t, greenShop(map[string]string{"cart.py": half})))
	r.sees("Syntax error. "+ready, "cart.py:10", "def label(name", "!search_repairs")
	r.save("cart.py", goodCart).sees("Green: 3 pass", ready)
	r.save("cart.py", goodCart+"def more(:\n").sees("Syntax error. "+ready, "cart.py:12", "save 2")
	// The error stays while another file is saved.
	r.save("other.py", "x = 1\n").sees("Syntax error. "+ready, "cart.py:12", "save 3")
	r.resize(40, 10).sees("cart.py:12").press("q").exits(0)
}

func TestWatchFollowsFilesFoldersSettingsAndBranches(t *testing.T) {
	t.Parallel()
	r := run{project: testkit.Project(t, greenShop(map[string]string{".gitignore": "out/\n"}))}
	git := func(args ...string) {
		t.Helper()
		command := exec.Command("git", slices.Concat([]string{"-C", r.project, "-c", "user.name=t", "-c", "user.email=t@example.org"}, args)...)
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v: %s", args, err, output)
		}
	}
	git("init", "-b", "main")
	git("add", ".")
	git("commit", "-m", "Sell things")
	git("switch", "-c", "tax")
	testkit.Write(t, r.project, map[string]string{"cart.py": shop["cart.py"], "more/test_more.py": "def test_more():\n    pass\n"})
	git("add", ".")
	git("commit", "-m", "Rework the tax")
	git("switch", "main")

	r = setup{}.watch(t, r.project)
	r.sees("Green: 3 pass", ready)
	// None of these is a save, so the one after them is the first.
	r.save("cart.py", goodCart).save(".cart.py.swp", "x").save("out/result.json", "{}").save("__pycache__/cart.pyc", "x").save("test.log", "x")
	r.save("deep/er/test_new.py", "def test_new():\n    pass\n").sees("save 1: test_new.py", "Green: 4 pass", ready)
	r.save("deep/er/test_new.py", "def test_new():\n    pass\n\ndef test_newer():\n    pass\n").sees("save 2", "Green: 5 pass", ready)
	r.save("pytest.ini", "[pytest]\naddopts = -k 'not newer'\n").sees("save 3", "Green: 4 pass", ready)
	testkit.Must(t, os.RemoveAll(filepath.Join(r.project, "deep")))
	r.sees("Green: 3 pass", ready)

	git("switch", "tax")
	r.sees("Red: 2 of 4 fail", "a approve")
	git("switch", "main")
	r.sees("Green: 3 pass", ready)
	git("switch", "tax")
	r.sees("Red: 2 of 4 fail")
	for i := range 30 { // a burst, into a folder that has been removed and made again
		r.save("more/test_more.py", fmt.Sprintf("import pytest\n\n@pytest.mark.parametrize('n', range(%d))\ndef test_more(n):\n    pass\n", i+1))
	}
	r.sees("Red: 2 of 33 fail")
}

func TestWatchStartsNoLoopOnWhatTheTestsWrite(t *testing.T) {
	t.Parallel()
	project := testkit.Project(t, greenShop(map[string]string{"out/stamp.txt": ""}))
	out := filepath.Join(project, "out")
	testkit.Write(t, project, map[string]string{"test_stamp.py": fmt.Sprintf(
		"import time\n\ndef test_stamp():\n    for folder in ('.', %q):\n        with open(folder + '/stamp.txt', 'w') as file:\n            file.write(str(time.time()))\n", out)})
	r := setup{}.watch(t, project, "--allow-write", out)
	r.sees("Green: 4 pass", ready, "!save 1")
	r.holds("out/stamp.txt", ".")
	r.save("cart.py", goodCart+"\n").sees("save 1: cart.py", "Green: 4 pass", ready)
}

// BenchmarkSaveToFailure gives the time from a save to its failing test on screen, as a share of a
// plain run of pytest that is made just before it.
func BenchmarkSaveToFailure(b *testing.B) {
	for name, each := range map[string]float64{"short suite": 0, "10 s suite": 0.05} {
		b.Run(name, func(b *testing.B) {
			files := map[string]string{}
			for i := range 40 {
				files[fmt.Sprintf("part%d.py", i)] = "def scale(x):\n    return 2 * x\n"
				files[fmt.Sprintf("test_part%d.py", i)] = fmt.Sprintf("import time, pytest\nfrom part%d import scale\n\n"+
					"@pytest.mark.parametrize('x', range(1, 6))\ndef test_scale%[1]d(x):\n    time.sleep(%g)\n    assert scale(x) == x + x\n", i, each)
			}
			r, plain := setup{}.watch(b, testkit.Project(b, files)), testkit.Project(b, files)
			cold := func() time.Duration {
				began, pytest := time.Now(), exec.Command(testkit.Python(b).Path, "-m", "pytest", "-q")
				pytest.Dir = plain
				testkit.Must(b, pytest.Run())
				return time.Since(began)
			}
			cold() // fills the bytecode cache
			var shares, millis []float64
			for i := 0; b.Loop(); i++ {
				r.sees("Green: 200 pass", ready)
				part, whole, began := fmt.Sprintf("part%d.py", 39-i%40), cold(), time.Now()
				r.save(part, "def scale(x):\n    return 3 * x\n").sees(fmt.Sprintf("✗ test_scale%d[", 39-i%40))
				took := time.Since(began)
				shares, millis = append(shares, took.Seconds()/whole.Seconds()), append(millis, 1000*took.Seconds())
				r.save(part, files[part])
			}
			slices.Sort(shares)
			slices.Sort(millis)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(shares[len(shares)/2], "of-cold")
			b.ReportMetric(millis[len(millis)/2], "ms")
		})
	}
}
