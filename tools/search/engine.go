// Package search repairs code without a model. It tries the fixes of package template in order of
// likelihood on warm test workers, and ranks those that pass. Start at Engine.Run.
package search

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"patchpilot/tools/change"
	"patchpilot/tools/domain"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/search/rank"
	"patchpilot/tools/source"
)

const keptRevisions = 4

// Engine searches revisions of a workspace. It remembers, by revision, what it has
// tried, so a second Run goes on where the first stopped.
type Engine struct {
	pool *warm.Pool

	mu       sync.Mutex // held for a whole Run
	memories *lru.Cache[string, *memory]
}

// memory is what has been learned about one revision.
type memory struct {
	tried         map[uint64]bool
	again         []candidate // to be tried once more, likeliest first
	killers       []string    // passing tests that candidates have broken, the latest first
	survivors     []*survivor
	intermediates []*survivor     // patches that fix no test but get one further
	pieces        [][]domain.Edit // of the model's replies, the latest first
}

// Request says what to repair, where, and for how long.
type Request struct {
	Code     source.Code
	Tests    *domain.Tests
	Blame    *domain.Blame // may be nil
	Location *domain.Location
	Marks    []domain.Mark
	Paths    []string      // if set, the only files to edit
	Budget   time.Duration // 0 for no limit
	// MinEvidence ends the search early, once no edit that is left could have that grade.
	MinEvidence domain.Strength
	Brief       bool // no unlikely edit is tried, since a model is the better guess

	// Proposals are a model's patches. They are screened and ranked with the earlier survivors, and
	// a near miss gets a short search of its own; no other search is made.
	Proposals []domain.Candidate
	OnlyWeigh bool // the proposals get their rivals, and nothing is made of one that falls short

	Refused  func([]domain.Edit) bool // reports that a survivor was already tried or rejected
	Progress func(domain.Progress)
	Dump     io.Writer // if set, gets a line of JSON for each candidate that is tried
}

// New returns an engine that runs its candidates in the pool.
func New(pool *warm.Pool) *Engine {
	memories, _ := lru.New[string, *memory](keptRevisions) // fails only for a size below 1
	return &Engine{pool: pool, memories: memories}
}

// run is one call of Run.
type run struct {
	Request
	*memory
	code     source.Code
	pool     *warm.Pool
	ranker   *rank.Ranker
	change   *change.Change // that broke the tests, or nil
	coverage *warm.Coverage
	suite    *suite
	progress *progress
}

// Run returns the best patches that it can find, with the evidence for the first. Running out of
// Budget is no error. What was found before a cancellation is kept for the next call.
func (e *Engine) Run(ctx context.Context, request Request) (*domain.Search, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(request.Tests.Repairable()) == 0 {
		return &domain.Search{Spent: true}, nil
	}
	pool := e.pool.At(request.Code)
	coverage, err := pool.Cover(ctx, request.Tests)
	if err != nil {
		return nil, err
	}
	r := &run{
		Request: request, memory: e.memory(request), code: request.Code, pool: pool, ranker: rank.Default(), coverage: coverage,
		change: change.Read(ctx, request.Code, request.Blame), suite: newSuite(request.Tests, coverage), progress: newProgress(request.Progress),
	}
	r.survivors = slices.DeleteFunc(r.survivors, r.refuses)
	for _, s := range slices.Concat(r.survivors, r.intermediates) {
		s.foundAt = 0 // candidates are counted anew in each run
	}

	result := &domain.Search{}
	if err := r.search(ctx, result); err != nil {
		return nil, err
	}
	// Outside the budget, since a patch without its rivals would look surer than it is.
	if err := r.addMutants(ctx); err != nil {
		return nil, err
	}
	result.Tried = r.progress.tried
	return result, r.rankRivals(ctx, result)
}

func (e *Engine) memory(request Request) *memory {
	key := request.Code.ID() + strings.Join(domain.IDs(request.Tests.Repairable()), "\n")
	known, ok := e.memories.Get(key)
	if !ok {
		known = &memory{tried: map[uint64]bool{}}
		e.memories.Add(key, known)
	}
	return known
}

// search spends at most the budget on finding survivors.
func (r *run) search(parent context.Context, result *domain.Search) (err error) {
	ctx := parent
	if r.Budget > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(parent, r.Budget)
		defer cancel()
	}
	switch {
	case len(r.Proposals) > 0:
		err = r.screenProposals(ctx, result)
	case !slices.ContainsFunc(r.survivors, (*survivor).isSound):
		result.Spent, err = r.findPatch(ctx)
		result.Spent = result.Spent && len(r.Paths) == 0
	}
	if parent.Err() == nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil
	}
	return err
}

// findPatch tries single fixes, and on top of the most promising partial ones a second, until it has a
// patch worth a cold run. It reports whether nothing is left to try.
func (r *run) findPatch(ctx context.Context) (spent bool, err error) {
	singles, err := r.revisionQueue(ctx)
	if err != nil {
		return false, err
	}
	for {
		rule := r.newStopRule(singles)
		if err := r.tryCandidates(ctx, singles, rule.isOver); err != nil {
			return false, err
		}
		partials := r.unfollowed()
		if r.hasAnswer() || singles.isSpent() && len(partials) == 0 || rule.isUnlikely() {
			return singles.isSpent(), nil
		}
		// If this completes a patch, the next round may still find that one fix is enough.
		if err := r.followUp(ctx, partials[:min(len(partials), followedAtOne)], 1); err != nil {
			return false, err
		}
	}
}

// allows reports whether edits keep to the files and lines that the person has left open.
func (r *run) allows(edits []domain.Edit) bool {
	return !slices.ContainsFunc(edits, func(edit domain.Edit) bool {
		return !r.mayEdit(edit.Path) || slices.ContainsFunc(r.Marks, func(mark domain.Mark) bool { return mark.Forbids(edit) })
	})
}

func (r *run) mayEdit(path string) bool {
	return (len(r.Paths) == 0 || slices.Contains(r.Paths, path)) && r.code.Workspace.CanEdit(path) == nil
}

func (r *run) refuses(s *survivor) bool {
	return !r.allows(s.Edits) || r.Refused != nil && r.Refused(s.Edits)
}
