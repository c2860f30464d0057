package ui

import (
	"time"

	"github.com/charmbracelet/bubbles/progress"
	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tui/text"
)

// Progress draws a bar of some width between two labels.
func Progress(left text.Line, ink text.Style, done, total, width int, right text.Line) string {
	bar := progress.Model{Width: width, Full: '━', FullColor: ink.Colour(), Empty: '─', EmptyColor: text.Faint.Colour()}
	return left.Render() + bar.ViewAs(float64(done)/float64(max(total, 1))) + right.Render()
}

// Spinner returns the spinner's frame for this instant, so that all spinners turn together.
func Spinner() string {
	frames := spinner.MiniDot.Frames
	return frames[time.Now().UnixNano()/int64(spinner.MiniDot.FPS)%int64(len(frames))]
}

// SpinMsg says that the spinner has turned.
type SpinMsg struct{}

// Spin waits for the spinner's next frame.
func Spin() tea.Cmd {
	return tea.Tick(spinner.MiniDot.FPS, func(time.Time) tea.Msg { return SpinMsg{} })
}
