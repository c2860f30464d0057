package results

import "patchpilot/agent/event"

// Metrics is what a trace says about a run.
type Metrics struct {
	Ending event.Ending `json:"ending,omitempty"`
	Cause  string       `json:"cause,omitempty"`
	// Visible is set if the run ended with a patch that the gate verified on the visible tests.
	Visible bool `json:"visible"`
	// Suggestion is set if that patch was not accepted, and Doubt says why.
	Suggestion bool   `json:"suggestion,omitempty"`
	Doubt      string `json:"doubt,omitempty"`

	Seconds   float64 `json:"seconds"`
	Steps     int     `json:"steps"`
	ToolCalls int     `json:"tool_calls"`

	Attempts   int `json:"attempts"`    // patches that were put on trial
	Offered    int `json:"offered"`     // calls of apply_patch, valid or not
	Invalid    int `json:"invalid"`     // of those, the ones that did not apply or did not compile
	Tested     int `json:"tested"`      // patches on which the full suite ran
	Harmless   int `json:"harmless"`    // of those, the ones that broke no passing test
	RolledBack int `json:"rolled_back"` // attempts that were taken out again

	ModelCalls   int `json:"model_calls"`
	Discarded    int `json:"discarded"` // replies from which no action or hypothesis could be taken
	PromptTokens int `json:"prompt_tokens"`
	ReplyTokens  int `json:"reply_tokens"`
	Candidates   int `json:"candidates"` // edits that the search ran
}
