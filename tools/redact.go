package tools

import "patchpilot/tools/domain"

// Tests may read the project's secret files, so whatever comes out of a test process is masked
// here, before it can reach a prompt or a trace.

func (box *Toolbox) mask(texts ...*string) {
	for _, text := range texts {
		if *text != "" {
			*text = box.Base.Workspace.Redact(*text)
		}
	}
}

func (box *Toolbox) redact(result *Result) {
	box.mask(&result.Output)
	for i := range result.Notes {
		box.mask(&result.Notes[i])
	}
	if result.Location != nil {
		for _, suspect := range result.Location.Lines {
			box.redactValues(suspect.Values)
		}
	}
	if result.Search != nil {
		box.redactSearch(result.Search)
	}
}

func (box *Toolbox) redactTest(test *domain.Test) {
	box.mask(&test.Message, &test.Detail, &test.Actual, &test.Expected)
}

func (box *Toolbox) redactValues(values []domain.Value) {
	for i := range values {
		box.mask(&values[i].Repr)
	}
}

func (box *Toolbox) redactSearch(found *domain.Search) {
	box.mask(&found.Evidence)
	for _, survivor := range found.Survivors {
		for rival, call := range survivor.Standing.Differs {
			survivor.Standing.Differs[rival] = box.Base.Workspace.Redact(call)
		}
	}
	for i := range found.Misses {
		box.mask(&found.Misses[i])
	}
	if split := found.Disagreement; split != nil {
		box.mask(&split.Call)
		for i := range split.Answers {
			box.mask(&split.Answers[i].Result, &split.Answers[i].Test)
		}
	}
}

// redactBlame empties the hunks of files that hold credentials: the old text may have one that no file has now.
func (box *Toolbox) redactBlame(found *domain.Blame) {
	box.mask(&found.Intent)
	for i := range found.Drifts {
		box.mask(&found.Drifts[i].Before, &found.Drifts[i].After)
	}
	for i := range found.Hunks {
		if hunk := &found.Hunks[i]; box.Base.Workspace.HoldsCredentials(hunk.Path) {
			hunk.Old, hunk.New, found.OnlyRevert = "", "", false
		}
	}
}
