package workspace

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func git(t *testing.T, dir, words string) string {
	t.Helper()
	cmd := exec.Command("git", strings.Fields("-c user.name=t -c user.email=t@example.org -c protocol.file.allow=always "+words)...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s in %s: %v\n%s", words, dir, err, out)
	}
	return string(out)
}

func committed(t *testing.T, options string, tree files) string {
	dir := newProject(t, tree)
	for _, words := range []string{"init -q " + options, "add -A", "commit -qm Start", "tag -a v1 -m One"} {
		git(t, dir, words)
	}
	return dir
}

func TestGitAnswersAsInTheProject(t *testing.T) {
	t.Parallel()
	monorepo := func(t *testing.T, options string) string {
		tree := files{
			"app/a.py": "a", "app/big.csv": strings.Repeat("x", 17<<20), "app/docs": "-> ../docs", "docs/index.md": "d",
			"app/.ipynb_checkpoints/a": "c", ".gitignore": ".venv/\n", "app/.venv/pyvenv.cfg": "",
		}
		for i := range neighbourEntries + 1 {
			tree["web/"+strings.Repeat("a", i%200+1)+string(rune('x'+i/200))] = ""
		}
		return committed(t, options, tree)
	}
	for name, prepare := range map[string]func(*testing.T) string{
		"root":    func(t *testing.T) string { return monorepo(t, "") },
		"package": func(t *testing.T) string { return monorepo(t, "") + "/app" },
		"SHA-256": func(t *testing.T) string { return monorepo(t, "--object-format=sha256") + "/app" },
		"index v4": func(t *testing.T) string {
			dir := monorepo(t, "")
			git(t, dir, "update-index --index-version 4")
			return dir + "/app"
		},
		"dirty": func(t *testing.T) string {
			return lay(monorepo(t, ""), files{"app/a.py": "changed", "app/new.py": "", "docs/index.md": "changed"}) + "/app"
		},
		"worktree": func(t *testing.T) string {
			dir := filepath.Join(t.TempDir(), "branch")
			git(t, monorepo(t, ""), "worktree add -q "+dir)
			return dir + "/app"
		},
		"with a submodule": withSubmodule,
		"a submodule":      func(t *testing.T) string { return withSubmodule(t) + "/part" },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			project := prepare(t)
			git(t, project, "status") // refreshes the index
			_, tree := open(t, project, Rules{})
			for _, words := range []string{
				"diff-index --name-only HEAD", "status --porcelain --branch", "describe --dirty", "ls-files", "log --format=%H",
				"rev-parse --show-prefix", "submodule status", "fsck --no-progress",
			} {
				equal(t, words+": "+git(t, tree.Root, words), words+": "+git(t, project, words))
			}
			if top := strings.TrimSpace(git(t, tree.Root, "rev-parse --show-toplevel")); !strings.HasPrefix(top, tree.Top) {
				t.Errorf("git works on %s, not on the copy", top)
			}

			history := git(t, project, "log --all --format=%H%d")
			git(t, tree.Root, "commit -q --allow-empty -m Later")
			git(t, tree.Root, "tag v2")
			equal(t, git(t, project, "log --all --format=%H%d"), history)
			equal(t, len(must(tree.Sync(t.Context(), tree.synced))), 0)
			equal(t, git(t, tree.Root, "describe --tags"), git(t, project, "describe --tags"))
		})
	}
}

func withSubmodule(t *testing.T) string {
	dir := committed(t, "", files{"a.py": "a"})
	git(t, dir, "submodule add -q "+committed(t, "", files{"b.py": "b"})+" part")
	git(t, dir, "commit -qm Part")
	return dir
}

func TestADamagedIndexIsLeftAsItIs(t *testing.T) {
	for _, version := range []string{"2", "4"} {
		dir := committed(t, "", files{"a.py": "", "ab.py": ""})
		git(t, dir, "update-index --index-version "+version)
		index := must(os.ReadFile(dir + "/.git/index"))
		for size := range len(index) {
			equal(t, len(assumeUnchanged(index[:size], false, func(string) bool { return true })), size)
		}
	}
}

func TestTheFoldersAboveAreThereButNotTheAgents(t *testing.T) {
	repository := committed(t, "", files{"apps/shop/a.py": "a", "shared/rates.json": "{}", "../beside/b.py": "b"})
	w, tree := open(t, repository+"/apps/shop", Rules{})
	equal(t, string(must(os.ReadFile(tree.Root+"/../../../beside/b.py"))), "b")
	equal(t, w.Base().Files(), []string{"a.py"})

	check(os.WriteFile(tree.Root+"/../../shared/rates.json", []byte("spoilt"), 0o644))
	equal(t, string(must(os.ReadFile(repository+"/shared/rates.json"))), "{}")
	equal(t, must(tree.Sync(t.Context(), w.Base())), []string{"../../shared/rates.json"})
	equal(t, string(must(os.ReadFile(tree.Root+"/../../shared/rates.json"))), "{}")
}

func TestAHomeFolderIsNeverCopied(t *testing.T) {
	home := committed(t, "", files{".ssh/id_test": "key", "shop/a.py": "a"})
	t.Setenv("HOME", home)
	_, tree := open(t, home+"/shop", Rules{})
	equal(t, must(os.Readlink(tree.Top+"/.ssh")), home+"/.ssh")
}
