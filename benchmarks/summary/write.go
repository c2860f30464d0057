package summary

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/google/renameio/v2"

	"patchpilot/benchmarks/results"
	"patchpilot/tools/safe"
)

// The files that Write makes.
const (
	MarkdownFile = "report.md"
	JSONFile     = "report.json"
	CSVFile      = "runs.csv"
	ChartFile    = "chart.svg"
)

// Write puts the report into a folder, in every format.
func (s *Summary) Write(dir string) error {
	encoded, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	chart, err := s.chart()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, content := range map[string][]byte{MarkdownFile: s.markdown(), JSONFile: append(encoded, '\n'), CSVFile: s.csv(), ChartFile: chart} {
		if err := renameio.WriteFile(filepath.Join(dir, name), content, 0o666, renameio.WithTempDir(dir)); err != nil {
			return err
		}
	}
	return nil
}

// Text returns the report for a terminal.
func (s *Summary) Text() string {
	var out strings.Builder
	for _, part := range s.sections() {
		fmt.Fprintf(&out, "\n%s\n", part.title)
		columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
		for _, row := range part.table {
			fmt.Fprintf(columns, "  %s\n", joinCells(row, safe.Line, "\t"))
		}
		_ = columns.Flush() // a Builder takes everything
		for _, note := range part.notes {
			fmt.Fprintf(&out, "  %s\n", safe.Line(note))
		}
	}
	return strings.TrimPrefix(out.String(), "\n")
}

func (s *Summary) markdown() []byte {
	out := fmt.Appendf(nil, "# Benchmark: %s\n\n![Repairs against time](%s)\n", markdownText(s.subject()), ChartFile)
	for _, part := range append(s.sections(), s.grid()) {
		out = fmt.Appendf(out, "\n## %s\n\n", part.title)
		for i, row := range part.table {
			out = fmt.Appendf(out, "| %s |\n", joinCells(row, markdownText, " | "))
			if i == 0 {
				out = fmt.Appendf(out, "|%s\n", strings.Repeat("---|", len(row)))
			}
		}
		if len(part.table) > 0 && len(part.notes) > 0 {
			out = append(out, '\n')
		}
		for _, note := range part.notes {
			out = fmt.Appendf(out, "- %s\n", markdownText(note))
		}
	}
	return out
}

// markup is what Markdown would act on inside a line, at its start, or as a bare link.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~#!@$]|^[-+]|://")

func markdownText(text string) string {
	return markup.ReplaceAllString(strings.TrimSpace(safe.Line(text)), `\$0`)
}

func joinCells(row []string, escape func(string) string, separator string) string {
	cells := slices.Clone(row)
	for i := range cells {
		cells[i] = escape(cells[i])
	}
	return strings.Join(cells, separator)
}

type column struct {
	name  string
	value any
}

func columns(run results.Run) []column {
	var hidden any = ""
	if run.Hidden != nil {
		hidden = run.Hidden.Passed
	}
	var accepted any = ""
	if is, known := run.Accepted(); known {
		accepted = is
	}
	return []column{
		{"suite", run.Suite}, {"task", run.Task}, {"condition", run.Condition}, {"outcome", run.Outcome()},
		{"visible", run.Visible}, {"hidden", hidden}, {"ending", run.Ending}, {"seconds", decimal(run.Seconds, 3)},
		{"steps", run.Steps}, {"tool_calls", run.ToolCalls}, {"attempts", run.Attempts}, {"offered", run.Offered},
		{"invalid", run.Invalid}, {"tested", run.Tested}, {"harmless", run.Harmless}, {"rolled_back", run.RolledBack},
		{"model_calls", run.ModelCalls}, {"discarded", run.Discarded}, {"prompt_tokens", run.PromptTokens}, {"reply_tokens", run.ReplyTokens},
		{"candidates", run.Candidates}, {"difficulty", run.Difficulty}, {"model", run.Settings.Model},
		{"seed", run.Settings.Seed}, {"version", run.Settings.Version}, {"reason", run.Reason()}, {"trace", run.Trace},
		{"accepted", accepted}, {"min_evidence", run.Settings.MinEvidence},
	}
}

func (s *Summary) csv() []byte {
	rows := make([][]string, 1+len(s.Runs))
	for _, c := range columns(results.Run{}) {
		rows[0] = append(rows[0], c.name)
	}
	for i, run := range s.Runs {
		for _, c := range columns(run) {
			rows[1+i] = append(rows[1+i], spreadsheetCell(c.value))
		}
	}
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(rows) // a Buffer takes everything
	return out.Bytes()
}

// spreadsheetCell keeps a spreadsheet from running text as a formula.
func spreadsheetCell(value any) string {
	cell := safe.Line(fmt.Sprint(value))
	if _, number := value.(int); !number && strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}
