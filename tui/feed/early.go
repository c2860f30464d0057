package feed

import (
	"slices"

	"patchpilot/tools/domain"
)

// Foresee gives results to show while the first full run has none for those tests.
func (l *Live) Foresee(early []domain.Test) {
	l.early = early
	l.merge()
}

// merge is done once for each change, since a pane sorts the results whenever it is given another slice.
func (l *Live) merge() {
	if l.merged = l.progress.Tests; len(l.early) == 0 || l.state.Baseline != nil {
		return
	}
	ran := make(map[string]bool, len(l.merged))
	for _, test := range l.merged {
		ran[test.ID] = true
	}
	l.merged = slices.Concat(l.merged, slices.DeleteFunc(slices.Clone(l.early), func(test domain.Test) bool { return ran[test.ID] }))
}
