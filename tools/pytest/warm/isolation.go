package warm

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync"

	"patchpilot/tools/domain"
)

// isolation is how like a cold run the workers' runs are. Each is closer than the one before, and no faster.
type isolation int

const (
	forked    isolation = iota // sets are in another order than cold, so that a patch must pass in both
	coldOrder                  // sets are in the cold run's order
	imported                   // and each run imports the project anew
	restarted                  // and does so in a new interpreter
)

var remedies = map[isolation]string{
	coldOrder: "the search keeps the cold run's hash seed",
	imported:  "the project is imported anew for each candidate, which is slower",
	restarted: "each candidate gets a new interpreter, which is much slower",
}

func (i isolation) hashSeed() int {
	if i == forked {
		return 1
	}
	return 0
}

// coldHashSeed is the PYTHONHASHSEED of a cold run.
func coldHashSeed() string { return cmp.Or(os.Getenv("PYTHONHASHSEED"), "0") }

// loss is how a fork ended without an answer.
type loss string

// secondOpinions is how often a new interpreter may confirm a loss before such losses are put down to the code.
var secondOpinions = map[loss]int{"hangs": 2, "crashes": 8}

// mostDoubted bounds the tests that are run again because they did not end as they did cold.
const mostDoubted = 4

// trust is what a pool has learned about how far its forks can be believed. It holds for all revisions.
type trust struct {
	unstable sync.Map // the test functions whose ids differ between collections
	excused  sync.Map // the tests that end otherwise than cold for a reason that isolation does not cure

	mu        sync.Mutex
	level     isolation
	confirmed map[loss]int
	notes     []string
}

// Notes says, for a person, where the pool has had to leave its fastest way, and why.
func (p *Pool) Notes() []string {
	p.trust.mu.Lock()
	defer p.trust.mu.Unlock()
	return slices.Clone(p.trust.notes)
}

func (t *trust) note(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.notes, text) {
		t.notes = append(t.notes, text)
	}
}

func (t *trust) isolation() isolation {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.level
}

// raise reports whether the level was lower.
func (t *trust) raise(level isolation) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	lower := t.level < level
	t.level = max(t.level, level)
	return lower
}

// doubts returns the losses that are worth a second opinion.
func (t *trust) doubts() (losses []loss) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for kind, most := range secondOpinions {
		if t.confirmed[kind] < most {
			losses = append(losses, kind)
		}
	}
	return losses
}

// weigh takes in what a new interpreter made of a job whose fork was lost.
func (t *trust) weigh(j *job, second runResult) {
	if slices.ContainsFunc(second.Outcomes, func(o outcome) bool { return o.Lost != "" }) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.confirmed[j.lost]++
	} else if second.Refusal == nil && t.raise(j.cure) {
		t.note("a forked test worker " + string(j.lost) + " where a new interpreter does not, so " + remedies[j.cure])
	}
}

// mustImport reports whether the session is of no use to a fork.
func (l *lease) mustImport() bool {
	s := l.worker.session()
	switch {
	case s.Threads:
		l.trust.note("importing the project starts a thread, which a fork would lack, so " + remedies[imported])
	case s.Children:
		l.trust.note("importing the project starts a process, which would not see an edit, so " + remedies[imported])
	}
	return s.Threads || s.Children || s.Broken || l.trust.isolation() >= imported
}

// isolate looks for the least isolation with which some tests end as they did cold, and reports
// whether that is more than before. Most such tests only miss their neighbours, which none cures.
func (l *lease) isolate(ctx context.Context, doubted []domain.Test) (raised bool, err error) {
	doubted = slices.DeleteFunc(doubted, func(test domain.Test) bool {
		_, excused := l.trust.excused.Load(test.ID)
		return excused
	})
	doubted = Spread(doubted, 1)[:min(len(doubted), mostDoubted)]
	for _, test := range doubted {
		l.trust.excused.Store(test.ID, true)
	}
	if _, doubted, err = l.partition(ctx, doubted, false); err == nil {
		doubted, _, err = l.partition(ctx, doubted, true)
	}
	if err != nil || len(doubted) == 0 {
		return false, err
	}
	for _, test := range doubted {
		l.trust.excused.Delete(test.ID) // a cure that was only luck shows when the tests are traced again
	}
	witness, level := doubted[0].ID, l.trust.isolation()
	for err == nil && len(doubted) > 0 && level < restarted {
		level++
		raised = l.trust.raise(level) || raised
		if err = l.prepare(ctx); err == nil {
			_, doubted, err = l.partition(ctx, doubted, false)
		}
	}
	if raised {
		l.trust.note(witness + " ends otherwise in a test worker than in a cold run, so " + remedies[level])
	}
	return raised, err
}

// partition runs tests on the code as it is, and parts those that end as they did cold from the others.
func (l *lease) partition(ctx context.Context, tests []domain.Test, restart bool) (alike, unlike []domain.Test, err error) {
	control := job{variant: &variant{}, restart: restart, run: run{All: true}}
	for _, test := range tests {
		control.Checks = append(control.Checks, check{Test: test.ID, allowance: allowance{Seconds: 1 + secondsPerCold*test.Seconds}})
	}
	outcomes, err := l.executeOne(ctx, control)
	for i, outcome := range outcomes {
		if endsAlike(tests[i], outcome) {
			alike = append(alike, tests[i])
		} else {
			unlike = append(unlike, tests[i])
		}
	}
	return alike, unlike, err
}

// endsAlike is stricter than failsAlike: most failures are AssertionErrors, so the line counts too.
func endsAlike(cold domain.Test, warm outcome) bool {
	if cold.Outcome == domain.Passed {
		return warm.Status == passed
	}
	elsewhere := cold.Cause == "" && warm.Line > 0 && len(cold.Frames) > 0 &&
		!slices.ContainsFunc(cold.Frames, func(frame domain.Frame) bool { return frame.Line == warm.Line })
	return failsAlike(cold, warm) && !elsewhere
}
