package agent

import (
	"context"
	"time"

	"patchpilot/agent/event"
	"patchpilot/agent/policy"
	"patchpilot/tools"
	"patchpilot/tools/pytest"
)

// Diagnosis makes a run end once it has the cause.
type Diagnosis struct {
	// Sample, if set, stands in for the first full run. That is sound only because no patch will be judged.
	Sample *pytest.Run
}

func (a *agent) beginDiagnosis(ctx context.Context) error {
	a.policy = policy.Diagnosis{}
	sample := a.Diagnosis.Sample
	if sample == nil {
		return nil
	}
	action := event.Action{Tool: tools.RunTestsTool, Reason: "Run only tests that the edits affect"}
	a.emit(event.Planned{Action: action})
	result := tools.Result{Summary: sample.Tally(), Run: sample, Notes: sample.Notes}
	return a.observe(ctx, tools.At(a.Tools.Base), action, result, time.Duration(sample.Seconds*float64(time.Second)))
}
