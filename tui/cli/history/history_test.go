package history

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"patchpilot/agent/event"
	"patchpilot/tools/testkit"
)

func storeWith(t *testing.T, projects ...string) Store {
	store := Store{t.TempDir()}
	for i, project := range projects {
		id := "run-" + string(rune('a'+i))
		writer, err := store.Create(id, "")
		testkit.Must(t, err)
		testkit.Must(t, writer.Append(event.Event{Body: event.Started{Run: id, Project: project}}))
		testkit.Must(t, writer.Close())
	}
	return store
}

func TestTheDefaultRunIsThisProjectsNewest(t *testing.T) {
	store := storeWith(t, "/shop", "/shop", "/blog")
	for here, want := range map[string]string{"/shop/src": "run-b", "/shopping": "run-c"} {
		if path, err := store.Find("", here); err != nil || ID(path) != want {
			t.Errorf("in %s: %s, %v", here, path, err)
		}
	}
	if path, err := store.Find("-a", "/blog"); err != nil || ID(path) != "run-a" {
		t.Errorf("by the end of its id: %s, %v", path, err)
	}
	if _, err := store.Find("run", "/"); err == nil {
		t.Error("an ambiguous id was taken")
	}
}

func TestPruningKeepsTheNewestAndThoseStillRunning(t *testing.T) {
	store := storeWith(t, "/a", "/b", "/c", "/d")
	running, _, err := event.ExtendTrace(filepath.Join(store.Dir, "run-a.jsonl"))
	testkit.Must(t, err)
	defer running.Close()
	one, err := os.Stat(store.List()[0])
	testkit.Must(t, err)
	for _, step := range []struct {
		size int64
		want []string
	}{{2 * one.Size(), []string{"run-d", "run-c", "run-a"}}, {0, []string{"run-d", "run-a"}}} {
		testkit.Must(t, store.Prune(step.size))
		var ids []string
		for _, path := range store.List() {
			ids = append(ids, ID(path))
		}
		if !slices.Equal(ids, step.want) {
			t.Errorf("pruned to %d bytes: %v", step.size, ids)
		}
	}
}

func TestAProjectInsideAnotherHasItsOwnRuns(t *testing.T) {
	paths, err := storeWith(t, "/shop/api", "/shop", "/blog").OfProject("/shop/api/src")
	if err != nil || len(paths) != 1 || ID(paths[0]) != "run-a" {
		t.Errorf("got %v, %v", paths, err)
	}
}

func TestTheLastWriteNeedNotBeTheNewestRuns(t *testing.T) {
	store := storeWith(t, "/shop", "/shop", "/shop")
	for second, id := range []string{"run-b", "run-a", "run-c"} {
		writer, _, err := event.ExtendTrace(filepath.Join(store.Dir, id+extension))
		testkit.Must(t, err)
		testkit.Must(t, writer.Append(event.Event{Time: time.Unix(int64(second), 0), Body: event.Written{Undone: id == "run-c"}}))
		testkit.Must(t, writer.Close())
	}
	if got := ID(LastWritten(store.List())); got != "run-a" {
		t.Errorf("got %s", got)
	}
}
