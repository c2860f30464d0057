package plain

import (
	"fmt"
	"io"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/safe"
)

const maxHunksShown = 20 // of one change

// Review prints the gate's ruling on a working tree.
func Review(w io.Writer, review domain.Review) {
	ruling, headline := reviewHeadline(review)
	fmt.Fprintf(w, "%s: %s.\n", strings.ReplaceAll(ruling, "_", " "), safe.Line(headline))
	list(w, "refused", review.Refusals)
	list(w, "doubt", review.Flags)
	for _, change := range review.Changes {
		list(w, string(change.Kind), []string{strings.TrimSpace(change.String() + " " + change.Name)})
		for i, hunk := range lo.Slice(change.Hunks, 0, maxHunksShown) {
			list(w, "", hunk.Lines()[1-min(i, 1):]) // the first hunk's place is the change's
		}
		if more := len(change.Hunks) - maxHunksShown; more > 0 {
			list(w, "", []string{"and " + domain.Count(more, "more hunk")})
		}
	}
	list(w, "before", suffixed(review.Outdated, ", as it was written, fails on this source"))
	list(w, "broken", review.Broken)
	list(w, "failing", review.Remaining)
	list(w, "fixed", review.Fixed)
	for _, test := range review.NewTests {
		list(w, lo.Ternary(test.Edited, "edited", "new"), []string{test.ID + " " + describeNew(test)})
	}
	list(w, "note", suffixed(review.Left, " differs too, but is a secret, a link or large, so every run had it as it is now"))
}

func suffixed(items []string, suffix string) []string {
	return lo.Map(items, func(item string, _ int) string { return item + suffix })
}

func reviewHeadline(review domain.Review) (ruling, headline string) {
	change := "The change since " + review.Base
	if review.Files == 0 {
		change = "Nothing differs from " + review.Base + ". That"
	}
	mended := len(review.Fixed) + lo.CountBy(review.NewTests, func(test domain.NewTest) bool { return test.Mended() })
	switch review.Ruling {
	case domain.Refused:
		headline = "The gate does not accept the change since " + review.Base
	case domain.NeedsReview:
		headline = fmt.Sprintf("%s makes %s to the tests, for a person to review", change, domain.Count(max(len(review.Changes), 1), "edit"))
	case domain.NeverFailing:
		headline = change + " breaks no test, and none failed without it"
	default:
		review.Fixed = make([]string, mended) // which Grounds only counts
		headline = change + " " + review.Grounds()
	}
	if len(review.Flags) > 0 && (review.Ruling == domain.Verified || review.Ruling == domain.NeverFailing) {
		return "doubtful", headline + ", but a person should judge how"
	}
	return string(review.Ruling), headline
}

func describeNew(test domain.NewTest) string {
	switch {
	case test.Outcome == domain.Failed:
		return "fails"
	case test.Outcome != domain.Passed:
		return "is " + string(test.Outcome)
	case test.Mended():
		return "fails without the change"
	case test.Without == domain.Passed:
		return "passes without the change too"
	}
	return "does not run without the change"
}
