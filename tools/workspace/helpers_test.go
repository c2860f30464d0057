package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"patchpilot/tools/patch"
)

// files maps paths to contents. A content of "-> target" stands for a symlink.
type files = map[string]string

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func lay(root string, tree files) string {
	for name, content := range tree {
		name = filepath.Join(root, name)
		check(os.MkdirAll(filepath.Dir(name), 0o755))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			check(os.Symlink(target, name))
		} else {
			check(os.WriteFile(name, []byte(content), 0o644))
		}
	}
	return root
}

func newProject(t testing.TB, tree files) string {
	return lay(filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), "shop"), tree)
}

func onDisk(root string) files {
	found := files{}
	check(filepath.WalkDir(root, func(name string, e fs.DirEntry, err error) error {
		switch relative := must(filepath.Rel(root, name)); {
		case err != nil || e.IsDir():
		case e.Type() == fs.ModeSymlink:
			found[relative] = "-> " + must(os.Readlink(name))
		default:
			found[relative] = string(must(os.ReadFile(name)))
		}
		return err
	}))
	return found
}

func open(t testing.TB, project string, rules Rules) (*Workspace, *Tree) {
	w := must(Open(t.Context(), project, rules))
	t.Cleanup(func() { check(w.Close()) })
	return w, layOut(t, w.Base(), "main")
}

func layOut(t testing.TB, revision *Revision, name string) *Tree {
	tree := must(revision.Workspace.Tree(name))
	must(tree.Sync(t.Context(), revision))
	return tree
}

// change takes "" for no file.
func change(path, before, after string) patch.Change {
	content := func(text string) []byte {
		if text == "" {
			return nil
		}
		return []byte(text)
	}
	return patch.Change{Path: path, Before: content(before), After: content(after)}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func refused(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("want an error with %q, got %v", cause, err)
	}
}

func second[T any](_ T, err error) error { return err }
