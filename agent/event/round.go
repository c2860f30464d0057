package event

import (
	"time"

	"patchpilot/tools/domain"
)

// Round is how far watch mode has come with the newest save. Each round has a run, and a log, of its own.
type Round struct {
	Number int      // from 1
	Saved  []string // the files that began it; none in the first
	Link   *Link    // nil if no run was started

	Syntax *domain.SyntaxError // no run goes on while there is one
	Early  []domain.Test       // the affected tests so far, as they ended in a warm worker
	Took   time.Duration       // from the save to the first of them that failed
	Ready  bool                // nothing is left to prepare for the next save

	Notice  string // what became of the round before
	Warning string // what is wrong with the watching itself
}
