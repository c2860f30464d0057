package debugger_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"patchpilot/tools/testkit"
	"patchpilot/tui/debugger"
	"patchpilot/tui/picker"
	"patchpilot/tui/ui"
)

var update = flag.Bool("update", false, "rewrite the key reference")

func TestKeyReference(t *testing.T) {
	const (
		page   = "../../docs/debugger.md"
		marker = "<!-- The rest is generated: go test ./tui/debugger -run TestKeyReference -update -->\n"
	)
	content, err := os.ReadFile(page)
	testkit.Must(t, err)
	manual, got, _ := strings.Cut(string(content), marker)
	want := markdown(append(debugger.Sections(), picker.Keys.Sections()...))
	if *update {
		testkit.Must(t, os.WriteFile(page, []byte(manual+marker+want), 0o644))
	} else if got != want {
		t.Errorf("%s does not list the real keys; run this test with -update", page)
	}
}

// markdown writes the sections as the key reference of the docs.
func markdown(sections []ui.Section) string {
	var out strings.Builder
	for _, section := range sections {
		fmt.Fprintf(&out, "\n### %s\n\n| Key | Action |\n|---|---|\n", section.Title)
		for _, entry := range section.Entries {
			fmt.Fprintf(&out, "| `%s` | %s |\n", strings.Join(entry.Keys, "` `"), entry.Help)
		}
	}
	return out.String()
}
