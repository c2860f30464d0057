// Package ui is what the screens share: the root model that Bubble Tea runs, key tables, boxes and
// dialogs. Its parts take text.Lines and return views, which are strings that fill their rectangle.
package ui

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"patchpilot/tui/text"
)

// The smallest window in which a screen is drawn.
const (
	minWidth  = 40
	minHeight = 10
)

// app is the root model. It looks after Ctrl-C, suspending, the mouse, the theme and a window that
// is too small. Its screen gets each key as a KeyPress, and every other message as it is.
type app struct {
	screen        tea.Model
	program       *tea.Program
	keyboard      *keyboard
	clock         frameClock
	width, height int
	autoTheme     bool
	mouseOff      mouseOffMsg
	interrupted   bool
}

// Run shows a screen until it quits. Ctrl-C, a signal or the end of ctx gives context.Canceled.
func Run(ctx context.Context, theme string, screen tea.Model) error {
	ctx, release := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer release()
	text.SetTheme(theme)
	a := &app{screen: screen, keyboard: &keyboard{File: os.Stdin}, clock: make(frameClock, 1)}
	a.autoTheme = theme != "dark" && theme != "light"
	a.program = tea.NewProgram(a, tea.WithContext(ctx), tea.WithInput(a.keyboard), tea.WithOutput(display{os.Stdout}),
		tea.WithoutSignalHandler(), tea.WithAltScreen(), tea.WithMouseCellMotion())
	defer close(a.clock)
	_, err := a.program.Run()
	if a.interrupted || ctx.Err() != nil {
		return context.Canceled
	}
	return err
}

type mouseOffMsg bool

// ReleaseMouse gives the mouse to the terminal, so that it selects text, or takes it back.
func ReleaseMouse(off bool) tea.Cmd { return func() tea.Msg { return mouseOffMsg(off) } }

func (a *app) Init() tea.Cmd {
	if a.autoTheme {
		// The answer, if one comes, arrives among the keys. Nothing waits for it.
		fmt.Print(ansi.RequestBackgroundColor)
	}
	if ticker := frameTicker(a.program); ticker != nil {
		go a.clock.run(ticker)
	}
	return tea.Batch(a.screen.Init(), a.resize())
}

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		// This also follows an editor or a suspend, which turn the mouse off. A serial line reports no size.
		a.width, a.height = cmp.Or(msg.Width, 80), cmp.Or(msg.Height, 24)
		return a, tea.Batch(a.resize(), a.mouse())
	case mouseOffMsg:
		a.mouseOff = msg
		return a, a.mouse()
	case tea.KeyMsg:
		return a, a.key(msg)
	}
	return a, a.forward(msg)
}

func (a *app) View() string {
	defer a.clock.wake()
	switch {
	case a.fits():
		return a.screen.View()
	case a.width == 0:
		return ""
	}
	notice := fmt.Sprintf("The window is too small: PatchPilot needs %d×%d. Ctrl-C quits.", minWidth, minHeight)
	return text.Render(a.width, text.Wrap(text.Warn, notice, a.width)...)
}

func (a *app) fits() bool { return a.width >= minWidth && a.height >= minHeight }

func (a *app) forward(msg tea.Msg) (command tea.Cmd) {
	a.screen, command = a.screen.Update(msg)
	return command
}

func (a *app) resize() tea.Cmd {
	return a.forward(tea.WindowSizeMsg{Width: max(a.width, minWidth), Height: max(a.height, minHeight)})
}

func (a *app) mouse() tea.Cmd {
	if a.mouseOff {
		return tea.DisableMouse
	}
	return tea.EnableMouseCellMotion
}

func (a *app) key(msg tea.KeyMsg) tea.Cmd {
	if dark, ok := background(msg); ok {
		if a.autoTheme {
			text.SetDark(dark)
		}
		return a.resize() // for a screen that keeps a part of its view
	}
	var commands []tea.Cmd
	typed := a.keyboard.typed(msg)
	for _, key := range separate(msg) {
		switch key.Type {
		case tea.KeyCtrlC:
			a.interrupted = true
			return tea.Quit
		case tea.KeyCtrlZ:
			return tea.Suspend
		}
		commands = append(commands, a.forward(KeyPress{KeyMsg: key, Alone: typed && a.fits()}))
	}
	return tea.Batch(commands...)
}
