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

// replySlack is room in a reply for a diagnosis, and for more code than was there.
const replySlack = 400

const repairRules = `You fix bugs in Python code. The tests are right; the code under test is wrong.
Say in one sentence what the bug is. Then give the corrected code in one python code fence.
- Write each function that you change in full. Never shorten it with "..." or a comment.
- Leave out docstrings, tests, examples and functions that you do not change.
- Change as little as you can, but fix every input, not only the tests' inputs.
- Put any new import or helper in the same fence, and "# file: PATH" above each file's code.`

// Repair is a request for corrected code, with the means to read the answer.
type Repair struct {
	Request model.Request
	Task    reply.Task
	Subject string // as in "Cart.total"
	Fresh   bool   // no earlier attempt showed these suspects
}

// HasSuspects reports whether there is any code to ask about.
func (s *Builder) HasSuspects() bool { return len(s.suspects()) > 0 }

// Repair returns the prompt for an attempt, counted from 0, in a builder that has suspects. A
// complaint says what was wrong with the previous reply.
func (s *Builder) Repair(attempt int, complaint error) Repair {
	pages := s.pages()
	number, fresh := schedule(attempt, len(pages))
	suspects := pages[number]
	related := s.related(suspects)
	subject := names(suspects, "", ", ")

	ask := fmt.Sprintf("The bug is probably in %s. Say what it is, then write the corrected code.", names(suspects, "`", " or "))
	if suspects[0].part() {
		ask = "Say what the bug is, then write only those lines, corrected, and not the whole function."
	}
	if complaint != nil {
		ask = fmt.Sprintf("Your last reply was of no use: %s.\n%s", clip(complaint.Error(), s.share(2)), ask)
	}
	question := paragraphs(s.evidence(suspects, related), s.guidance(), ask)
	return Repair{
		Request: model.Request{
			Messages:  []model.Message{{Role: model.System, Text: repairRules}, {Role: model.User, Text: question}},
			MaxTokens: model.Tokens(listing(suspects)+listing(related)) + replySlack,
		},
		Task: s.task(suspects, related), Subject: subject, Fresh: fresh,
	}
}

// schedule picks the page for an attempt: 0, 0, 1, 0, 1, 2, and so on, so that likelier suspects get more samples.
func schedule(attempt, pages int) (page int, fresh bool) {
	for sweep := 1; ; sweep++ {
		if length := min(sweep, pages); attempt >= length {
			attempt -= length
			continue
		}
		return attempt, attempt == sweep-1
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
