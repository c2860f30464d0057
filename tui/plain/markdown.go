package plain

import (
	"fmt"
	"slices"
	"strings"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/safe"
)

// Markdown summarises a run for a pull request. Text from the project or a model appears only as code.
func Markdown(state *event.State) string {
	var page strings.Builder
	fmt.Fprintf(&page, "### %s: %s\n\n", capitalise(Result(state)), safe.Code(state.Title))
	if state.End != nil && !state.Repaired() {
		fmt.Fprintf(&page, "Cause: %s\n\n", safe.Code(state.End.Cause))
	}
	if fixed := state.Fixed(); len(fixed) > 0 {
		fmt.Fprintf(&page, "Fixes %s and breaks none. Of the full suite, %s.\n\n", domain.Count(len(fixed), "test"), state.CheckpointTests.Tally())
		for _, id := range fixed[:min(len(fixed), maxTestsNamed)] {
			fmt.Fprintf(&page, "- %s\n", safe.Code(id))
		}
		if len(fixed) > maxTestsNamed {
			fmt.Fprintf(&page, "- and %d more\n", len(fixed)-maxTestsNamed)
		}
		page.WriteString("\n")
	}
	if lines := guiltyChange(state); len(lines) > 0 {
		page.WriteString(fence("text", strings.Join(lines, "\n")))
	}
	if diff := patch.Diff(state.Changes(state.Checkpoint)); len(diff) > 0 {
		page.WriteString(fence("diff", string(diff)))
	}
	if lines := findings(state); len(lines) > 0 {
		page.WriteString(fence("text", strings.Join(lines, "\n")))
	}
	var authors []string
	for _, proposal := range state.KeptProposals() {
		if author := safe.Code(proposal.By); !slices.Contains(authors, author) {
			authors = append(authors, author)
		}
	}
	if len(authors) > 0 {
		fmt.Fprintf(&page, "Proposed by %s. ", strings.Join(authors, " and "))
	}
	fmt.Fprintf(&page, "PatchPilot took %s and %.1f s. Passing tests are evidence, not proof: review the change.\n",
		domain.Count(state.Spent.Steps, "step"), state.Spent.Seconds)
	return page.String()
}

func fence(language, text string) string {
	ticks := safe.Backticks(text, 3)
	return fmt.Sprintf("%s%s\n%s\n%s\n\n", ticks, language, strings.TrimSuffix(safe.Text(text), "\n"), ticks)
}
