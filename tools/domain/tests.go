// Package domain holds what the tools find, as plain data. It imports nothing, so the trace and
// the screens can carry findings without depending on the engine that made them.
package domain

import (
	"fmt"
)

// Place is a line of a project file. Paths are slash-separated and relative to the project; lines count from 1.
type Place struct {
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.Path
	}
	return fmt.Sprintf("%s:%d", p.Path, p.Line)
}

// Frame is one call in a traceback or a recorded stack.
type Frame struct {
	Place
	Function string `json:"function,omitempty"`
}

// Outcome is how one test ended, with its set-up, sub-tests and tear-down taken together.
type Outcome string

// The outcomes of a test.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped"
	XFailed Outcome = "xfailed"
	XPassed Outcome = "xpassed"
)

// Cause marks a failure that is not an ordinary exception in a test.
type Cause string

// The special causes of a failure.
const (
	Collection Cause = "collection" // a file could not be imported; the ID names the file
	Hang       Cause = "hang"
	Crash      Cause = "crash" // the interpreter ended during the test
	Flaky      Cause = "flaky"
	Sandboxed  Cause = "sandbox"
	// SuspectTest is a failure by the test's own mistake. The message gives the mistake and its cure.
	SuspectTest Cause = "suspect test"
)

// Test is the result of one test.
type Test struct {
	ID        string  `json:"id"`
	Outcome   Outcome `json:"outcome"`
	Place     Place   `json:"place,omitzero"` // where the test is defined
	Seconds   float64 `json:"seconds,omitempty"`
	Cause     Cause   `json:"cause,omitempty"`
	Exception string  `json:"exception,omitempty"` // the class name
	Message   string  `json:"message,omitempty"`   // one line
	Detail    string  `json:"detail,omitempty"`    // pytest's account of the failure, bounded
	Frames    []Frame `json:"frames,omitempty"`    // project frames only, outermost first

	// The two sides of a failed ==, an item a line, from just before their first difference.
	Actual   string `json:"actual,omitempty"`
	Expected string `json:"expected,omitempty"`
}

// Repairable reports whether the test failed in a way that a change to the source should mend.
func (t Test) Repairable() bool {
	return t.Outcome == Failed && t.Cause != Flaky && t.Cause != Sandboxed && t.Cause != SuspectTest
}

// Tests is the result of one cold pytest run.
type Tests struct {
	Target  string  `json:"target,omitempty"` // empty for the full suite
	Results []Test  `json:"results"`
	Seconds float64 `json:"seconds"`
}

// Failing returns the tests that failed, for whatever cause.
func (t *Tests) Failing() []Test {
	return t.where(func(test Test) bool { return test.Outcome == Failed })
}

// Repairable returns the failures that a patch should mend.
func (t *Tests) Repairable() []Test { return t.where(Test.Repairable) }

func (t *Tests) where(keep func(Test) bool) []Test {
	if t == nil {
		return nil
	}
	var kept []Test
	for _, test := range t.Results {
		if keep(test) {
			kept = append(kept, test)
		}
	}
	return kept
}

// IDs returns the ids of tests, in order.
func IDs(tests []Test) []string {
	ids := make([]string, len(tests))
	for i, test := range tests {
		ids[i] = test.ID
	}
	return ids
}

// Passing returns the tests that passed.
func (t *Tests) Passing() []Test {
	return t.where(func(test Test) bool { return test.Outcome == Passed })
}

// Green reports whether there was a run and nothing in it failed.
func (t *Tests) Green() bool { return t != nil && len(t.Failing()) == 0 }
