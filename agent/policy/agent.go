package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"patchpilot/agent/event"
	"patchpilot/agent/policy/reply"
	"patchpilot/model"
	"patchpilot/tools"
)

// repliesPerStep is how many replies may go by without a call before the model is given up on.
const repliesPerStep = 3

var errNoCall = errors.New("it holds no tool call")

// toolAgent lets the model choose each tool and its arguments. Only what leaves no choice is done
// for it: the first test run, and finishing once nothing fails.
type toolAgent struct {
	reflects bool // form a new hypothesis whenever a patch is undone
}

func (a toolAgent) Next(ctx context.Context, env Env) (event.Action, error) {
	state := env.State
	// What the model does with its own patch on trial is its choice, while there are steps to spare.
	chooses := state.OnTrial() != nil && state.OnTrial().By != event.You && stepsLeft(state) > 1
	if action, ok := routine(state); ok && !chooses {
		return action, nil
	}
	if env.Ask == nil {
		return event.Action{}, errNoModel
	}
	w := newWriter(ctx, env)
	var hypothesis string
	if undone := justUndone(state); a.reflects && undone != nil {
		var err error
		if hypothesis, err = w.hypothesis(ctx, *undone); err != nil {
			return event.Action{}, err
		}
	}
	action, err := w.choose(ctx, cmp.Or(hypothesis, state.Hypothesis))
	action.Hypothesis = hypothesis
	return action, err
}

// justUndone returns the patch that the last step rolled back, or nil.
func justUndone(state *event.State) *event.Proposal {
	proposal := state.Proposal(currentRound(state).last().Before.Trial)
	if proposal == nil || proposal.Fate != event.WasRolledBack && proposal.Fate != event.WasRejected {
		return nil
	}
	return proposal
}

// hypothesis returns an idea of the fault that the run has not had before, or "" if the model has none.
func (w *writer) hypothesis(ctx context.Context, undone event.Proposal) (string, error) {
	var earlier []string
	for _, step := range slices.Backward(w.State.Branch()) {
		if step.Hypothesis != "" {
			earlier = append(earlier, step.Hypothesis)
		}
	}
	for attempt := range repliesPerStep {
		answer, err := w.ask(ctx, func() (string, model.Request) {
			request := w.builder.Hypothesis(undone, earlier)
			request.Complete = func(soFar string) bool { return strings.Contains(soFar, ".\n") || strings.Contains(soFar, "```") }
			request.Temperature = min(float64(attempt), resampling)
			return "form a new hypothesis", request
		})
		if err != nil {
			return "", err
		}
		idea := fmt.Sprintf("%.400s", strings.Join(strings.Fields(prose(answer.Text)), " "))
		if idea != "" && !slices.ContainsFunc(earlier, func(old string) bool { return strings.EqualFold(old, idea) }) {
			return idea, nil
		}
	}
	return "", nil
}

// choose asks for the next call. A call that is wrong is left to the loop, whose answer teaches the model.
func (w *writer) choose(ctx context.Context, hypothesis string) (event.Action, error) {
	for attempt := range repliesPerStep {
		var task reply.Task
		answer, err := w.ask(ctx, func() (purpose string, request model.Request) {
			request, task = w.builder.Agent(hypothesis, w.complaint)
			request.Complete = func(soFar string) bool {
				_, _, found := reply.FindCall(soFar, tools.Names())
				return found && !strings.Contains(soFar, "```py") || task.Complete(soFar)
			}
			// At temperature 0, a model that was refused would only say the same again.
			if attempt > 0 || currentRound(w.State).last().Status == event.Repeated {
				request.Temperature = resampling
			}
			return "choose a tool", request
		})
		if err != nil {
			return event.Action{}, err
		}
		var action event.Action
		if action, w.complaint = w.actionOf(ctx, task, answer); w.complaint == nil {
			action.By = w.State.Model
			return action, nil
		}
	}
	if w.State.OnTrial() != nil {
		return verify(w.State), nil
	}
	return giveUp(w.State, fmt.Sprintf("the model chose no tool in %d replies (of the last: %v)", repliesPerStep, w.complaint)), nil
}

func (w *writer) actionOf(ctx context.Context, task reply.Task, answer model.Reply) (event.Action, error) {
	if answer.CutOff {
		return event.Action{}, reply.ErrCutOff
	}
	if len(answer.ToolCalls) > 0 {
		return w.called(answer.ToolCalls[0], answer.Text)
	}
	edits, err := w.editsOf(ctx, task, answer)
	if err == nil {
		return call(tools.ApplyPatchTool, tools.ApplyPatch{Edits: edits}, firstSentence(answer.Text)), nil
	}
	if written, before, found := reply.FindCall(answer.Text, tools.Names()); found {
		return w.called(written, before)
	}
	if errors.Is(err, reply.ErrNoCode) {
		err = errNoCall
	}
	return event.Action{}, err
}

func (w *writer) called(made model.ToolCall, said string) (event.Action, error) {
	action := event.Action{Tool: made.Name, Args: made.Args, Reason: firstSentence(said)}
	if made.Name != tools.ApplyPatchTool {
		return action, nil
	}
	args := argsOf[tools.ApplyPatch](event.Step{Action: action})
	// Naming a search's result is enough: copying its edits is where a small model slips.
	if survivor := w.State.Search.Survivor(args.Candidate); survivor != nil && len(args.Edits) == 0 {
		action.Args = apply(*survivor).Args
	}
	if slices.ContainsFunc(args.Edits, reply.Abridges) {
		return event.Action{}, reply.ErrPlaceholder
	}
	return action, nil
}
