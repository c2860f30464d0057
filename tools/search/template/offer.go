package template

import (
	"cmp"
	"slices"

	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

// using hands the site to a template.
func (s site) using(template string) site {
	s.template = template
	s.score *= s.project.ranker.Score(is(template))
	return s
}

// with narrows the site: all that it offers has these features too.
func (s site) with(more ...features) site {
	s.features = s.features.Plus(more...)
	s.score *= s.project.ranker.Score(more...)
	return s
}

// wants reports whether a fix with some features would be taken, to save spelling one that would not.
func (s site) wants(more ...features) bool {
	return s.score*s.project.ranker.Score(more...) >= s.sink.Floor()
}

// promising reports whether any fix of the template might be taken, given some of its features.
func (s site) promising(known ...features) bool {
	return s.score*s.project.ranker.Score(known...)*s.project.ranker.Ceiling(s.template) >= s.sink.Floor()
}

// replace proposes a term, with its features, in the place of a node.
func (s site) replace(n *python.Node, with term, idea string, more ...features) {
	if s.score*s.project.ranker.Score(with.features)*s.project.ranker.Score(more...) >= s.sink.Floor() && with.text != s.Source(n) {
		s.with(with.features, rank.Join(more...)).emit(idea, []Splice{s.put(n, with)})
	}
}

// offer proposes a fix of one splice.
func (s site) offer(idea string, splice Splice, more ...features) {
	if s.wants(more...) {
		s.with(more...).emit(idea, []Splice{splice})
	}
}

// offerAll proposes a fix of several splices.
func (s site) offerAll(idea string, splices []Splice, more ...features) {
	if s.wants(more...) {
		s.with(more...).emit(idea, splices)
	}
}

// emit gives the sink a fix, and the same fix at all the places that look like this one.
func (s site) emit(idea string, splices []Splice) {
	slices.SortStableFunc(splices, func(a, b Splice) int { return a.Start - b.Start })
	for i, splice := range splices {
		if splice.Start > splice.End || i > 0 && splice.Start < splices[i-1].End {
			return
		}
	}
	if s.orphans(splices) {
		if s = s.with(is("orphans")); !s.wants() {
			return
		}
	}
	s.sink.Take(Fix{Template: s.template, Idea: idea, Splices: splices, Features: rank.Join(is(s.template), s.features), Weakness: s.weakness, Renames: s.renames})
	if s.node != nil && len(splices) == 1 {
		s.offerAtClones(idea, splices[0])
	}
}

// orphans reports whether a fix drops the only use of a variable, or a function's only call of itself.
// The author wrote that code for something, so such a fix is seldom the one.
func (s site) orphans(splices []Splice) bool {
	return slices.ContainsFunc(s.soleUses, func(use *python.Node) bool {
		dropped := false
		for _, splice := range splices {
			if hasWord(splice.Text, use.Attr("id")) {
				return false
			}
			dropped = dropped || splice.Start <= use.Start && use.End <= splice.End
		}
		return dropped
	})
}

// sortByScore puts the likeliest terms first.
func (p *Project) sortByScore(terms []term) {
	for i := range terms {
		terms[i].score = p.ranker.Score(terms[i].features)
	}
	slices.SortStableFunc(terms, func(a, b term) int { return cmp.Compare(b.score, a.score) })
}

// likeliest keeps at most so many of the best terms, without repeats, and notes their positions.
func (p *Project) likeliest(terms []term, most int) []term {
	p.sortByScore(terms)
	var kept []term
	for _, t := range terms {
		if len(kept) < most && !slices.ContainsFunc(kept, func(k term) bool { return k.text == t.text }) {
			kept = append(kept, t.with(position(4*float64(len(kept))/float64(most+10))))
		}
	}
	return kept
}
