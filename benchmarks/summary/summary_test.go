package summary

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchpilot/agent/event"
	"patchpilot/benchmarks/results"
	"patchpilot/tools/domain"
)

// runsOf makes a run for each letter: Repaired, Overfit, Failed or Broken; r and o are the same
// patches as mere suggestions. A dot has no result.
func runsOf(condition, outcomes string) (runs []results.Run) {
	for i, letter := range outcomes {
		run := results.Run{
			Key: results.Key{Task: fmt.Sprint("task-", i), Condition: condition}, Suite: "suite", Planned: len(outcomes),
			Metrics: results.Metrics{Visible: letter != 'F', Seconds: float64(i + 1), Attempts: 2, RolledBack: 1, Offered: 3, Invalid: 1, Tested: 2, Harmless: 2, ModelCalls: 4, Discarded: 1},
			Hidden:  &results.Hidden{Passed: letter == 'R' || letter == 'r', Cause: "a hidden test fails"},
		}
		run.Settings.MinEvidence = domain.Strong
		switch letter {
		case 'r', 'o':
			run.Suggestion, run.Doubt = true, "A rival differs."
		case '.':
			continue
		case 'B':
			run.Broken = "no folder"
		case 'F':
			run.Ending = event.BudgetExhausted
		}
		runs = append(runs, run)
	}
	return runs
}

func TestFigures(t *testing.T) {
	s := New(append(runsOf("search", "RRROFB"), runsOf("fixed", "RFF.RB")...), []string{"fixed", "search"})
	text := strings.Join(strings.Fields(s.Text()), " ")
	for _, want := range []string{
		"fixed 2/4 ██████████░░░░░░░░░░ 15–85% 2/4 2/2 2/4 2/2 search 3/5 ████████████░░░░░░░░ 23–88% 4/5 3/4 4/5 3/4",
		"Incomplete: no result for 1 run.",
		"search 10/10 5/15 5/20 5/10 1/5",
		"search 2.00s 3.00s 2.0",
		"on the 4 tasks that every condition ran",
		"fixed search 1 2 1.0000 1.0000 Cochran's Q(1) = 0.33, p = 0.5637",
		"task-3 (search): a hidden test fails",
		"(1) task-5 (search, fixed): no folder",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, s.Text())
		}
	}
}

func TestPassingAndAcceptedAreCountedApart(t *testing.T) {
	runs := runsOf("search", "RROrooFRr")
	runs[7].Hidden, runs[8].Hidden = nil, nil
	text := strings.Join(strings.Fields(New(runs, nil).Text()), " ")
	for _, want := range []string{
		"Passing Right Accepted Right search 3/9 ███████░░░░░░░░░░░░░ 12–65% 8/9 3/6 4/9 2/3",
		"Accepted, but wrong task-2 (search): a hidden test fails Passing, but not accepted",
		"task-3 (search): right. A rival differs. task-4 (search): wrong. A rival differs.",
		"task-8 (search): A rival differs.",
		"Accepted with at least strong evidence",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
}

func written(t *testing.T, runs []results.Run) func(name string) string {
	dir := t.TempDir()
	if err := New(runs, nil).Write(dir); err != nil {
		t.Fatal(err)
	}
	return func(name string) string {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
}

func TestTextFromTasksStaysText(t *testing.T) {
	const hostile = "=1+1,\"</text><b>|[x](y)\n# \x1b[2J\uffff"
	runs := runsOf("search", "RB")
	runs[0].Task, runs[0].Suite, runs[1].Broken = hostile, hostile, hostile
	read := written(t, runs)

	if text := New(runs, nil).Text(); strings.Contains(text, "\x1b") || strings.Contains(text, "\n#") {
		t.Errorf("the terminal gets %q", text)
	}
	for _, active := range []string{"<b>", ">|", "[x]", "\n# ", "\x1b"} {
		if strings.Contains(read(MarkdownFile), active) {
			t.Errorf("the Markdown has %q", active)
		}
	}
	rows, err := csv.NewReader(strings.NewReader(read(CSVFile))).ReadAll()
	if err != nil || len(rows) != 3 || !strings.HasPrefix(rows[1][1], `'=1+1,"</text>`) {
		t.Errorf("the CSV has %q, %v", rows, err)
	}
	var chart struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(read(ChartFile)), &chart); err != nil || !strings.Contains(chart.Texts[1], "</text><b>") {
		t.Errorf("the chart has %q, %v", chart.Texts, err)
	}
	var decoded Summary
	if err := json.Unmarshal([]byte(read(JSONFile)), &decoded); err != nil || decoded.Runs[0].Task != hostile {
		t.Errorf("the JSON has %+v, %v", decoded.Runs, err)
	}
}

func TestChartStepsUpAtEachRepair(t *testing.T) {
	runs := runsOf("search", "RFFR")
	runs[3].Seconds = 10
	// The axis runs from 0.1 s at x=64 to 10 s at x=560, and from no task at y=372 to 4 at y=72.
	if chart := written(t, runs)(ChartFile); !strings.Contains(chart, `d="M64 372H312.0V297.0H560.0V222.0H560"`) {
		t.Error(chart)
	}
}

func TestNothingMeasuredStillGivesAReport(t *testing.T) {
	read := written(t, append(runsOf("search", "B"), runsOf("auto", "B")...))
	for _, name := range []string{MarkdownFile, JSONFile, CSVFile, ChartFile} {
		if content := read(name); !strings.Contains(content, "search") || strings.Contains(content, "NaN") {
			t.Errorf("%s: %s", name, content)
		}
	}
}
