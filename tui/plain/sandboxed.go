package plain

import (
	"fmt"
	"io"
	"slices"

	"patchpilot/tools/report"
	"patchpilot/tools/safe"
)

// Sandboxed prints the tests that the sandbox kept from judging a patch, each with its cure.
func Sandboxed(w io.Writer, tests *report.Tests) {
	denied := slices.DeleteFunc(tests.Failing(), func(test report.Test) bool { return test.Cause != report.Sandboxed })
	for _, line := range append(stillFailing(&report.Tests{Results: denied}), tests.SandboxSkips()...) {
		fmt.Fprintf(w, "  %s\n", safe.Line(line))
	}
}
