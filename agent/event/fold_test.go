package event

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"patchpilot/tools/domain"
)

func TestSpendingAndRejectionsNeverGoBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		state := &State{}
		for _, e := range anyEvents(t) {
			before := state.Snapshot()
			state.Apply(e)
			if was, is := before.Spent, state.Spent; is.Steps < was.Steps || is.ToolCalls < was.ToolCalls || is.Patches < was.Patches {
				t.Fatalf("spending went from %+v to %+v", was, is)
			}
			for _, proposal := range before.Proposals {
				if proposal.Fate == WasRejected && !state.Proposal(proposal.ID).Barred() {
					t.Fatalf("proposal %d is no longer rejected", proposal.ID)
				}
			}
			if state.Trial != 0 && state.OnTrial().Fate != "" {
				t.Fatalf("the patch on trial is %s", state.OnTrial().Fate)
			}
			if len(state.KeptProposals()) > len(state.Proposals) {
				t.Fatal("more patches are kept than were proposed")
			}
		}
	})
}

func TestASnapshotIsTheFoldOfItsEvents(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		events := anyEvents(t)
		cut := rapid.IntRange(0, len(events)).Draw(t, "cut")
		state := Fold(events[:cut])
		snapshot := state.Snapshot()
		for _, e := range events[cut:] {
			state.Apply(e)
		}
		if want := Fold(events[:cut]); !reflect.DeepEqual(snapshot, want) {
			t.Fatalf("later events changed the snapshot:\n%+v\nwant\n%+v", snapshot, want)
		}
	})
}

func TestRewindTakesBackFilesButNotSpending(t *testing.T) {
	failing := &domain.Tests{Results: []domain.Test{{ID: "t", Outcome: domain.Failed}}}
	passing := &domain.Tests{Results: []domain.Test{{ID: "t", Outcome: domain.Passed}}}
	state := &State{}
	for _, body := range []Body{
		Planned{}, Observed{Status: OK, Tests: failing},
		Planned{}, Patched{Revision: Revision{Hash: "h", Changes: []Change{{Path: "a.py"}}}}, Observed{Status: OK},
		Planned{}, Observed{Status: OK, Tests: passing}, Kept{}, Ended{Ending: Succeeded},
	} {
		state.Next(body)
	}
	if !state.Repaired() || !reflect.DeepEqual(state.Fixed(), []string{"t"}) {
		t.Fatalf("before the rewind: %+v", state)
	}
	state.Next(Commanded{Command{Verb: Rewind, Step: 2, Text: "look elsewhere"}})
	if state.End != nil || state.Checkpoint.Hash != "" || state.CheckpointTests != failing || len(state.Branch()) != 1 {
		t.Errorf("the rewind left %+v", state.Moment)
	}
	if state.Spent.Steps != 3 || state.Spent.Patches != 1 || len(state.Steps) != 3 || state.Hints[0] != "look elsewhere" {
		t.Errorf("the rewind lost history: %+v", state)
	}
}
