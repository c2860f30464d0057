package locate

import (
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/search/rank"
)

const mostLinesNotRun = 8

// favour puts the lines of the guilty hunks first, and then those of the rest of the change. A hunk that
// only deletes counts for the line after it.
func (s suspects) favour(blame *domain.Blame, files *files) {
	if blame == nil || len(blame.Hunks) == 0 {
		return
	}
	inHunk, top := map[domain.Place]domain.Hunk{}, s.top()
	for _, hunk := range blame.Hunks {
		for line := range max(strings.Count(hunk.New, "\n"), 1) {
			place := domain.Place{Path: hunk.Path, Line: hunk.Line + line}
			inHunk[place] = hunk
			// Of a long hunk, only what the tests run is worth a look.
			if hunk.Guilty && files.editable(hunk.Path) != nil && (s[place].score > 0 || line < mostLinesNotRun) {
				s.raise(place, top.derive("in a guilty hunk", rank.When(s[place].score == 0, "line/guilty-but-not-run"), rank.Is("line/guilty")))
			}
		}
	}
	anyGuilty := len(blame.Guilty()) > 0
	for place, found := range s {
		hunk, changed := inHunk[place]
		s[place] = found.with(rank.When(!changed, "line/unchanged"), rank.When(anyGuilty && !hunk.Guilty, "line/innocent"))
	}
}
