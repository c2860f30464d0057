package warm

import (
	"patchpilot/tools/domain"
	"patchpilot/tools/fuzz"
)

// The messages that pass between a pool and patchpilot_probe.warm, one line of JSON each.

const (
	verbOpen   = "open"   // collect the tests in a session for a revision
	verbClose  = "close"  // end that session
	verbSwap   = "swap"   // carry out runs in forks of the session
	verbImport = "import" // carry out runs in forks that import the project anew
)

type request struct {
	Verb     string `json:"verb"`
	Revision string `json:"revision"`
	Runs     []run  `json:"runs,omitempty"`
	Share    bool   `json:"share,omitempty"` // a fork may go on to the next run if nothing in it has changed
}

type reply struct {
	Results []runResult `json:"results"` // fewer than the runs, if Dirty or one was lost
	Dirty   bool        `json:"dirty"`   // the tree may have been written to
	Broken  bool        `json:"broken"`  // there is no session

	// About a session that has just been opened.
	Lines   lineSteps `json:"lines"`   // that ran at import
	Seconds float64   `json:"seconds"` // of CPU time, to collect
	Random  bool      `json:"random"`  // importing used or seeded the random module

	Threads  bool `json:"threads"`  // importing left a thread running
	Children bool `json:"children"` // importing left a process running, or ran Python in one
}

// run is some checks of one version of the code.
type run struct {
	Swaps   []swap            `json:"swaps,omitempty"`
	Files   map[string]string `json:"files,omitempty"`
	Disk    bool              `json:"disk,omitempty"` // write Files to the tree as well
	Checks  []check           `json:"checks"`
	All     bool              `json:"all,omitempty"` // go on after a failure
	Watch   *watch            `json:"watch,omitempty"`
	Explain bool              `json:"explain,omitempty"`
	Import  allowance         `json:"import"`
	Wait    float64           `json:"wait"`              // seconds of silence after which a fork is killed
	SetUp   float64           `json:"set_up"`            // more seconds for each fixture that tests share
	Doubt   []loss            `json:"doubt,omitempty"`   // losses that end the run, and the request, with a refusal
	Restart string            `json:"restart,omitempty"` // the hash seed of a new interpreter that takes the fork's place
}

// swap is a new text for a function that is not inside another.
type swap struct {
	Path    string `json:"path"`
	Name    string `json:"name"`
	Line    int    `json:"line"`    // its first, decorators included
	Padding int    `json:"padding"` // empty lines that bring Source down to where it belongs
	Source  string `json:"source"`
}

type check struct {
	Test    string     `json:"test,omitempty"`
	Case    *position  `json:"case,omitempty"` // stands in for Test if that is not collected
	Call    *fuzz.Call `json:"call,omitempty"`
	Prelude bool       `json:"prelude,omitempty"` // runs only for what it leaves behind
	allowance
}

type allowance struct {
	Steps   int64   `json:"steps"`   // 0 for any number
	Seconds float64 `json:"seconds"` // of CPU time
}

// watch asks for a trace of each check. Every line of the project then takes a step, except with kind focus.
type watch struct {
	Kind  string           `json:"kind"`            // steps, lines, family, focus, values, route, moments, calls or results
	Focus map[string][]int `json:"focus,omitempty"` // lines for values; otherwise the first lines of functions
	Tests []string         `json:"tests,omitempty"` // files whose own functions are no calls to record
	momentsWanted
}

type runResult struct {
	Outcomes []outcome `json:"outcomes"` // of the checks that ran, in order
	Refusal  *refusal  `json:"refusal"`
}

const (
	invalid     = "invalid"
	unswappable = "unswappable"
	lost        = "lost" // the message is the loss
)

type refusal struct {
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

const (
	passed    = "passed"
	failed    = "failed"
	exhausted = "exhausted"
)

type outcome struct {
	Status   string `json:"status"`
	Message  string `json:"message"`
	Line     int    `json:"line"`     // of the outermost project frame of a failure
	Imported bool   `json:"imported"` // the check names a file, which was collected
	Test     string `json:"test"`     // the one in that file that failed
	Spawned  bool   `json:"spawned"`
	Forked   bool   `json:"forked"`
	Renamed  bool   `json:"renamed"` // the test was found by its position
	Lost     loss   `json:"lost"`

	Seconds   float64                           `json:"seconds"` // of CPU time
	Steps     int64                             `json:"steps"`
	Lines     lineSteps                         `json:"lines"`
	Functions map[string][]entered              `json:"functions"`
	Values    map[string]map[int][]domain.Value `json:"values"`
	Calls     []fuzz.Term                       `json:"calls"`
	Results   []callResult                      `json:"results"`
	Answer    *fuzz.Answer                      `json:"answer"`
	moments
}

// lineSteps holds, by path and line, the step at which each line last ran.
type lineSteps map[string]map[int]int

func (l lineSteps) anyOf(path string, first, last int) bool {
	for line := first; line <= last && len(l[path]) > 0; line++ {
		if _, ran := l[path][line]; ran {
			return true
		}
	}
	return false
}

// entered is a function that a test called.
type entered struct {
	First    int  `json:"first"`
	Last     int  `json:"last"`
	Followed bool `json:"followed"` // line by line
}
