package ui

import (
	"io"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tools/testkit"
)

// starter calls a function once its program is running, and quits.
type starter func()

func (s starter) Init() tea.Cmd                       { s(); return tea.Quit }
func (s starter) Update(tea.Msg) (tea.Model, tea.Cmd) { return s, nil }
func (starter) View() string                          { return "" }

// A new version of Bubble Tea may keep its ticker elsewhere. Keys would then be slower, and nothing else would say so.
func TestBubbleTeasTickerIsFound(t *testing.T) {
	var program *tea.Program
	var ticker *time.Ticker
	program = tea.NewProgram(starter(func() { ticker = frameTicker(program) }), tea.WithInput(nil), tea.WithOutput(io.Discard))
	if frameTicker(program) != nil {
		t.Error("a program that has not started has a ticker")
	}
	_, err := program.Run()
	testkit.Must(t, err)
	if ticker == nil {
		t.Error("a running program has no ticker")
	}
}
