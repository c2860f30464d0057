package domain

import (
	"fmt"
	"strings"
)

// Count returns a number with its noun, as in "1 test" and "2 tests".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Few names the first few of many things on one line.
func Few(names []string) string {
	const most = 3
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// Tally says how a run went, as in "2 of 14 fail".
func (t *Tests) Tally() string {
	if failing := len(t.Failing()); failing > 0 {
		return fmt.Sprintf("%d of %d fail", failing, len(t.Results))
	}
	return fmt.Sprintf("%d pass", len(t.Passing()))
}

// Grounds says in one line why the gate ruled as it did.
func (v Verdict) Grounds() string {
	switch v.Ruling {
	case Refused:
		return "refused: " + strings.Join(v.Refusals, "; ")
	case Regression:
		return "breaks " + Few(v.Broken)
	case NoProgress:
		return "fixes no failing test"
	case Partial:
		return fmt.Sprintf("fixes %s and breaks none; still failing: %s", Count(len(v.Fixed), "test"), Few(v.Remaining))
	}
	return fmt.Sprintf("fixes %s and breaks none", Count(len(v.Fixed), "test"))
}
