// Package event is the one log of a run: the events that the agent appends, the commands that a
// person sends back, the State that a fold of the events gives, and the trace file that stores them.
// Start with State.Apply.
package event

import (
	"encoding/json"
	"time"

	"patchpilot/tools/domain"
)

// Event is one entry of the log.
type Event struct {
	Seq   int // from 1
	Time  time.Time
	Clock time.Duration // time spent so far, which stands still while a person is thinking
	Body  Body
}

// Body is what happened. Each kind of body knows how it changes the State.
type Body interface {
	fold(*State)
}

// Budget is a limit on a run, or what a run has spent.
type Budget struct {
	Steps     int     `json:"steps"`
	ToolCalls int     `json:"tool_calls"`
	Patches   int     `json:"patches"`
	Seconds   float64 `json:"seconds"`
}

// DefaultBudget is the budget of a run unless the user sets another.
var DefaultBudget = Budget{Steps: 20, ToolCalls: 30, Patches: 5, Seconds: 600}

// Started opens every trace, with all that is needed to resume the run.
type Started struct {
	Run        string   `json:"run"`
	Version    string   `json:"version"`
	Project    string   `json:"project"` // absolute
	Title      string   `json:"title"`   // the project's name, or a task's
	Goal       string   `json:"goal,omitempty"`
	Mode       Mode     `json:"mode"`
	Budget     Budget   `json:"budget"`
	Seed       int      `json:"seed"`
	PytestArgs []string `json:"pytest_args,omitempty"`
	Allow      []string `json:"allow,omitempty"`
	Protect    []string `json:"protect,omitempty"`
	Since      string   `json:"since,omitempty"` // a commit at which the tests passed

	TestSeconds float64 `json:"test_seconds,omitempty"` // after which a test has hung
}

// Prepared says where the tests run.
type Prepared struct {
	Python      string `json:"python"`        // the interpreter's path
	Label       string `json:"label"`         // as in ".venv 3.12"
	Sandbox     string `json:"sandbox"`       // for the header, as in "sandboxed" or "NO SANDBOX"
	Confinement string `json:"confinement"`   // what is in force, in a sentence
	Git         bool   `json:"git,omitempty"` // the project is in a checkout
}

// Configured says who proposes the actions from here on.
type Configured struct {
	Policy   string `json:"policy"`
	Model    string `json:"model,omitempty"` // empty when working without one
	Endpoint string `json:"endpoint,omitempty"`
	Remote   bool   `json:"remote,omitempty"` // code leaves the machine
}

// Noted is something that the person should know.
type Noted struct {
	Text    string `json:"text"`
	Warning bool   `json:"warning,omitempty"`
}

// Stored puts a file's content into the log, once, so that replay and apply need no project.
type Stored struct {
	Hash string `json:"hash"`
	Text string `json:"text"`          // decoded, with its own line endings
	Raw  []byte `json:"raw,omitempty"` // the file's bytes, where they differ from Text
}

// Opened says what a project file held when the run began.
type Opened struct {
	Path   string `json:"path"`
	Hash   string `json:"hash"`
	Locked string `json:"locked,omitempty"` // why no patch may change it
}

// Listed answers the ListFiles command.
type Listed struct {
	Paths []string `json:"paths"`
}

// Action is a tool call that a policy proposes.
type Action struct {
	Tool       string          `json:"tool"`
	Args       json.RawMessage `json:"args,omitempty"`
	Reason     string          `json:"reason,omitempty"`
	Hypothesis string          `json:"hypothesis,omitempty"` // a new belief about the fault
	By         string          `json:"by,omitempty"`         // who wrote the patch or chose the call: "search", a model, "you"
}

// Arguments makes what a model wrote fit to store: text that is not JSON becomes a JSON string.
func Arguments(written []byte) json.RawMessage {
	if len(written) == 0 || json.Valid(written) {
		return written
	}
	quoted, _ := domain.JSON(string(written)) // a string always encodes
	return quoted
}

// Planned opens a step.
type Planned struct {
	Action
}

// Status is how a step ended.
type Status string

// The ways in which a step ends. A step that has not ended has no status.
const (
	OK          Status = "ok"
	Invalid     Status = "invalid"     // the call was malformed or not allowed; Output says why
	Repeated    Status = "repeated"    // the loop guard refused it
	Interrupted Status = "interrupted" // it was paused, rewound or cut short; it costs no budget
)

// Observed closes the open step.
type Observed struct {
	Status   Status           `json:"status"`
	Summary  string           `json:"summary"`          // a few words, as in "2 of 14 fail"
	Output   string           `json:"output,omitempty"` // what a policy reads
	Seconds  float64          `json:"seconds"`
	Focus    domain.Place     `json:"focus,omitzero"` // the line that the step was about
	Tests    *domain.Tests    `json:"tests,omitempty"`
	Blame    *domain.Blame    `json:"blame,omitempty"`
	Location *domain.Location `json:"location,omitempty"`
	Search   *domain.Search   `json:"search,omitempty"`
}

// Message is one turn of a prompt.
type Message struct {
	Role string `json:"role"`
	Text string `json:"text"`
}

// Prompted opens a model call. It belongs to the step that is planned next.
type Prompted struct {
	Model       string    `json:"model"`
	Purpose     string    `json:"purpose,omitempty"` // as in "rewrite Cart.total"
	Messages    []Message `json:"messages"`
	Begun       string    `json:"begun,omitempty"` // the start of the reply, written for the model
	Temperature float64   `json:"temperature"`
	Seed        int       `json:"seed"`
}

// ReplyInterrupted is the Error of a reply that was paused or cut short, which is no fault of the model's.
const ReplyInterrupted = "interrupted"

// Replied closes the open model call.
type Replied struct {
	Text         string   `json:"text"`
	Thinking     string   `json:"thinking,omitempty"`
	ToolCalls    []Action `json:"tool_calls,omitempty"`
	CutOff       bool     `json:"cut_off,omitempty"`
	Error        string   `json:"error,omitempty"`
	PromptTokens int      `json:"prompt_tokens"`
	ReplyTokens  int      `json:"reply_tokens"`
	Seconds      float64  `json:"seconds"`
}

// Change is one file's difference from the project, as hashes of Stored content. "" means no file.
type Change struct {
	Path   string `json:"path"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// Revision is the project with some files changed. The zero Revision is the project as it was.
type Revision struct {
	Hash    string   `json:"hash,omitempty"`
	Changes []Change `json:"changes,omitempty"`
	Digest  string   `json:"digest,omitempty"` // of the tests and the rest of the code
}

// Patched puts a patch on trial in the copy, in place of any that is already on trial.
type Patched struct {
	By          string   `json:"by"`
	Candidate   string   `json:"candidate,omitempty"` // the survivor of a search that it came from
	Revision    Revision `json:"revision"`
	Fingerprint string   `json:"fingerprint"` // the same for the same patch in other whitespace
}

// Judged is the gate's verdict on the patch on trial.
type Judged struct {
	domain.Verdict
}

// Kept makes the patch on trial the checkpoint.
type Kept struct {
	Suggestion bool `json:"suggestion,omitempty"` // nobody approved it, and its evidence is not enough
}

// RolledBack takes the patch on trial out of the copy.
type RolledBack struct {
	Cause    string `json:"cause"`
	Rejected bool   `json:"rejected,omitempty"` // a person refused it; Cause is their reason, if they gave one
	Unjudged bool   `json:"unjudged,omitempty"` // the run ended first, so to propose it again is no repeat
}

// Why is the reason that a run stands still.
type Why string

// The reasons for a pause.
const (
	BeforeStep   Why = "step"       // the open step waits for Step or Continue
	AtBreakpoint Why = "breakpoint" // likewise
	ByRequest    Why = "request"
	ForApproval  Why = "approval" // the patch on trial waits for Approve, Reject, Amend or Choose
	ForAnswer    Why = "question" // Text waits for Answer
)

// Paused stops the clock until Continued.
type Paused struct {
	Why  Why    `json:"why"`
	Text string `json:"text,omitempty"` // the breakpoint that was hit, or the question
}

// Continued ends a pause.
type Continued struct{}

// Commanded records a command that the agent accepted.
type Commanded struct {
	Command
}

// Ending is how a run ended.
type Ending string

// A repair has four endings. The last two stop a run that can be resumed.
const (
	Succeeded       Ending = "succeeded"
	Failed          Ending = "failed"
	Escalated       Ending = "escalated"
	BudgetExhausted Ending = "budget_exhausted"
	Aborted         Ending = "interrupted"
	Errored         Ending = "error" // something outside the repair is wrong
)

// Ended closes the repair. Rewind, Extend, Edit, GoOn or a resume can open it again.
type Ended struct {
	Ending Ending `json:"ending"`
	Cause  string `json:"cause"`
}

// Written records that the checkpoint was written to the project, or taken out of it again.
type Written struct {
	Revision Revision `json:"revision"`
	Undone   bool     `json:"undone,omitempty"`
}

// Resumed reopens a run in a new process.
type Resumed struct{}

// Closed is the last event that a process writes. A trace that ends otherwise was cut.
type Closed struct{}
