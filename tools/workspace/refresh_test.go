package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestRefreshSeesWhatChangedAndKeepsTheEarlierSnapshot(t *testing.T) {
	project := t.TempDir()
	put := func(name, text string) {
		t.Helper()
		if err := os.WriteFile(filepath.Join(project, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"same.py", "rewritten.py", "edited.py", "gone.py"} {
		put(name, "x = 1\n")
	}
	first, err := Open(t.Context(), project, Rules{})
	check(err)
	defer first.Close()
	tree, err := first.Tree("main")
	check(err)
	_, err = tree.Sync(t.Context(), first.Base())
	check(err)
	untouched, err := os.Stat(filepath.Join(tree.Root, "rewritten.py"))
	check(err)

	// An edit of the same size, with its time put back, as a sync tool would leave it.
	info, err := os.Stat(filepath.Join(project, "edited.py"))
	check(err)
	put("edited.py", "x = 2\n")
	check(os.Chtimes(filepath.Join(project, "edited.py"), info.ModTime(), info.ModTime()))
	put("rewritten.py", "x = 1\n")
	large := strings.Repeat("#", mostHeld+1)
	put("large.py", large)
	check(os.Remove(filepath.Join(project, "gone.py")))
	second, err := first.Refresh(t.Context())
	check(err)
	if got := second.Base().ChangedSince(first.Base()); !slices.Equal(got, []string{"edited.py", "gone.py", "large.py"}) {
		t.Errorf("changed: %v", got)
	}
	third, err := second.Refresh(t.Context())
	check(err)
	if got := third.Base().ChangedSince(second.Base()); len(got) > 0 || third.Base().ID() == first.Base().ID() {
		t.Errorf("changed: %v, id %s", got, third.Base().ID())
	}

	drift, err := tree.Sync(t.Context(), third.Base())
	check(err)
	for name, want := range map[string]string{"edited.py": "x = 2\n", "gone.py": "", "large.py": large} {
		if got, _ := os.ReadFile(filepath.Join(tree.Root, name)); string(got) != want {
			t.Errorf("the tree's %s holds %.20q", name, got)
		}
	}
	if now, _ := os.Stat(filepath.Join(tree.Root, "rewritten.py")); stampOf(now) != stampOf(untouched) || len(drift) > 0 {
		t.Errorf("a file with the same text was written again, or there is drift: %v", drift)
	}
	if old, _ := first.Original("edited.py"); string(old) != "x = 1\n" {
		t.Errorf("the first snapshot now holds %q", old)
	}
}
