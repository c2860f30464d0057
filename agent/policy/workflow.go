package policy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"patchpilot/agent/event"
	"patchpilot/tools"
	"patchpilot/tools/domain"
)

// stage is a search, and then samples from the model until there have been so many in all.
type stage struct {
	seconds int // 0 is the search's own default
	brief   bool
	samples int
}

const (
	mostSamples     = 18
	nearMissSeconds = 4
)

// The model gets its turn once the search has no edit left that could be strong.
var (
	withModel    = []stage{{seconds: 60, brief: true, samples: mostSamples / 2}, {seconds: 20, samples: mostSamples}}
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
	if state.Reverts() && len(state.Doubts()) > 0 {
		return giveUp(state, "to undo the guilty hunks mends some of the tests, but is your choice and no repair"), nil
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
		if action, ok := screening(ctx, writer, min(secondOpinions(state, survivors[0]), stages[len(stages)-1].samples)); ok {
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
	// What has been found is lost unless there are the time and the steps to verify it.
	const stepsToEnd = 4
	state := writer.State
	spare := time.Duration((0.95*state.Budget.Seconds - state.Spent.Seconds - 2*state.CheckpointTests.Seconds - nearMissSeconds) * float64(time.Second))
	if writer.fault != nil || spare <= 0 || stepsLeft(state) <= stepsToEnd {
		return event.Action{}, false
	}
	ctx, cancel := context.WithTimeout(ctx, spare)
	defer cancel()
	candidate, ok := writer.propose(ctx, samples)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		writer.fault = errors.New("time ran short")
	}
	if !ok {
		return event.Action{}, false
	}
	args := tools.SearchRepairs{Proposals: []domain.Candidate{candidate}, Seconds: nearMissSeconds}
	return call(tools.SearchRepairsTool, args, "Test the model's patch: "+candidate.Idea), true
}

// secondOpinions is how many samples the model gets before the search's best patch goes on trial.
func secondOpinions(state *event.State, best domain.Candidate) int {
	gaveReason := func(p event.Proposal) bool { return p.Fate == event.WasRejected && p.Cause != "" }
	switch strength := state.Search.Strength; {
	case strength == domain.Weak && !best.Complete: // once kept, a lucky half-fix would be in the way of the real one
		return mostSamples
	case strength == domain.Weak && !best.Proposed:
		return mostSamples / 2
	case strength == domain.Weak, strength == domain.Moderate && !best.Proposed:
		return 2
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
	return call(tools.SearchRepairsTool, tools.SearchRepairs{Seconds: seconds, Brief: stage.brief}, reason)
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
