package domain

// Edit replaces text in one file. Old and New use \n whatever the file uses.
type Edit struct {
	Path string `json:"path" jsonschema:"file to change, relative to the project"`
	Line int    `json:"line,omitempty" jsonschema:"line on which old starts; needed only if old occurs more than once"`
	Old  string `json:"old" jsonschema:"exact text to replace; empty to create the file, or to insert before line"`
	New  string `json:"new" jsonschema:"text to put in its place"`
}

// Candidate is a patch that has not been through the gate. Its edits all refer to the same text:
// the revision that was searched.
type Candidate struct {
	ID       string   `json:"id,omitempty"`       // the same for the same edits
	By       string   `json:"by"`                 // "search", or a model's name
	Proposed bool     `json:"proposed,omitempty"` // it starts from a model's reply
	Idea     string   `json:"idea,omitempty"`     // what the edit does, in a few words
	Edits    []Edit   `json:"edits"`
	Fixes    []string `json:"fixes,omitempty"`    // failing tests that passed in a warm run
	Complete bool     `json:"complete,omitempty"` // no failing test is left
	Weakness string   `json:"weakness,omitempty"` // such as "only removes behaviour"
	Renames  []Rename `json:"renames,omitempty"`
	Standing Standing `json:"standing,omitzero"`
}

// Rename is a name that an error, or the installed package, supplies in the place of another.
// The two are the same for a name that has only moved.
type Rename struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// Standing is what a search learned of a candidate that bears on whether it is right.
type Standing struct {
	Score      float64 `json:"score"`                 // how likely the edit is at that place; about 1 for the commonest slips
	Merit      float64 `json:"merit"`                 // Score, weighed by how it behaves on new inputs
	Parts      int     `json:"parts"`                 // how many edits were put together
	Covering   int     `json:"covering"`              // tests that run its lines and pass
	Entangled  bool    `json:"entangled,omitempty"`   // tests that run the same code still fail
	FromChange bool    `json:"from_change,omitempty"` // it is drawn from the change that broke the tests
	Seconded   bool    `json:"seconded,omitempty"`    // the model and the search each found it, or one that answers alike
	Inputs     int     `json:"inputs,omitempty"`      // new ones, on which it was run beside its rivals
	// Differs holds, by the ID of a rival, the smallest call that the two answer differently.
	Differs map[string]string `json:"differs,omitempty"`
}

// Disagreement is the smallest input found on which rival patches give different answers.
type Disagreement struct {
	Call    string   `json:"call"` // a Python expression, as in total([1], 2)
	Answers []Answer `json:"answers"`
}

// Answer is what one rival does with a Disagreement's call.
type Answer struct {
	Candidate string `json:"candidate"`
	Result    string `json:"result"`         // a repr, or "raises ValueError"
	Test      string `json:"test,omitempty"` // a pytest function that pins this answer
}

// Search is the result of one search for repairs.
type Search struct {
	Tried        int           `json:"tried"`               // candidates run in this call
	Spent        bool          `json:"spent,omitempty"`     // no template is left to try on this revision
	Survivors    []Candidate   `json:"survivors,omitempty"` // best first; each fixes a test and breaks none
	Misses       []string      `json:"misses,omitempty"`    // why each proposal that was handed in did not survive
	Disagreement *Disagreement `json:"disagreement,omitempty"`
	Strength     Strength      `json:"strength,omitempty"` // of the first survivor
	Evidence     string        `json:"evidence,omitempty"` // the reason for Strength, in a sentence
}

// Survivor returns the survivor with an ID, or nil.
func (s *Search) Survivor(id string) *Candidate {
	for i := 0; s != nil && id != "" && i < len(s.Survivors); i++ {
		if s.Survivors[i].ID == id {
			return &s.Survivors[i]
		}
	}
	return nil
}

// Answer returns what a survivor does with the call on which the rivals disagree, if there is one.
func (s *Search) Answer(id string) Answer {
	for i := 0; s != nil && s.Disagreement != nil && i < len(s.Disagreement.Answers); i++ {
		if s.Disagreement.Answers[i].Candidate == id {
			return s.Disagreement.Answers[i]
		}
	}
	return Answer{}
}

// Ruling is the gate's decision on a patch.
type Ruling string

// The gate's rulings. Only Verified and Partial patches are kept.
const (
	Verified   Ruling = "verified"
	Partial    Ruling = "partial" // fixes some failures and breaks nothing
	NoProgress Ruling = "no_progress"
	Regression Ruling = "regression"
	Refused    Ruling = "refused" // it cheats, or tampers with the tests
)

// Verdict is a ruling with its grounds.
type Verdict struct {
	Ruling    Ruling   `json:"ruling"`
	Fixed     []string `json:"fixed,omitempty"`
	Broken    []string `json:"broken,omitempty"`
	Remaining []string `json:"remaining,omitempty"`
	Refusals  []string `json:"refusals,omitempty"`
	Flags     []string `json:"flags,omitempty"`   // doubts that a person may overrule
	Evidence  Evidence `json:"evidence,omitzero"` // only for a patch that may be kept
}

// Keeps reports whether the patch may be kept.
func (v Verdict) Keeps() bool { return v.Ruling == Verified || v.Ruling == Partial }

// Progress is how far a running call has come. It is shown and then forgotten.
type Progress struct {
	Text        string  // what is happening, in a few words
	Done, Total int64   // Total is 0 when unknown
	PerSecond   float64 // candidates or tokens
	Place       Place   // the line being tried
	Tests       []Test  // results so far in a test run; the producer only appends
	Reply       string  // a model's reply so far
}
