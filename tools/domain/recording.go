package domain

// Recording is a bounded, line-by-line record of one test. Package timeline reads it.
type Recording struct {
	Test    string   `json:"test"`
	Outcome Outcome  `json:"outcome"`
	Ticks   []Tick   `json:"ticks"`
	Objects []Object `json:"objects,omitempty"`
	Cut     bool     `json:"cut,omitempty"`     // the test ran more lines than were kept
	Endless bool     `json:"endless,omitempty"` // it was stopped
}

// Tick is the program just before one line runs, or as a function is left.
type Tick struct {
	Number  int      `json:"number,omitempty"` // from 1, counting those that were not kept
	Stack   []Frame  `json:"stack"`            // outermost first; the last frame is the line
	Call    int      `json:"call,omitempty"`   // the same for all the ticks of one call
	Caller  int      `json:"caller,omitempty"`
	Locals  []Value  `json:"locals,omitempty"`
	Globals []Value  `json:"globals,omitempty"` // those that the function names
	Sets    []string `json:"sets,omitempty"`    // what the line assigns to, as it is written
	Exit    string   `json:"exit,omitempty"`    // "returns 3" or "raises KeyError('a')" as a function is left
	Result  *Value   `json:"result,omitempty"`  // what it returns or yields
}

// Frame returns the line that the tick is on.
func (t Tick) Frame() Frame {
	if len(t.Stack) == 0 {
		return Frame{}
	}
	return t.Stack[len(t.Stack)-1]
}

// Object is a value with parts, in each state that it was seen in.
type Object struct {
	Class    string    `json:"class"`
	Form     Form      `json:"form,omitempty"`
	Versions []Version `json:"versions"`
}

// Form says what the parts of an Object are. Without one they are fields.
type Form string

// The forms of a container. Its items are named as in [0], ['key'] and {member}.
const (
	Sequence Form = "sequence"
	Mapping  Form = "mapping"
	Set      Form = "set"
	Table    Form = "table" // an array or a data frame
)

// Version is the state of an Object from one tick on.
type Version struct {
	Tick    int     `json:"tick"` // an index into Ticks
	Parts   []Value `json:"parts,omitempty"`
	More    int     `json:"more,omitempty"`    // parts that were left out
	Heading string  `json:"heading,omitempty"` // a table's class, shape and type
	Unread  bool    `json:"unread,omitempty"`  // it lay too far from the variables to be read
}

// Evaluation is what an expression gave at one moment of a test.
type Evaluation struct {
	Value   Value    `json:"value,omitzero"`
	Objects []Object `json:"objects,omitempty"` // its own, all at tick 0
	Error   string   `json:"error,omitempty"`
	// Unsteady says that the test was run again for this, and had other values than in the recording.
	Unsteady bool `json:"unsteady,omitempty"`
}
