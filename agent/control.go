package agent

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"patchpilot/agent/event"
	"patchpilot/tools"
	"patchpilot/tools/domain"
)

// errInterrupted says that a command or the clock has cut a call short. The loop sorts it out.
var errInterrupted = errors.New("interrupted")

// runUntil is how far the person last told the run to go.
type runUntil int

const (
	byMode   runUntil = iota
	oneCall           // make the next call, then stop
	noMore            // stop before the next call
	untilHit          // run on to a breakpoint or an approval
)

// attend runs work in a goroutine, and meanwhile takes its events and the person's commands.
func (a *agent) attend(ctx context.Context, work func(context.Context) error) error {
	callCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer a.show(domain.Progress{})
	done := make(chan error, 1)
	go func() { done <- guarded(func() error { return work(callCtx) }) }()

	commands := a.commands
	for {
		var expiry <-chan time.Time
		if callCtx.Err() == nil && !a.waiting && a.recheck == "" && a.state.Pause == nil && a.state.End == nil {
			expiry = time.After(a.timeLeft())
		}
		select {
		case body := <-a.posts:
			a.emit(body)
		case <-expiry:
			cancel()
		case command := <-commands:
			if a.interrupts(command) {
				a.breakIn, commands = &command, nil
				cancel()
			} else {
				a.obey(ctx, command)
			}
		case err := <-done:
			if err != nil && ctx.Err() == nil && callCtx.Err() != nil {
				return errInterrupted
			}
			return err
		}
	}
}

func (a *agent) interrupts(command event.Command) bool {
	switch command.Verb {
	case event.Pause, event.Record, event.Evaluate, event.Edit:
		return true
	case event.Rewind:
		return a.policy != nil && a.state.CanRewind(command.Step)
	}
	// A recording is made while the run stands still, and gives way to whatever sets it going.
	if pause := a.state.Pause; pause != nil {
		return a.answers(command, pause.Why)
	}
	return a.state.End != nil && (command.Verb == event.Extend || command.Verb == event.GoOn)
}

func (a *agent) obeyBreakIn(ctx context.Context) error {
	command := *a.breakIn
	switch {
	case command.Verb == event.Rewind:
		a.breakIn = nil
		return a.rewind(ctx, command)
	case a.state.End != nil:
		return a.linger(ctx)
	}
	_, err := a.pause(ctx, event.Paused{Why: event.ByRequest})
	return err
}

// stopBefore pauses before a planned call, if the mode, the person or a breakpoint asks for that.
func (a *agent) stopBefore(ctx context.Context, action event.Action) error {
	if a.breakIn != nil {
		return errInterrupted
	}
	var err error
	hit := slices.IndexFunc(a.state.Breakpoints, func(b event.Breakpoint) bool { return hits(b, action) })
	switch {
	case a.runUntil == oneCall:
	case hit >= 0:
		_, err = a.pause(ctx, event.Paused{Why: event.AtBreakpoint, Text: a.state.Breakpoints[hit].String()})
	case a.runUntil == noMore, a.runUntil == byMode && a.state.Mode == event.StepMode:
		_, err = a.pause(ctx, event.Paused{Why: event.BeforeStep})
	}
	if a.runUntil == oneCall {
		a.runUntil = noMore
	}
	return err
}

func hits(breakpoint event.Breakpoint, action event.Action) bool {
	if breakpoint.File == "" {
		return breakpoint.Tool != "" && breakpoint.Tool == action.Tool
	}
	var args struct {
		tools.ReadFile
		tools.RunTests
		tools.ApplyPatch
	}
	_ = json.Unmarshal(action.Args, &args) // a malformed call names no file
	paths := []string{args.Path, args.Target}
	for _, edit := range args.Edits {
		paths = append(paths, edit.Path)
	}
	return slices.ContainsFunc(paths, breakpoint.Matches)
}

// pause stops the clock until a command answers it.
func (a *agent) pause(ctx context.Context, why event.Paused) (event.Command, error) {
	a.runUntil = byMode
	a.emit(why)
	for {
		command, err := a.nextCommand(ctx)
		if err != nil {
			return command, err
		}
		if !a.answers(command, why.Why) {
			a.obey(ctx, command)
			continue
		}
		a.emit(event.Commanded{Command: command})
		a.emit(event.Continued{})
		a.runUntil = map[event.Verb]runUntil{event.RunStep: oneCall, event.Continue: untilHit}[command.Verb]
		return command, nil
	}
}

func (a *agent) answers(command event.Command, why event.Why) bool {
	switch why {
	case event.ForAnswer:
		return command.Verb == event.Answer
	case event.ForApproval:
		rival := command.Verb == event.Choose && a.state.OnTrial().Search.Survivor(command.Candidate) != nil
		approves := command.Verb == event.Approve && a.state.OnTrial().MayBeKept()
		return command.Proposal == a.state.Trial && (rival || approves || command.Verb == event.Reject || command.Verb == event.Amend)
	}
	return command.Verb == event.RunStep || command.Verb == event.Continue
}

// linger serves the person after the ending, until the run is opened again or they leave.
func (a *agent) linger(ctx context.Context) error {
	command, err := a.nextCommand(ctx)
	if err == nil && !a.obeyUpdate(ctx, command) {
		a.runUntil = byMode
		a.obey(ctx, command)
	}
	return err
}

// nextCommand waits while the run stands still. It makes recordings and takes edits itself, and leaves a rewind to the loop.
func (a *agent) nextCommand(ctx context.Context) (event.Command, error) {
	for {
		var command event.Command
		if a.breakIn != nil {
			command, a.breakIn = *a.breakIn, nil
		} else {
			select {
			case command = <-a.commands:
			case <-ctx.Done():
				return command, ctx.Err()
			}
		}
		switch {
		case command.Verb == event.Record:
			a.record(ctx, command.Test)
		case command.Verb == event.Evaluate:
			a.evaluate(ctx, command)
		case command.Verb == event.Edit:
			err := a.takeEdit(ctx, command)
			if err == nil {
				return command, errInterrupted
			}
			a.warn("the change was not taken: %v", err)
		case command.Verb == event.Rewind && a.interrupts(command):
			a.breakIn = &command
			return command, errInterrupted
		default:
			return command, nil
		}
	}
}
