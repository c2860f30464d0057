package agent

import (
	"context"
	"errors"
	"time"

	"patchpilot/agent/event"
	"patchpilot/agent/policy"
	"patchpilot/model"
	"patchpilot/tools/domain"
)

// advisor is the run's model, if it has one.
type advisor struct {
	client  model.Client
	missing model.Client // could be pulled, and the person has not been asked yet
}

// configure chooses the policy and finds its model. After an error both are as they were.
func (a *agent) configure(ctx context.Context, policyName, modelName string) error {
	chosen, err := policy.Named(policyName)
	if err != nil {
		return err
	}
	var found advisor
	if policy.UsesModel(policyName) {
		if found, err = a.findModel(ctx, modelName, policy.NeedsModel(policyName)); err != nil {
			return err
		}
	}
	a.Policy, a.Model.Name, a.policy = policyName, modelName, chosen
	a.employ(ctx, found)
	return nil
}

func (a *agent) findModel(ctx context.Context, name string, needed bool) (advisor, error) {
	config := a.Model
	config.Name = name
	client, err := model.Connect(config)
	if err != nil {
		return advisor{}, err
	}
	err = client.Check(ctx)
	pullable := errors.Is(err, model.ErrMissing) && client.Info().Pullable && a.Attended
	if pullable && (needed || name != "") {
		pullable, err = false, a.offerPull(ctx, client, err)
	}
	switch {
	case err == nil:
		return advisor{client: client}, nil
	case needed || ctx.Err() != nil || errors.Is(err, errInterrupted):
		return advisor{}, err
	}
	a.emit(event.Noted{Text: "working without a model: " + err.Error(), Warning: name != "" || config.URL != ""})
	if pullable {
		return advisor{missing: client}, nil
	}
	return advisor{}, nil
}

func (a *agent) employ(ctx context.Context, found advisor) {
	a.advisor = found
	configured := event.Configured{Policy: a.Policy}
	if client := found.client; client != nil {
		info := client.Info()
		configured.Model, configured.Endpoint, configured.Remote = info.Name, info.Endpoint, info.Remote
		// Loading takes the cores from a search that may not need the model. A failure shows at the first call.
		if policy.NeedsModel(a.Policy) {
			a.background.Go(func() { _ = client.Load(ctx) })
		}
	}
	a.emit(configured)
}

// ask is a policy's way to the model. It runs in the policy's goroutine, and logs the call whole.
func (a *agent) ask(ctx context.Context, purpose string, request model.Request) (model.Reply, error) {
	client := a.advisor.client
	prompted := event.Prompted{Model: client.Info().Name, Purpose: purpose, Temperature: request.Temperature, Seed: request.Seed}
	for i := range request.Messages {
		request.Messages[i].Text = a.redactIDs(request.Messages[i].Text)
		prompted.Messages = append(prompted.Messages, event.Message(request.Messages[i]))
	}
	request.Begun = a.redactIDs(request.Begun)
	prompted.Begun = request.Begun
	a.posts <- prompted
	a.show(domain.Progress{Text: "waiting for " + prompted.Model})

	began := time.Now()
	reply, err := client.Chat(ctx, request, func(soFar string) { a.show(domain.Progress{Text: purpose, Reply: soFar}) })
	replied := event.Replied{
		Text: reply.Text, Thinking: reply.Thinking, CutOff: reply.CutOff,
		PromptTokens: reply.PromptTokens, ReplyTokens: reply.ReplyTokens, Seconds: time.Since(began).Seconds(),
	}
	for _, call := range reply.ToolCalls {
		replied.ToolCalls = append(replied.ToolCalls, event.Action{Tool: call.Name, Args: event.Arguments(call.Args)})
	}
	if ctx.Err() != nil {
		replied.Error, err = event.ReplyInterrupted, ctx.Err()
	} else if err != nil {
		replied.Error = err.Error()
	}
	a.posts <- replied
	return reply, err
}
