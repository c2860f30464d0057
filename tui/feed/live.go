package feed

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
)

// settle is how long the screen and the keyboard must be still before a question is put, so that
// only a key pressed in view of the question can answer it.
const settle = 250 * time.Millisecond

// Live is a run that is going on.
type Live struct {
	player
	// Pace is the least time for which each step stays on screen.
	Pace time.Duration
	// Stays keeps the screen open when the agent closes the run.
	Stays bool

	link     event.Link
	inbox    *inbox
	started  bool
	progress domain.Progress
	early    []domain.Test // see Foresee
	merged   []domain.Test // the tests of progress, and the early ones that it lacks
	hurry    int           // events up to here are not held back for the pace
	pausing  bool          // nothing is held back until the agent has stopped
	typed    time.Time     // when the last key came
	heard    time.Time     // when the last event arrived
}

// NewLive starts to read a run. Close must be called.
func NewLive(link event.Link, pace time.Duration) *Live {
	return &Live{player: player{state: &event.State{}}, Pace: pace, link: link, inbox: listen(link)}
}

// Close waits for the end of the events and returns the state after all of them, shown or not.
func (l *Live) Close() *event.State {
	<-l.inbox.done
	l.receive(l.inbox.take(), time.Now())
	return event.Fold(l.events)
}

// Update implements Feed.
func (l *Live) Update(msg tea.Msg, now time.Time) tea.Cmd {
	var listen tea.Cmd
	if news, _ := msg.(arrived); news.in == l.inbox || !l.started {
		l.receive(l.inbox.take(), now)
		if ended := news.in == l.inbox && news.last; !ended {
			l.started, listen = true, func() tea.Msg { return l.inbox.wait(l.Stays) }
		}
	}
	timer := l.play(now, l.due)
	l.pausing = l.pausing && l.Running()
	return tea.Batch(listen, timer)
}

func (l *Live) receive(news delivery, now time.Time) {
	l.progress = news.progress
	l.merge()
	for _, e := range news.events {
		l.events, l.heard = append(l.events, e), now
		if _, resumed := e.Body.(event.Resumed); resumed {
			l.hurry = len(l.events) // all before it is history
		}
	}
}

func (l *Live) due(next event.Event) time.Time {
	switch {
	case asks(next) && !l.answered():
		return slices.MaxFunc([]time.Time{l.beat, l.typed}, time.Time.Compare).Add(settle)
	case l.shown < l.hurry || l.pausing || l.state.Mode == event.StepMode:
		return time.Time{}
	}
	return l.beat.Add(reading(next, l.Pace))
}

// asks reports whether an event offers the person a key that commits them.
func asks(e event.Event) bool {
	paused, isPause := e.Body.(event.Paused)
	_, ended := e.Body.(event.Ended)
	update, isUpdate := e.Body.(event.Updated)
	return ended || isUpdate && update.Tests != nil && !update.Approved || isPause && (paused.Why == event.ForApproval || paused.Why == event.ForAnswer)
}

// answered reports whether the next event's question is history, as it is in the past of a resumed run.
func (l *Live) answered() bool {
	return slices.ContainsFunc(l.events[l.shown:], func(e event.Event) bool {
		switch e.Body.(type) {
		case event.Continued, event.Resumed:
			return true
		}
		return false
	})
}

// Typed notes a key. More may be on their way, so the next question waits.
func (l *Live) Typed(now time.Time) { l.typed = now }

// Progress returns how far the call on screen has come.
func (l *Live) Progress() domain.Progress {
	if l.Behind() {
		return domain.Progress{}
	}
	progress := l.progress
	if l.state.Baseline == nil && l.state.End == nil {
		progress.Tests = l.merged
	}
	return progress
}

// Running reports whether the screen shows an agent at work.
func (l *Live) Running() bool { return !l.frozen && l.state.Pause == nil && l.state.End == nil }

// Unlogged is the time that the agent has spent since the last event.
func (l *Live) Unlogged(now time.Time) time.Duration {
	if !l.Running() || l.Behind() || len(l.state.Steps) == 0 {
		return 0
	}
	return now.Sub(l.heard)
}

// Send gives the agent a command, and catches up so that its effect shows.
func (l *Live) Send(command event.Command) {
	l.frozen, l.hurry = false, len(l.events)
	l.send(command)
}

func (l *Live) send(command event.Command) {
	select {
	case l.link.Commands <- command:
	default: // The agent is not listening, and the screen must not hang with it.
	}
}

// Pause stops the agent. If the screen is behind the agent, it stops where it is too.
func (l *Live) Pause() {
	l.frozen, l.pausing = l.Behind(), !l.Behind()
	l.send(event.Command{Verb: event.Pause})
}

// Continue lets a frozen screen play on, or else the agent.
func (l *Live) Continue() {
	if !l.frozen || l.stoppedByRequest() {
		l.send(event.Command{Verb: event.Continue})
	}
	l.frozen = false
}

// stoppedByRequest reports whether the agent has obeyed a Pause, or is about to. Any other pause is
// one that the person has yet to see.
func (l *Live) stoppedByRequest() bool {
	pause := event.Fold(l.events).Pause
	return pause == nil || pause.Why == event.ByRequest
}

// Step shows one more step of what a frozen screen has missed, or else has the agent take one.
func (l *Live) Step(now time.Time) {
	if !l.frozen {
		l.Send(event.Command{Verb: event.RunStep})
		return
	}
	end := l.stepEnd(l.shown)
	for l.shown < end && !asks(l.events[l.shown]) {
		l.showNext(now)
	}
	l.frozen = l.shown == end && l.Behind()
}

var paces = []time.Duration{0, 150 * time.Millisecond, 400 * time.Millisecond, time.Second, 2 * time.Second, 4 * time.Second}

// ChangePace moves to the next quicker pace, for 1, or the next slower one, for -1.
func (l *Live) ChangePace(direction int) {
	at, exact := slices.BinarySearch(paces, l.Pace)
	if exact || direction > 0 {
		at -= direction
	}
	l.Pace = paces[min(max(at, 0), len(paces)-1)]
}
