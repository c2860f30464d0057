package workspace

import (
	"bufio"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestWhatTheCopyTakes(t *testing.T) {
	taken := files{
		".gitignore": "_version.py\n*.so\n", "pkg/_version.py": "v", "pkg/fast.so": "\x7fELF", "pkg/empty.py": "",
		"pkg/crlf.py": "\xef\xbb\xbfa\r\n\xe9", "pkg/venv/__init__.py": "source", ".env": "A=1", "locked/run.sh": "#!",
	}
	project := lay(newProject(t, taken), files{
		".hg/store": "x", "sub/.git": "gitdir: ..", "anything/pyvenv.cfg": "x", "anything/lib/a.py": "x", "mamba/conda-meta/history": "x",
		"web/node_modules/a.js": "x", "pkg/__pycache__/a.pyc": "x", ".tox/a.py": "x", "target/CACHEDIR.TAG": "x",
	})
	check(syscall.Mkfifo(project+"/fifo", 0o600))
	check(syscall.Mknod(project+"/socket", syscall.S_IFSOCK|0o600, 0))
	check(os.Chmod(project+"/locked/run.sh", 0o577))
	check(os.Chmod(project+"/locked", 0o555))
	defer func() { check(os.Chmod(project+"/locked", 0o755)) }()

	w, tree := open(t, project, Rules{})
	for _, environment := range []string{"anything", "mamba", "web/node_modules"} {
		taken[environment] = "-> " + filepath.Join(project, environment)
	}
	equal(t, onDisk(tree.Root), taken)
	equal(t, filepath.Base(tree.Root), "shop")
	was, is := must(os.Stat(project+"/locked/run.sh")), must(os.Stat(tree.Root+"/locked/run.sh"))
	equal(t, is.Mode(), was.Mode())
	equal(t, is.ModTime(), was.ModTime())
	equal(t, w.Base().Files(), []string{".gitignore", "locked/run.sh", "pkg/_version.py", "pkg/crlf.py", "pkg/empty.py", "pkg/fast.so", "pkg/venv/__init__.py"})
	refused(t, w.CanEdit("anything/lib/a.py"), "only tests read")
}

func TestSymlinks(t *testing.T) {
	project := newProject(t, files{"pkg/a.py": "a", "tests/test_a.py": "t", ".env": "s", "../shared/b.py": "b"})
	outside := filepath.Join(filepath.Dir(project), "shared")
	lay(project, files{
		"near.py": "-> pkg/a.py", "pkg/absolute.py": "-> " + project + "/pkg/a.py", "folder": "-> pkg", "around": "-> ../shop/pkg",
		"out": "-> ../shared", "dangling": "-> " + project + "/later", "loop": "-> loop", "pkg/up": "-> ..",
		"innocent.py": "-> tests/test_a.py", "settings": "-> .env",
	})
	w, tree := open(t, project, Rules{})
	want := onDisk(project)
	maps.Copy(want, files{"pkg/absolute.py": "-> a.py", "around": "-> pkg", "out": "-> " + outside, "dangling": "-> later"})
	equal(t, onDisk(tree.Root), want)

	equal(t, string(must(w.Base().Read("folder/up/near.py"))), "a")
	refused(t, second(w.Base().Read("out/b.py")), "outside")
	refused(t, second(w.Base().Read("settings")), "secrets")
	refused(t, w.CanEdit("out/new.py"), "outside")
	refused(t, w.CanEdit("innocent.py"), "is a test")
	equal(t, must(w.Revise(changes{change("folder/absolute.py", "a", "A")})).Changes(), changes{change("pkg/a.py", "a", "A")})
}

func TestBulkyDataIsLinked(t *testing.T) {
	project := newProject(t, files{
		"big.py": "0123456789abcdef", "big.csv": "0123456789abcdef", "a.txt": "12345678", "b.txt": "1234567", "c.txt": "1", "shop.db": "0123456789abcdef",
		"data/images/1": "", "data/images/2": "", "data/images/3": "", "data/images/4": "", "data/index": "",
	})
	small := limits{entries: 99, seen: 99, codeBytes: 99, databaseBytes: 99, dataBytes: 12, dataFile: 10, dataEntries: 3}
	links := files{}
	must(snapshot(t.Context(), project, must(newStore(t.TempDir())), small)).walk("", func(name string, n *node) {
		if n.kind == bulky {
			links[name] = n.link
		}
	})
	equal(t, links, files{"big.csv": project + "/big.csv", "a.txt": project + "/a.txt", "data/images": project + "/data/images"})

	small.codeBytes = 15
	refused(t, second(snapshot(t.Context(), project, nil, small)), "too much to copy")
	small.entries = 3
	refused(t, second(snapshot(t.Context(), project, nil, small)), "more than 3 files")
}

func TestOpenRefusesAndLeavesNothing(t *testing.T) {
	project, temp := newProject(t, files{"a.py": ""}), t.TempDir()
	t.Setenv("TMPDIR", temp)
	refused(t, second(Open(t.Context(), "/", Rules{})), "not a project")
	refused(t, second(Open(t.Context(), project+"/a.py", Rules{})), "not a folder")
	refused(t, second(Open(t.Context(), project+"/missing", Rules{})), "no such file")
	refused(t, second(Open(t.Context(), project, Rules{Allow: []string{"[a"}})), "not a glob")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	refused(t, second(Open(ctx, project, Rules{})), "canceled")
	equal(t, len(must(os.ReadDir(temp))), 0)
}

func TestTempFolderInsideTheProject(t *testing.T) {
	project := newProject(t, files{"tmp/keep": "x"})
	t.Setenv("TMPDIR", project+"/tmp")
	open(t, project, Rules{})
	equal(t, onDisk(project), files{"tmp/keep": "x"})
}

const crashVariable = "WORKSPACE_TEST_CRASH"

func TestCopiesAreCleanedUp(t *testing.T) {
	if project := os.Getenv(crashVariable); project != "" {
		_, tree := open(t, project, Rules{})
		fmt.Println(tree.Root)
		time.Sleep(time.Minute)
	}
	project, temp := newProject(t, files{"pkg/a.py": "a"}), t.TempDir()
	t.Setenv("TMPDIR", temp)
	other := exec.Command(os.Args[0], "-test.run=^TestCopiesAreCleanedUp$")
	other.Env = append(os.Environ(), crashVariable+"="+project)
	out := bufio.NewReader(must(other.StdoutPipe()))
	check(other.Start())
	othersRoot := strings.TrimSpace(must(out.ReadString('\n')))

	held, release, err := Temp()
	check(err)
	check(must(Open(t.Context(), lay(held, files{"b.py": "b"}), Rules{})).Close())
	equal(t, onDisk(othersRoot), files{"pkg/a.py": "a"})
	equal(t, onDisk(held), files{"b.py": "b"})
	check(release())

	check(os.Chmod(othersRoot+"/pkg", fs.FileMode(0)))
	check(other.Process.Kill())
	_ = other.Wait()
	check(must(Open(t.Context(), project, Rules{})).Close())
	equal(t, len(must(os.ReadDir(temp))), 0)
}

// BenchmarkOpen compares Open, and a Sync with nothing to do, with cp -r on 20,000 files.
func BenchmarkOpen(b *testing.B) {
	tree := files{}
	for i := range 20_000 {
		tree[fmt.Sprintf("pkg%d/sub%d/module%d.py", i%20, i%1000, i)] = strings.Repeat("x = 1\n", 700)
	}
	project := newProject(b, tree)
	var copying, opening, syncing time.Duration
	timed := func(total *time.Duration, do func()) {
		start := time.Now()
		do()
		*total += time.Since(start)
	}
	for b.Loop() {
		var main *Tree
		timed(&copying, func() { check(exec.Command("cp", "-r", project, b.TempDir()).Run()) })
		timed(&opening, func() { _, main = open(b, project, Rules{}) })
		timed(&syncing, func() { must(main.Sync(b.Context(), main.synced)) })
	}
	b.ReportMetric(opening.Seconds()/copying.Seconds(), "open/cp")
	b.ReportMetric(syncing.Seconds()/copying.Seconds(), "sync/cp")
}
