package search

import (
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/failure"
	"patchpilot/tools/search/rank"
)

const (
	leastScore, leastShare = 0.01, 0.22 // below these, scores no longer tell lines apart
	ranksPerStep           = 25
)

// suspicion is what speaks against a line of a variant.
type suspicion struct {
	domain.Place
	features rank.Features
}

// suspicions gives features to the ranked lines. The rank is one, because a long list of equal
// suspects says little about each.
func (r *run) suspicions() []suspicion {
	var lines []suspicion
	for _, mark := range r.Marks {
		if mark.Kind == domain.MarkSuspect {
			lines = append(lines, suspicion{mark.Place, rank.Is("site/marked")})
		}
	}
	unmarked := rank.When(len(lines) > 0, "site/unmarked")
	suspects := slices.DeleteFunc(slices.Clone(r.suspects()), func(s domain.Suspect) bool { return !r.mayEdit(s.Path) })
	best := map[[2]string]rank.Features{} // by path and function
	for i, suspect := range suspects {
		share := max(suspect.Score, leastScore) / max(suspects[0].Score, leastScore)
		own := unmarked.Plus(rank.Log("site/share-of-best", max(share, leastShare)), rank.Log("site/rank", 1+float64(i)/ranksPerStep))
		crashed, away := r.nearCrash(suspect.Frame)
		if i > 0 {
			own = own.Plus(away)
		}
		if crashed {
			own = r.ranker.Best(own, unmarked.Plus(rank.Is("site/at-crash")))
		}
		function := [2]string{suspect.Path, suspect.Function}
		if best[function] == nil {
			best[function] = own
		}
		best[function] = r.ranker.Best(best[function], own)
		lines = append(lines, suspicion{suspect.Place, r.ranker.Best(own, best[function].Plus(rank.Is("site/same-function")))})
	}
	return lines
}

// nearCrash reports whether the project's code raised an exception on a line. If it raised one for
// every failing test, but elsewhere, the features say how far away.
func (r *run) nearCrash(line domain.Frame) (crashed bool, away rank.Features) {
	always, beside := true, false
	for _, id := range r.suite.failing {
		test := r.suite.tests[id]
		if !failure.Crashed(test) || len(test.Frames) < 2 {
			always = false
			continue
		}
		crash := test.Frames[len(test.Frames)-1]
		if crash.Place == line.Place {
			return true, nil
		}
		beside = beside || crash.Path == line.Path && strings.HasSuffix("."+line.Function, "."+crash.Function)
	}
	return false, rank.Join(rank.When(always && beside, "site/beside-crash"), rank.When(always && !beside, "site/away-from-crash"))
}

func (r *run) suspects() []domain.Suspect {
	if r.Location == nil {
		return nil
	}
	return r.Location.Lines
}
