// Package plain shows a run without a screen: as lines of text, JSON Lines, a JSON summary, Markdown
// or the annotations of GitHub Actions.
package plain

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/safe"
)

// heartbeat is how often a long call says how far it has come.
const heartbeat = 10 * time.Second

// Output says where a run is shown. Stdout gets the verified diff alone, or with JSON the events.
type Output struct {
	Stdout, Stderr io.Writer
	JSON           bool
	ToTerminal     bool // Stdout is one, so the diff is for eyes, not for git apply
	Throwaway      bool // the project will be gone afterwards, so there is nothing to apply or resume
}

// Follow shows a live run to its end. It calls stop if Stdout can no longer be written.
func (o Output) Follow(link event.Link, stop func()) (*event.State, error) {
	state := &event.State{}
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	var broken error
	for {
		select {
		case e, open := <-link.Events:
			if !open {
				return state, cmp.Or(broken, o.conclude(state))
			}
			if broken = cmp.Or(broken, o.show(state, e)); broken != nil {
				stop()
			}
			beat.Reset(heartbeat)
		case <-beat.C:
			select {
			case progress := <-link.Progress:
				o.progress(progress)
			default:
			}
		}
	}
}

// Replay shows a past run as Follow would have.
func (o Output) Replay(events []event.Event) error {
	state := &event.State{}
	for _, e := range events {
		if err := o.show(state, e); err != nil {
			return err
		}
	}
	return o.conclude(state)
}

func (o Output) show(state *event.State, e event.Event) error {
	state.Apply(e)
	if o.JSON {
		line, err := e.MarshalJSON()
		if err == nil {
			_, err = o.Stdout.Write(append(line, '\n'))
		}
		return err
	}
	if line := describe(state, e.Body); line != "" {
		o.say("%s", line)
	}
	return nil
}

func (o Output) say(format string, args ...any) {
	fmt.Fprintln(o.Stderr, safe.Line(fmt.Sprintf(format, args...)))
}

func (o Output) progress(progress domain.Progress) {
	switch {
	case o.JSON || progress.Text == "":
	case progress.Done > 0:
		o.say("      %s: %d so far %s", progress.Text, progress.Done, progress.Place)
	default:
		o.say("      %s", progress.Text)
	}
}

func (o Output) conclude(state *event.State) error {
	o.Summarise(state)
	if o.JSON || !state.Repaired() {
		return nil
	}
	diff := patch.Diff(state.Changes(state.Checkpoint))
	if o.ToTerminal {
		diff = []byte(safe.Text(string(diff)))
	}
	_, err := o.Stdout.Write(diff)
	return err
}

// describe returns the line for an event that has just been applied, or "".
func describe(state *event.State, body event.Body) string {
	switch b := body.(type) {
	case event.Configured:
		return fmt.Sprintf("PatchPilot  %s  %s  %s  %s", state.Title, state.Label, proposer(b), state.Sandbox)
	case event.Noted:
		return map[bool]string{true: "warning: ", false: "note: "}[b.Warning] + b.Text
	case event.Planned:
		if b.Hypothesis != "" {
			return "      hypothesis: " + b.Hypothesis
		}
	case event.Observed:
		return describeStep(state)
	case event.Replied:
		if b.Error == event.ReplyInterrupted {
			return ""
		}
		if b.Error != "" {
			return "      the model failed: " + b.Error
		}
		return fmt.Sprintf("      %s wrote %s in %.1fs", state.Model, domain.Count(b.ReplyTokens, "token"), b.Seconds)
	case event.Judged:
		return "      the patch " + map[bool]string{true: "is "}[b.Ruling == domain.Refused] + b.Grounds()
	case event.RolledBack:
		return "      rolled back"
	}
	return ""
}

func describeStep(state *event.State) string {
	if len(state.Steps) == 0 {
		return ""
	}
	step := state.Steps[len(state.Steps)-1]
	if step.Status == event.Invalid || step.Status == event.Repeated {
		step.Summary += ": " + step.Output
	}
	return fmt.Sprintf("%4d  %-15s %-24s %5.1fs", step.Number, step.Tool, step.Summary, step.Seconds)
}

func proposer(who event.Configured) string {
	switch {
	case who.Model == "":
		return "no model"
	case who.Remote:
		return fmt.Sprintf("%s at %s (code leaves this machine)", who.Model, who.Endpoint)
	}
	return who.Model
}
