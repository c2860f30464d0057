package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"patchpilot/agent/policy/prompt"
	"patchpilot/agent/policy/reply"
	"patchpilot/model"
	"patchpilot/tools"
	"patchpilot/tools/domain"
	"patchpilot/tools/python"
)

// resampling is the temperature of every reply to a prompt but the first, which is the model's best guess.
const resampling = 0.8

var errDuplicate = errors.New("it repeats a patch that has already failed")

// writer gets patches from the model. It lasts for one decision, during which the State stands still.
type writer struct {
	Env
	builder   *prompt.Builder
	calls     int   // made in this decision
	replies   int   // of those, the ones that were answered
	complaint error // what was wrong with the last reply
	fault     error // why the model cannot be asked
	blind     bool  // there is no code to show it
}

func newWriter(ctx context.Context, env Env) *writer {
	w := &writer{Env: env, builder: prompt.New(ctx, env.State, env.Code, env.Window)}
	if calls := callsSinceNews(env.State); len(calls) > 0 && calls[len(calls)-1].Reply.Error != "" {
		w.fault = errors.New(calls[len(calls)-1].Reply.Error)
	}
	return w
}

// ask sends the request that build returns, and builds a shorter one if the server has no room for it.
func (w *writer) ask(ctx context.Context, build func() (purpose string, request model.Request)) (model.Reply, error) {
	for {
		purpose, request := build()
		request.Seed = w.State.Seed + len(w.State.Calls) + w.calls
		w.calls++
		answer, err := w.Ask(ctx, purpose, request)
		if err == nil {
			w.replies++
		}
		if !errors.Is(err, model.ErrTooLong) || !w.builder.Shrink() {
			return answer, err
		}
	}
}

// propose returns the first new patch that compiles, from at most so many replies since the last news.
func (w *writer) propose(ctx context.Context, samples int) (domain.Candidate, bool) {
	for w.fault == nil && replies(callsSinceNews(w.State))+w.replies < samples {
		attempt := replies(w.State.Calls[min(w.State.Thread, len(w.State.Calls)):]) + w.replies
		var repair prompt.Repair
		if w.blind = !w.builder.HasSuspects(); w.blind {
			break
		}
		var answer model.Reply
		answer, w.fault = w.ask(ctx, func() (string, model.Request) {
			repair = w.builder.Repair(attempt, w.complaint)
			if repair.Request.Complete = repair.Task.Complete; !repair.Fresh {
				repair.Request.Temperature = resampling
			}
			return "mend " + repair.Subject, repair.Request
		})
		if w.fault != nil {
			break
		}
		var edits []domain.Edit
		if edits, w.complaint = w.editsOf(ctx, repair.Task, answer); w.complaint == nil {
			return domain.Candidate{By: w.State.Model, Idea: cmp.Or(firstSentence(answer.Text), "changes "+repair.Subject), Edits: edits}, true
		}
	}
	return domain.Candidate{}, false
}

// editsOf reads a reply, and refuses what is not worth a test run. Its error is worded for the model.
func (w *writer) editsOf(ctx context.Context, task reply.Task, answer model.Reply) ([]domain.Edit, error) {
	if answer.CutOff {
		return nil, reply.ErrCutOff
	}
	edits, err := task.Edits(answer.Text)
	if err == nil {
		edits, err = essential(ctx, w.Code, edits)
	}
	if err != nil {
		return nil, err
	}
	for _, mark := range w.State.Marks {
		if slices.ContainsFunc(edits, mark.Forbids) {
			return nil, errors.New("it changes a line that must not be changed")
		}
	}
	if slices.Contains(w.tried(ctx), w.fingerprint(ctx, edits)) {
		return nil, errDuplicate
	}
	return edits, nil
}

// tried returns the fingerprints of the patches that have been refused, screened or applied.
func (w *writer) tried(ctx context.Context) []string {
	var tried []string
	for _, proposal := range w.State.Proposals {
		if proposal.Barred() {
			tried = append(tried, proposal.Fingerprint)
		}
	}
	for _, step := range currentRound(w.State).calls(tools.SearchRepairsTool) {
		for _, screened := range argsOf[tools.SearchRepairs](step).Proposals {
			tried = append(tried, w.fingerprint(ctx, screened.Edits))
		}
	}
	return tried
}

// fingerprint is "" for edits that cannot be made.
func (w *writer) fingerprint(ctx context.Context, edits []domain.Edit) string {
	texts, err := w.Code.Edited(ctx, edits)
	if err != nil {
		return ""
	}
	changes, err := w.Code.ChangesWith(ctx, texts)
	if err != nil {
		return ""
	}
	return python.Fingerprint(changes)
}

// account says, after a conjunction, how the model did. It is "" if the model had no part.
func (w *writer) account(conjunction string) string {
	asked := replies(callsSinceNews(w.State)) + w.replies
	switch {
	case w.fault != nil:
		return conjunction + "the model could not be asked: " + w.fault.Error()
	case w.blind:
		return conjunction + "the failing tests reach no editable code that could be shown to the model"
	case asked == 0:
		return ""
	}
	account := fmt.Sprintf("%sthe model gave no working patch in %s", conjunction, domain.Count(asked, "attempt"))
	if w.complaint != nil {
		account += fmt.Sprintf(" (of the last: %v)", w.complaint)
	}
	return account
}

// prose returns what a reply says before any code or call.
func prose(answer string) string {
	for _, opening := range []string{"```", "<tool_call>", "\ndef "} {
		answer, _, _ = strings.Cut("\n"+answer, opening)
	}
	return strings.TrimSpace(answer)
}

func firstSentence(answer string) string {
	const longest = 200
	line, _, _ := strings.Cut(prose(answer), "\n")
	sentence, _, _ := strings.Cut(line, ". ")
	return fmt.Sprintf("%.*s", longest, strings.TrimRight(sentence, ".: "))
}
