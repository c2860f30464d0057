package agent

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
)

// journal is the one log: it stamps each event, folds it, stores it and streams it. Only the loop's
// goroutine may emit; show is for any.
type journal struct {
	state *event.State
	trace *event.Writer
	fault error // why the trace can no longer be written
	redactor

	spent   time.Duration // up to since
	since   time.Time
	waiting bool // on something that is no part of the repair, such as a download

	queue    chan event.Event
	events   chan event.Event
	showing  sync.Mutex
	progress chan domain.Progress
}

func newJournal(trace *event.Writer, past []event.Event) *journal {
	j := &journal{
		state: event.Fold(past), trace: trace, since: time.Now(),
		queue: make(chan event.Event), events: make(chan event.Event), progress: make(chan domain.Progress, 1),
	}
	if len(past) > 0 {
		j.spent = past[len(past)-1].Clock
	}
	go forward(slices.Clone(past), j.queue, j.events)
	return j
}

// forward keeps a backlog, so that no event is dropped and a slow reader never stalls the loop.
func forward(backlog []event.Event, in <-chan event.Event, out chan<- event.Event) {
	defer close(out)
	for in != nil || len(backlog) > 0 {
		var send chan<- event.Event
		var next event.Event
		if len(backlog) > 0 {
			send, next = out, backlog[0]
		}
		select {
		case e, open := <-in:
			if !open {
				in = nil
				continue
			}
			backlog = append(backlog, e)
		case send <- next:
			backlog = backlog[1:]
		}
	}
}

// clock returns the time that counts against the budget.
func (j *journal) clock() time.Duration {
	now := time.Now()
	if j.state.Pause == nil && j.state.End == nil && !j.waiting {
		j.spent += now.Sub(j.since)
	}
	j.since = now
	return j.spent
}

func (j *journal) setWaiting(waiting bool) {
	j.clock()
	j.waiting = waiting
}

func (j *journal) emit(body event.Body) {
	e := j.redactEvent(j.state.NextAt(j.clock(), body))
	if j.fault == nil {
		if err := j.trace.Append(e); err != nil {
			j.fault = fmt.Errorf("cannot write the trace: %w", err)
		}
	}
	j.queue <- e
}

func (j *journal) warn(format string, args ...any) {
	j.emit(event.Noted{Text: j.redact(fmt.Sprintf(format, args...)), Warning: true})
}

// show replaces whatever progress has not been read yet.
func (j *journal) show(progress domain.Progress) {
	j.showing.Lock()
	defer j.showing.Unlock()
	select {
	case <-j.progress:
	default:
	}
	j.progress <- progress
}

func (j *journal) close() {
	j.emit(event.Closed{})
	_ = j.trace.Close() // every line has been written, or fault says why not
	close(j.queue)
}
