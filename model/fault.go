package model

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	errDropped    = errors.New("the reply stopped before its end")
	errSilent     = errors.New("the server fell silent")
	errRedirected = errors.New("it redirects to another address; name that one if you trust it")
	errForeign    = errors.New("what answers there is not a model server")
	errCloud      = errors.New("would send your code to another machine; name it with --model to allow that")
	errNoChat     = errors.New("cannot chat; name a coding model with --model")
)

// Servers word an overfull context differently, and give it no status of its own.
var overflow = regexp.MustCompile(`(?i)context[ _](length|size|window)|(prompt|input) is too long`)

const (
	maxRetryAfter  = 30 * time.Second
	maxErrorLength = 400
)

// refusal is an HTTP error from either kind of server.
type refusal struct {
	status     int
	message    string
	retryAfter time.Duration
	lasting    bool // whatever the status says, waiting will not help
}

func (r refusal) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%d %s: %s", r.status, http.StatusText(r.status), r.message), ": ")
}

func (r refusal) Is(target error) bool {
	switch target {
	case ErrTooLong:
		return r.status == http.StatusRequestEntityTooLarge || overflow.MatchString(r.message)
	case ErrMissing: // a wrong path is a 404 too
		return r.status == http.StatusNotFound && strings.Contains(strings.ToLower(r.message), "model")
	}
	return false
}

// isMalformed reports whether the server objects to some part of the request, other than its length.
func (r refusal) isMalformed() bool {
	return (r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity) && !r.Is(ErrTooLong)
}

// mayPass reports whether the same request may succeed later.
func mayPass(err error) bool {
	for _, lasting := range []error{ErrTooLong, errSilent, errRedirected, errForeign, context.Canceled, context.DeadlineExceeded} {
		if errors.Is(err, lasting) {
			return false
		}
	}
	if refused, ok := errors.AsType[refusal](err); ok {
		return !refused.lasting && (refused.status == http.StatusTooManyRequests || refused.status == http.StatusRequestTimeout || refused.status >= 500)
	}
	return true
}

func retryAfter(err error) time.Duration {
	refused, _ := errors.AsType[refusal](err)
	return min(refused.retryAfter, maxRetryAfter)
}

// explained is an error in a user's words. It keeps only its kind, so that no key can be unwrapped from it.
type explained struct {
	kind error
	text string
}

func (e explained) Error() string { return e.text }
func (e explained) Unwrap() error { return e.kind }

// explain turns a back end's error into one line with the cause and the cure, and with no key in it.
func (c *client) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	result := c.diagnose(err)
	for _, secret := range c.secrets {
		result.text = strings.ReplaceAll(result.text, secret, "[key]")
	}
	result.text = strings.Join(strings.Fields(result.text), " ")
	if len(result.text) > maxErrorLength {
		result.text = strings.ToValidUTF8(result.text[:maxErrorLength], "") + "..."
	}
	return result
}

func (c *client) diagnose(err error) explained {
	info := c.Info()
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // without the URL
	}
	start, install := "start it, or check the URL", "name one that it serves with --model"
	if info.Pullable {
		start, install = "start it with `ollama serve`, or check OLLAMA_HOST", "run `ollama pull "+info.Name+"`, or name another with --model"
	}
	refused, _ := errors.AsType[refusal](err)
	network, _ := errors.AsType[*net.OpError](err)
	switch {
	case network != nil && network.Op == "dial", errors.Is(err, context.DeadlineExceeded):
		return explained{ErrNoServer, fmt.Sprintf("no model server answers at %s; %s", info.Endpoint, start)}
	case errors.Is(err, errCloud), errors.Is(err, errNoChat):
		return explained{nil, fmt.Sprintf("the model %s %v", info.Name, err)}
	case errors.Is(err, ErrMissing):
		return explained{ErrMissing, fmt.Sprintf("the server at %s has no model %s; %s", info.Endpoint, info.Name, install)}
	case errors.Is(err, errForeign), refused.status == http.StatusNotFound:
		return explained{ErrNoServer, fmt.Sprintf("what answers at %s is not a model server; check the address and its path", info.Endpoint)}
	case refused.status == http.StatusUnauthorized, refused.status == http.StatusForbidden:
		// The server's own words are left out, as they may quote part of the key.
		return explained{nil, fmt.Sprintf("the server at %s refused access (%d); check the API key", info.Endpoint, refused.status)}
	case errors.Is(err, ErrTooLong):
		return explained{ErrTooLong, fmt.Sprintf("%s needs a larger context window: %v", info.Name, err)}
	case errors.Is(err, errSilent):
		return explained{nil, fmt.Sprintf("%s sent nothing for %s; try a smaller model", info.Name, c.config.Patience)}
	}
	return explained{nil, fmt.Sprintf("the model server at %s failed: %v", info.Endpoint, err)}
}

// secretsOf lists what must never be repeated of an endpoint.
func secretsOf(base *url.URL, key string) []string {
	password, _ := base.User.Password()
	secrets := []string{key, password, base.User.Username(), base.RawQuery}
	for _, values := range base.Query() {
		secrets = append(secrets, values...)
	}
	// Hiding a placeholder such as "x" would only garble messages.
	const shortest = 4
	return slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < shortest })
}
