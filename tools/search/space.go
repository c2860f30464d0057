package search

import (
	"cmp"
	"context"
	"encoding/binary"
	"hash/fnv"
	"slices"

	"patchpilot/tools/report"
	"patchpilot/tools/search/rank"
	"patchpilot/tools/search/template"
	"patchpilot/tools/syntax"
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
	site  *site
	fix   template.Fix
	score float64 // suspicion times prior
	key   uint64  // the same for the same text

	delay    float64 // divides the score, for a try that is dear or is not the first
	patience int
	thorough bool // it is run on every failing test, not only the first
}

// space is the candidates of a draft, likeliest first. It holds a page of them at a time, and makes
// the next by generating them all again and keeping the best that are new, so memory stays bounded.
type space struct {
	draft    *draft
	ranker   *rank.Ranker
	project  *template.Project
	sites    []*site
	failures map[string]report.Test // the tests that the draft fails
	tried    map[uint64]bool
	again    *[]candidate

	issued   map[uint64]bool // handed out, perhaps with no result yet
	page     []candidate
	pageSize int
	lastPage bool
	frontier float64 // the rank of the latest candidate
}

// revisionSpace is the space of single fixes. What is tried in it is remembered.
func (r *run) revisionSpace(ctx context.Context) (*space, error) {
	d, err := newDraft(ctx, r.code, nil)
	if err != nil {
		return nil, err
	}
	s := r.newSpace(ctx, d, r.suspicions(), r.Tests.Repairable())
	s.tried, s.again = r.tried, &r.again
	for _, c := range r.again {
		d.file(ctx, c.site.Path)
	}
	return s, ctx.Err()
}

func (r *run) newSpace(ctx context.Context, d *draft, lines []suspicion, failing []report.Test) *space {
	list := r.sitesOn(ctx, d, lines)
	clues := template.ReadClues(failing, r.suspects(), func(path string) *syntax.File { return d.file(ctx, path) })
	project := template.NewProject(r.ranker, clues, d.sources)
	for _, path := range list.paths {
		if file := d.files[path]; file.Err == nil {
			project.Add(path, file)
		}
	}
	failures := map[string]report.Test{}
	for _, test := range failing {
		failures[test.ID] = test
	}
	return &space{
		draft: d, ranker: r.ranker, project: project, sites: list.sites, failures: failures,
		tried: map[uint64]bool{}, again: new([]candidate), issued: map[uint64]bool{}, pageSize: firstPage, frontier: template.MaxPrior,
	}
}

func (s *space) isSpent() bool { return s.lastPage && len(s.page)+len(*s.again) == 0 }

func (s *space) next(ctx context.Context) (c candidate, ok bool) {
	if len(s.page) == 0 && !s.lastPage {
		s.turnPage(ctx)
	}
	switch again := *s.again; {
	case len(again) > 0 && (len(s.page) == 0 || again[0].rank() > s.page[0].rank()):
		c, *s.again = again[0], again[1:]
		return c, true
	case len(s.page) > 0:
		c, s.page = s.page[0], s.page[1:]
		s.issued[c.key], s.frontier = true, c.rank()
		return c, true
	}
	return c, false
}

// rank is where a candidate belongs in the order.
func (c candidate) rank() float64 { return c.score / c.delay }

// retry queues a candidate for another try, if that is worth it.
func (s *space) retry(c candidate) {
	if c.rank() >= hopeless {
		at, _ := slices.BinarySearchFunc(*s.again, c, func(queued, c candidate) int { return cmp.Or(cmp.Compare(c.rank(), queued.rank()), -1) })
		*s.again = slices.Insert(*s.again, at, c)
	}
}

func (s *space) turnPage(ctx context.Context) {
	p := &pager{space: s, floor: hopeless}
	for _, p.site = range s.sites {
		file := s.draft.files[p.site.Path]
		switch {
		case ctx.Err() != nil:
			return
		case p.Floor() > template.MaxPrior:
		case file.Err != nil:
			s.project.Mend(file, p)
		case p.site.skipped:
			s.project.Moves(p.site.Path, p.site.statement, p)
		default:
			s.project.Fixes(p.site.Path, p.site.statement, p)
		}
	}
	p.trim()
	s.page, s.lastPage = p.best, len(p.best) < s.pageSize || len(s.tried)+len(p.best) >= mostCandidates
	s.pageSize = min(4*s.pageSize, largestPage)
}

// pager keeps the best new candidates of those that templates offer.
type pager struct {
	*space
	site  *site
	floor float64
	best  []candidate
}

func (p *pager) Floor() float64 { return p.floor * p.site.delay / p.site.weight }

func (p *pager) Take(fix template.Fix) {
	key, changes := keyOf(p.site.Path, p.draft.files[p.site.Path].Text, fix)
	if !changes || p.tried[key] || p.issued[key] {
		return
	}
	p.best = append(p.best, candidate{site: p.site, fix: fix, score: fix.Prior(p.ranker) * p.site.weight, delay: p.site.delay, key: key})
	if len(p.best) >= 2*p.pageSize {
		p.trim()
	}
}

func (p *pager) trim() {
	slices.SortStableFunc(p.best, func(a, b candidate) int { return cmp.Compare(b.rank(), a.rank()) })
	p.best = distinct(p.best, func(c candidate) uint64 { return c.key })
	if len(p.best) >= p.pageSize {
		p.best = p.best[:p.pageSize]
		p.floor = p.best[p.pageSize-1].rank()
	}
}

// keyOf identifies the text that a fix gives, and reports whether that is a change at all.
func keyOf(path, text string, fix template.Fix) (key uint64, changes bool) {
	hash := fnv.New64a()
	hash.Write([]byte(path))
	for _, lines := range template.WholeLines(text, fix.Splices) {
		hash.Write(binary.AppendUvarint(binary.AppendUvarint(nil, uint64(lines.Start)), uint64(lines.End)))
		hash.Write([]byte(lines.Text))
		changes = changes || lines.Text != text[lines.Start:lines.End]
	}
	return hash.Sum64(), changes
}
