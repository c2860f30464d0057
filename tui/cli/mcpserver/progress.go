package mcpserver

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"patchpilot/tools/domain"
)

const (
	progressEvery = 250 * time.Millisecond
	heartbeat     = 5 * time.Second // some clients give up on a call that says nothing
)

// report sends the newest progress, if the client has asked for it. None follows stop.
func report(ctx context.Context, request *mcp.CallToolRequest) (progress func(domain.Progress), stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return func(domain.Progress) {}, func() {}
	}
	var newest atomic.Value
	newest.Store("starting")
	var sending sync.WaitGroup
	done := make(chan struct{})
	sending.Go(func() {
		var said string
		var at time.Time
		// The protocol wants a number that only rises, and no call knows its total.
		for count := 1.0; ; count++ {
			if message := newest.Load().(string); message != said || time.Since(at) > heartbeat {
				said, at = message, time.Now()
				_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: count, Message: message})
			}
			select {
			case <-done:
				return
			case <-time.After(progressEvery):
			}
		}
	})
	progress = func(now domain.Progress) {
		if now.Done > 0 {
			newest.Store(fmt.Sprintf("%s: %d so far", now.Text, now.Done))
		} else if now.Text != "" {
			newest.Store(now.Text)
		}
	}
	return progress, func() {
		close(done)
		sending.Wait()
	}
}
