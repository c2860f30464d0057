package watchview

import (
	"fmt"
	"path"
	"time"

	"patchpilot/tools/domain"
	"patchpilot/tui/text"
)

// leastBelow is the height that the bar always leaves.
const leastBelow = 8

// barView says what was saved and how the project's own tests stand, whatever patch is on screen.
func (m *Model) barView() string {
	width := m.size.Width
	ink, verdict := m.verdict()
	left := text.Space(1).Add(ink|text.Badge, " WATCH ").Add(ink, " "+verdict)
	rows := []text.Line{text.Spread(left, m.saved().Shorten(max(width-left.Width()-3, 0)), width-1)}
	if warning := m.round.Warning; warning != "" {
		rows = append(rows, text.Hang(text.Of(text.Warn|text.Bold, " ! "), text.Warn, warning, width-1)...)
	}
	if notice := m.round.Notice; notice != "" {
		rows = append(rows, text.Hang(text.Of(text.Accent, " • "), text.Plain, notice, width-1)...)
	}
	return text.Render(width, rows[:min(len(rows), m.size.Height-leastBelow)]...)
}

func (m *Model) verdict() (text.Style, string) {
	switch {
	case m.round.Syntax != nil:
		return text.Warn, "Syntax error. Waiting for a save."
	case m.round.Link == nil:
		return text.Accent, "Starting."
	}
	state, early := m.live.State(), &domain.Tests{Results: m.round.Early}
	switch full := state.Baseline; {
	case full.Green() && m.round.Ready:
		return text.Good, "Green: " + full.Tally() + ". Waiting for a save."
	case full.Green():
		return text.Good, "Green: " + full.Tally() + "."
	case full != nil:
		return text.Bad, "Red: " + full.Tally() + "."
	case state.End != nil:
		return text.Bad, "The tests could not be run. Waiting for a save."
	case len(early.Failing()) > 0:
		return text.Bad, fmt.Sprintf("Affected: %s, after %s. Running all.", early.Tally(), m.round.Took.Round(time.Millisecond))
	case len(early.Results) > 0:
		return text.Accent, "Affected: " + early.Tally() + ". Running all."
	}
	return text.Accent, "Running the tests."
}

func (m *Model) saved() text.Line {
	switch saved := m.round.Saved; len(saved) {
	case 0:
		return nil
	case 1:
		return text.Format(text.Muted, "save %d: %s", m.round.Number-1, path.Base(saved[0]))
	default:
		return text.Format(text.Muted, "save %d: %d files", m.round.Number-1, len(saved))
	}
}
