package domain

import "fmt"

// SandboxSkips says which tests were skipped for want of something that the sandbox denied: one
// line for each cause.
func (t *Tests) SandboxSkips() (lines []string) {
	var causes []string
	ids := map[string][]string{}
	for _, test := range t.where(func(test Test) bool { return test.Outcome == Skipped && test.Cause == Sandboxed }) {
		if ids[test.Message] == nil {
			causes = append(causes, test.Message)
		}
		ids[test.Message] = append(ids[test.Message], test.ID)
	}
	for _, cause := range causes {
		lines = append(lines, fmt.Sprintf("skipped in the sandbox, so untested: %s: %s", Few(ids[cause]), cause))
	}
	return lines
}
