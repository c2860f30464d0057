package domain

// SyntaxError is where a file stops compiling.
type SyntaxError struct {
	Place
	Column  int    `json:"column,omitempty"` // in characters, from 1
	Message string `json:"message"`
	Text    string `json:"-"` // the whole file
}
