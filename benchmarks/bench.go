// Package benchmarks runs tasks under conditions, judges the repairs and stores what it measures.
// Start at Bench.Plan, then read attempt.go.
package benchmarks

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"patchpilot/agent/event"
	"patchpilot/agent/policy"
	"patchpilot/benchmarks/results"
	"patchpilot/benchmarks/tasks"
	"patchpilot/tools/domain"
)

// Job is one repair to carry out.
type Job struct {
	Task    tasks.Task
	Project string // a copy of the task's repository
	Policy  string
	Budget  event.Budget
	Trace   string // the file to write

	MinEvidence domain.Strength
}

// Repair carries out a job, unattended. All that counts of it is the trace.
type Repair func(context.Context, Job) error

// Bench is a benchmark: every task of one shard under every condition.
type Bench struct {
	Tasks      []tasks.Task
	Shard      Shard
	Conditions []Condition
	Settings   results.Settings
	Machine    results.Machine // its Jobs bounds the repairs that run at a time
	Store      results.Store
	Repair     Repair
	Judge      Judge
}

// Plan is a benchmark that is known to fit the results that are already in its store.
type Plan struct {
	bench    Bench
	attempts []attempt
}

// Plan lists the runs. It refuses to add to results that were measured in another way.
func (b Bench) Plan() (*Plan, error) {
	runs, err := b.Store.Runs()
	if err != nil {
		return nil, err
	}
	plan := &Plan{bench: b}
	for _, task := range b.Shard.Of(b.Tasks) {
		var digest string
		if task.Broken == nil {
			digest, task.Broken = task.Digest()
		}
		for _, condition := range b.Conditions {
			run := b.blankRun(task, condition, digest)
			plan.attempts = append(plan.attempts, attempt{&plan.bench, task, condition, run})
			runs = append(runs, run)
		}
	}
	if err := results.Compatible(runs); err != nil {
		return nil, fmt.Errorf("cannot add to %s, since %w; use the earlier settings, or another --out", b.Store, err)
	}
	return plan, nil
}

func (b Bench) blankRun(task tasks.Task, condition Condition, digest string) results.Run {
	run := results.Run{
		Key:   results.Key{Task: task.ID, Condition: condition.Name},
		Suite: task.Suite, Difficulty: task.Difficulty, Digest: digest,
		Planned: len(b.Tasks), Settings: b.Settings, Machine: b.Machine,
	}
	if !policy.UsesModel(condition.Policy) {
		run.Settings.Model, run.Settings.Window = "", 0
	}
	if task.Broken != nil {
		run.Broken = task.Broken.Error()
	}
	return run
}

// Keys names the runs, task by task.
func (p *Plan) Keys() []results.Key {
	keys := make([]results.Key, len(p.attempts))
	for i, a := range p.attempts {
		keys[i] = a.run.Key
	}
	return keys
}

// Run carries out the runs that have no result yet, and tells watch of each, one call at a time.
// It fails only if ctx ends or the store cannot be used.
func (p *Plan) Run(ctx context.Context, watch func(results.Update)) error {
	var telling sync.Mutex
	tell := func(update results.Update) {
		telling.Lock()
		defer telling.Unlock()
		watch(update)
	}
	var pending []attempt
	for _, a := range p.attempts {
		if done, err := a.recall(tell); err != nil {
			return err
		} else if !done {
			pending = append(pending, a)
		}
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(p.bench.Machine.Jobs)
	for _, a := range pending {
		group.Go(func() error { return a.complete(running, tell) })
	}
	return group.Wait()
}
