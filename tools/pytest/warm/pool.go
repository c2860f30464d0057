// Package warm runs tests on edited code in workers that have pytest loaded and the tests
// collected, for a small fraction of the cost of a cold run. Its results filter and inform; only a
// cold run is a verdict. Begin with Start and Pool.Try.
package warm

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"patchpilot/tools/pytest"
	"patchpilot/tools/source"
)

const (
	// keptRevisions are warm at once, so a patch can go on trial and be rolled back with nothing redone.
	keptRevisions = 2
	// grace is how long a worker may finish a request that nobody waits for. That usually costs less
	// than starting a new one.
	grace = time.Second
)

var errClosed = errors.New("the test workers have been shut down")

// Pool runs the tests of one revision on a set of workers. It is safe for concurrent use.
type Pool struct {
	*workers
	code source.Code
}

// At returns a pool of the same workers for another revision.
func (p *Pool) At(code source.Code) *Pool { return &Pool{p.workers, code} }

type workers struct {
	name   string // of their trees
	runner *pytest.Runner
	size   int
	life   context.Context
	end    context.CancelFunc
	free   chan struct{} // a token for each idle worker
	busy   sync.WaitGroup
	trust  trust

	mu        sync.Mutex
	all       []*worker
	idle      []*worker // the last to have worked is the warmest, and is taken first
	booted    bool
	revisions *lru.Cache[string, *revision]
}

// Start returns at once. One worker boots in the background; the others, up to one a core if
// size is 0, when there is work for them.
func Start(runner *pytest.Runner, code source.Code, size int) *Pool {
	return start("warm", runner, code, size)
}

func start(name string, runner *pytest.Runner, code source.Code, size int) *Pool {
	if size <= 0 {
		size = runtime.GOMAXPROCS(0)
	}
	p := &Pool{&workers{name: name, runner: runner, size: size, free: make(chan struct{}, size)}, code}
	p.life, p.end = context.WithCancel(context.Background())
	p.revisions, _ = lru.New[string, *revision](keptRevisions) // fails only for a size below 1
	p.trust.confirmed = map[loss]int{}
	p.grow()
	return p
}

// Size returns how many calls can make progress at once.
func (p *Pool) Size() int { return p.size }

// Close ends the workers and waits for them.
func (p *Pool) Close() {
	p.mu.Lock()
	p.end()
	p.mu.Unlock()
	p.busy.Wait()
	for _, w := range p.all {
		w.stop()
	}
}

// grow boots another worker, unless the pool is full or is still waiting for its first.
func (p *Pool) grow() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.all) == p.size || len(p.all) > 0 && !p.booted || p.life.Err() != nil {
		return
	}
	w := &worker{name: fmt.Sprint(p.name, len(p.all)), runner: p.runner, life: p.life}
	p.all = append(p.all, w)
	p.busy.Go(func() {
		_ = w.prepare(p.life, p.code.Revision, p.trust.isolation().hashSeed()) // its first user tries again and gets the error
		p.release(w)
	})
}

func (p *Pool) release(w *worker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle, p.booted = append(p.idle, w), true
	p.free <- struct{}{}
}

func (p *Pool) acquire(ctx context.Context) (*worker, error) {
	if len(p.free) == 0 {
		p.grow()
	}
	select {
	case <-p.free:
		p.mu.Lock()
		defer p.mu.Unlock()
		w := p.idle[len(p.idle)-1]
		p.idle = p.idle[:len(p.idle)-1]
		return w, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-p.life.Done():
		return nil, errClosed
	}
}

func (p *Pool) revision() *revision {
	p.mu.Lock()
	defer p.mu.Unlock()
	id := p.code.ID()
	current, known := p.revisions.Get(id)
	if !known {
		current = newRevision(p.code)
		p.revisions.Add(id, current)
	}
	return current
}

// spawn runs work in the background, where Close will wait for it.
func (p *Pool) spawn(work func()) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.life.Err() == nil {
		p.busy.Go(work)
	}
	return p.life.Err() == nil
}

// withWorker lends work a worker at the pool's revision. If ctx ends, it returns without waiting.
func withWorker[T any](ctx context.Context, p *Pool, work func(*lease) (T, error)) (T, error) {
	type finished struct {
		value T
		err   error
	}
	var none T
	w, err := p.acquire(ctx)
	if err != nil {
		return none, err
	}
	done := make(chan finished, 1)
	started := p.spawn(func() {
		var result finished
		l := &lease{worker: w, revision: p.revision(), trust: &p.trust}
		if result.err = l.prepare(ctx); result.err == nil {
			result.value, result.err = work(l)
		}
		p.release(w)
		done <- result
	})
	if !started {
		return none, errClosed
	}
	select {
	case result := <-done:
		return result.value, result.err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
