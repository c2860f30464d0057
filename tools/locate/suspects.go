package locate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/search/rank"
)

// suspect is what speaks against one line.
type suspect struct {
	features rank.Features
	score    float64 // of those
	why      string
	test     string // that ran the line, if one did
}

// with returns the suspect with more features.
func (s suspect) with(more ...rank.Features) suspect {
	s.features = s.features.Plus(more...)
	s.score = rank.Default().Score(s.features)
	return s
}

// derive passes suspicion on to a related line, which the test need not have run.
func (s suspect) derive(why string, more ...rank.Features) suspect {
	return suspect{features: s.features, why: why}.with(more...)
}

func likelier(a, b suspect) suspect {
	if b.score > a.score {
		return b
	}
	return a
}

type suspects map[domain.Place]suspect

func (s suspects) raise(place domain.Place, found suspect) { s[place] = likelier(s[place], found) }

// sorted returns the places, likeliest first.
func (s suspects) sorted() []domain.Place {
	return slices.SortedFunc(maps.Keys(s), func(a, b domain.Place) int {
		return cmp.Or(cmp.Compare(s[b].score, s[a].score), strings.Compare(a.Path, b.Path), a.Line-b.Line)
	})
}

// top returns the likeliest suspect, or one with no feature if there is none.
func (s suspects) top() suspect {
	if len(s) == 0 {
		return suspect{score: 1}
	}
	return s[s.sorted()[0]]
}

// Scaling is the feature that makes scores relative. Its factor is 1/e by definition, so it is never fitted.
const Scaling = "line/best-of-test"

// merge scores a line by the test that suspects it most, and a little by all the others. Scores are
// taken relative to each test's best, so that a bug which fails one test is not buried under another
// that fails many.
func merge(byTest []suspects) suspects {
	merged, total := suspects{}, map[domain.Place]float64{}
	for _, own := range byTest {
		relative := rank.Log(Scaling, own.top().score)
		for place, found := range own {
			found = found.with(relative)
			merged.raise(place, found)
			total[place] += found.score
		}
	}
	for place, found := range merged {
		found = found.with(rank.Value("line/other-tests-disagree", 1-total[place]/float64(len(byTest))/found.score))
		found.score = unmarked * min(found.score, 1)
		merged[place] = found
	}
	return merged
}
