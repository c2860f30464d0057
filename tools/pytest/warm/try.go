package warm

import (
	"context"
	"slices"

	"patchpilot/tools/domain"
)

// Trial asks whether some edits make tests pass.
type Trial struct {
	Edits    []domain.Edit // to the pool's revision; with none, the tests run as they are, in a new process
	Failing  []string      // run first, in this order
	Passing  []string      // run only if a failing test was fixed, cheapest first, until one breaks
	All      bool          // go on with Failing after one that still fails
	Patience int           // multiplies the steps that a test may take by ten to this power
	Hasty    bool          // a function that ran at import is swapped all the same, though what it made then stays as it is
	Explain  bool          // at the cost of an import, put the values of a failed assertion in the message
}

// Result is what came of a trial.
type Result struct {
	Fixed     []string
	Imported  []string // files in Failing that can now be collected, but hold a test that fails
	Broke     string
	Exhausted bool   // a test was cut short; it might pass with more patience
	Hasty     bool   // the trial was, and that saved an import; so it may end otherwise without haste
	Invalid   bool   // the edits do not apply, or do not compile
	Line      int    // at which the first test that failed did so, in its outermost project frame; 0 if unknown
	Message   string // why the first test that failed did so, or why the edits are invalid
}

// Try runs a batch of trials on one worker. Larger batches cost less for each trial. Its limits on
// steps and time are tight once Cover has measured the tests, and generous before.
func (p *Pool) Try(ctx context.Context, trials []Trial) ([]Result, error) {
	trials = slices.Clone(trials) // the work can outlast a cancelled call
	return withWorker(ctx, p, func(l *lease) ([]Result, error) { return l.try(ctx, trials) })
}

func (l *lease) try(ctx context.Context, trials []Trial) ([]Result, error) {
	coverage := l.revision.coverage.Load()
	jobs := make([]job, len(trials))
	share, hasty := true, make([]bool, len(trials))
	for i, trial := range trials {
		jobs[i] = job{variant: l.variant(ctx, trial.Edits), run: run{All: trial.All, Explain: trial.Explain}}
		if hasty[i] = trial.Hasty && jobs[i].variant.way == byGraft; hasty[i] {
			jobs[i].variant.way = bySwap
		}
		for _, test := range trial.Failing {
			jobs[i].Checks = append(jobs[i].Checks, coverage.checksOf(test, trial.Patience)...)
		}
		if len(trial.Edits) == 0 {
			share = false
			if l.worker.session().Random {
				jobs[i].way = byGraft // what was drawn at import must be drawn again
			}
		}
	}
	ran, err := l.execute(ctx, jobs, share)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(trials))
	var contenders []contender
	for i, trial := range trials {
		results[i] = judge(jobs[i].Checks, ran[i])
		results[i].Hasty = hasty[i] && jobs[i].way == bySwap
		if len(trial.Edits) > 0 {
			results[i].Fixed = slices.DeleteFunc(results[i].Fixed, coverage.passesAnyway)
		}
		if len(results[i].Fixed)+len(results[i].Imported) > 0 {
			next := contender{result: &results[i], job: job{variant: jobs[i].variant, way: jobs[i].way, run: run{Explain: trial.Explain}}}
			for _, test := range coverage.cheapestFirst(trial.Passing) {
				// Few trials get this far, and to cut a passing test short would lose one.
				next.Checks = append(next.Checks, check{Test: test, allowance: coverage.allowance(test, trial.Patience+1)})
			}
			contenders = append(contenders, next)
		}
	}
	return results, l.findBreaks(ctx, contenders)
}

func judge(checks []check, ran runResult) Result {
	if ran.Refusal != nil {
		return Result{Invalid: true, Message: ran.Refusal.Message}
	}
	var result Result
	for i, outcome := range ran.Outcomes {
		switch {
		case checks[i].Prelude:
			continue
		case outcome.Status == passed:
			result.Fixed = append(result.Fixed, checks[i].Test)
		case outcome.Imported:
			result.Imported = append(result.Imported, checks[i].Test)
		}
		result.Exhausted = result.Exhausted || outcome.Status == exhausted
		if result.Message == "" {
			result.Message, result.Line = outcome.Message, outcome.Line
		}
	}
	return result
}
