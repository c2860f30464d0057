package search

import (
	"slices"
	"time"

	"patchpilot/tools/domain"
	"patchpilot/tools/evidence"
	"patchpilot/tools/search/template"
)

// When to stop is counted in candidates, so that runs repeat on a busy machine too.
const (
	leastAfterFind = 60   // candidates tried after a find, at least
	mostAfterSound = 250  // at most, after a sound one
	mostAfterWeak  = 1500 // at most, after a weak one; half of it after one that leaves tests failing
	mostRivals     = 6

	// leastRivalTime bounds the search for rivals where tests are slow. It may always last as long as
	// the search before it did.
	leastRivalTime = 5 * time.Second
	leastTime      = 10 * time.Second // for which even unlikely edits are tried
)

// hasAnswer reports whether some survivor is all that one patch can be.
func (r *run) hasAnswer() bool {
	return slices.ContainsFunc(r.survivors, func(s *survivor) bool { return s.Complete || s.independent && s.Weakness == "" })
}

// stopRule decides how long to go on once something has been found.
type stopRule struct {
	*run
	queue  *queue
	opened int       // the count of candidates at the start
	began  time.Time // at the first find
}

func (r *run) newStopRule(in *queue) *stopRule {
	return &stopRule{run: r, queue: in, opened: r.progress.tried}
}

func (rule *stopRule) isOver() bool {
	finds := rule.complete()
	if len(finds) == 0 {
		finds = rule.unfollowed()
	}
	if len(finds) == 0 {
		return rule.isUnlikely()
	}
	if rule.began.IsZero() {
		rule.began = time.Now()
	}
	allowed := max(leastRivalTime, rule.began.Sub(rule.progress.started))
	if !rule.hasAnswer() {
		allowed *= 2
	}
	sound := slices.DeleteFunc(rule.complete(), func(s *survivor) bool { return !s.isSound() })
	return len(sound) >= mostRivals || time.Since(rule.began) > allowed || slices.ContainsFunc(finds, rule.hasOutlasted)
}

// isUnlikely reports whether the search has had its time, and nothing that is left could be accepted.
// For a while it goes on for the sake of a suggestion.
func (rule *stopRule) isUnlikely() bool {
	spent, frontier := time.Since(rule.progress.started), rule.queue.frontier
	if rule.Brief {
		return frontier < evidence.LeastScore(domain.Moderate) || spent > leastTime && frontier < evidence.LeastScore(domain.Strong)
	}
	return spent > leastTime && frontier < evidence.LeastScore(rule.MinEvidence)
}

// hasOutlasted reports whether enough has been tried since a find that nothing better is likely.
// The more doubtful the find, the further below its score the search goes.
func (rule *stopRule) hasOutlasted(s *survivor) bool {
	since := rule.progress.tried - max(s.foundAt, rule.opened)
	switch {
	case s.isSound() && s.score > 2*template.MaxPrior:
		return true // an error called for it, and all that is of like rank was in its batch
	case s.isSound():
		return since >= mostAfterSound+s.foundAt/4 || since >= leastAfterFind && rule.queue.frontier < min(s.score, 1)/6
	case s.Complete:
		return since >= mostAfterWeak || since >= leastAfterFind && rule.queue.frontier < s.score/200
	case s.independent:
		return since >= leastAfterFind && rule.queue.frontier < s.score/10 || since >= mostAfterWeak/2
	}
	return since >= mostAfterWeak/2 || since >= leastAfterFind && rule.queue.frontier < s.score/25
}

func (r *run) complete() []*survivor {
	return slices.DeleteFunc(slices.Clone(r.survivors), func(s *survivor) bool { return !s.Complete })
}
