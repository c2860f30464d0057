package domain

// Review is the gate's judgement of a working tree against a commit.
type Review struct {
	Verdict
	Base     string       `json:"base"`  // the commit's short ID
	Files    int          `json:"files"` // how many differ
	Changes  []TestChange `json:"changes,omitempty"`
	Outdated []string     `json:"outdated,omitempty"` // tests that, as the commit has them, fail on today's source
	NewTests []NewTest    `json:"new_tests,omitempty"`
	Left     []string     `json:"left,omitempty"` // files that differ, but are today's in every run
}

// The rulings that only a working tree gets.
const (
	NeedsReview  Ruling = "review" // tests that were there have changed
	NeverFailing Ruling = "never_failing"
)

// Passes reports whether nothing fails and nothing is left for a person to judge.
func (r Review) Passes() bool {
	return (r.Ruling == Verified || r.Ruling == NeverFailing) && len(r.Flags) == 0
}

// TestChange is a change to what judges the code. For something deleted, its Place is the old one.
type TestChange struct {
	Kind ChangeKind `json:"kind"`
	Place
	Name  string `json:"name,omitempty"` // of the test, fixture or constant
	Hunks []Hunk `json:"hunks,omitempty"`
}

// ChangeKind says what a TestChange does.
type ChangeKind string

// The kinds of change.
const (
	TestDeleted   ChangeKind = "deleted"
	TestSkipped   ChangeKind = "skipped"
	TestLoosened  ChangeKind = "loosened"
	TestChanged   ChangeKind = "changed"
	TestNotRun    ChangeKind = "not run" // it is still there, but pytest no longer collects it
	SupportAdded  ChangeKind = "added"   // something that acts on the tests that were there
	SnapshotEdit  ChangeKind = "snapshot"
	SettingsEdit  ChangeKind = "settings"
	ProtectedEdit ChangeKind = "protected"
)

// NewTest is a test that the commit lacks, or has in a form that does not need the change.
type NewTest struct {
	ID      string  `json:"id"`
	Outcome Outcome `json:"outcome"`
	// Without is its outcome on the commit's source. It is empty for one that the source supplies, such as a doctest.
	Without Outcome `json:"without,omitempty"`
	Edited  bool    `json:"edited,omitempty"`
}

// Mended reports whether the test passes, and fails without the change.
func (t NewTest) Mended() bool { return t.Outcome == Passed && t.Without == Failed }
