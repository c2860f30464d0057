package plain

import (
	"fmt"
	"io"
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/safe"
)

// Sandboxed prints the tests that the sandbox kept from judging a patch, each with its cure.
func Sandboxed(w io.Writer, tests *domain.Tests) {
	denied := slices.DeleteFunc(tests.Failing(), func(test domain.Test) bool { return test.Cause != domain.Sandboxed })
	for _, line := range append(stillFailing(&domain.Tests{Results: denied}), tests.SandboxSkips()...) {
		fmt.Fprintf(w, "  %s\n", safe.Line(line))
	}
}
