package search

import (
	"context"
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/failure"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/search/template"
)

const (
	// Batches start small, so that an early find wastes little, and grow, since each costs a fork.
	smallestBatch, largestBatch = 8, 48
	batchesPerWorker            = 2
	mostKillers                 = 4
	mostPatience                = 3

	// Another try is dearer than the first, and less likely to pay.
	patienceDelay, afreshDelay, thoroughDelay = 12, 15, 30
)

// attempt is a candidate on its way through the tests.
type attempt struct {
	candidate
	edits          []domain.Edit
	first          []string // the tests that rule most candidates out, in order
	passing        []string // the tests that it could break, once it has fixed one
	result         warm.Result
	isIntermediate bool // it fixes no test and breaks none, but gets one further
	checked        bool // the result is from all the tests that it could affect
}

// batch is the attempts that one worker runs together.
type batch struct {
	attempts []*attempt
	done     chan error
}

// tryCandidates tries the candidates of a queue until it is spent or there is enough. Batches run side by
// side, but their results are taken in order, so it does not matter which worker is faster.
func (r *run) tryCandidates(ctx context.Context, q *queue, enough func() bool) error {
	ctx, cancel := context.WithCancel(ctx)
	var running []*batch
	defer func() {
		cancel()
		q.takeBack(running)
	}()
	for !enough() {
		for len(running) < batchesPerWorker*r.pool.Size() {
			b := r.startBatch(ctx, q)
			if b == nil {
				break
			}
			running = append(running, b)
		}
		if len(running) == 0 {
			break
		}
		oldest := running[0]
		r.progress.show(oldest.attempts[0].site.Place, len(r.survivors))
		if err := oldest.wait(); err != nil {
			return err
		}
		for _, a := range oldest.attempts {
			if err := r.record(ctx, q, a); err != nil {
				return err
			}
		}
		running = running[1:]
	}
	return ctx.Err()
}

func (b *batch) wait() error {
	err := <-b.done
	b.done <- err
	return err
}

// takeBack waits for batches whose results are not wanted now, and queues their candidates again.
func (q *queue) takeBack(batches []*batch) {
	var unseen []candidate
	for _, b := range batches {
		_ = b.wait()
		for _, a := range b.attempts {
			if a.patience > 0 || a.thorough || a.afresh {
				q.retry(a.candidate)
			} else {
				unseen = append(unseen, a.candidate)
			}
		}
	}
	q.page = append(unseen, q.page...)
}

// startBatch returns nil if there is no candidate to put in it.
func (r *run) startBatch(ctx context.Context, q *queue) *batch {
	b := &batch{done: make(chan error, 1)}
	for size := min(smallestBatch+len(q.issued)/8, largestBatch); len(b.attempts) < size && ctx.Err() == nil; {
		c, ok := q.next(ctx)
		if !ok {
			break
		}
		a := &attempt{candidate: c, edits: q.variant.edits(c)}
		if len(a.edits) > 0 && r.allows(a.edits) && r.compiles(ctx, q, a) {
			a.first = r.firstTests(q, c)
			b.attempts = append(b.attempts, a)
		}
		if len(b.attempts) > 0 && c.score > template.MaxPrior && len(q.page) > 0 && q.page[0].score <= template.MaxPrior {
			break // what an error calls for should not wait for guesses
		}
	}
	if len(b.attempts) == 0 {
		return nil
	}
	least := r.threshold()
	go func() { b.done <- r.screen(ctx, q, b.attempts, least) }()
	return b
}

// compiles weeds out the fixes for a syntax error, most of which do not, before they cost an import.
func (r *run) compiles(ctx context.Context, q *queue, a *attempt) bool {
	file := q.variant.Module(a.site.Path)
	if file.Err == nil {
		return true
	}
	complaint, err := r.code.Parser.Check(ctx, q.variant.textWith(a.candidate))
	if err == nil && complaint != nil && complaint.Line > file.Err.Line+1 {
		r.keepIntermediate(ctx, q, a)
	}
	return err == nil && complaint == nil
}

// firstTests returns one failing test, then the tests that other candidates broke, then the other
// failing tests. The first that fails ends the attempt.
func (r *run) firstTests(q *queue, c candidate) []string {
	if c.site.failing == nil {
		e := extent{c.site.Path, c.site.Line, c.site.Line}
		if c.site.statement != nil {
			e.last = c.site.statement.EndLine
		}
		c.site.failing = r.suite.failingFrom(e, q.failures)
	}
	failing := c.site.failing[:min(len(c.site.failing), mostScreened)]
	if c.thorough {
		return failing
	}
	return slices.Concat(failing[:1], q.variant.broken(), r.killers, failing[1:])
}

// record takes in the result of an attempt.
func (r *run) record(ctx context.Context, q *queue, a *attempt) error {
	if broke := a.result.Broke; broke != "" && !slices.Contains(r.killers, broke) {
		r.killers = append([]string{broke}, r.killers[:min(len(r.killers), mostKillers-1)]...)
	}
	if a.survives() {
		if err := r.keep(ctx, r.survivorOf(q, a)); err != nil {
			return err
		}
	} else if a.isIntermediate {
		r.keepIntermediate(ctx, q, a)
	}
	r.dump(q.variant, a)
	q.tried[a.key] = true
	r.progress.tried++

	again := a.candidate
	if a.result.Hasty && !a.result.Invalid && !a.survives() && !a.thorough && a.patience == 0 {
		afresh := again
		afresh.afresh, afresh.delay = true, again.delay*afreshDelay
		q.retry(afresh)
	}
	switch {
	case a.result.Exhausted && a.result.Broke == "" && a.patience < mostPatience:
		again.patience++
		// A test that crashed says little of how many steps it needs, so its first retry does not wait.
		if again.patience > 1 || a.gains() > 0 || !failure.Crashed(q.failures[a.first[0]]) {
			again.delay *= patienceDelay
		}
		q.retry(again)
	case len(a.result.Fixed) == 0 && !a.result.Invalid && !a.thorough && a.patience == 0 && len(q.failures) > 1:
		again.delay *= thoroughDelay
		again.thorough = true // the first test may need a second fix as well
		q.retry(again)
	}
	return nil
}
