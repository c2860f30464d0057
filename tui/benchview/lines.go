package benchview

import (
	"fmt"
	"io"

	"patchpilot/benchmarks/results"
	"patchpilot/tools/domain"
	"patchpilot/tools/safe"
)

// Lines returns a watcher that keeps the board and prints a line for each run as it finishes.
func Lines(out io.Writer, board *Board) func(results.Update) {
	earlier := 0
	return func(update results.Update) {
		board.Update(update)
		finished, total := board.Progress()
		if update.Earlier {
			earlier++
		}
		if earlier > 0 && (!update.Earlier || finished == total) {
			fmt.Fprintf(out, "Keeping %s from before.\n", domain.Count(earlier, "result"))
			earlier = 0
		}
		run := update.Run
		if run == nil || update.Earlier {
			return
		}
		line := fmt.Sprintf("[%*d/%d] %-8s %7.2fs  %-8s  %s", len(fmt.Sprint(total)), finished, total, run.Outcome(), run.Seconds, run.Condition, run.Task)
		if run.Outcome() != results.Repaired {
			line += ": " + run.Reason()
		}
		fmt.Fprintln(out, safe.Line(line))
	}
}
