package domain_test

import (
	"testing"

	"patchpilot/tools/domain"
)

func TestADriftShowsWhatDiffers(t *testing.T) {
	for want, drift := range map[string]domain.Drift{
		"f() gave [1, 2] and now gives [1, 3]": {Before: "[1, 2]", After: "[1, 3]"},
		"f() left …size=1… and now leaves …size=3…": {
			Effect: true, Before: "[Cache(sizes={1: 1}, data={1: 1}, size=1, most=3), 1, 1]", After: "[Cache(sizes={1: 1}, data={1: 1}, size=3, most=3), 1, 1]",
		},
		"f() gave …'total': 7} and now gives …'total': 8}": {
			Before: "{'customer': 'a rather long name', 'total': 7}", After: "{'customer': 'a rather long name', 'total': 8}",
		},
	} {
		if drift.Function = "f"; drift.String() != want {
			t.Errorf("got %s, want %s", drift, want)
		}
	}
}
