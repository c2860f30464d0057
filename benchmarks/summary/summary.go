// Package summary turns stored runs into a report: text, Markdown, CSV, JSON and a chart. Start at New.
package summary

import (
	"cmp"
	"slices"

	"patchpilot/agent/event"
	"patchpilot/benchmarks/results"
)

// Summary is all that the report says. It is also the layout of report.json.
type Summary struct {
	Format     int           `json:"format"`
	Conditions []Condition   `json:"conditions"`
	Comparison *Comparison   `json:"comparison,omitempty"`
	Runs       []results.Run `json:"runs"`
}

// Ratio is a count out of a total.
type Ratio struct {
	Count int `json:"count"`
	Of    int `json:"of"`
}

func (r *Ratio) add(count, of int) { r.Count, r.Of = r.Count+count, r.Of+of }

func (r *Ratio) addCase(holds bool) {
	r.Of++
	if holds {
		r.Count++
	}
}

// Condition sums up the runs of one condition. Broken runs are counted in Broken and nowhere else.
type Condition struct {
	Name    string `json:"name"`
	Broken  int    `json:"broken"`
	Missing int    `json:"missing"` // planned, but without a result

	Repaired Ratio    `json:"repaired"`
	Interval Interval `json:"wilson_95"`
	Visible  Ratio    `json:"visible"`
	Hidden   Ratio    `json:"hidden"` // of the tasks that have hidden tests

	// Right ones are counted among the patches that hidden tests could judge.
	VisibleRight  Ratio `json:"visible_right"`
	Accepted      Ratio `json:"accepted"` // of no runs at all in format 1
	AcceptedRight Ratio `json:"accepted_right"`

	RegressionFree  Ratio `json:"regression_free"`
	Invalid         Ratio `json:"invalid_patches"`
	Discarded       Ratio `json:"discarded_replies"`
	RolledBack      Ratio `json:"rolled_back"`
	BudgetExhausted Ratio `json:"budget_exhausted"`

	MedianRepairSeconds float64 `json:"median_repair_seconds"`
	Mean                Means   `json:"mean"`

	repairSeconds []float64 // ascending
}

// Means are per run, whether or not it repaired its task.
type Means struct {
	Seconds    float64 `json:"seconds"`
	Attempts   float64 `json:"attempts"`
	ToolCalls  float64 `json:"tool_calls"`
	ModelCalls float64 `json:"model_calls"`
	Tokens     float64 `json:"tokens"`
	Candidates float64 `json:"candidates"`
}

// Comparison tests the conditions against each other, on the tasks that all of them have run.
type Comparison struct {
	Tasks   int     `json:"tasks"`
	Cochran Cochran `json:"cochran"`
	Pairs   []Pair  `json:"mcnemar"`
}

// Pair is the exact McNemar test between two conditions.
type Pair struct {
	A     string  `json:"a"`
	B     string  `json:"b"`
	OnlyA int     `json:"only_a"`
	OnlyB int     `json:"only_b"`
	P     float64 `json:"p"`
	Holm  float64 `json:"p_holm"`
}

// New sums up runs. Conditions are shown in the given order, after any that it does not name.
func New(runs []results.Run, order []string) *Summary {
	s := &Summary{Format: results.Format, Runs: runs}
	names := distinct(runs, func(run results.Run) string { return run.Condition })
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(slices.Index(order, a), slices.Index(order, b)) })
	for _, name := range names {
		s.Conditions = append(s.Conditions, sumUp(name, s.where(func(run results.Run) bool { return run.Condition == name })))
	}
	s.Comparison = s.compare(names)
	return s
}

func sumUp(name string, runs []results.Run) Condition {
	c := Condition{Name: name}
	for _, run := range runs {
		c.Missing = max(c.Missing, run.Planned-len(runs))
		if !run.Measured() {
			c.Broken++
		} else {
			c.add(run)
		}
	}
	n, sum := float64(max(c.Repaired.Of, 1)), c.Mean
	c.Mean = Means{sum.Seconds / n, sum.Attempts / n, sum.ToolCalls / n, sum.ModelCalls / n, sum.Tokens / n, sum.Candidates / n}
	c.Interval = Wilson(c.Repaired.Count, c.Repaired.Of)
	slices.Sort(c.repairSeconds)
	c.MedianRepairSeconds = Median(c.repairSeconds)
	return c
}

func (c *Condition) add(run results.Run) {
	repaired := run.Outcome() == results.Repaired
	if repaired {
		c.repairSeconds = append(c.repairSeconds, run.Seconds)
	}
	c.Repaired.addCase(repaired)
	c.addPatch(run)
	c.BudgetExhausted.addCase(run.Ending == event.BudgetExhausted)
	c.RegressionFree.add(run.Harmless, run.Tested)
	c.Invalid.add(run.Invalid, run.Offered)
	c.Discarded.add(run.Discarded, run.ModelCalls)
	c.RolledBack.add(run.RolledBack, run.Attempts)
	c.Mean.Seconds += run.Seconds
	c.Mean.Attempts += float64(run.Attempts)
	c.Mean.ToolCalls += float64(run.ToolCalls)
	c.Mean.ModelCalls += float64(run.ModelCalls)
	c.Mean.Tokens += float64(run.PromptTokens + run.ReplyTokens)
	c.Mean.Candidates += float64(run.Candidates)
}

func (c *Condition) addPatch(run results.Run) {
	c.Visible.addCase(run.Visible)
	accepted, known := run.Accepted()
	if known {
		c.Accepted.addCase(accepted)
	}
	if run.Hidden == nil {
		return
	}
	c.Hidden.addCase(run.Hidden.Passed)
	if run.Visible {
		c.VisibleRight.addCase(run.Hidden.Passed)
	}
	if known && accepted {
		c.AcceptedRight.addCase(run.Hidden.Passed)
	}
}

func (s *Summary) compare(conditions []string) *Comparison {
	var outcomes Outcomes
	runs := s.byKey()
	for _, task := range s.tasks() {
		var row []bool
		for _, condition := range conditions {
			if run, ok := runs[results.Key{Task: task, Condition: condition}]; ok && run.Measured() {
				row = append(row, run.Outcome() == results.Repaired)
			}
		}
		if len(row) == len(conditions) {
			outcomes = append(outcomes, row)
		}
	}
	if len(conditions) < 2 || len(outcomes) == 0 {
		return nil
	}
	comparison := &Comparison{Tasks: len(outcomes), Cochran: outcomes.Cochran()}
	for _, p := range outcomes.pairs() {
		comparison.Pairs = append(comparison.Pairs, Pair{conditions[p.A], conditions[p.B], p.OnlyA, p.OnlyB, p.P, p.Holm})
	}
	return comparison
}

func (s *Summary) where(keep func(results.Run) bool) []results.Run {
	return slices.DeleteFunc(slices.Clone(s.Runs), func(run results.Run) bool { return !keep(run) })
}

func (s *Summary) tasks() []string {
	return distinct(s.Runs, func(run results.Run) string { return run.Task })
}

func (s *Summary) byKey() map[results.Key]results.Run {
	runs := make(map[results.Key]results.Run, len(s.Runs))
	for _, run := range s.Runs {
		runs[run.Key] = run
	}
	return runs
}

// distinct returns the values that a property takes, sorted, without the empty one.
func distinct(runs []results.Run, property func(results.Run) string) []string {
	var values []string
	for _, run := range runs {
		if value := property(run); value != "" {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}
