package domain

// Query asks the installed packages about a name. With no Owner or Class, it is a method of any class.
type Query struct {
	Name    string   `json:"name"`
	Owner   string   `json:"owner"`   // the dotted name of a module or a class
	Class   string   `json:"class"`   // or the bare name of a class, as errors give it
	Imports []string `json:"imports"` // modules among whose classes to look
}

// Installed is the answer to a Query.
type Installed struct {
	Found      bool
	Parameters []string // of what was found

	Error     string   // all that the owner says when it is asked for the name
	Members   []string // the public names that it does have
	Homes     []Home
	Elsewhere bool // another class has the name, so the object may just be of the wrong type
}

// Home is a module that offers a name which another lacks.
type Home struct {
	Module string
	Names  []string // all that it offers and the other lacks
}
