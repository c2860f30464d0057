package tools

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/locate"
	"patchpilot/tools/search"
)

// DefaultSearchSeconds is the longest that a search takes unless its call says otherwise.
const DefaultSearchSeconds = 90

const (
	maxSuspectsShown  = 8
	maxSurvivorsShown = 3
)

func diagnosable(now Situation) error {
	switch {
	case now.OnTrial():
		return invalidf("a patch is on trial; call %s or %s first", RunTestsTool, RestoreFileTool)
	case len(now.Tests.Repairable()) == 0:
		return invalidf("there is no failing test to work from; call %s on the full suite first", RunTestsTool)
	}
	return nil
}

func (box *Toolbox) locateFault(ctx context.Context, now Situation, _ LocateFault) (Result, error) {
	if err := diagnosable(now); err != nil {
		return Result{}, err
	}
	now.Progress(domain.Progress{Text: "tracing the tests"})
	location, notes := box.locate(ctx, now)
	if len(location.Lines) == 0 {
		output := cmp.Or(strings.Join(notes, "\n"), "The failing tests reach no code that may be edited.")
		return Result{Summary: "no suspect", Output: output, Notes: notes, Location: location}, nil
	}
	var lines []string
	for _, suspect := range location.Lines {
		line := fmt.Sprintf("%s in %s", suspect.Place, suspect.Function)
		for _, value := range suspect.Values {
			line += fmt.Sprintf("  %s=%s", value.Name, value.Repr)
		}
		lines = append(lines, line)
	}
	top := location.Lines[0].Place
	return Result{Summary: brief(top), Output: firstLines(lines, maxSuspectsShown), Focus: top, Location: location}, nil
}

// locate gives an empty ranking if the tests cannot be traced: a model can still go by their tracebacks.
func (box *Toolbox) locate(ctx context.Context, now Situation) (location *domain.Location, notes []string) {
	location, err := locate.Locate(ctx, now.Code, box.pool.At(now.Code), now.Tests, now.Blame, now.Marks, box.Dump)
	if err != nil {
		return &domain.Location{}, []string{"the tests could not be traced: " + err.Error()}
	}
	return location, nil
}

func (box *Toolbox) searchRepairs(ctx context.Context, now Situation, args SearchRepairs) (Result, error) {
	if err := diagnosable(now); err != nil {
		return Result{}, err
	}
	request := search.Request{
		Code: now.Code, Tests: now.Tests, Blame: now.Blame, Location: now.Location, Marks: now.Marks, Proposals: args.Proposals, Progress: now.Progress,
		Dump:        box.Dump,
		MinEvidence: now.MinEvidence, Brief: args.Brief,
		Budget:  time.Duration(cmp.Or(max(args.Seconds, 0), searchSeconds(now))) * time.Second,
		Refused: func(edits []domain.Edit) bool { return box.refused(ctx, now, edits) },
	}
	var err error
	if args.Path != "" {
		if request.Paths, err = filesUnder(now, args.Path); err != nil {
			return Result{}, err
		}
	}
	var result Result
	if request.Location == nil {
		result.Location, result.Notes = box.locate(ctx, now)
		request.Location = result.Location
	}
	found, err := box.engine.Run(ctx, request)
	if err == nil && len(found.Survivors) == 0 {
		err = box.checkWarmRuns(ctx, now)
	}
	if err != nil {
		found, result.Notes = unscreened(request), append(result.Notes, "the search could not run: "+err.Error())
	}
	result.Summary = fmt.Sprintf("%d of %d", len(found.Survivors), max(found.Tried, len(found.Survivors)))
	result.Output, result.Search = describeSearch(found), found
	if len(found.Survivors) > 0 {
		box.gradeFirst(ctx, now, found)
		first := found.Survivors[0].Edits[0]
		result.Focus = domain.Place{Path: first.Path, Line: first.Line}
	}
	return result, nil
}

// searchSeconds knows that a patch which could be accepted seldom comes late, unless the tests are slow.
func searchSeconds(now Situation) int {
	const least, suiteRuns = 30, 6
	if now.MinEvidence == domain.Weak {
		return DefaultSearchSeconds
	}
	return lo.Clamp(int(suiteRuns*now.Tests.Seconds), least, DefaultSearchSeconds)
}

func (box *Toolbox) refused(ctx context.Context, now Situation, edits []domain.Edit) bool {
	texts, err := now.Edited(ctx, edits)
	if err == nil {
		_, err = touchedLines(ctx, now, texts)
	}
	if err != nil {
		return true
	}
	changes, err := now.ChangesWith(ctx, texts)
	return err != nil || now.Barred(changes)
}

func describeSearch(found *domain.Search) string {
	lines := []string{fmt.Sprintf("%s tried; %d survived.", domain.Count(found.Tried, "candidate"), len(found.Survivors))}
	if found.Spent {
		lines[0] += " There is nothing left to try."
	}
	for _, survivor := range found.Survivors[:min(len(found.Survivors), maxSurvivorsShown)] {
		call := must(domain.JSON(ApplyPatch{Edits: survivor.Edits, Candidate: survivor.ID}))
		lines = append(lines, fmt.Sprintf("Fixes %s: %s %s", domain.Count(len(survivor.Fixes), "test"), ApplyPatchTool, call))
	}
	if split := found.Disagreement; split != nil {
		lines = append(lines, "They differ on "+split.Call+":")
		for _, answer := range split.Answers {
			lines = append(lines, fmt.Sprintf("  %s gives %s", answer.Candidate, answer.Result))
		}
	}
	return strings.Join(append(lines, found.Misses...), "\n")
}

func brief(place domain.Place) string {
	return domain.Place{Path: path.Base(place.Path), Line: place.Line}.String()
}
