package summary

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"patchpilot/benchmarks/results"
	"patchpilot/tools/domain"
)

// section is a part of the report, in a form that both text and Markdown can be written from.
type section struct {
	title string
	table [][]string // the first row is the header
	notes []string
}

func (s *Summary) sections() []section {
	all := []section{
		s.repairs(), s.patches(), s.effort(),
		s.breakdown("Suite", func(run results.Run) string { return run.Suite }),
		s.breakdown("Difficulty", func(run results.Run) string { return run.Difficulty }),
		s.comparison(), s.overfit(), s.suggested(), s.broken(), s.method(),
	}
	return slices.DeleteFunc(all, func(part section) bool { return len(part.table)+len(part.notes) == 0 })
}

func (s *Summary) perCondition(header []string, cells func(Condition) []string) [][]string {
	table := [][]string{append([]string{"Condition"}, header...)}
	for _, c := range s.Conditions {
		table = append(table, append([]string{c.Name}, cells(c)...))
	}
	return table
}

func (s *Summary) repairs() section {
	part := section{title: "Repairs"}
	header := []string{"Repaired", "", "95% interval", "Passing", "Right", "Accepted", "Right"}
	part.table = s.perCondition(header, func(c Condition) []string {
		interval := nothing
		if c.Repaired.Of > 0 {
			interval = fmt.Sprintf("%.0f–%.0f%%", 100*c.Interval.Low, 100*c.Interval.High)
		}
		return []string{
			c.Repaired.String(), c.Repaired.bar(), interval,
			c.Visible.String(), c.VisibleRight.String(), c.Accepted.String(), c.AcceptedRight.String(),
		}
	})
	missing := 0
	for _, c := range s.Conditions {
		missing += c.Missing
	}
	if missing > 0 {
		part.notes = append(part.notes, fmt.Sprintf("Incomplete: no result for %s. Finish the benchmark, or add its other shards.", domain.Count(missing, "run")))
	}
	unhidden := s.where(func(run results.Run) bool { return run.Measured() && run.Hidden == nil })
	if n := len(distinct(unhidden, func(run results.Run) string { return run.Task })); n > 0 {
		part.notes = append(part.notes, fmt.Sprintf("For %s without hidden tests, repaired means only accepted, and no patch is counted as right or wrong.", domain.Count(n, "task")))
	}
	if slices.ContainsFunc(s.Runs, func(run results.Run) bool { _, known := run.Accepted(); return run.Measured() && !known }) {
		part.notes = append(part.notes, "These results are in format 1, where every passing patch counted. Which of them would be accepted on their evidence is not known.")
	}
	return part
}

func (s *Summary) patches() section {
	header := []string{"Broke no test", "Invalid", "Bad replies", "Rolled back", "Out of budget"}
	return section{title: "Patches", table: s.perCondition(header, func(c Condition) []string {
		return []string{c.RegressionFree.String(), c.Invalid.String(), c.Discarded.String(), c.RolledBack.String(), c.BudgetExhausted.String()}
	})}
}

func (s *Summary) effort() section {
	header := []string{"Median repair", "Time", "Attempts", "Tool calls", "Tokens", "Candidates"}
	return section{title: "Effort (means per run, but for the median)", table: s.perCondition(header, func(c Condition) []string {
		return []string{
			seconds(c.MedianRepairSeconds), seconds(c.Mean.Seconds), decimal(c.Mean.Attempts, 1), decimal(c.Mean.ToolCalls, 1),
			decimal(c.Mean.Tokens, 0), decimal(c.Mean.Candidates, 0),
		}
	})}
}

func (s *Summary) breakdown(name string, group func(results.Run) string) section {
	groups := distinct(s.where(results.Run.Measured), group)
	if len(groups) < 2 {
		return section{}
	}
	slices.SortStableFunc(groups, func(a, b string) int { return slices.Index(difficulties, a) - slices.Index(difficulties, b) })
	return section{title: "Repaired, by " + strings.ToLower(name), table: s.perCondition(groups, func(c Condition) (cells []string) {
		for _, value := range groups {
			runs := s.where(func(run results.Run) bool { return run.Condition == c.Name && group(run) == value })
			cells = append(cells, sumUp(c.Name, runs).Repaired.String())
		}
		return cells
	})}
}

var difficulties = []string{"easy", "medium", "hard"}

func (s *Summary) comparison() section {
	c := s.Comparison
	if c == nil {
		return section{}
	}
	table := [][]string{{"A", "B", "Only A", "Only B", "McNemar's p", "After Holm"}}
	for _, pair := range c.Pairs {
		table = append(table, []string{pair.A, pair.B, strconv.Itoa(pair.OnlyA), strconv.Itoa(pair.OnlyB), probability(pair.P), probability(pair.Holm)})
	}
	return section{
		title: fmt.Sprintf("Differences, on the %s that every condition ran", domain.Count(c.Tasks, "task")),
		table: table,
		notes: []string{fmt.Sprintf("Cochran's Q(%d) = %.2f, p = %s", c.Cochran.Degrees, c.Cochran.Q, probability(c.Cochran.P))},
	}
}

func (s *Summary) overfit() section {
	return section{title: "Accepted, but wrong", notes: s.reasons(results.Overfit)}
}

func (s *Summary) suggested() section {
	return section{title: "Passing, but not accepted", notes: s.reasons(results.Suggested)}
}

func (s *Summary) broken() section {
	notes := s.reasons(results.Broken)
	return section{title: fmt.Sprintf("Broken, and in no figure above (%d)", len(notes)), notes: notes}
}

// reasons names each task with an outcome once for each reason, however many conditions share it.
func (s *Summary) reasons(outcome results.Outcome) []string {
	type finding struct{ task, reason string }
	var findings []finding
	conditions := map[finding][]string{}
	for _, run := range s.where(func(run results.Run) bool { return run.Outcome() == outcome }) {
		found := finding{run.Task, run.Reason()}
		if run.Suggestion && run.Hidden != nil {
			found.reason = map[bool]string{true: "right. ", false: "wrong. "}[run.Hidden.Passed] + found.reason
		}
		if conditions[found] == nil {
			findings = append(findings, found)
		}
		conditions[found] = append(conditions[found], run.Condition)
	}
	var lines []string
	for _, found := range findings {
		lines = append(lines, fmt.Sprintf("%s (%s): %s", found.task, strings.Join(conditions[found], ", "), found.reason))
	}
	return lines
}

func (s *Summary) method() section {
	runs := s.where(results.Run.Measured)
	if len(runs) == 0 {
		return section{}
	}
	settings, budget := runs[0].Settings, runs[0].Settings.Budget
	notes := []string{
		fmt.Sprintf("PatchPilot %s, %s, seed %d", settings.Version, s.subject(), settings.Seed),
		fmt.Sprintf("Budget: %s, %s, %s, %gs", domain.Count(budget.Steps, "step"), domain.Count(budget.ToolCalls, "tool call"), domain.Count(budget.Patches, "patch attempt"), budget.Seconds),
	}
	if settings.MinEvidence != "" {
		notes = append(notes, fmt.Sprintf("Accepted with at least %s evidence", settings.MinEvidence))
	}
	machines := distinct(runs, func(run results.Run) string { return run.Machine.String() })
	notes = append(notes, machines...)
	if len(machines) > 1 {
		notes = append(notes, "These set-ups differ, so times from one are not comparable with times from another.")
	}
	return section{title: "Method", notes: append(notes, overhead(runs))}
}

// subject says what was measured, as in "builtin, with qwen2.5-coder:7b".
func (s *Summary) subject() string {
	suites := domain.Few(distinct(s.Runs, func(run results.Run) string { return run.Suite }))
	if models := distinct(s.where(results.Run.Measured), func(run results.Run) string { return run.Settings.Model }); len(models) > 0 {
		return suites + ", with " + models[0]
	}
	return suites + ", with no model"
}

func overhead(runs []results.Run) string {
	var repairs, harness, hidden float64
	for _, run := range runs {
		repairs, harness = repairs+run.Seconds, harness+run.HarnessSeconds
		if run.Hidden != nil {
			hidden += run.Hidden.Seconds
		}
	}
	percent := 100 / max(repairs, 1e-3)
	return fmt.Sprintf("Repairs took %s; the harness added %.1f%% and hidden tests %.1f%%.", seconds(repairs), harness*percent, hidden*percent)
}

// grid is too long for a terminal, so only Markdown has it.
func (s *Summary) grid() section {
	header := []string{"Task"}
	for _, c := range s.Conditions {
		header = append(header, c.Name)
	}
	table, runs := [][]string{header}, s.byKey()
	for _, task := range s.tasks() {
		row := []string{task}
		for _, c := range s.Conditions {
			switch run, ok := runs[results.Key{Task: task, Condition: c.Name}]; {
			case !ok:
				row = append(row, nothing)
			case !run.Measured():
				row = append(row, string(run.Outcome()))
			default:
				row = append(row, string(run.Outcome())+", "+seconds(run.Seconds))
			}
		}
		table = append(table, row)
	}
	return section{title: "Tasks", table: table}
}

const nothing = "–"

func (r Ratio) String() string {
	if r.Of == 0 {
		return nothing
	}
	return fmt.Sprintf("%d/%d", r.Count, r.Of)
}

func (r Ratio) bar() string {
	const width = 20
	filled := int(math.Round(width * float64(r.Count) / float64(max(r.Of, 1))))
	return strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
}

func decimal(value float64, places int) string { return strconv.FormatFloat(value, 'f', places, 64) }

func seconds(value float64) string {
	if value == 0 {
		return nothing
	}
	return decimal(value, 2) + "s"
}

func probability(p float64) string {
	if p < 1e-4 {
		return fmt.Sprintf("%.1e", p)
	}
	return decimal(p, 4)
}
