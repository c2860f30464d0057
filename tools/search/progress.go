package search

import (
	"time"

	"patchpilot/tools/domain"
)

// progress counts the candidates of one run and tells a watcher how it goes.
type progress struct {
	watcher func(domain.Progress)
	started time.Time
	tried   int
	place   domain.Place
}

func newProgress(watcher func(domain.Progress)) *progress {
	return &progress{watcher: watcher, started: time.Now()}
}

func (p *progress) show(place domain.Place, survivors int) {
	p.place = place
	if survivors == 0 {
		p.say("trying edits")
	} else {
		p.say("looking for rivals")
	}
}

func (p *progress) say(text string) {
	if p.watcher != nil {
		rate := float64(p.tried) / max(time.Since(p.started).Seconds(), 1e-3)
		p.watcher(domain.Progress{Text: text, Done: int64(p.tried), PerSecond: rate, Place: p.place})
	}
}
