package domain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Blame says which change made the failing tests fail, as far as history can tell.
type Blame struct {
	Good   string  `json:"good,omitempty"`   // the last state in which they pass: "the index", "HEAD" or a commit's short ID
	Commit *Commit `json:"commit,omitempty"` // nil if the change is not committed
	Hunks  []Hunk  `json:"hunks,omitempty"`  // the whole change to the source, in order, if it bears on the failure
	// Tests fail, and pass without the guilty hunks.
	Tests []string `json:"tests,omitempty"`
	// AlsoBroken do too, but were not among the few with which the hunks were found.
	AlsoBroken []string `json:"also_broken,omitempty"`
	// Updated says that tests of the change were written or changed since the good state, and so state its intent.
	Updated bool `json:"updated,omitempty"`
	// Crashes says that the source raises an error that none of its lines asks for, which nobody means.
	Crashes bool `json:"crashes,omitempty"`
	// OnlyRevert says that the guilty hunks are so small that any patch would only undo them.
	OnlyRevert bool    `json:"only_revert,omitempty"`
	Drifts     []Drift `json:"drifts,omitempty"` // calls that come out differently, from the good run to the bad one
	Intent     string  `json:"intent,omitempty"` // why the guilty hunks look meant, if they do
	Note       string  `json:"note,omitempty"`   // why no hunk is guilty, if none is
}

// LastGreen is the Good of a state that was seen to pass while the folder was being followed, committed or not.
const LastGreen = "the last green run"

// Commit is a commit of the project's repository.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
	Author  string `json:"author"`
	Date    string `json:"date"`
}

// ShortID abbreviates a commit's ID.
func ShortID(id string) string { return fmt.Sprintf("%.8s", id) }

// Hunk is a run of whole lines that a change replaced. It starts at its Place in today's text.
type Hunk struct {
	Place
	Old    string `json:"old"`
	New    string `json:"new"`
	Guilty bool   `json:"guilty,omitempty"`
	// Suspicion ranks, from 1, the hunks that new tests run. Such tests never passed, so no hunk is proved guilty.
	Suspicion int `json:"suspicion,omitempty"`
}

// Undo returns the edit that takes a hunk back.
func (h Hunk) Undo() Edit { return Edit{Path: h.Path, Line: h.Line, Old: h.New, New: h.Old} }

// Undo returns the edits that take hunks back.
func Undo(hunks []Hunk) []Edit {
	edits := make([]Edit, len(hunks))
	for i, hunk := range hunks {
		edits[i] = hunk.Undo()
	}
	return edits
}

// Guilty returns the smallest set of hunks found without which the tests pass.
func (b *Blame) Guilty() []Hunk {
	if b == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(b.Hunks), func(h Hunk) bool { return !h.Guilty })
}

// Suspected returns the guilty hunks or, if none is, those that the failing tests run, likeliest first.
func (b *Blame) Suspected() []Hunk {
	if guilty := b.Guilty(); b == nil || len(guilty) > 0 {
		return guilty
	}
	run := slices.DeleteFunc(slices.Clone(b.Hunks), func(h Hunk) bool { return h.Suspicion == 0 })
	slices.SortFunc(run, func(x, y Hunk) int { return x.Suspicion - y.Suspicion })
	return run
}

// Culprit names the change in a few words.
func (b *Blame) Culprit() string {
	if c := b.Commit; c != nil {
		return fmt.Sprintf("commit %s (%s; %s, %s)", ShortID(c.ID), c.Subject, c.Author, c.Date)
	}
	if b.Good == LastGreen {
		return "the change since " + LastGreen
	}
	return "the uncommitted change since " + cmp.Or(b.Good, "HEAD")
}

// MayBeMeant reports whether the guilty change could be deliberate, with only the tests left behind.
func (b *Blame) MayBeMeant() bool {
	return len(b.Guilty()) > 0 && (b.Intent != "" || !b.Updated && !b.Crashes)
}

// Lines shows a hunk as a diff does, under its place.
func (h Hunk) Lines() []string {
	const most = 12 // on each side
	lines := []string{h.String()}
	for i, side := range []string{h.Old, h.New} {
		all := slices.Collect(strings.Lines(side))
		for _, line := range all[:min(len(all), most)] {
			lines = append(lines, "-+"[i:i+1]+strings.TrimSuffix(line, "\n"))
		}
		if len(all) > most {
			lines = append(lines, fmt.Sprintf("(%d more)", len(all)-most))
		}
	}
	return lines
}

// Account says in some lines what broke the tests, or why that is not known.
func (b *Blame) Account() []string {
	const most = 4 // hunks
	hunks := b.Suspected()
	if len(hunks) == 0 {
		return []string{"no guilty change: " + b.Note}
	}
	lead := "broken by " + b.Culprit()
	if !hunks[0].Guilty {
		lead = b.Note
	}
	lines := []string{fmt.Sprintf("%s, in %s of %d:", lead, Count(len(hunks), "hunk"), len(b.Hunks))}
	for _, hunk := range hunks[:min(len(hunks), most)] {
		for _, line := range hunk.Lines() {
			lines = append(lines, "  "+line)
		}
	}
	for _, drift := range b.Drifts {
		lines = append(lines, fmt.Sprintf("in %s, %s", drift.Test, drift))
	}
	return lines
}
