// Package model is a small streaming chat interface, with back ends for Ollama and for servers
// that speak OpenAI's protocol. Start with Connect.
package model

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"
)

// Default is the model that PatchPilot recommends and offers to pull, and DefaultSize is its download.
const (
	Default     = "qwen2.5-coder:7b"
	DefaultSize = "4.7 GB"
)

// The failures that callers tell apart, with errors.Is.
var (
	ErrNoServer = errors.New("no model server answers")
	ErrMissing  = errors.New("the model is not installed")
	ErrTooLong  = errors.New("the prompt does not fit the model's context window")
)

// Config names a model and its server.
type Config struct {
	Name   string // empty lets Check choose among the installed models
	URL    string // of an OpenAI-compatible server; empty for Ollama at OLLAMA_HOST
	APIKey string
	// NoCloud makes Check refuse a model that Ollama would run elsewhere. It is for a name that the user did not give.
	NoCloud bool

	// These have defaults.
	Window   int           // in tokens
	Patience time.Duration // how long the server may stay silent
	Backoff  time.Duration // before the first retry; it doubles each time
}

// Info describes a model. Check completes it.
type Info struct {
	Name     string
	Endpoint string // without credentials
	Remote   bool   // prompts leave this machine
	Window   int    // tokens of prompt and reply together
	Pullable bool   // the server can download models
}

// Client talks to one model. It is safe for concurrent use.
type Client interface {
	Info() Info
	// Check is quick, and must succeed before Load or Chat. It chooses a model if none was named, and
	// finds its window. After ErrMissing, Info names the model that Pull would fetch.
	Check(ctx context.Context) error
	// Load brings the model into memory, so that the first reply starts sooner.
	Load(ctx context.Context) error
	// Pull downloads the model. Call Check afterwards.
	Pull(ctx context.Context, progress func(Download)) error
	// Chat returns one reply, retrying faults that may pass. onText, which may be nil, is given all
	// the text so far; it starts afresh after a retry.
	Chat(ctx context.Context, request Request, onText func(soFar string)) (Reply, error)
}

// Download is how far a Pull has come.
type Download struct {
	Status      string
	Done, Total int64 // bytes; Total is 0 when unknown
}

// The roles of a Message.
const (
	System    = "system"
	User      = "user"
	Assistant = "assistant"
)

// Message is one turn of a conversation.
type Message struct {
	Role string
	Text string
}

// Tool is something that the model may call.
type Tool struct {
	Name        string
	Description string
	Schema      json.RawMessage
}

// ToolCall is a call that the server recognised in a reply. Args is as the model wrote it.
type ToolCall struct {
	Name string
	Args json.RawMessage
}

// Request asks for one reply.
type Request struct {
	Messages    []Message
	Tools       []Tool // left out for a model that takes none
	Temperature float64
	Seed        int
	MaxTokens   int
	// Begun is the start of the reply, which opens a code fence. A server that can go on from it is given
	// it, and Reply.Text then includes it. Others answer afresh, so the messages must say what is wanted.
	Begun string
	// Complete, if set, stops generation as soon as it reports that the text so far is enough.
	Complete func(soFar string) bool
}

// Reply is what a model wrote.
type Reply struct {
	Text      string
	Thinking  string
	ToolCalls []ToolCall
	CutOff    bool // it ran out of tokens or went round in a loop, so it must not be acted on
	// Servers count only at the end, so PromptTokens is an estimate for a reply that was stopped early.
	PromptTokens int
	ReplyTokens  int
}

// Tokens estimates the tokens in a text. It errs on the high side for code.
func Tokens(text string) int { return (len(text) + 2) / 3 }

// PromptTokens estimates how much of the window a request takes before the reply.
func (r Request) PromptTokens() int {
	const perMessage = 5 // the chat template's markers
	total := Tokens(r.Begun)
	for _, message := range r.Messages {
		total += Tokens(message.Text) + perMessage
	}
	for _, tool := range r.Tools {
		total += Tokens(tool.Name + tool.Description + string(tool.Schema))
	}
	return total
}

// conversation is the messages as a server gets them.
func (r Request) conversation() []Message {
	if r.Begun == "" {
		return r.Messages
	}
	return append(slices.Clip(r.Messages), Message{Role: Assistant, Text: r.Begun})
}
