package tools

import (
	"context"
	"errors"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/source"
	"patchpilot/tools/timeline"
)

// Record runs one test line by line on two revisions. If they are the same, after is nil.
// Package timeline answers questions about the result.
func (box *Toolbox) Record(ctx context.Context, first, second source.Code, test string) (before, after *domain.Recording, err error) {
	if before, err = box.record(ctx, first, test); err == nil && first.Hash() != second.Hash() {
		after, err = box.record(ctx, second, test)
	}
	return before, after, err
}

func (box *Toolbox) record(ctx context.Context, code source.Code, test string) (*domain.Recording, error) {
	recording, err := box.pool.At(code).RecordValues(ctx, test)
	if err != nil {
		return nil, box.redactError(ctx, err)
	}
	for i := range recording.Ticks {
		box.redactTick(&recording.Ticks[i])
	}
	box.redactObjects(recording.Objects)
	return recording, nil
}

// Evaluate gives the value of a Python expression at one moment of a recording that was made on code.
// The test runs again up to there, in the sandbox. An exception in the expression is no error here.
func (box *Toolbox) Evaluate(ctx context.Context, code source.Code, recorded *timeline.Timeline, at timeline.Moment, expression string) (*domain.Evaluation, error) {
	own, ok := recorded.TickOf(at)
	if !ok || recorded.Ticks[at.Tick].Number == 0 {
		return nil, errors.New("the recording has no such moment")
	}
	then := recorded.Ticks[own]
	answer, now, err := box.pool.At(code).Evaluate(ctx, recorded.Test, recorded.Ticks[at.Tick].Number, then.Call, expression)
	if err != nil {
		return nil, box.redactError(ctx, err)
	}
	if now.Frame() != recorded.Frame(at) {
		return nil, warm.ErrOtherRoute
	}
	box.redactTick(&now)
	// An outer call may have gone on with its line since its own tick.
	answer.Unsteady = at.Up == 0 && !slices.EqualFunc(then.Locals, now.Locals, func(a, b domain.Value) bool { return timeline.Alike(a.Repr, b.Repr) })
	box.maskShort(&answer.Value.Name, &answer.Value.Repr, &answer.Error)
	box.redactObjects(answer.Objects)
	return answer, nil
}

func (box *Toolbox) redactError(ctx context.Context, err error) error {
	if masked := box.Base.Workspace.Redact(err.Error()); ctx.Err() == nil && masked != err.Error() {
		return errors.New(masked)
	}
	return err
}

func (box *Toolbox) redactTick(tick *domain.Tick) {
	box.maskShort(&tick.Exit)
	box.redactParts(tick.Locals)
	box.redactParts(tick.Globals)
	for i := range tick.Sets {
		box.mask(&tick.Sets[i])
	}
	if tick.Result != nil {
		box.maskShort(&tick.Result.Repr)
	}
}

func (box *Toolbox) redactObjects(objects []domain.Object) {
	for _, object := range objects {
		for _, version := range object.Versions {
			box.redactParts(version.Parts)
		}
	}
}

// redactParts masks names too, since a key of a dict is one.
func (box *Toolbox) redactParts(values []domain.Value) {
	for i := range values {
		box.maskShort(&values[i].Name, &values[i].Repr)
	}
}

// maskShort is mask for texts that the probe may have cut in the middle of a secret.
func (box *Toolbox) maskShort(texts ...*string) {
	for _, text := range texts {
		dotted := strings.ReplaceAll(*text, "…", "...")
		if masked := box.Base.Workspace.Redact(dotted); masked != dotted {
			*text = masked
		}
	}
}
