package prompt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"patchpilot/agent/policy/reply"
	"patchpilot/model"
	"patchpilot/tools/domain"
)

// The percentages of the window that each part may take. The reply, which repeats the suspects,
// has the rest.
const (
	goalShare     = 4
	failureShare  = 13
	relatedShare  = 9
	suspectShare  = 22
	changeShare   = 6
	valuesShare   = 4
	guidanceShare = 9
)

const (
	replySlack = 300 // tokens for a diagnosis, and for more code than was there
	diffTokens = 200
)

const repairRules = `You fix bugs in Python code. The tests are right; the code under test is wrong.
Change as little as you can, but fix every input, not only the tests' inputs.
Answer with one code fence. Never shorten code with "..." or a comment.`

// Repair is a request for corrected code, with the means to read the answer.
type Repair struct {
	Request model.Request
	Task    reply.Task
	Subject string // as in "Cart.total"
	Fresh   bool   // no earlier attempt asked in this way about these suspects
}

// HasSuspects reports whether there is any code to ask about.
func (s *Builder) HasSuspects() bool { return len(s.suspects()) > 0 }

// Repair returns the prompt for an attempt, counted from 0, in a builder that has suspects. A
// complaint says what was wrong with the previous reply.
func (s *Builder) Repair(attempt int, complaint error) Repair {
	// A diff costs a quarter of the tokens of a function, but a small model cannot write new logic as one.
	turn, asDiff := attempt/2, attempt%2 == 1
	pages := s.pages()
	number, fresh := schedule(turn, len(pages))
	suspects := pages[number]
	related := s.related(suspects)

	// A model that does not name the bug first mostly copies the code.
	request := model.Request{Begun: "```python\n# The bug, in one line:", MaxTokens: model.Tokens(listing(suspects)) + replySlack}
	where := fmt.Sprintf("The bug is probably in %s. ", names(suspects, "`", " or "))
	ask := where + "Write the faulty function again in full, corrected, without its docstring. Leave out the others."
	switch {
	case asDiff:
		request, ask = model.Request{Begun: "```diff\n-", MaxTokens: diffTokens}, where+"Write the fix as a diff of only the statements that change."
	case suspects[0].part():
		ask = "Write only those lines, corrected, and not the whole function."
	}
	if complaint != nil {
		ask = fmt.Sprintf("Your last reply was of no use: %s.\n%s", clip(complaint.Error(), s.share(2)), ask)
	}
	request.Messages = []model.Message{
		{Role: model.System, Text: repairRules},
		{Role: model.User, Text: paragraphs(s.evidence(suspects, related), s.guidance(), s.remainingFailure(attempt), ask)},
	}
	task := s.task(suspects, related)
	task.Begun = request.Begun
	return Repair{Request: request, Task: task, Subject: names(suspects, "", ", "), Fresh: fresh}
}

// remainingFailure names, in turn, the tests that the best patch so far leaves failing. Each may have a
// cause of its own, and the search joins the answers.
func (s *Builder) remainingFailure(attempt int) string {
	failing := s.state.CheckpointTests.Repairable()
	if attempt == 0 || len(failing) < 2 {
		return ""
	}
	if found := s.state.Search; found != nil && len(found.Survivors) > 0 && !found.Survivors[0].Complete {
		failing = slices.DeleteFunc(failing, func(test domain.Test) bool { return slices.Contains(found.Survivors[0].Fixes, test.ID) })
	}
	if len(failing) == 0 {
		return ""
	}
	test := failing[attempt/2%len(failing)]
	return clip(fmt.Sprintf("Above all, mend %s: %s", shortID(test), test.Message), s.share(2))
}

// schedule picks the page for a turn: 0, 0, 1, 0, 1, 2, and so on, so that likelier suspects get more samples.
func schedule(turn, pages int) (page int, fresh bool) {
	for sweep := 1; ; sweep++ {
		if length := min(sweep, pages); turn >= length {
			turn -= length
			continue
		}
		return turn, turn == sweep-1
	}
}

// evidence is what is known of the bug, whatever is then asked.
func (s *Builder) evidence(suspects, related []excerpt) string {
	title := "Suspect code:"
	if len(suspects) > 0 && suspects[0].part() {
		function := suspects[0].statements[0].Owner()
		signature := strings.Join(strings.Fields(suspects[0].file.Text(function.Line(), function.HeadEnd())), " ")
		title = fmt.Sprintf("Suspect lines, from inside the long function `%s`", clip(signature, s.share(2)))
	}
	return paragraphs(
		s.goal(), s.failures(), titled("The change that broke the tests. Mend it, and do not undo it:", fenced("diff", s.guiltyChange())),
		titled("Related code, for reference:", fenced("python", listing(related))),
		titled(title, fenced("python", listing(suspects))),
		titled("Values seen in the failing test:", s.values(suspects)),
	)
}

func (s *Builder) guiltyChange() string {
	var hunks []string
	for _, hunk := range s.state.Blame.Suspected() {
		hunks = append(hunks, strings.Join(hunk.Lines(), "\n"))
	}
	return strings.Join(fitting(hunks, s.share(changeShare)), "\n")
}

func names(excerpts []excerpt, quote, separator string) string {
	var all []string
	for _, e := range excerpts {
		all = append(all, quote+e.name()+quote)
	}
	return strings.Join(slices.Compact(all), separator)
}

func (s *Builder) values(suspects []excerpt) string {
	if s.state.Location == nil {
		return ""
	}
	const mostLines, longestValue = 3, 25
	var lines []string
	for _, line := range s.state.Location.Lines {
		at := slices.IndexFunc(suspects, func(e excerpt) bool { return e.holds(line.Place) })
		if at < 0 || len(line.Values) == 0 || len(lines) == mostLines {
			continue
		}
		var values []string
		for _, value := range line.Values {
			values = append(values, value.Name+"="+clip(value.Repr, longestValue))
		}
		code := clip(strings.TrimSpace(suspects[at].file.Text(line.Line, line.Line)), longestValue)
		lines = append(lines, fmt.Sprintf("- at `%s`: %s", code, strings.Join(values, ", ")))
	}
	return strings.Join(fitting(lines, s.share(valuesShare)), "\n")
}

var missingName = regexp.MustCompile(`(?:no attribute|import name|name) '(\w+)'`)

func (s *Builder) task(suspects, related []excerpt) reply.Task {
	const headline = 100 // tokens; the name comes early in a message
	task := reply.Task{Suspects: targets(suspects), Related: targets(related), Paths: s.code.Files(), Open: s.editable}
	task.Part = len(suspects) > 0 && suspects[0].part()
	for _, test := range s.state.CheckpointTests.Repairable() {
		if missing := missingName.FindStringSubmatch(clip(test.Message, headline)); missing != nil {
			task.Missing = append(task.Missing, missing[1])
		}
	}
	return task
}

func targets(excerpts []excerpt) []reply.Target {
	var all []reply.Target
	for _, e := range excerpts {
		target := reply.Target{Path: e.file.Path}
		if !e.headOnly {
			target.First, target.Last = e.first(), e.last()
		}
		all = append(all, target)
	}
	return all
}

// quote returns the code on a line, for a model that is shown no line numbers.
func (s *Builder) quote(place domain.Place) string {
	const longest = 40
	if file := s.file(place.Path); file != nil {
		return fmt.Sprintf("`%s` in %s", clip(strings.TrimSpace(file.Text(place.Line, place.Line)), longest), place.Path)
	}
	return place.String()
}
