package ui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/x/ansi"

	"patchpilot/tui/text"
)

// Hint is one entry of the footer.
type Hint struct{ Key, Label string }

func (h Hint) width() int { return ansi.StringWidth(h.Key + " " + h.Label + "  ") }

// Section is a group of bindings as the help shows it.
type Section struct {
	Title   string
	Entries []Entry
}

// Entry is one binding as the help shows it.
type Entry struct {
	Keys  []string
	Help  string
	Works bool
}

// footer draws as many hints as fit. The last two, which lead to the help and out, always stay:
// Bubbles would drop those first.
func footer(hints []Hint, width int) string {
	var bindings []key.Binding
	needed := 0
	for _, hint := range hints {
		bindings = append(bindings, key.NewBinding(key.WithKeys(hint.Key), key.WithHelp(hint.Key, hint.Label)))
		needed += hint.width()
	}
	for last := len(hints) - 3; needed > width && last >= 0; last-- {
		bindings[last].SetEnabled(false)
		needed -= hints[last].width()
	}
	styles := help.Styles{ShortKey: (text.Accent | text.Bold).Lipgloss(), ShortDesc: text.Muted.Lipgloss()}
	view := help.Model{ShortSeparator: "  ", Styles: styles}.ShortHelpView(bindings)
	return ansi.Truncate(" "+view+strings.Repeat(" ", width), width, "")
}

// NewHelp returns a pager for a screen's keys.
func NewHelp(sections []Section) *Pager {
	return NewPager("Keys (• works now)", func(width int) []text.Line { return fullHelp(sections, width) })
}

// fullHelp draws the sections, first those in which a key works now. Those keys have a dot.
func fullHelp(sections []Section, width int) []text.Line {
	var now, later []text.Line
	for _, section := range sections {
		lines, useful := []text.Line{text.Of(text.Bold, section.Title)}, false
		for _, entry := range section.Entries {
			dot, keyInk, helpInk := " ", text.Muted, text.Muted
			if entry.Works {
				dot, keyInk, helpInk, useful = "•", text.Accent|text.Bold, text.Plain, true
			}
			label := text.Format(keyInk, "%s %s", dot, strings.Join(entry.Keys, " ")).Fit(17)
			lines = append(lines, text.Hang(label, helpInk, entry.Help, width)...)
		}
		if lines = append(lines, nil); useful {
			now = append(now, lines...)
		} else {
			later = append(later, lines...)
		}
	}
	all := slices.Concat(now, later)
	return all[:max(len(all)-1, 0)]
}
