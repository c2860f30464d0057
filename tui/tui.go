// Package tui holds PatchPilot's screens. They read events and send commands, and know
// nothing of the agent, so a live run and a replay are drawn by the same code.
//
// Each screen returns context.Canceled if the person pressed Ctrl-C or a signal ended it.
package tui

import (
	"context"
	"time"

	"patchpilot/agent/event"
	"patchpilot/tui/debugger"
	"patchpilot/tui/feed"
	"patchpilot/tui/picker"
	"patchpilot/tui/ui"
	"patchpilot/tui/watchview"
)

// Options is how the screens look, and what they offer.
type Options struct {
	Theme string        // auto, dark or light
	Pace  time.Duration // the least time for which each step stays on screen
	Demo  bool          // the project is a throw-away copy, and quitting returns to the picker
	// Tools and Policies are the names on offer for a breakpoint and for a rewind.
	Tools, Policies []string
}

// Live shows a run until the person quits or the agent closes it. It then calls stop, waits for the
// end of the events, and returns the state after all of them.
func Live(ctx context.Context, link event.Link, stop func(), options Options) (*event.State, error) {
	live := feed.NewLive(link, options.Pace)
	setting := debugger.Setting{Demo: options.Demo, Tools: options.Tools, Policies: options.Policies}
	err := ui.Run(ctx, options.Theme, debugger.NewLive(live, setting))
	stop()
	return live.Close(), err
}

// Watch shows each round in turn, until the person quits or the channel is closed.
func Watch(ctx context.Context, rounds <-chan event.Round, options Options) error {
	return ui.Run(ctx, options.Theme, watchview.New(rounds, debugger.Setting{Tools: options.Tools, Policies: options.Policies}))
}

// Replay plays a trace until the person quits.
func Replay(ctx context.Context, trace *event.Trace, options Options) error {
	return ui.Run(ctx, options.Theme, debugger.NewReplay(feed.NewReplay(trace)))
}

// Demo is a task that Pick offers.
type Demo = picker.Demo

// DemoFile is one of a Demo's files.
type DemoFile = picker.File

// Pick has the person choose a demo, starting at selected. It is not ok if they quit instead.
func Pick(ctx context.Context, demos []Demo, selected int, options Options) (index int, ok bool, err error) {
	screen := picker.New(demos, selected)
	if err := ui.Run(ctx, options.Theme, screen); err != nil {
		return 0, false, err
	}
	index, ok = screen.Picked()
	return index, ok, nil
}
