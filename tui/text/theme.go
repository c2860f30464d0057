package text

import (
	"os"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// The theme is that of Lip Gloss's default renderer, which Bubbles draws with too. Only the goroutine
// that draws may use it.
var (
	profile = termenv.Ascii
	// Lip Gloss takes microseconds to render a span and a frame has thousands, so each style is
	// rendered once and its escape sequences are kept.
	sequences = map[Style][2]string{}
)

// SetTheme chooses the colours for the terminal on standard output, honouring NO_COLOR. It asks the
// terminal nothing: a name other than "dark" or "light" means light only if COLORFGBG says so.
func SetTheme(name string) {
	colours := os.Getenv("COLORFGBG")
	light := strings.HasSuffix(colours, ";15") || strings.HasSuffix(colours, ";7")
	SetProfile(termenv.NewOutput(os.Stdout, termenv.WithTTY(true)).EnvColorProfile())
	SetDark(name == "dark" || name != "light" && !light)
}

// SetProfile says how many colours the terminal has.
func SetProfile(p termenv.Profile) {
	profile = p
	lipgloss.SetColorProfile(min(p, termenv.ANSI)) // the colourless profile would drop bold and reverse too
	clear(sequences)
}

// SetDark switches between the dark and the light colours.
func SetDark(dark bool) {
	lipgloss.SetHasDarkBackground(dark)
	clear(sequences)
}

// Colour returns an ink or a paper as Lip Gloss and Bubbles spell it, or "" if the terminal has none for it.
func (s Style) Colour() string {
	if lipgloss.HasDarkBackground() {
		return palette[s].dark[profile]
	}
	return palette[s].light[profile]
}

// Lipgloss returns the style in the current theme.
func (s Style) Lipgloss() lipgloss.Style {
	style := lipgloss.NewStyle().Bold(s&Bold != 0).Reverse(s&Reverse != 0).Foreground(lipgloss.Color((s & inkBits).Colour()))
	switch paper := s & paperBits; {
	case paper.Colour() != "":
		return style.Background(lipgloss.Color(paper.Colour()))
	case paper == Selected:
		return style.Bold(true)
	case paper == AddedWord, paper == RemovedWord, paper == Match:
		return style.Reverse(true)
	}
	return style
}

// escapes returns what starts and what ends the style.
func (s Style) escapes() (start, end string) {
	around, known := sequences[s]
	if !known {
		around[0], around[1], _ = strings.Cut(s.Lipgloss().Render("·"), "·")
		sequences[s] = around
	}
	return around[0], around[1]
}
