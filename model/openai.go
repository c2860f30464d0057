package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// The windows that are assumed of a server that does not tell its own.
const (
	localWindow  = 4096
	hostedWindow = 16384
	maxBodyBytes = 8 << 20
)

// openAI speaks the chat protocol of llama.cpp, vLLM and hosted services.
type openAI struct {
	base     *url.URL
	key      string
	web      *http.Client
	unwanted sync.Map // the optional parameters that the server has refused
}

func (o *openAI) describe(ctx context.Context, info Info) (Info, error) {
	listing, err := o.get(ctx, "models")
	// Some services list nothing and answer all the same, and one that is busy may yet be retried.
	// Anthropic takes a key in another form here than for a chat, which will tell if it is wrong.
	unlisted := []int{http.StatusNotFound, http.StatusUnauthorized, http.StatusForbidden}
	if o.key == "" {
		unlisted = unlisted[:1]
	}
	if refused, ok := errors.AsType[refusal](err); ok && info.Name != "" && (slices.Contains(unlisted, refused.status) || mayPass(err)) {
		err = nil
	}
	if err != nil {
		return info, err
	}
	served := listing.Get("data").Array()
	at := slices.IndexFunc(served, func(m gjson.Result) bool { return m.Get("id").Str == info.Name })
	var entry gjson.Result
	switch {
	case at >= 0:
		entry = served[at]
	case len(served) == 1: // llama.cpp answers to any name
		entry = served[0]
		info.Name = cmp.Or(info.Name, entry.Get("id").Str)
	case info.Name == "":
		return info, fmt.Errorf("it serves %d models; name one with --model", len(served))
	case len(served) > 0 && !info.Remote: // hosted services take aliases that they do not list
		return info, ErrMissing
	}
	if info.Window == 0 {
		info.Window = o.window(ctx, entry, info.Remote)
	}
	return info, nil
}

func (o *openAI) window(ctx context.Context, entry gjson.Result, remote bool) int {
	window := cmp.Or(entry.Get("max_model_len").Int(), entry.Get("context_length").Int(), entry.Get("meta.n_ctx").Int())
	if window == 0 && entry.Get("owned_by").Str == "llamacpp" {
		properties, _ := o.get(ctx, "../props") // without them, a window is assumed
		window = properties.Get("default_generation_settings.n_ctx").Int()
	}
	switch {
	case window > 0:
		return int(window)
	case remote:
		return hostedWindow
	}
	return localWindow
}

// load has nothing to do: these servers load their models as they start.
func (*openAI) load(context.Context, Info) error { return nil }

func (*openAI) pull(context.Context, Info, func(Download)) error {
	return errors.New("only Ollama can download a model")
}

func (o *openAI) stream(ctx context.Context, info Info, request Request, receive func(chunk) error) error {
	for {
		body := o.chatBody(info, request)
		response, err := o.send(ctx, http.MethodPost, "chat/completions", body)
		if err == nil {
			defer response.Body.Close()
			return readEvents(response, receive)
		}
		if !o.learn(err, body) {
			return err
		}
	}
}

// optional holds the parameters that a request can do without, and the word by which a refusal names each.
var optional = map[string]string{
	"max_tokens": "max_tokens", "temperature": "temperature", "seed": "seed", "stream_options": "stream_options", "tools": "tool",
}

// learn notes the parameters that a refusal complains of, and reports whether there were any.
func (o *openAI) learn(err error, body map[string]any) (learnt bool) {
	refused, ok := errors.AsType[refusal](err)
	if !ok || !refused.isMalformed() {
		return false
	}
	for parameter, word := range optional {
		if body[parameter] != nil && strings.Contains(refused.message, word) {
			o.unwanted.Store(parameter, true)
			learnt = true
		}
	}
	return learnt
}

func (o *openAI) chatBody(info Info, request Request) map[string]any {
	type object = map[string]any
	var messages, tools []object
	for _, message := range request.conversation() {
		messages = append(messages, object{"role": message.Role, "content": message.Text})
	}
	for _, tool := range request.Tools {
		tools = append(tools, object{"type": "function", "function": object{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema}})
	}
	body := object{
		"model": info.Name, "messages": messages, "stream": true, "stream_options": object{"include_usage": true},
		"temperature": request.Temperature, "seed": request.Seed, "max_tokens": request.MaxTokens,
	}
	if tools != nil {
		body["tools"] = tools
	}
	for parameter := range o.unwanted.Range {
		delete(body, parameter.(string))
	}
	if body["max_tokens"] == nil { // reasoning models want this name, and count their hidden thinking in it
		body["max_completion_tokens"] = request.MaxTokens + thinkingTokens
	}
	return body
}

func (o *openAI) get(ctx context.Context, path string) (gjson.Result, error) {
	response, err := o.send(ctx, http.MethodGet, path, nil)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBodyBytes))
	if err == nil && !gjson.ValidBytes(body) {
		err = errForeign
	}
	return gjson.ParseBytes(body), err
}

// send returns a response only if it is a success.
func (o *openAI) send(ctx context.Context, method, path string, body map[string]any) (*http.Response, error) {
	var content bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, o.base.JoinPath(path).String(), &content)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if o.key != "" {
		request.Header.Set("Authorization", "Bearer "+o.key)
	}
	response, err := o.web.Do(request)
	if err != nil || response.StatusCode == http.StatusOK {
		return response, err
	}
	defer response.Body.Close()
	complaint, _ := io.ReadAll(io.LimitReader(response.Body, maxBodyBytes)) // the status says enough
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	refused := refusalOf(response.StatusCode, complaint)
	refused.retryAfter = time.Duration(seconds) * time.Second
	return nil, refused
}

// refusalOf reads an error's body. Gemini wraps it in an array, and OpenRouter keeps the reason apart.
func refusalOf(status int, body []byte) refusal {
	failure := gjson.GetBytes(body, "error")
	if !failure.Exists() {
		failure = gjson.GetBytes(body, "0.error")
	}
	message := cmp.Or(failure.Get("message").Str, failure.Str, string(body))
	if raw := failure.Get("metadata.raw").String(); raw != "" {
		message += ": " + cmp.Or(gjson.Get(raw, "error.message").Str, raw)
	}
	const outOfCredit = "insufficient_quota"
	return refusal{status: status, message: message, lasting: failure.Get("code").Str == outOfCredit || failure.Get("type").Str == outOfCredit}
}
