package feed

import (
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
)

// progressEvery bounds how often progress alone causes a frame.
const progressEvery = 40 * time.Millisecond

// delivery is all that has come from the agent since the last one.
type delivery struct {
	events   []event.Event
	progress domain.Progress
}

// inbox reads a link without pause, even while an editor has the terminal.
type inbox struct {
	mutex sync.Mutex
	next  delivery
	ready chan struct{}
	done  chan struct{}
}

func listen(link event.Link) *inbox {
	in := &inbox{ready: make(chan struct{}, 1), done: make(chan struct{})}
	go in.read(link)
	return in
}

func (in *inbox) read(link event.Link) {
	defer close(in.done)
	progress := link.Progress
	var rested <-chan time.Time
	for {
		select {
		case e, open := <-link.Events:
			if !open {
				return
			}
			in.put(func(d *delivery) { d.add(e) })
		case newest, open := <-progress:
			if progress = nil; open {
				in.put(func(d *delivery) { d.progress = newest })
				rested = time.After(progressEvery)
			}
		case <-rested:
			progress = link.Progress
		}
	}
}

func (d *delivery) add(e event.Event) {
	d.events = append(d.events, e)
	switch e.Body.(type) {
	case event.Planned, event.Observed, event.Prompted, event.Replied:
		d.progress = domain.Progress{}
	}
}

func (in *inbox) put(change func(*delivery)) {
	in.mutex.Lock()
	change(&in.next)
	in.mutex.Unlock()
	select {
	case in.ready <- struct{}{}:
	default:
	}
}

func (in *inbox) take() delivery {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	taken := in.next
	in.next.events = nil
	return taken
}

// wait returns when there is something to take. It takes nothing itself, because the result of a
// command is lost if the screen has quit meanwhile.
func (in *inbox) wait(stay bool) tea.Msg {
	select {
	case <-in.ready:
		return arrived{in: in}
	case <-in.done:
		if stay {
			return arrived{in: in, last: true}
		}
		return tea.Quit()
	}
}

// arrived names its inbox, since a screen may have gone on to another run.
type arrived struct {
	in   *inbox
	last bool
}
