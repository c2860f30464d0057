package mcpserver

import (
	"context"
	"errors"

	"patchpilot/agent"
	"patchpilot/tools/domain"
	"patchpilot/tui/plain"
)

const repairHelp = `Search for a small edit of the source that makes the failing tests pass, and verify it on the whole suite. No model
is used. "patch" is a diff with enough evidence to take. "suggestions" pass too, but come with doubts that you must weigh. Nothing is
written: apply the diff yourself. It finds slips such as a wrong operator, name or argument, not missing features.`

type repairArgs struct {
	Seconds *float64 `json:"seconds,omitempty" jsonschema:"the time budget, test runs included; at most the server's own"`
}

type repairs struct {
	plain.Report
	Notes []string `json:"notes,omitempty"`
	cuts
}

func (s *server) repair(ctx context.Context, args repairArgs, progress func(domain.Progress)) (repairs, error) {
	if args.Seconds != nil && *args.Seconds <= 0 {
		return repairs{}, errors.New("seconds must be more than 0")
	}
	state, err := s.run(ctx, progress, func(config *agent.Config) {
		if budget := &config.Started.Budget; args.Seconds != nil {
			budget.Seconds = min(budget.Seconds, *args.Seconds)
		}
	})
	if err != nil {
		return repairs{}, err
	}
	report := plain.NewReport(state)
	// The diff says the same, and a list of edits could be cut short.
	if report.Patch != nil {
		report.Patch.Edits = []domain.Edit{}
	}
	for i := range report.Suggestions {
		report.Suggestions[i].Edits = []domain.Edit{}
	}
	return repairs{Report: report, Notes: warnings(state)}, nil
}
