package tasks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchpilot/tools/testkit"
)

func TestTheDemoIsCheckedOutWithoutGit(t *testing.T) {
	t.Setenv("PATH", "")
	dir := t.TempDir()
	testkit.Must(t, Demos()[0].CheckOut(t.Context(), dir))
	text, err := os.ReadFile(filepath.Join(dir, "billing", "charges.py"))
	testkit.Must(t, err)
	if strings.Contains(string(text), "storage_cap") || exists(filepath.Join(dir, ".git")) {
		t.Errorf("want the slip and no repository, got:\n%s", text)
	}
}
