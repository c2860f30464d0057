package ui

import (
	"reflect"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// frameClock varies the rate of the ticker on which Bubble Tea draws. At any fixed rate that Bubble
// Tea offers, a key can wait over 8 ms for its frame, and a paused screen keeps waking the CPU.
type frameClock chan struct{}

// run ticks quickly after each wake and then ever more slowly, until the clock is closed. It does not
// stop at one tick, because the new view may not have reached Bubble Tea by then.
func (c frameClock) run(ticker *time.Ticker) {
	const quickest, slowest = time.Millisecond / 2, 2 * time.Second
	defer ticker.Stop()
	for interval, open := quickest, true; open; {
		ticker.Reset(interval)
		select {
		case _, open = <-c:
			interval = quickest
		case <-time.After(5 * interval):
			interval = min(8*interval, slowest)
		}
	}
}

// frameTicker finds a running program's ticker. Bubble Tea v1 does not export it, so this is reflection.
// Where that fails it returns nil, and Bubble Tea keeps its own 60 frames a second.
func frameTicker(program *tea.Program) *time.Ticker {
	value := reflect.ValueOf(program)
	for _, field := range []string{"renderer", "ticker"} {
		for value.Kind() == reflect.Interface || value.Kind() == reflect.Pointer {
			value = value.Elem()
		}
		if value.Kind() != reflect.Struct {
			return nil
		}
		value = value.FieldByName(field)
	}
	if !value.IsValid() || value.Type() != reflect.TypeFor[*time.Ticker]() {
		return nil
	}
	return (*time.Ticker)(value.UnsafePointer())
}

// wake says that there is a new view to draw.
func (c frameClock) wake() {
	select {
	case c <- struct{}{}:
	default:
	}
}
