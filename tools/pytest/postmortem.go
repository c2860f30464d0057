package pytest

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/workspace"
)

// StartupID is the id of the one failure of a suite that ended before any file was collected.
const StartupID = "(pytest start-up)"

const maxOutputShown = 3000

var (
	// Python's `File "f", line 3, in g`, faulthandler's `File "f", line 3 in g` and pytest's `f:3: in g`.
	stackLine  = regexp.MustCompile(`(?m)(?:^[E ]*File "|^)([^"\n]+?)(?:", line |:)(\d+)(?:[,:]? in (\S+)|$)`)
	stackStart = regexp.MustCompile(`(?m)(?:Stack|Current thread .*|Traceback) \(most recent call (first|last)\):$|^Error while loading plugin .*`)
	fatalError = regexp.MustCompile(`Fatal Python error: (.*)`)
)

// casualty returns the failure of the test, or of the file, during which the process ended.
func (s *session) casualty(tree *workspace.Tree) result {
	test := result{Test: domain.Test{ID: StartupID, Cause: domain.Collection}}
	if len(s.running) > 0 {
		test = s.running[0]
	}
	test.Outcome, test.Requests = domain.Failed, s.requests
	output := s.output.String()
	if s.abandoned != nil {
		test.Message, test.Detail, test.Frames = s.abandoned.Message, s.abandoned.Detail, s.abandoned.Frames
		test.Cause, test.Provisional = cmp.Or(test.Cause, domain.Hang), s.abandoned.Provisional
		return test
	}
	test.Frames = lastStack(output, tree.Root)
	switch fatal := fatalError.FindStringSubmatch(output); {
	case s.stuck:
		test.Cause, test.Message = cmp.Or(test.Cause, domain.Hang), "hangs: the interpreter stopped answering"
	case fatal != nil:
		test.Message = "the interpreter crashed: " + fatal[1]
	case test.ID == StartupID:
		test.Message = cmp.Or(complaint(output), "pytest ended without a word ("+s.exit.String()+")")
		test.Detail = strings.ToValidUTF8(output[max(0, len(output)-maxOutputShown):], "")
	case s.finish != nil:
		test.Message, test.Frames = "pytest was told to stop before this had finished", nil
	default:
		test.Message, test.Frames = "the interpreter ended before this had finished ("+s.exit.String()+")", nil
	}
	test.Cause, test.Detail = cmp.Or(test.Cause, domain.Crash), cmp.Or(test.Detail, test.Message)
	return test
}

// lastStack returns the project's frames, outermost first, in the last stack that was printed with
// any. The very last may have been cut off as the process was killed.
func lastStack(output, root string) []domain.Frame {
	for _, start := range slices.Backward(stackStart.FindAllStringIndex(output, -1)) {
		stack, _, _ := strings.Cut(output[start[1]:], "\nThread 0x")
		frames := framesIn(stack, root)
		if strings.HasSuffix(output[:start[1]], "first):") {
			slices.Reverse(frames)
		}
		if frames != nil {
			return frames
		}
		output = output[:start[0]]
	}
	return nil
}

func framesIn(stack, root string) []domain.Frame {
	var frames []domain.Frame
	for _, match := range stackLine.FindAllStringSubmatch(stack, -1) {
		if path := strings.TrimPrefix(match[1], root+"/"); filepath.IsLocal(path) && exists(filepath.Join(root, path)) {
			line, _ := strconv.Atoi(match[2]) // digits only
			frames = append(frames, domain.Frame{Place: domain.Place{Path: path, Line: line}, Function: match[3]})
		}
	}
	return frames
}

var usageError = regexp.MustCompile(`(?m)^(?:\S.*: error: |ERROR: )(.+)$`)

// complaint picks the line of pytest's output that says why it gave up.
func complaint(output string) string {
	for _, match := range usageError.FindAllStringSubmatch(output, -1) {
		if !strings.HasPrefix(match[1], "usage:") {
			return match[1]
		}
	}
	return strings.TrimPrefix(lastLine(output), "E   ")
}
