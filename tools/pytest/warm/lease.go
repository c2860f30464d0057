package warm

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"patchpilot/tools/pytest"
)

const (
	importSteps = 1_000_000
	// A fork that says nothing for this many times its CPU allowance, and as many seconds, is asleep.
	patienceWithSleep = 3
)

// lease is a worker that is lent out, and the revision that it is at.
type lease struct {
	worker   *worker
	revision *revision
	trust    *trust
}

func (l *lease) prepare(ctx context.Context) error {
	return l.worker.prepare(ctx, l.revision.code.Revision, l.trust.isolation().hashSeed())
}

// job is a run whose way has yet to be settled.
type job struct {
	variant *variant
	way     way       // at least
	restart bool      // in a new interpreter
	lost    loss      // how its fork ended, if that is why
	cure    isolation // the next thing to try, if the fork was to blame
	run
}

// execute carries out each job in the cheapest way that is sound for it. Forks are shared between
// jobs only if share is set.
func (l *lease) execute(ctx context.Context, jobs []job, share bool) ([]runResult, error) {
	results := make([]runResult, len(jobs))
	var pending []int
	for i := range jobs {
		if fault := jobs[i].variant.fault; fault != "" {
			results[i].Refusal = &refusal{invalid, fault}
		} else if len(jobs[i].Checks) > 0 {
			pending = append(pending, i)
		}
	}
	for len(pending) > 0 {
		question := request{Revision: l.revision.code.ID(), Share: share}
		var sent, later []int
		for _, i := range pending {
			jobs[i].way = l.wayFor(jobs[i])
			if question.Verb = cmp.Or(question.Verb, jobs[i].way.verb()); question.Verb == jobs[i].way.verb() {
				question.Runs, sent = append(question.Runs, l.runFor(jobs[i])), append(sent, i)
			} else {
				later = append(later, i)
			}
		}
		answers, err := l.send(ctx, question)
		if err != nil {
			return nil, err
		}
		for n, i := range sent {
			if n < len(answers) && l.settles(&jobs[i], answers[n]) {
				results[i] = answers[n]
			} else {
				later = append(later, i)
			}
		}
		pending = later
	}
	return results, nil
}

// executeOne is execute for a job that must not be refused.
func (l *lease) executeOne(ctx context.Context, one job) ([]outcome, error) {
	results, err := l.execute(ctx, []job{one}, true)
	if err != nil {
		return nil, err
	}
	if refused := results[0].Refusal; refused != nil {
		return nil, refused
	}
	return results[0].Outcomes, nil
}

// lastOutcome is executeOne for a test and its prelude.
func (l *lease) lastOutcome(ctx context.Context, one job) (outcome, error) {
	outcomes, err := l.executeOne(ctx, one)
	if err != nil {
		return outcome{}, err
	}
	return outcomes[len(outcomes)-1], nil
}

func (r *refusal) Error() string { return "the edits cannot be run: " + r.Message }

// send gives a worker that has died one new start.
func (l *lease) send(ctx context.Context, question request) ([]runResult, error) {
	answer, err := l.worker.ask(ctx, question)
	if ctx.Err() == nil && (err != nil || answer.Broken) {
		l.worker.stop()
		if err = l.prepare(ctx); err == nil {
			answer, err = l.worker.ask(ctx, question)
		}
	}
	if err == nil && answer.Broken {
		l.worker.session().Broken = true
	}
	return answer.Results, err
}

func (w way) verb() string {
	if w == bySwap {
		return verbSwap
	}
	return verbImport
}

func (l *lease) wayFor(j job) way {
	needed := max(j.way, j.variant.way)
	if l.mustImport() || j.Explain || j.restart {
		needed = max(needed, byGraft)
	}
	for _, check := range j.Checks {
		switch {
		case check.Call != nil:
		case len(j.variant.texts) > 0 && (l.revision.spawns(check.Test) || l.worker.session().Children):
			return byDisk
		case !strings.Contains(check.Test, "::"): // a file that could not be imported
			needed = max(needed, byGraft)
		}
	}
	return needed
}

func (l *lease) runFor(j job) run {
	next := j.run
	longest := slices.MaxFunc(j.Checks, func(a, b check) int { return cmp.Compare(a.Seconds, b.Seconds) }).Seconds
	if j.way != bySwap {
		next.Import = allowance{Steps: importSteps, Seconds: l.importSeconds()}
	}
	next.SetUp = secondsPerCold * time.Duration(l.revision.slowest.Load()).Seconds()
	if l.revision.coverage.Load() == nil && len(j.variant.texts) == 0 && j.Watch == nil && next.SetUp > 0 {
		longest = min(longest, next.SetUp) // the cold run has shown how long this code takes
	}
	next.Wait, next.Checks = patienceWithSleep*(longest+1), l.positioned(j)
	if j.way != bySwap && (j.restart || l.trust.isolation() == restarted) {
		next.Restart = coldHashSeed()
	} else {
		next.Doubt = l.trust.doubts()
	}
	if j.way < bySource {
		next.Swaps = j.variant.swaps
	} else {
		next.Files, next.Disk = j.variant.texts, j.way == byDisk
	}
	return next
}

// importSeconds allows for an import that gets much further than the one that the session timed.
func (l *lease) importSeconds() float64 { return 3 + 2*min(l.worker.session().Seconds, 10) }

// settles reports whether a result stands. If it does not, the job now has a slower way.
func (l *lease) settles(j *job, result runResult) bool {
	if result.Refusal != nil && result.Refusal.Reason == unswappable {
		j.way = bySource
		return false
	}
	if result.Refusal != nil && result.Refusal.Reason == lost {
		j.restart, j.lost, j.cure = true, loss(result.Refusal.Message), restarted
		if j.way == bySwap {
			j.cure = imported
		}
		return false
	}
	if j.lost != "" {
		l.trust.weigh(j, result)
	}
	stands := true
	for i, outcome := range result.Outcomes {
		if outcome.Renamed {
			l.trust.unstable.Store(pytest.FunctionOf(j.Checks[i].Test), true)
			l.trust.note("some test ids differ each time that the tests are collected, so those cases are matched by position")
		}
		if test := j.Checks[i].Test; outcome.Spawned && test != "" {
			l.revision.spawners.Store(test, true)
			stands = j.way == byDisk || len(j.variant.texts) == 0
		}
	}
	return stands
}
