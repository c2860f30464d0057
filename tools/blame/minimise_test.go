package blame

import (
	"slices"
	"testing"

	"github.com/samber/lo"
	"pgregory.net/rapid"

	_ "patchpilot/tools/testkit/seeded"
)

func TestReduceFindsExactlyTheItemsThatAreNeeded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := lo.Range(rapid.IntRange(1, 200).Draw(t, "size"))
		needed := rapid.SliceOfNDistinct(rapid.SampledFrom(items), 1, min(4, len(items)), rapid.ID).Draw(t, "needed")
		got, err := reduce(items, func(kept []int) (bool, error) { return lo.Every(kept, needed), nil })
		if slices.Sort(needed); err != nil || !slices.Equal(got, needed) {
			t.Fatalf("got %v, %v; want %v", got, err, needed)
		}
	})
}
