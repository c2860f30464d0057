package policy

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"patchpilot/agent/event"
	"patchpilot/tools"
	"patchpilot/tools/domain"
)

// stage is a search, and then samples from the model until there have been so many in all.
type stage struct {
	seconds int // 0 is the search's own default
	samples int
}

// The search finds most of what it can in its first seconds, so the model gets its turn early.
var (
	withModel    = []stage{{seconds: 10, samples: 4}, {seconds: 80, samples: 12}}
	withoutModel = []stage{{}}
	// What a search has found is lost if the run's time cuts it short, so it reports at half time.
	shortOfTime = []stage{{seconds: tools.DefaultSearchSeconds}, {}}
)

// workflow does all that a program can, and asks the model only where the search falls short.
type workflow struct {
	asksModel bool
}

func (w workflow) Next(ctx context.Context, env Env) (event.Action, error) {
	state := env.State
	if action, ok := routine(state); ok {
		return action, nil
	}
	if isAdrift(state) {
		return giveUp(state, "two weak patches have not mended it, and a third would be a guess"), nil
	}
	if action, ok := groundwork(state); ok {
		return action, nil
	}
	stages := w.stages(env)
	writer := newWriter(ctx, env)
	if survivors := untried(state); len(survivors) > 0 {
		if action, ok := screening(ctx, writer, min(secondOpinions(state, survivors[0]), stages[0].samples)); ok {
			return action, nil
		}
		return apply(survivors[0]), ctx.Err()
	}
	for done, stage := range stages {
		if searchIsDue(state, done) {
			return search(state, stage), ctx.Err()
		}
		if action, ok := screening(ctx, writer, stage.samples); ok {
			return action, nil
		}
	}
	if action, ok := revert(state); ok {
		return action, ctx.Err()
	}
	return giveUp(state, searchAccount(state)+writer.account(", and ")), ctx.Err()
}

// isAdrift reports whether the search is piling up patches that each pass some test by luck.
func isAdrift(state *event.State) bool {
	const most = 2
	isLucky := func(p event.Proposal) bool { return p.Suggestion && p.Evidence().Strength == domain.Weak }
	return len(state.Hints) == 0 && lo.CountBy(state.KeptProposals(), isLucky) >= most
}

func (w workflow) stages(env Env) []stage {
	switch {
	case env.Ask != nil && w.asksModel:
		return withModel
	case len(env.State.Blame.Suspected()) > 0:
		return []stage{{seconds: secondsInChange}}
	case env.State.Budget.Seconds <= tools.DefaultSearchSeconds:
		return shortOfTime
	}
	return withoutModel
}

// screening has the search test the model's next patch, which costs no patch attempt. A model that
// fails is simply not asked again: the call is in the log, and the final cause names the fault.
func screening(ctx context.Context, writer *writer, samples int) (event.Action, bool) {
	if writer.fault != nil {
		return event.Action{}, false
	}
	candidate, ok := writer.propose(ctx, samples)
	if !ok {
		return event.Action{}, false
	}
	const nearMissSeconds = 10
	args := tools.SearchRepairs{Proposals: []domain.Candidate{candidate}, Seconds: nearMissSeconds}
	return call(tools.SearchRepairsTool, args, "Test the model's patch: "+candidate.Idea), true
}

// secondOpinions is how many samples the model gets before the search's best patch goes on trial.
func secondOpinions(state *event.State, best domain.Candidate) int {
	weak := state.Search.Strength == domain.Weak
	gaveReason := func(p event.Proposal) bool { return p.Fate == event.WasRejected && p.Cause != "" }
	switch {
	case weak && !best.Complete: // once kept, a lucky half-fix would be in the way of the real one
		return 4
	case weak && best.By != state.Model:
		return 2
	case state.Search.Disagreement != nil:
		return 1
	case len(state.Hints) > 0, slices.ContainsFunc(state.Proposals, gaveReason): // only a model can read these
		return 1
	}
	return 0
}

// searchIsDue reports whether a stage's search is yet to run, and could find anything. News starts the stages afresh.
func searchIsDue(state *event.State, stage int) bool {
	searches := currentRound(state).searches()
	last := searches.last()
	isRecent := func(step event.Step) bool { return step.Number > state.Stirred }
	// A mark clears State.Search, and a search that returned survivors may hold more.
	if last.Search != nil && last.Search.Spent && state.Search != nil && (isRecent(last) || len(last.Search.Survivors) == 0) {
		return false
	}
	first := slices.IndexFunc(searches, isRecent)
	return first < 0 || len(searches)-first <= stage
}

func search(state *event.State, stage stage) event.Action {
	reason := "Try small edits at the likeliest lines"
	if len(currentRound(state).searches()) > 0 {
		reason = "Search on from where the last search stopped"
	}
	// Half of the time that is left is for the model, and for verifying.
	seconds := min(stage.seconds, max(1, int(state.Budget.Seconds-state.Spent.Seconds)/2))
	return call(tools.SearchRepairsTool, tools.SearchRepairs{Seconds: seconds}, reason)
}

func searchAccount(state *event.State) string {
	tried := 0
	for _, step := range currentRound(state).searches() {
		if step.Search != nil {
			tried += step.Search.Tried
		}
	}
	if tried == 0 {
		return "the search had no edit to try"
	}
	return fmt.Sprintf("the search found no acceptable patch among %s", domain.Count(tried, "small edit"))
}
