package workspace

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"patchpilot/tools/patch"
	_ "patchpilot/tools/testkit/seeded"
)

type changes = []patch.Change

func TestRevisions(t *testing.T) {
	original := files{"a.py": "a", "b.py": "b", "test_a.py": "t"}
	project := newProject(t, original)
	w, tree := open(t, project, Rules{})
	edit := changes{change("new/c.py", "", "c"), change("b.py", "b", ""), change("a.py", "a", "A")}
	revision := must(w.Revise(edit))

	refused(t, second(w.Revise(changes{change("a.py", "a", "X"), change("test_a.py", "t", "T")})), "is a test")
	refused(t, second(w.Revise(changes{change("a.py", "stale", "X")})), "has changed")
	refused(t, second(w.Revise(changes{change("a.py", "a", "X"), change("./a.py", "a", "Y")})), "twice")
	refused(t, second(w.Revise(changes{change("x", "", "X"), change("x/y.py", "", "Y")})), "is a file")
	equal(t, must(tree.Sync(t.Context(), revision)), nil)
	equal(t, onDisk(tree.Root), files{"a.py": "A", "new/c.py": "c", "test_a.py": "t"})
	equal(t, onDisk(layOut(t, revision, "other").Root), onDisk(tree.Root))
	equal(t, onDisk(project), original)

	lay(project, files{"a.py": "the person's"})
	lay(tree.Root, files{"a.py": "a test's"})
	equal(t, string(must(revision.Read("a.py")))+string(must(w.Original("a.py"))), "Aa")
	equal(t, must(w.Revise(changes{edit[2], edit[0], edit[1]})).ID(), revision.ID())
	equal(t, must(w.Revise(changes{change("a.py", "a", "a")})).Hash(), "")
	elsewhere, _ := open(t, newProject(t, original), Rules{})
	equal(t, must(elsewhere.Revise(edit)).ID() == revision.ID(), false)
	equal(t, must(tree.Sync(t.Context(), w.Base())), []string{"a.py"})
	equal(t, onDisk(tree.Root), original)
}

func TestSyncReportsAndUndoesDrift(t *testing.T) {
	original := files{"tests/test_a.py": "assert 1", "pkg/a.py": "a", "b.py": "b", "c.py": "c", "d/e.py": "e", "f.py": "f"}
	_, tree := open(t, newProject(t, original), Rules{})
	outside := newProject(t, files{"a.py": "precious", "extra": "precious"})
	at := func(name string) string { return filepath.Join(tree.Root, name) }

	modified := must(os.Stat(at("tests/test_a.py"))).ModTime()
	lay(tree.Root, files{"tests/test_a.py": "assert 2"})
	check(os.Chtimes(at("tests/test_a.py"), modified, modified))
	for _, name := range []string{"pkg", "b.py", "c.py"} {
		check(os.RemoveAll(at(name)))
	}
	lay(tree.Root, files{
		"pkg": "-> " + outside, "b.py": "-> " + outside + "/a.py", "__pycache__": "-> " + outside,
		"made/conftest.py": "x", ".pytest_cache/v": "x",
	})
	check(syscall.Mkfifo(at("c.py"), 0o600))
	check(os.Chmod(at("f.py"), 0o755))
	check(os.Chmod(at("d"), 0))
	check(os.Chmod(at("made"), 0))

	equal(t, must(tree.Sync(t.Context(), tree.synced)), strings.Fields("b.py c.py f.py made made/conftest.py pkg pkg/a.py tests/test_a.py"))
	equal(t, onDisk(tree.Root), original)
	equal(t, onDisk(outside), files{"a.py": "precious", "extra": "precious"})
	equal(t, must(tree.Sync(t.Context(), tree.synced)), nil)

	check(os.RemoveAll(tree.Root))
	check(os.Symlink(outside, tree.Root))
	must(tree.Sync(t.Context(), tree.synced))
	equal(t, onDisk(tree.Root), original)
}

func TestSyncRestoresAnyTree(t *testing.T) {
	original := files{"a/a": "1", "a/b/a": "2", "b": "3"}
	w, tree := open(t, newProject(t, original), Rules{})
	paths := rapid.StringMatching(`[abc](/[abc]){0,2}`)
	rapid.Check(t, func(r *rapid.T) {
		for _, name := range rapid.SliceOfN(paths, 0, 4).Draw(r, "damaged") {
			name = filepath.Join(tree.Root, name)
			_ = os.RemoveAll(name) // some of these fail, with a file in the way
			if rapid.Bool().Draw(r, "replaced") && os.MkdirAll(filepath.Dir(name), 0o755) == nil {
				check(os.WriteFile(name, nil, 0o644))
			}
		}
		want, name := maps.Clone(original), paths.Draw(r, "edited")
		revision, err := w.Revise(changes{change(name, original[name], "new")})
		if err == nil {
			want[name] = "new"
		} else {
			revision = w.Base()
		}
		must(tree.Sync(t.Context(), revision))
		if got := onDisk(tree.Root); !maps.Equal(got, want) {
			r.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestBytecodeIsKeptButNeverStale(t *testing.T) {
	w, tree := open(t, newProject(t, files{"a.py": "x = 0", "b.py": "", "alias.py": "-> a.py"}), Rules{})
	revision := w.Base()
	run := func() string {
		must(tree.Sync(t.Context(), revision))
		cmd := exec.Command("python3", "-ES", "-c", "import a, b, alias; print(a.x, alias.x, end='')")
		cmd.Dir = tree.Root
		return string(must(cmd.Output()))
	}
	kept := func() []string {
		equal(t, must(tree.Sync(t.Context(), revision)), nil)
		return must(filepath.Glob(tree.Root + "/__pycache__/[ab].*"))
	}
	equal(t, run(), "0 0")
	equal(t, len(kept()), 2)
	for _, x := range []int{1, 2, 0, 3} {
		revision = must(w.Revise(changes{change("a.py", "x = 0", fmt.Sprint("x = ", x))}))
		equal(t, run(), fmt.Sprint(x, x))
	}
	survivors := kept()
	equal(t, len(survivors), 1)
	check(os.WriteFile(survivors[0], []byte("forged by a patch"), 0o644))
	equal(t, len(kept()), 0)
}

func TestConcurrentUse(t *testing.T) {
	w, _ := open(t, newProject(t, files{"a.py": "a"}), Rules{})
	var group sync.WaitGroup
	for i := range 6 {
		group.Go(func() {
			revision := must(w.Revise(changes{change("a.py", "a", "b")}))
			tree := must(w.Tree(fmt.Sprint("worker", i%3)))
			equal(t, must(tree.Sync(t.Context(), revision)), nil)
			equal(t, string(must(revision.Read("a.py"))), "b")
		})
	}
	group.Wait()
}
