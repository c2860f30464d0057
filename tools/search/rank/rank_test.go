package rank_test

import (
	"maps"
	"math"
	"testing"

	"patchpilot/tools/search/rank"
)

func TestAScoreIsTheProductOfFactorsRaisedToValues(t *testing.T) {
	ranker, err := rank.Parse([]byte(`{"factors": {"common": 0.6, "rare": 0.1, "near": 4}, "ceilings": {"common": 2}}`))
	if err != nil {
		t.Fatal(err)
	}
	for want, features := range map[float64]rank.Features{
		1:    rank.Join(rank.Is("unknown"), rank.When(false, "rare")),
		0.06: rank.Join(rank.Is("common"), rank.When(true, "rare")),
		0.01: rank.Join(rank.Is("rare"), rank.Is("rare")),
		2:    rank.Value("near", 0.5),
		4:    rank.Log("near", math.E),
	} {
		if got := ranker.Score(features); got != want {
			t.Errorf("%v scores %v, want %v", features, got, want)
		}
	}
	if ranker.Ceiling("common") != 2 || !math.IsInf(ranker.Ceiling("rare"), 1) {
		t.Errorf("the ceilings are %v and %v", ranker.Ceiling("common"), ranker.Ceiling("rare"))
	}
}

func TestBadWeightsAreRefused(t *testing.T) {
	for _, text := range []string{`{"factors": {"a": 0}}`, `{"factors": {"a": -1}}`, `{"factors": [`} {
		if _, err := rank.Parse([]byte(text)); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

func TestRepeatedFeaturesAddUp(t *testing.T) {
	got := rank.Join(rank.Is("a"), rank.Value("a", 0.5), rank.Value("b", 0)).Map()
	if !maps.Equal(got, map[string]float64{"a": 1.5}) {
		t.Errorf("got %v", got)
	}
}
