package tools

import "patchpilot/tools/domain"

// Each type here is the arguments of one tool, and the source of that tool's schema.

// ListFiles lists the project's files.
type ListFiles struct {
	Path string `json:"path,omitempty" jsonschema:"a folder; the whole project if left out"`
}

// ReadFile shows lines of a file.
type ReadFile struct {
	Path  string `json:"path" jsonschema:"a file, relative to the project"`
	Start int    `json:"start,omitempty" jsonschema:"the first line, from 1"`
	End   int    `json:"end,omitempty" jsonschema:"the last line"`
}

// SearchCode finds text in the project.
type SearchCode struct {
	Query string `json:"query" jsonschema:"the exact text to find"`
	Path  string `json:"path,omitempty" jsonschema:"a file or folder to look in"`
}

// RunTests runs pytest cold.
type RunTests struct {
	Target string `json:"target,omitempty" jsonschema:"a test file or test id; the full suite if left out"`
}

// CheckSyntax compiles the changed files.
type CheckSyntax struct {
	Path string `json:"path,omitempty" jsonschema:"a file; every changed file if left out"`
}

// ApplyPatch puts a patch on trial.
type ApplyPatch struct {
	Edits     []domain.Edit `json:"edits" jsonschema:"the replacements to make"`
	Candidate string        `json:"candidate,omitempty" jsonschema:"the id of the search result that the edits came from"`
}

// ViewDiff shows what has been changed.
type ViewDiff struct{}

// RestoreFile takes the patch on trial out of a file.
type RestoreFile struct {
	Path string `json:"path,omitempty" jsonschema:"a file; every file if left out"`
}

// Finish ends the run.
type Finish struct {
	Outcome string `json:"outcome" jsonschema:"succeeded once the full suite passes, failed to give up, escalated if a person is needed"`
	Summary string `json:"summary,omitempty" jsonschema:"the cause, in a sentence"`
}

// FindChange looks in git for the change that made the tests fail.
type FindChange struct{}

// LocateFault ranks the lines that may hold the fault.
type LocateFault struct{}

// SearchRepairs tries many small edits, or screens patches that a model proposed.
type SearchRepairs struct {
	Path      string             `json:"path,omitempty" jsonschema:"edit only this file or folder"`
	Seconds   int                `json:"seconds,omitempty" jsonschema:"how long to search at most"`
	Brief     bool               `json:"brief,omitempty" jsonschema:"try only the likelier edits"`
	Proposals []domain.Candidate `json:"proposals,omitempty" jsonschema:"patches to test and rank instead"`
}

// The tools' names.
const (
	ListFilesTool     = "list_files"
	ReadFileTool      = "read_file"
	SearchCodeTool    = "search_code"
	RunTestsTool      = "run_tests"
	CheckSyntaxTool   = "check_syntax"
	ApplyPatchTool    = "apply_patch"
	ViewDiffTool      = "view_diff"
	RestoreFileTool   = "restore_file"
	FinishTool        = "finish"
	FindChangeTool    = "find_change"
	LocateFaultTool   = "locate_fault"
	SearchRepairsTool = "search_repairs"
)
