package results

import (
	"os"
	"strings"
	"testing"
)

func sample(task, condition string, change func(*Run)) Run {
	run := Run{Key: Key{task, condition}, Digest: "d1", Settings: Settings{Version: "1.0", Model: "coder"}}
	if change != nil {
		change(&run)
	}
	return run
}

func storeOf(t *testing.T, runs ...Run) Store {
	store := Store(t.TempDir())
	for _, run := range runs {
		if err := store.Save(run); err != nil {
			t.Fatal(err)
		}
	}
	return store
}

func TestAnyTaskIDGetsAFileOfItsOwn(t *testing.T) {
	ids := []string{"a_b", "a/b", "A_B", "../../up", ".", "é", "è", strings.Repeat("x", 300), strings.Repeat("x", 301)}
	var runs []Run
	for _, id := range ids {
		runs = append(runs, sample(id, "search", nil))
	}
	store := storeOf(t, runs...)
	if all, err := store.Runs(); err != nil || len(all) != len(ids) {
		t.Fatalf("got %d runs, %v", len(all), err)
	}
	for _, run := range runs {
		if got, err := store.Load(run.Key); err != nil || got.Key != run.Key {
			t.Errorf("%s: got %+v, %v", run.Task, got, err)
		}
	}
}

func TestWhatAKilledWriterLeavesIsIgnoredButDamageIsNamed(t *testing.T) {
	for _, c := range []struct{ name, text, cause string }{
		{".b.json1234", `{"format": 1, "ta`, ""},
		{"b.json", `{"format": 1, "ta`, "b.json is damaged"},
		{"b.json", `{}`, "b.json is damaged"},
		{"b.json", `{"format": 3, "task": {"id": "b"}}`, "use a newer PatchPilot"},
	} {
		store := storeOf(t, sample("a", "search", nil))
		if err := os.WriteFile(store.Path("runs/search/"+c.name), []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := store.Runs()
		checkCause(t, err, c.cause)
	}
}

func checkCause(t *testing.T, err error, cause string) {
	t.Helper()
	if (err == nil) != (cause == "") || err != nil && !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want %q", err, cause)
	}
}

func TestMergeRefusesWhatDoesNotBelongTogether(t *testing.T) {
	first := storeOf(t, sample("a", "auto", nil))
	for _, c := range []struct {
		run   Run
		cause string
	}{
		{sample("b", "auto", func(r *Run) { r.Machine.Cores = 64 }), ""},
		{sample("a", "search", func(r *Run) { r.Settings.Model = "" }), ""},
		{sample("a", "auto", nil), ""},
		{sample("b", "auto", func(r *Run) { r.Settings.Model = "" }), "the model for auto: coder against none"},
		{sample("b", "fixed", func(r *Run) { r.Settings.Model = "other" }), "the model: coder against other"},
		{sample("b", "auto", func(r *Run) { r.Settings.Seed = 7 }), "--seed: 0 against 7"},
		{sample("b", "auto", func(r *Run) { r.Settings.Budget.Patches = 9 }), "--max-patches"},
		{sample("b", "auto", func(r *Run) { r.Settings.Version = "1.1" }), "version"},
		{sample("a", "fixed", func(r *Run) { r.Digest = "d2" }), "the content of the task a"},
		{sample("a", "auto", func(r *Run) { r.Visible = true }), "was run twice"},
	} {
		_, err := Merge(first, storeOf(t, c.run))
		checkCause(t, err, c.cause)
	}
}

func TestAMeasuredRunReplacesABrokenOne(t *testing.T) {
	good, bad := storeOf(t, sample("a", "auto", nil)), storeOf(t, sample("a", "auto", func(r *Run) { r.Broken, r.Digest = "no server", "" }))
	for _, stores := range [][]Store{{good, bad}, {bad, good}} {
		if runs, err := Merge(stores...); err != nil || len(runs) != 1 || !runs[0].Measured() {
			t.Errorf("got %+v, %v", runs, err)
		}
	}
}
