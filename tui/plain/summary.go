package plain

import (
	"fmt"
	"io"
	"strings"

	"github.com/samber/lo"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/safe"
)

const maxTestsNamed, maxSuspectsNamed = 10, 3

// Result says in a word or two how a run went.
func Result(state *event.State) string {
	switch {
	case state.End == nil:
		return "cut short"
	case state.UpdateWritten():
		return "test updated"
	case state.Repaired() && state.Reverts():
		return "reverted"
	case state.Repaired():
		return "repaired"
	case state.OffersRevert():
		return "revert offered"
	case state.Suggested():
		return "suggested"
	case state.End.Ending == event.Succeeded:
		return "never failing"
	case state.Partial():
		return "partly repaired"
	case state.End.Ending == event.Failed:
		return "not repaired"
	}
	return strings.ReplaceAll(string(state.End.Ending), "_", " ")
}

// Summarise says on Stderr how a run ended, and what the person can do next.
func (o Output) Summarise(state *event.State) {
	if state.End == nil {
		return
	}
	if state.End.Ending == event.Errored {
		fmt.Fprintln(o.Stderr, "patchpilot:", safe.Text(state.End.Cause))
		return
	}
	if o.JSON {
		return
	}
	if state.End.Ending == event.Aborted {
		o.say("Interrupted after %.1fs.", state.Spent.Seconds)
	} else {
		o.say("%s in %.1fs: %s.", capitalise(Result(state)), state.Spent.Seconds, strings.TrimSuffix(state.End.Cause, "."))
	}
	for _, line := range guiltyChange(state) {
		o.say("  %s", line)
	}
	if state.Suggested() && !state.Reverts() {
		for line := range strings.Lines(safe.Text(string(patch.Diff(state.Changes(state.Checkpoint))))) {
			fmt.Fprint(o.Stderr, "  | ", line)
		}
	}
	for _, line := range findings(state) {
		o.say("  %s", line)
	}
	if next := nextMove(state); next != "" && !o.Throwaway {
		o.say("%s", next)
	}
}

func capitalise(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// guiltyChange comes first in a summary, since it is worth knowing whatever became of the repair.
func guiltyChange(state *event.State) []string {
	found := state.FirstBlame()
	if found == nil {
		return nil
	}
	if found.MayBeMeant() && found.Intent == "" && !state.Repaired() {
		return append(found.Account(), "if that change was meant, the test is out of date: "+domain.Few(found.Tests))
	}
	return found.Account()
}

// findings lists what a reader needs beside the diff: what is fixed and what is not, and how far to trust it.
func findings(state *event.State) []string {
	var lines []string
	if fixed := state.Fixed(); state.Partial() {
		lines = append(lines, "fixed: "+domain.Few(fixed))
	}
	if state.UpdateWritten() {
		return stillFailing(state.Update.Tests)
	}
	if state.End != nil && state.End.Ending != event.Aborted {
		lines = append(lines, stillFailing(state.CheckpointTests)...)
		lines = append(lines, state.CheckpointTests.SandboxSkips()...)
		lines = append(lines, whereToLook(state)...)
	}
	for _, proposal := range state.KeptProposals() {
		lines = append(lines, evidence(proposal)...)
	}
	return lines
}

// stillFailing gives one line to the tests that fail in the same way at the same place.
func stillFailing(tests *domain.Tests) (lines []string) {
	groups := lo.PartitionBy(tests.Failing(), func(test domain.Test) string {
		if crashed := len(test.Frames) > 1 && test.Cause == ""; crashed {
			return fmt.Sprint(test.Exception, test.Frames[len(test.Frames)-1].Place)
		}
		return string(test.Cause) + test.Message
	})
	for i, group := range groups {
		if i == maxTestsNamed {
			return append(lines, fmt.Sprintf("and %d more", len(lo.Flatten(groups[i:]))))
		}
		line := "still failing: " + group[0].ID
		if len(group) > 1 {
			line += fmt.Sprintf(" and %d like it", len(group)-1)
		}
		if group[0].Cause != "" {
			line += fmt.Sprintf(" (%s)", group[0].Cause)
		}
		lines = append(lines, strings.TrimSuffix(line+": "+group[0].Message, ": "))
	}
	return lines
}

// whereToLook lists the likeliest lines, each with its text and the values that a failing test had there.
func whereToLook(state *event.State) (lines []string) {
	if state.Location == nil {
		return nil
	}
	for _, suspect := range lo.Slice(state.Location.Lines, 0, maxSuspectsNamed) {
		line := fmt.Sprintf("look at %s in %s", suspect.Place, suspect.Function)
		if content, ok := state.Content(state.Checkpoint, suspect.Path); ok {
			text := lo.Slice(strings.Split(patch.Normalized(content.Text), "\n"), suspect.Line-1, suspect.Line)
			line += fmt.Sprintf(": %.100s", strings.TrimSpace(strings.Join(text, "")))
		}
		lines = append(lines, line)
		if len(suspect.Values) > 0 {
			lines = append(lines, "  "+valuesOf(suspect))
		}
	}
	return lines
}

func valuesOf(suspect domain.Suspect) string {
	return strings.Join(lo.Map(suspect.Values, func(value domain.Value, _ int) string { return value.Name + " = " + value.Repr }), ", ")
}

func evidence(proposal event.Proposal) (lines []string) {
	if graded := proposal.Evidence(); graded.Strength != "" {
		lines = append(lines, fmt.Sprintf("%s evidence: %s", graded.Strength, graded.Reason))
		for _, doubt := range graded.Doubts[min(1, len(graded.Doubts)):] {
			lines = append(lines, "also: "+doubt)
		}
	}
	found := proposal.Search
	if found == nil {
		return lines
	}
	if split := found.Disagreement; split != nil {
		lines = append(lines, "rival patches pass too, and differ on "+split.Call+":")
		for _, answer := range split.Answers {
			who := "this patch"
			if rival := found.Survivor(answer.Candidate); rival != nil && rival.ID != proposal.Candidate {
				who = "a rival, " + strings.Join(strings.Fields(rival.Edits[0].New), " ")
			}
			lines = append(lines, fmt.Sprintf("  %s  (%s)", answer.Result, who))
		}
	}
	return lines
}

func nextMove(state *event.State) string {
	switch {
	case len(state.InProject().Changes) > 0:
		return Written(state, *state.Written) + " To take it back: patchpilot undo " + state.Run
	case state.Repaired():
		return "The project is unchanged. To write the fix: patchpilot apply " + state.Run
	case state.OffersRevert():
		return "The project is unchanged. To take those hunks back: patchpilot apply --revert " + state.Run
	case state.Suggested():
		return "The project is unchanged. If you find the patch right: patchpilot apply --suggestion " + state.Run
	case state.Partial() && state.Reverts():
		return "The project is unchanged. To write the revert and any partial fix: patchpilot apply --revert " + state.Run
	case state.Partial() && state.End.Ending != event.Aborted:
		return "The project is unchanged. To write the partial fix: patchpilot apply --partial " + state.Run
	case state.Resumable():
		return "To go on: patchpilot resume " + state.Run
	}
	return ""
}

// Written says what was written to a project, or taken out of it.
func Written(state *event.State, written event.Written) string {
	var paths []string
	for _, change := range written.Revision.Changes {
		paths = append(paths, change.Path)
	}
	verb := "Wrote"
	if written.Undone {
		verb = "Restored"
	}
	return safe.Line(fmt.Sprintf("%s %s in %s.", verb, domain.Few(paths), state.Project))
}

// Verdict prints the gate's ruling on a patch.
func Verdict(w io.Writer, verdict domain.Verdict) {
	headline := "The patch " + verdict.Grounds()
	if verdict.Ruling == domain.Refused {
		headline = "The gate does not accept this patch"
	}
	ruling := strings.ReplaceAll(string(verdict.Ruling), "_", " ")
	if verdict.Ruling == domain.Verified && len(verdict.Flags) > 0 {
		ruling, headline = "doubtful", headline+", but a person should judge how"
	}
	fmt.Fprintf(w, "%s: %s.\n", ruling, safe.Line(headline))
	list(w, "refused", verdict.Refusals)
	list(w, "doubt", verdict.Flags)
	list(w, "broken", verdict.Broken)
	list(w, "failing", verdict.Remaining)
	list(w, "fixed", verdict.Fixed)
}

func list(w io.Writer, label string, items []string) {
	for _, item := range items {
		fmt.Fprintf(w, "  %-8s %s\n", label, safe.Line(item))
	}
}
