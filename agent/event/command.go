package event

import (
	"strings"

	"patchpilot/tools/domain"
)

// Mode is how much a run stops for the person.
type Mode string

// The modes.
const (
	StepMode    Mode = "step"    // before each call, and for each patch
	ApproveMode Mode = "approve" // for each patch that the gate would keep
	AutoMode    Mode = "auto"    // only at breakpoints
)

// Verb names a command.
type Verb string

// The commands, each with the fields of Command that it reads.
const (
	RunStep        Verb = "step"     // run one call, then stop before the next
	Continue       Verb = "continue" // run on to the next breakpoint or approval
	Pause          Verb = "pause"
	SetMode        Verb = "mode"        // Mode
	SetBreakpoints Verb = "breakpoints" // Breakpoints, which replace all earlier ones
	Extend         Verb = "extend"      // Budget, which is added

	Approve Verb = "approve" // Proposal
	Reject  Verb = "reject"  // Proposal, Text: the reason
	Amend   Verb = "amend"   // Proposal, Files: test these texts instead
	Choose  Verb = "choose"  // Proposal, Candidate: test this rival instead
	Answer  Verb = "answer"  // Yes

	Hint     Verb = "hint"   // Text
	MarkLine Verb = "mark"   // Mark
	Rewind   Verb = "rewind" // Step: go back to just before it; optionally Text (a hint), Policy, Model

	Edit Verb = "edit"  // Revision, Files: test that revision with these texts, at any step or after any ending
	GoOn Verb = "go_on" // Budget, which is added: search on after giving up

	ListFiles Verb = "list"
	OpenFile  Verb = "open"     // Path
	Record    Verb = "record"   // Test
	Evaluate  Verb = "evaluate" // Text, Spot
	Write     Verb = "write"    // the checkpoint, to the project

	// UpdateTests asks for new expected values or, after a repair, for a test of the rival that was
	// chosen. Approve, Reject and Write then apply to that update.
	UpdateTests Verb = "update"
)

// Command is a person's instruction to the agent. One that does not fit the moment is dropped.
type Command struct {
	Verb        Verb              `json:"verb"`
	Proposal    int               `json:"proposal,omitempty"`
	Text        string            `json:"text,omitempty"`
	Files       map[string]string `json:"files,omitempty"` // whole texts by path; files left out are as at the checkpoint
	Candidate   string            `json:"candidate,omitempty"`
	Yes         bool              `json:"yes,omitempty"`
	Mode        Mode              `json:"mode,omitempty"`
	Breakpoints []Breakpoint      `json:"breakpoints,omitempty"`
	Budget      Budget            `json:"budget,omitzero"`
	Mark        domain.Mark       `json:"mark,omitzero"`
	Step        int               `json:"step,omitempty"`
	Policy      string            `json:"policy,omitempty"`
	Model       string            `json:"model,omitempty"`
	Path        string            `json:"path,omitempty"`
	Test        string            `json:"test,omitempty"`
	Spot        Spot              `json:"spot,omitzero"`
	Revision    Revision          `json:"revision,omitzero"`
}

// Breakpoint stops a run before a call of a tool, before a call that names a file, or after a
// patch has broken a test and before it is rolled back. One field is set.
type Breakpoint struct {
	Tool       string `json:"tool,omitempty"`
	File       string `json:"file,omitempty"`
	Regression bool   `json:"regression,omitempty"`
}

func (b Breakpoint) String() string {
	if b.Regression {
		return "a regression"
	}
	return b.Tool + b.File
}

// Matches reports whether a path, or a test id, names the breakpoint's file. The file's last parts are enough.
func (b Breakpoint) Matches(path string) bool {
	file, _, _ := strings.Cut(path, "::")
	return b.File != "" && strings.HasSuffix("/"+file, "/"+b.File)
}

// Link is a front end's whole view of a live run.
type Link struct {
	// Events delivers every event, in order, and is closed after Closed. It must be read to its end.
	Events <-chan Event
	// Commands is buffered. To leave, cancel the run's context instead.
	Commands chan<- Command
	// Progress holds the newest progress of the running call.
	Progress <-chan domain.Progress
}
