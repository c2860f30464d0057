package failure

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
)

// Group is the failing tests that have one cause.
type Group struct {
	Cause string        `json:"cause"` // in a line
	Place domain.Place  `json:"place,omitzero"`
	Tests []domain.Test `json:"tests"`
}

// Groups sorts failing tests by cause, the largest group first. Tests share a cause if undoing the
// guilty hunks mends them all, or the search's best patch does, or they end in the same error at
// the same line. Blame and search may be nil.
func Groups(failing []domain.Test, blame *domain.Blame, search *domain.Search) []Group {
	type key struct {
		cause string
		place domain.Place
	}
	proven := map[string]key{}
	if search != nil && len(search.Survivors) > 0 && len(search.Survivors[0].Edits) > 0 {
		best := search.Survivors[0]
		place := domain.Place{Path: best.Edits[0].Path, Line: best.Edits[0].Line}
		for _, id := range best.Fixes {
			proven[id] = key{"mended by one edit at " + place.String(), place}
		}
	}
	if guilty := blame.Guilty(); len(guilty) > 0 {
		for _, id := range slices.Concat(blame.Tests, blame.AlsoBroken) {
			proven[id] = key{"broken by the change at " + guilty[0].String(), guilty[0].Place}
		}
	}
	parts := lo.PartitionBy(failing, func(test domain.Test) key {
		if known, ok := proven[test.ID]; ok {
			return known
		}
		cause, place := symptom(test)
		return key{string(test.Cause) + cause, place}
	})
	groups := make([]Group, len(parts))
	for i, tests := range parts {
		known, ok := proven[tests[0].ID]
		if groups[i] = (Group{known.cause, known.place, tests}); !ok {
			groups[i].Cause, groups[i].Place = commonError(tests), end(tests[0])
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return len(b.Tests) - len(a.Tests) })
	return groups
}

var address = regexp.MustCompile(`0x[0-9a-f]+`)

// symptom returns what failures of one cause have in common.
func symptom(test domain.Test) (string, domain.Place) {
	place := end(test)
	switch {
	case len(test.Frames) == 0:
		return test.Message, domain.Place{}
	case Crashed(test) && strings.HasPrefix(test.ID, place.Path+"::"):
		// Each test meets a missing name or a changed signature on a line of its own.
		return address.ReplaceAllString(test.Message, ""), domain.Place{}
	case Crashed(test):
		return test.Exception, place
	}
	// A helper's assertion fails for many reasons, so the test's own line counts too.
	return test.Frames[0].String(), place
}

func end(test domain.Test) domain.Place {
	if len(test.Frames) == 0 {
		return test.Place
	}
	return test.Frames[len(test.Frames)-1].Place
}

func commonError(tests []domain.Test) string {
	if lo.EveryBy(tests, func(test domain.Test) bool { return test.Message == tests[0].Message }) {
		return tests[0].Message
	}
	return cmp.Or(tests[0].Exception, "a failure") + " at " + end(tests[0]).String()
}
