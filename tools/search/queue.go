package search

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/samber/lo"

	"patchpilot/tools/change"
	"patchpilot/tools/domain"
	"patchpilot/tools/failure"
	"patchpilot/tools/patch"
	"patchpilot/tools/search/rank"
	"patchpilot/tools/search/template"
)

const (
	firstPage   = 400
	largestPage = 6400

	// hopeless is the score below which a candidate that passes is more often wrong than right.
	hopeless       = 0.001
	mostCandidates = 50_000 // on one revision
)

// candidate is a fix at a site.
type candidate struct {
	site       *site
	fix        template.Fix
	own        []domain.Edit // the fix as edits of the variant
	score      float64       // its site's score times its prior
	key        uint64        // the same for the same text
	fromChange bool          // it is drawn from the change that broke the tests

	delay    float64 // divides the score, for a try that is dear or is not the first
	patience int
	afresh   bool // the project is imported anew for it, where its function ran at import
	thorough bool // it is run on every failing test, not only the first
}

// queue is the candidates of a variant, likeliest first. It holds a page of them at a time, and makes
// the next by generating them all again and keeping the best that are new, so memory stays bounded.
type queue struct {
	variant  *variant
	ranker   *rank.Ranker
	project  *template.Project
	sites    []*site
	failures map[string]domain.Test // the tests that the variant fails
	tried    map[uint64]bool
	again    *[]candidate
	ready    []candidate // made once, and not by a template

	issued   map[uint64]bool // handed out, perhaps with no result yet
	page     []candidate
	pageSize int
	lastPage bool
	frontier float64 // the priority of the latest candidate
}

// revisionQueue is the queue of single fixes. What is tried in it is remembered.
func (r *run) revisionQueue(ctx context.Context) (*queue, error) {
	v, err := newVariant(ctx, r.code, nil)
	if err != nil {
		return nil, err
	}
	q := r.newQueue(v, r.suspicions(), r.Tests.Repairable())
	q.tried, q.again, q.ready = r.tried, &r.again, slices.Concat(r.changeCandidates(ctx, v), r.advisedCandidates(ctx, v))
	for _, c := range r.again {
		v.Module(c.site.Path) // now, since one that is first read after a cancellation is nil
	}
	return q, ctx.Err()
}

// changeCandidates returns the fixes that the change itself suggests. Their features say where they are.
func (r *run) changeCandidates(ctx context.Context, v *variant) (candidates []candidate) {
	for _, found := range r.change.Fixes(ctx, r.suspects()) {
		at := &site{Place: domain.Place{Path: found.Edits[0].Path, Line: found.Edits[0].Line}, score: 1, delay: 1}
		if fix := (template.Fix{Template: found.Template, Idea: found.Idea, Features: found.Features}); v.Module(at.Path) != nil {
			candidates = append(candidates, candidate{site: at, fix: fix, own: found.Edits, score: fix.Prior(r.ranker), delay: 1, fromChange: !found.Features.Has(change.SecondLikest)})
		}
	}
	return candidates
}

func (r *run) newQueue(v *variant, lines []suspicion, failing []domain.Test) *queue {
	list := r.sitesOn(v, lines)
	project := template.NewProject(r.ranker, v.Resolver, failure.Read(v.Resolver, failing...), r.suspects(), v.sources)
	for _, module := range list.modules {
		if module.Err == nil {
			project.Add(module)
		}
	}
	failures := lo.KeyBy(failing, func(test domain.Test) string { return test.ID })
	return &queue{
		variant: v, ranker: r.ranker, project: project, sites: list.sites, failures: failures,
		tried: map[uint64]bool{}, again: new([]candidate), issued: map[uint64]bool{}, pageSize: firstPage, frontier: template.MaxPrior,
	}
}

func (q *queue) isSpent() bool { return q.lastPage && len(q.page)+len(*q.again) == 0 }

func (q *queue) next(ctx context.Context) (c candidate, ok bool) {
	if len(q.page) == 0 && !q.lastPage {
		q.buildPage(ctx)
	}
	switch again := *q.again; {
	case len(again) > 0 && (len(q.page) == 0 || again[0].priority() > q.page[0].priority()):
		c, *q.again = again[0], again[1:]
		return c, true
	case len(q.page) > 0:
		c, q.page = q.page[0], q.page[1:]
		q.issued[c.key], q.frontier = true, c.priority()
		return c, true
	}
	return c, false
}

// priority is where a candidate belongs in the order.
func (c candidate) priority() float64 { return c.score / c.delay }

// retry queues a candidate for another try, if that is worth it.
func (q *queue) retry(c candidate) {
	if c.priority() >= hopeless {
		at, _ := slices.BinarySearchFunc(*q.again, c, func(queued, c candidate) int { return cmp.Or(cmp.Compare(c.priority(), queued.priority()), -1) })
		*q.again = slices.Insert(*q.again, at, c)
	}
}

func (q *queue) buildPage(ctx context.Context) {
	p := &pageBuilder{queue: q, floor: hopeless}
	for _, c := range q.ready {
		p.add(c)
	}
	for _, p.site = range q.sites {
		file := q.variant.Module(p.site.Path)
		switch {
		case ctx.Err() != nil:
			return
		case p.Floor() > template.MaxPrior:
		case file.Err != nil:
			q.project.Mend(file, p)
		case p.site.skipped:
			q.project.Moves(p.site.Path, p.site.statement, p)
		default:
			q.project.Fixes(p.site.Path, p.site.statement, p)
		}
	}
	p.trim()
	q.page, q.lastPage = p.best, len(p.best) < q.pageSize || len(q.tried)+len(p.best) >= mostCandidates
	q.pageSize = min(4*q.pageSize, largestPage)
}

// pageBuilder keeps the best new candidates of those that templates offer.
type pageBuilder struct {
	*queue
	site  *site
	floor float64
	best  []candidate
}

func (p *pageBuilder) Floor() float64 { return p.floor * p.site.delay / p.site.score }

func (p *pageBuilder) Take(fix template.Fix) {
	own := patch.LineEdits(p.site.Path, p.variant.Module(p.site.Path).Text, fix.Splices)
	p.add(candidate{site: p.site, fix: fix, own: own, score: fix.Prior(p.ranker) * p.site.score, delay: p.site.delay})
}

func (p *pageBuilder) add(c candidate) {
	if c.key = hashOf(c.own); len(c.own) == 0 || p.tried[c.key] || p.issued[c.key] {
		return
	}
	p.best = append(p.best, c)
	if len(p.best) >= 2*p.pageSize {
		p.trim()
	}
}

func (p *pageBuilder) trim() {
	slices.SortStableFunc(p.best, func(a, b candidate) int { return cmp.Compare(b.priority(), a.priority()) })
	p.best = lo.UniqBy(p.best, func(c candidate) uint64 { return c.key })
	if len(p.best) >= p.pageSize {
		p.best = p.best[:p.pageSize]
		p.floor = p.best[p.pageSize-1].priority()
	}
}

// hashOf identifies edits of whole lines.
func hashOf(edits []domain.Edit) uint64 {
	hash := fnv.New64a()
	for _, edit := range edits {
		fmt.Fprintf(hash, "%s\x00%d\x00%s\x00%s\x00", edit.Path, edit.Line, edit.Old, edit.New)
	}
	return hash.Sum64()
}
