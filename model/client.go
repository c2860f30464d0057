package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/envconfig"
)

const (
	defaultPatience  = 5 * time.Minute // a CPU can take minutes to load a model and read a long prompt
	defaultBackoff   = 500 * time.Millisecond
	checkTimeout     = 5 * time.Second
	defaultMaxTokens = 1024
	minReplyTokens   = 16
	thinkingTokens   = 4096
	attempts         = 5
)

// backend is one server protocol. It neither retries nor explains.
type backend interface {
	// describe completes info. With ErrMissing it still names the model.
	describe(ctx context.Context, info Info) (Info, error)
	load(ctx context.Context, info Info) error
	pull(ctx context.Context, info Info, progress func(Download)) error
	stream(ctx context.Context, info Info, request Request, receive func(chunk) error) error
}

type client struct {
	config  Config
	backend backend
	secrets []string
	thinks  atomic.Bool // the model thinks before it answers, although it was asked not to
	afresh  atomic.Bool // the server refuses a reply that is begun

	mu   sync.Mutex
	info Info
}

// Connect returns a client. It does no I/O: see Client.Check.
func Connect(config Config) (Client, error) {
	config.APIKey = strings.TrimSpace(config.APIKey)
	config.Patience, config.Backoff = cmp.Or(config.Patience, defaultPatience), cmp.Or(config.Backoff, defaultBackoff)
	// A redirect would send code to a host that the user never named.
	web := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return errRedirected }}

	c := &client{config: config}
	base := envconfig.ConnectableHost()
	if config.URL == "" {
		c.backend = &ollama{api: api.NewClient(base, web), noCloud: config.NoCloud}
	} else {
		var err error
		if base, err = parseURL(config.URL); err != nil {
			return nil, err
		}
		c.backend, c.secrets = &openAI{base: base, key: config.APIKey, web: web}, secretsOf(base, config.APIKey)
	}
	public := url.URL{Scheme: base.Scheme, Host: base.Host, Path: base.Path}
	c.info = Info{Name: config.Name, Endpoint: public.String(), Remote: !isLocal(base.Hostname()), Window: config.Window, Pullable: config.URL == ""}
	return c, nil
}

func parseURL(address string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimSpace(address))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" {
		// The address is not repeated, as it may hold a password.
		return nil, errors.New("the model server's URL is malformed; write it as in http://localhost:8080/v1")
	}
	base.Path = cmp.Or(strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions"), "/v1")
	return base, nil
}

func isLocal(host string) bool {
	ip := net.ParseIP(host)
	return strings.EqualFold(host, "localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

func (c *client) Info() Info {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.info
}

func (c *client) Check(ctx context.Context) error {
	quick, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	info := c.Info()
	info.Window = c.config.Window
	info, err := c.backend.describe(quick, info)
	c.mu.Lock()
	c.info = info
	c.mu.Unlock()
	return c.explain(ctx, err)
}

func (c *client) Load(ctx context.Context) error {
	return c.explain(ctx, c.backend.load(ctx, c.Info()))
}

func (c *client) Pull(ctx context.Context, progress func(Download)) error {
	info := c.Info()
	info.Name = cmp.Or(info.Name, Default)
	return c.explain(ctx, c.backend.pull(ctx, info, progress))
}

func (c *client) Chat(ctx context.Context, request Request, onText func(string)) (Reply, error) {
	wasted := 0
	for attempt := 1; ; attempt++ {
		collected := &collector{onText: onText}
		reply, err := c.chatOnce(ctx, request, collected)
		reply.ReplyTokens += wasted
		wasted = reply.ReplyTokens
		if err == nil && collected.crowdedOut() && !c.thinks.Swap(true) {
			continue // with room for the thinking
		}
		if refused, ok := errors.AsType[refusal](err); ok && refused.isMalformed() && collected.request.Begun != "" {
			c.afresh.Store(true)
			continue
		}
		if err == nil || attempt >= attempts || !mayPass(err) {
			return reply, c.explain(ctx, err)
		}
		select {
		case <-ctx.Done():
			return reply, ctx.Err()
		case <-time.After(max(c.config.Backoff<<(attempt-1), retryAfter(err))):
		}
	}
}

func (c *client) chatOnce(ctx context.Context, request Request, collected *collector) (Reply, error) {
	info := c.Info()
	request.MaxTokens = cmp.Or(request.MaxTokens, defaultMaxTokens)
	if c.thinks.Load() {
		request.MaxTokens += thinkingTokens
	}
	// Hosted services take a begun reply for a finished turn, and thinking must come before it.
	if info.Remote || c.thinks.Load() || c.afresh.Load() {
		request.Begun = ""
	}
	// Some servers drop the start of an overfull prompt without a word, so none is sent.
	room := info.Window - request.PromptTokens()
	if room < minReplyTokens {
		return Reply{}, fmt.Errorf("%w: about %d tokens, of %d", ErrTooLong, request.PromptTokens(), info.Window)
	}
	request.MaxTokens = min(request.MaxTokens, room)

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.config.Patience, func() { cancel(errSilent) })
	defer watchdog.Stop()

	collected.request = request
	err := c.backend.stream(ctx, info, request, func(piece chunk) error {
		watchdog.Reset(c.config.Patience)
		if err := ctx.Err(); err != nil {
			return err // buffered chunks still arrive after a cancellation
		}
		return collected.add(piece)
	})
	return collected.finish(cmp.Or(context.Cause(ctx), err))
}
