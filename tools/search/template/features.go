package template

import (
	"math"

	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

// A feature is named for its template, as in "sign/dropped", or for the material that several share.
type features = rank.Features

func is(name string) features               { return rank.Is(name) }
func when(holds bool, name string) features { return rank.When(holds, name) }

// variant names a feature of the current template by a piece of the code that it writes.
func (s site) variant(code string) features { return is(s.template + "/" + code) }

// distance grows ever more slowly with the lines between two places.
func distance(lines int) features { return rank.Log("distance", 1+math.Abs(float64(lines))/2) }

// position is for one of several alternatives, counted from 0: the more come before it, the less likely it is.
func position(index float64) features { return rank.Log("position", 1+index) }

// kinship says how easily two names are mixed up. One shared word already says much, hence the root.
func kinship(feature, a, b string) features {
	return rank.Value(feature, math.Sqrt(python.NameSimilarity(a, b)))
}

// likeness is for a text that resembles another, by a share above 0 and up to 1.
func likeness(share float64) features { return rank.Log("likeness", share) }
