package patch

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "patchpilot/tools/testkit/seeded"
)

func reader(changes ...Change) func(string) ([]byte, error) {
	return func(name string) ([]byte, error) {
		for _, c := range changes {
			if c.Path == name && c.Before != nil {
				return c.Before, nil
			}
		}
		return nil, fs.ErrNotExist
	}
}

var anyChange = rapid.Custom(func(t *rapid.T) Change {
	content := rapid.OneOf(rapid.Map(anyText, func(s string) []byte { return []byte(s) }), rapid.SampledFrom([][]byte{nil, {}, []byte("a\n")}))
	names := rapid.SampledFrom([]string{"a.py", "b/a.py", "my pkg/é x.py", "q\"\t\\.py"})
	return Change{names.Draw(t, "name"), content.Draw(t, "before"), content.Draw(t, "after")}
}).Filter(func(c Change) bool { return !Same(c.Before, c.After) })

func TestParseReadsDiff(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		change := anyChange.Draw(t, "change")
		diff := Diff([]Change{change})
		if got, err := Parse(diff, reader(change)); err != nil || !reflect.DeepEqual(got, []Change{change}) {
			t.Fatalf("got %q, %v from\n%s", got, err, diff)
		}
	})
}

func TestGitAppliesDiffInASubfolder(t *testing.T) {
	repository := t.TempDir()
	folder := filepath.Join(repository, "sub")
	var changes []Change
	for seed := range 300 {
		c := anyChange.Example(seed)
		if len(c.Before) == 0 && c.After == nil {
			continue // see TestGitRemovesAnEmptyFile
		}
		c.Path = fmt.Sprint(seed, c.Path)
		changes = append(changes, c)
		if name := filepath.Join(folder, c.Path); c.Before != nil {
			if os.MkdirAll(filepath.Dir(name), 0o755) != nil || os.WriteFile(name, c.Before, 0o644) != nil {
				t.Fatal("cannot write", name)
			}
		}
	}
	gitApplies(t, repository, folder, changes)
}

func TestGitRemovesAnEmptyFile(t *testing.T) {
	repository := t.TempDir()
	changes := []Change{{"an empty.py", []byte{}, nil}, {"new.py", nil, []byte("a\n")}}
	if err := os.WriteFile(filepath.Join(repository, changes[0].Path), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	gitApplies(t, repository, repository, changes)
	if got, err := Parse(Diff(changes), reader(changes...)); err != nil || !reflect.DeepEqual(got, changes) {
		t.Errorf("got %q, %v", got, err)
	}
}

func gitApplies(t *testing.T, repository, folder string, changes []Change) {
	cmd := exec.Command("sh", "-c", `git init -q "$0" && git -c core.autocrlf=false apply --whitespace=nowarn`, repository)
	cmd.Dir, cmd.Stdin = folder, bytes.NewReader(Diff(changes))
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for _, c := range changes {
		if got, _ := os.ReadFile(filepath.Join(folder, c.Path)); !Same(got, c.After) {
			t.Errorf("%s is %q, want %q", c.Path, got, c.After)
		}
	}
}

const (
	hunk     = "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n"
	plain    = "--- a/pkg/m.py\n+++ b/pkg/m.py\n" + hunk
	gitStart = "diff --git a/pkg/m.py b/pkg/m.py\n"
	fromGit  = gitStart + "index 1234567..89abcde 100644\n" + plain
)

func TestParseTakesPatchesAsPeopleSaveThem(t *testing.T) {
	for name, diff := range map[string]string{
		"git diff":         fromGit,
		"BOM":              "\ufeff" + fromGit,
		"CRLF":             strings.ReplaceAll(fromGit, "\n", "\r\n"),
		"plain CRLF":       strings.ReplaceAll(plain, "\n", "\r\n"),
		"no final newline": strings.TrimSuffix(plain, "\n"),
		"format-patch":     "From 0123 Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Fix\n\n---\n pkg/m.py | 2 +-\n\n" + fromGit + "-- \n2.39.5\n\n",
		"--no-prefix":      strings.NewReplacer("a/", "", "b/", "").Replace(fromGit),
		"diff -u":          "--- pkg/m.py.orig\t2026-01-01 10:00:00 +0000\n+++ pkg/m.py\t2026-01-01 10:00:01 +0000\n" + hunk,
		"diff -u ./":       "--- ./pkg/m.py\n+++ ./pkg/m.py\n" + hunk,
		"diff -ru":         "diff -ru old/pkg/m.py new/pkg/m.py\n--- old/pkg/m.py\n+++ new/pkg/m.py\n" + hunk,
		"moved":            strings.Replace(plain, "-1,3 +1,3", "-40,3 +40,3", 1),
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			lines := func(s string) []byte { return []byte(strings.ReplaceAll(s, " ", ending)) }
			want := []Change{{"pkg/m.py", lines("a b c "), lines("a B c ")}}
			if got, err := Parse([]byte(diff), reader(want...)); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s, file with %q: got %q, %v", name, ending, got, err)
			}
		}
	}
}

func TestParseRename(t *testing.T) {
	want := []Change{{"new.py", nil, []byte("a\n")}, {"old.py", []byte("a\n"), nil}}
	got, err := Parse([]byte("diff --git a/old.py b/new.py\nsimilarity index 100%\nrename from old.py\nrename to new.py\n"), reader(want...))
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestParseNamesTheCause(t *testing.T) {
	const create = "\n@@ -0,0 +1 @@\n+x\n"
	for diff, want := range map[string]string{
		"":                   "no unified diff",
		"2c2\n< b\n---\n":    "no unified diff",
		"\xff\xfed\x00":      "UTF-16",
		"\x1b[1m" + plain:    "colour",
		plain[:len(plain)-6]: "damaged",
		gitStart + "Binary files a/pkg/m.py and b/pkg/m.py differ\n":                "binary",
		gitStart + "old mode 100644\nnew mode 100755\n":                             "mode",
		"diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l" + create: "symlink",
		"--- /dev/null\n+++ b/../x" + create:                                        "out of the project",
		"--- /dev/null\n+++ /etc/x" + create:                                        "out of the project",
		"--- /dev/null\n+++ b/pkg/m.py" + create:                                    "already there",
		strings.ReplaceAll(plain, "m.py", "other.py"):                               "no such file",
		strings.ReplaceAll(plain, "m.py", "m.py "):                                  "ends in a space",
		strings.Replace(plain, "-b\n", "-z\n", 1):                                   "does not match",
		strings.Replace(plain, "-b\n+B", "-z\n+b", 1):                               "already applied",
	} {
		_, err := Parse([]byte(diff), reader(Change{Path: "pkg/m.py", Before: []byte("a\nb\nc\n")}))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: want an error with %q, got %v", diff, want, err)
		}
	}
}

func TestParseSurvivesDamage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		change := anyChange.Draw(t, "change")
		diff := Diff([]Change{change})
		diff[rapid.IntRange(0, len(diff)-1).Draw(t, "at")] = rapid.SampledFrom([]byte("019 +-\n\\@/")).Draw(t, "byte")
		if got, err := Parse(diff, reader(change)); (err == nil) == (len(got) == 0) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestBetween(t *testing.T) {
	a, b, c := []byte("a"), []byte("b"), []byte("c")
	got := Between([]Change{{"both", a, b}, {"first", nil, b}, {"same", a, b}}, []Change{{"same", a, b}, {"second", a, c}, {"both", a, c}})
	if want := []Change{{"both", b, c}, {"first", b, nil}, {"second", a, c}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}
