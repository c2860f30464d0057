package plain

import (
	"fmt"
	"path"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/safe"
)

// GitHub shows ten annotations of each level for a step.
const maxAnnotations = 10

var (
	// The runner also takes "##[name]" for a command, anywhere in a line.
	escapeMessage  = strings.NewReplacer("%", "%25", "\n", "%0A", "##[", "## [")
	escapeProperty = strings.NewReplacer(":", "%3A", ",", "%2C")
)

// Annotations returns the workflow commands with which GitHub Actions marks the lines of a report.
// Folder is the project's place in its repository.
func Annotations(report Report, folder string) string {
	var out strings.Builder
	written := map[string]int{}
	annotate := func(level string, at domain.Place, title, message string) {
		if written[level]++; written[level] > maxAnnotations {
			return
		}
		property := func(text string) string { return escapeProperty.Replace(escapeMessage.Replace(safe.Line(text))) }
		fmt.Fprintf(&out, "::%s ", level)
		if at.Path != "" {
			fmt.Fprintf(&out, "file=%s,line=%d,", property(path.Join(folder, at.Path)), max(at.Line, 1))
		}
		fmt.Fprintf(&out, "title=%s::%s\n", property(title), escapeMessage.Replace(safe.Text(message)))
	}
	offer := func(title string, offered Patch, evidence *domain.Evidence) {
		for _, edit := range offered.Edits {
			hunk := domain.Hunk{Place: domain.Place{Path: edit.Path, Line: edit.Line}, Old: edit.Old, New: edit.New}
			lines := hunk.Lines()[1:]
			if evidence != nil {
				lines = append(lines, fmt.Sprintf("%s evidence: %s", evidence.Strength, evidence.Reason))
			}
			annotate("notice", hunk.Place, title, strings.Join(lines, "\n"))
		}
	}

	if change := report.Cause.Change; change != nil {
		title := "Broke " + domain.Few(change.Tests)
		for _, hunk := range change.Hunks {
			annotate("error", hunk.Place, title, strings.Join(lo.Compact(append(hunk.Lines()[1:], change.Intent)), "\n"))
		}
	} else if report.Patch == nil {
		for _, suspect := range report.Cause.Suspects {
			annotate("warning", suspect.Place, "The fault may be here", strings.TrimSpace("In "+suspect.Function+"\n"+valuesOf(suspect)))
		}
	}
	for _, failure := range lo.UniqBy(report.Cause.Failures, func(failure Failure) domain.Place { return failure.Place }) {
		annotate("error", failure.Place, failure.ID+" fails", failure.Message)
	}
	if report.Patch != nil {
		offer("Repair", *report.Patch, report.Evidence)
	}
	for _, suggestion := range report.Suggestions {
		offer("To review: "+suggestion.Kind, suggestion.Patch, suggestion.Evidence)
	}
	return out.String()
}
