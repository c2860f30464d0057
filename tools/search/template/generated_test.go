package template_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"patchpilot/tools/patch"
	"patchpilot/tools/search/rank"
	"patchpilot/tools/search/template"
	"patchpilot/tools/testkit"
)

var update = flag.Bool("update", false, "rewrite testdata/generated.txt with what the templates generate")

// Each case of the file is "== template | failure | failing statement", some code, "--", and every
// fix that the template generates, as the lines that it rewrites. No weight plays a part.
func TestEachTemplateGeneratesExactlyWhatIsListed(t *testing.T) {
	const path = "testdata/generated.txt"
	data, err := os.ReadFile(path)
	testkit.Must(t, err)
	neutral, err := rank.Parse([]byte("{}"))
	testkit.Must(t, err)
	parse, untested, updated := newParser(t), template.IDs(), ""
	for _, listed := range strings.Split("\n"+string(data), "\n== ")[1:] {
		input, want, _ := strings.Cut(listed, "--\n")
		header, code, _ := strings.Cut(input, "\n")
		fields := append(strings.Split(header, " | "), "", "")
		id, b := fields[0], bug{failure: fields[1], test: fields[2]}
		fixes := slices.DeleteFunc(fixesOf(neutral, parse(code), b.clues(strings.Count(code, "\n"), parse), nil), func(fix template.Fix) bool {
			return fix.Template != id
		})
		got := spell(code, fixes)
		if got == "" || !*update && got != strings.TrimRight(want, "\n") {
			t.Errorf("%s generates:\n%s\nwant:\n%s", id, got, want)
		}
		for _, fix := range fixes {
			for _, feature := range fix.Features {
				if !rank.Default().Knows(feature.Name) {
					t.Errorf("%s emits %q, which has no weight", id, feature.Name)
				}
			}
		}
		untested = slices.DeleteFunc(untested, func(other string) bool { return other == id })
		updated += "== " + input + "--\n" + got + "\n\n"
	}
	if len(untested) > 0 {
		t.Errorf("%s has no case for %v", path, untested)
	}
	if *update {
		testkit.Must(t, os.WriteFile(path, []byte(strings.TrimSuffix(updated, "\n")), 0o644))
	}
}

func spell(code string, fixes []template.Fix) string {
	var spelt []string
	for _, fix := range fixes {
		var parts []string
		for _, edit := range patch.LineEdits("", code, fix.Splices) {
			parts = append(parts, fmt.Sprintf("%d: %s", edit.Line, strings.ReplaceAll(strings.TrimSuffix(edit.New, "\n"), "\n", "⏎")))
		}
		spelt = append(spelt, strings.TrimSpace(strings.Join(parts, " & ")))
	}
	slices.Sort(spelt)
	return strings.TrimSpace(strings.Join(slices.Compact(spelt), "\n"))
}
