package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ollama/ollama/api"
	capability "github.com/ollama/ollama/types/model"
)

const (
	// ollamaWindow holds the largest prompt that is worth a laptop's time; more only takes memory.
	ollamaWindow = 8192
	// keepAlive outlasts a person's reading of a patch.
	keepAlive = 15 * time.Minute
)

// ollama speaks Ollama's own protocol: its OpenAI one cannot set the window, and overflows silently.
type ollama struct {
	api        *api.Client
	noCloud    bool
	takesTools atomic.Bool
}

func (o *ollama) describe(ctx context.Context, info Info) (Info, error) {
	if info.Name == "" {
		installed, err := o.api.List(ctx)
		if err != nil {
			return info, fromOllama(err)
		}
		info.Name = choose(installed.Models)
	}
	if isCloud(info.Name) && o.noCloud { // even asking about it would reach the cloud
		return info, errCloud
	}
	shown, err := o.api.Show(ctx, &api.ShowRequest{Model: info.Name})
	if err != nil {
		return info, fromOllama(err)
	}
	if len(shown.Capabilities) > 0 && !slices.Contains(shown.Capabilities, capability.CapabilityCompletion) {
		return info, errNoChat
	}
	o.takesTools.Store(slices.Contains(shown.Capabilities, capability.CapabilityTools))
	if shown.RemoteHost != "" && o.noCloud {
		return info, errCloud
	}
	info.Remote = info.Remote || shown.RemoteHost != "" || isCloud(info.Name)
	info.Window = cmp.Or(info.Window, ollamaWindow)
	if trained, ok := shown.ModelInfo[fmt.Sprint(shown.ModelInfo["general.architecture"], ".context_length")].(float64); ok {
		info.Window = min(info.Window, int(trained))
	}
	return info, nil
}

// chatRequest holds the settings that every call shares: a change in them would reload the model.
func chatRequest(info Info) *api.ChatRequest {
	return &api.ChatRequest{
		Model:     info.Name,
		KeepAlive: &api.Duration{Duration: keepAlive},
		Think:     &api.ThinkValue{Value: false},
		// Left on, these drop the start of an overfull conversation without a word.
		Truncate: new(false),
		Shift:    new(false),
		// A repair repeats most of the code that it was given, which a penalty would garble.
		Options: map[string]any{"num_ctx": info.Window, "repeat_penalty": 1.0},
	}
}

func (o *ollama) load(ctx context.Context, info Info) error {
	return fromOllama(o.api.Chat(ctx, chatRequest(info), func(api.ChatResponse) error { return nil }))
}

func (o *ollama) pull(ctx context.Context, info Info, progress func(Download)) error {
	status := ""
	err := o.api.Pull(ctx, &api.PullRequest{Model: info.Name}, func(update api.ProgressResponse) error {
		status = update.Status
		progress(Download{Status: status, Done: update.Completed, Total: update.Total})
		return nil
	})
	if err == nil && status != "success" {
		return errors.New("the download stopped before its end; pull again to resume it")
	}
	return fromOllama(err)
}

func (o *ollama) stream(ctx context.Context, info Info, request Request, receive func(chunk) error) error {
	chat := chatRequest(info)
	chat.Options["temperature"], chat.Options["seed"], chat.Options["num_predict"] = request.Temperature, request.Seed, request.MaxTokens
	for _, message := range request.conversation() {
		chat.Messages = append(chat.Messages, api.Message{Role: message.Role, Content: message.Text})
	}
	if o.takesTools.Load() {
		for _, tool := range request.Tools {
			function := api.ToolFunction{Name: tool.Name, Description: tool.Description}
			if err := json.Unmarshal(tool.Schema, &function.Parameters); err != nil {
				return fmt.Errorf("the schema of %s: %w", tool.Name, err)
			}
			chat.Tools = append(chat.Tools, api.Tool{Type: "function", Function: function})
		}
	}
	return fromOllama(o.api.Chat(ctx, chat, func(response api.ChatResponse) error {
		piece := chunk{
			text: response.Message.Content, thinking: response.Message.Thinking,
			done: response.Done, cutOff: response.DoneReason == "length",
			promptTokens: response.PromptEvalCount, replyTokens: response.EvalCount,
		}
		for _, call := range response.Message.ToolCalls {
			piece.calls = append(piece.calls, ToolCall{Name: call.Function.Name, Args: json.RawMessage(call.Function.Arguments.String())})
		}
		return receive(piece)
	}))
}

func fromOllama(err error) error {
	if status, ok := errors.AsType[api.StatusError](err); ok {
		return refusal{status: status.StatusCode, message: status.ErrorMessage}
	}
	if denied, ok := errors.AsType[api.AuthorizationError](err); ok {
		return refusal{status: denied.StatusCode}
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return errForeign
	}
	return err
}
