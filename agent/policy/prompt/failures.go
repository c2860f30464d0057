package prompt

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"patchpilot/model"
	"patchpilot/tools/domain"
)

// failures shows the first failing tests with their source, and a line for each of the next few.
func (s *Builder) failures() string {
	const inFull, inBrief, briefTokens = 2, 4, 50
	room := s.share(failureShare)
	var full, brief []string
	var shown []domain.Place
	for _, test := range s.state.CheckpointTests.Repairable() {
		switch {
		case len(shown) < inFull && !slices.Contains(shown, test.Place): // cases of one test share their source
			shown, full = append(shown, test.Place), append(full, s.failure(test, room*2/3))
		case len(brief) < inBrief:
			brief = append(brief, clip(fmt.Sprintf("Also fails: %s: %s", shortID(test), test.Message), briefTokens))
		}
	}
	return paragraphs(fitting(append(full, brief...), room)...)
}

func shortID(test domain.Test) string {
	_, name, _ := strings.Cut(test.ID, "::")
	return cmp.Or(name, test.ID)
}

func (s *Builder) failure(test domain.Test, room int) string {
	title := clip("Failing test: "+test.ID, room/5)
	result := clip(s.result(test), room/2)
	source := fenced("python", s.testSource(test, room-model.Tokens(title+result)))
	return strings.TrimSuffix(title+"\n"+source, "\n") + "\n" + result
}

// explanationLine leaves out the "?" lines, which point at columns.
var explanationLine = regexp.MustCompile(`^E +([^?\s].*)`)

// result says how a test failed: pytest's own explanation, without its listing of the source.
func (s *Builder) result(test domain.Test) string {
	const mostLines = 8
	var lines []string
	for line := range strings.Lines(test.Detail) {
		if explanation := explanationLine.FindStringSubmatch(line); explanation != nil {
			lines = append(lines, explanation[1])
		}
	}
	if len(lines) > mostLines {
		lines = append(lines[:mostLines], "... (the rest is left out)")
	}
	result := cmp.Or(strings.Join(lines, "\n"), strings.TrimSpace(test.Message+"\n"+test.Detail))
	if n := len(test.Frames); n > 0 && test.Frames[n-1].Path != test.Place.Path {
		return fmt.Sprintf("It stops at %s: %s", s.quote(test.Frames[n-1].Place), result)
	}
	return "It fails with: " + result
}

// testSource returns a test's signature and as much as fits of what leads up to the line that failed.
func (s *Builder) testSource(test domain.Test, room int) string {
	file := s.file(test.Place.Path)
	if file == nil || s.editable(file.Path) != nil { // a doctest is shown with its function
		return ""
	}
	function := file.At(test.Place.Line)
	if function == nil || !function.IsFunction() {
		return ""
	}
	last := function.Last()
	for _, frame := range test.Frames {
		if frame.Path == file.Path && function.HeadEnd() < frame.Line && frame.Line <= function.Last() && file.At(frame.Line) != nil {
			last = file.At(frame.Line).Last()
			break
		}
	}
	signature, first := file.Text(function.Line(), function.HeadEnd()), function.HeadEnd()+1
	for first < last && model.Tokens(signature+file.Text(first, last)) > room {
		first++
	}
	return clip(signature+file.Text(first, last), room)
}
