package fuzz

import (
	"fmt"
	"reflect"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	_ "patchpilot/tools/testkit/seeded"
)

func terms(depth int) *rapid.Generator[Term] {
	return rapid.Custom(func(t *rapid.T) Term {
		switch kind := rapid.SampledFrom([]string{"int", "str", "list", "tuple"}[:min(2+2*depth, 4)]).Draw(t, "kind"); kind {
		case "int":
			return Term{Kind: kind, Text: strconv.Itoa(rapid.IntRange(0, 1000).Draw(t, "n"))}
		case "str":
			return Term{Kind: kind, Text: rapid.StringN(0, 8, -1).Draw(t, "text")}
		default:
			return Term{Kind: kind, Items: rapid.SliceOfN(terms(depth-1), 0, 4).Draw(t, "items")}
		}
	})
}

func TestVariedCallsAreDistinctRepeatableAndOfTheSameShape(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		arguments := rapid.SliceOfN(terms(2), 0, 3).Draw(t, "arguments")
		seed := Term{Kind: "call", Items: append([]Term{{Kind: "name", Text: "f"}}, arguments...)}
		spelled := seed.String()
		calls := Mutate([]Term{seed}, 20)
		if seed.String() != spelled || calls[0].String() != spelled || !reflect.DeepEqual(calls, Mutate([]Term{seed}, 20)) {
			t.Fatalf("varying %s changed it, dropped it or does not repeat", spelled)
		}
		seen := map[string]bool{}
		for _, call := range calls {
			if seen[call.String()] || len(call.Items) != len(seed.Items) {
				t.Fatalf("%s is a repeat, or has other arguments than %s", call, seed)
			}
			seen[call.String()] = true
			for i, item := range call.Items {
				was := seed.Items[i]
				if item.Kind != was.Kind || item.Kind == "tuple" && len(item.Items) != len(was.Items) || item.Kind == "int" && item.Text[0] == '-' {
					t.Fatalf("%s is not like %s", call, seed)
				}
			}
		}
	})
}

func TestNeighboursAreOneAwayFromEachLargerNumber(t *testing.T) {
	seed := Term{Kind: "call", Items: []Term{{Kind: "name", Text: "f"}, {Kind: "int", Text: "999"}, {Kind: "int", Text: "1"}, {Kind: "str", Text: "50"}}}
	if got := fmt.Sprint(Neighbours([]Term{seed}, 9)); got != `[f(998, 1, "50") f(1000, 1, "50")]` {
		t.Errorf("got %s", got)
	}
}
