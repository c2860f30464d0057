package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"patchpilot/agent"
	"patchpilot/agent/event"
	"patchpilot/tools"
	"patchpilot/tools/domain"
	"patchpilot/tools/failure"
	"patchpilot/tui/plain"
)

const diagnoseHelp = `Run the tests and say why they fail: the failures grouped by cause, the hunks of the commit or edit that broke
them, and the likeliest lines with the values seen there. The first call runs the whole suite. Later calls run only the tests that
your edits affect, which is quicker; set full to know that everything passes.`

const testsOfGroup = 3

type diagnoseArgs struct {
	Full bool `json:"full,omitempty" jsonschema:"run the whole suite in a new interpreter, whatever has changed"`
}

type diagnosis struct {
	Summary  string           `json:"summary"`
	Scope    string           `json:"scope" jsonschema:"full, or affected if only some tests were run"`
	Ran      int              `json:"ran"`
	Failed   int              `json:"failed"`
	Groups   []group          `json:"groups" jsonschema:"the failures, by cause"`
	Change   *plain.Change    `json:"change" jsonschema:"the hunks without which the tests pass, if any were found"`
	Suspects []domain.Suspect `json:"suspects" jsonschema:"the likeliest lines first"`
	Notes    []string         `json:"notes,omitempty"`
	Run      string           `json:"run,omitempty" jsonschema:"for patchpilot replay"`
	cuts
}

type group struct {
	Cause string          `json:"cause"`
	Count int             `json:"count"`
	Tests []plain.Failure `json:"tests" jsonschema:"the first few"`
}

func (s *server) diagnose(ctx context.Context, args diagnoseArgs, progress func(domain.Progress)) (reply diagnosis, err error) {
	var sample *tools.Sample
	if !args.Full {
		sample = s.box.Sample(ctx, progress)
	}
	state := &event.State{}
	if sample == nil || !sample.Run.Green() {
		state, err = s.run(ctx, progress, func(config *agent.Config) {
			config.Diagnosis = &agent.Diagnosis{Sample: lo.FromPtr(sample).Run}
		})
		if err != nil {
			return reply, err
		} else if state.Baseline == nil {
			return reply, fmt.Errorf("the tests did not end: %s; start the server with a larger --max-time", state.End.Cause)
		}
	}
	failing, cause := state.Baseline.Failing(), plain.NewCause(state.Baseline, state.Blame, state.Location)
	reply = diagnosis{Failed: len(failing), Groups: []group{}, Change: cause.Change, Suspects: cause.Suspects, Notes: warnings(state), Run: state.Run}
	if sample == nil {
		reply.Scope, reply.Ran, reply.Summary = "full", len(state.Baseline.Results), "The whole suite was run: "+state.Baseline.Tally()+"."
	} else {
		reply.Scope, reply.Ran = "affected", sample.Ran
		reply.Summary = fmt.Sprintf("Only %s that the edits affect ran, and %d failed. That is no verdict on the whole suite.", domain.Count(sample.Ran, "test"), len(failing))
		// These were not run again, and must not look mended.
		if others := slices.DeleteFunc(s.box.Known().Failing(), domain.Test.Repairable); len(others) > 0 {
			reply.Notes = append(reply.Notes, "failed in the last full run, for a reason outside the source: "+domain.Few(domain.IDs(others)))
		}
	}
	if state.Blame != nil && cause.Change == nil {
		reply.Notes = append(reply.Notes, state.Blame.Account()...)
	}
	for _, found := range failure.Groups(failing, state.Blame, nil) {
		tests := plain.Failures(&domain.Tests{Results: lo.Slice(found.Tests, 0, testsOfGroup)})
		reply.Groups = append(reply.Groups, group{cmp.Or(found.Cause, "a failure"), len(found.Tests), tests})
	}
	return reply, nil
}

func warnings(state *event.State) []string {
	return lo.FilterMap(state.Notes, func(note event.Noted, _ int) (string, bool) { return note.Text, note.Warning })
}
