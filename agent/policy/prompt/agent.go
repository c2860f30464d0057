package prompt

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"patchpilot/agent/event"
	"patchpilot/agent/policy/reply"
	"patchpilot/model"
	"patchpilot/tools"
)

const agentRules = `You fix a bug in a Python project by calling tools, one in each reply. The tests are right and cannot be changed.
The usual order is locate_fault, then search_repairs or read_file, then apply_patch, then run_tests. Never repeat a call.
Write a call as JSON: {"name": "locate_fault", "arguments": {}}
An edit for apply_patch is {"path": ..., "old": ..., "new": ...}. Instead of that call you may write the whole corrected function in a python code fence.
Tools (? marks an optional argument):`

const hypothesisRules = `You diagnose bugs in Python code. A patch has just failed, so the idea behind it was wrong or incomplete.
Reply with one sentence and no code: a new, different idea of where the bug is and what it is.`

const (
	conversationWindow = 8192
	hypothesisTokens   = 160
)

// Agent returns the conversation in which a model chooses the next tool, and the means to read a
// function that it writes instead. Old turns are dropped where the window needs it.
func (s *Builder) Agent(hypothesis string, complaint error) (model.Request, reply.Task) {
	window := min(s.window, conversationWindow)
	request := model.Request{MaxTokens: window / 5, Tools: nativeTools()}
	// The rules list the tools too, so a small window can do without their schemas.
	if request.PromptTokens() > window/4 {
		request.Tools = nil
	}
	request.Messages = []model.Message{
		{Role: model.System, Text: agentRules + toolList()},
		{Role: model.User, Text: paragraphs(s.goal(), s.failures())},
	}
	closing := paragraphs(s.guidance(), titled("Your current hypothesis:", hypothesis))
	if complaint != nil {
		closing = paragraphs(closing, fmt.Sprintf("Your last reply was of no use: %s.", clip(complaint.Error(), s.share(2))))
	}
	closing = paragraphs(closing, s.standing()+"Call one tool.")

	room := window - request.MaxTokens - request.PromptTokens() - model.Tokens(closing)
	request.Messages = append(request.Messages, s.turns(room)...)
	last := &request.Messages[len(request.Messages)-1]
	last.Text = paragraphs(last.Text, closing)
	return request, s.task(s.codeSeen(), nil)
}

// standing says where the repair is, which a small model loses track of.
func (s *Builder) standing() string {
	switch found := s.state.Search; {
	case s.state.OnTrial() != nil:
		return "A patch is applied and not yet tested. "
	case found != nil && len(found.Survivors) > 0 && len(s.state.Proposals) == 0:
		return fmt.Sprintf("The search has found the candidate %q, which is not yet applied. ", found.Survivors[0].ID)
	case s.state.Location == nil:
		return "The fault is not yet located. "
	}
	return ""
}

// turns replays the newest steps that fit, each as a call and its result.
func (s *Builder) turns(room int) []model.Message {
	longest := room / 2
	var messages []model.Message
	for _, step := range slices.Backward(s.state.Branch()) {
		turn := model.Request{Messages: []model.Message{
			{Role: model.Assistant, Text: clip(fmt.Sprintf(`{"name": %q, "arguments": %s}`, step.Tool, arguments(step)), longest/2)},
			{Role: model.User, Text: s.outcome(step, longest)},
		}}
		if room -= turn.PromptTokens(); room < 0 {
			break
		}
		messages = append(turn.Messages, messages...)
	}
	return messages
}

func arguments(step event.Step) string {
	if len(step.Args) == 0 {
		return "{}"
	}
	return string(step.Args)
}

func (s *Builder) outcome(step event.Step, room int) string {
	text := "Result:\n" + step.Output
	if step.Status != event.OK {
		text = "Error: " + step.Output
	}
	if judged := s.state.Proposal(step.Before.Trial); judged != nil && step.After.Trial == 0 {
		switch judged.Fate {
		case event.WasKept:
			text = "The patch was kept.\n" + text
		case event.WasRolledBack, event.WasRejected:
			text = "The patch was undone. " + judged.Cause + "\n" + text
		}
	}
	return clip(text, room)
}

// codeSeen returns the files that the model has looked at, newest first, and then the suspects.
func (s *Builder) codeSeen() []excerpt {
	var seen []excerpt
	for _, step := range slices.Backward(s.state.Branch()) {
		if file := s.editable(step.Focus.Path); file != nil && len(file.Root.Body) > 0 {
			seen = append(seen, excerpt{file: file, statements: file.Root.Body})
		}
	}
	return append(seen, slices.DeleteFunc(s.suspects(), excerpt.part)...)
}

func nativeTools() []model.Tool {
	var all []model.Tool
	for _, definition := range tools.Definitions() {
		all = append(all, model.Tool(definition))
	}
	return all
}

func toolList() string {
	var out strings.Builder
	for _, definition := range tools.Definitions() {
		var schema jsonschema.Schema
		_ = json.Unmarshal(definition.Schema, &schema) // it was written from this type
		var names []string
		for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
			if !slices.Contains(schema.Required, name) {
				name += "?"
			}
			names = append(names, name)
		}
		fmt.Fprintf(&out, "\n%s(%s): %s", definition.Name, strings.Join(names, ", "), definition.Description)
	}
	return out.String()
}

// Hypothesis asks what else the fault could be, now that a patch has been undone.
func (s *Builder) Hypothesis(undone event.Proposal, earlier []string) model.Request {
	var suspects []excerpt
	if pages := s.pages(); len(pages) > 0 {
		suspects = pages[0]
	}
	room := s.share(guidanceShare)
	question := paragraphs(
		s.evidence(suspects, nil),
		titled("This patch was undone: "+clip(setback(undone), room/2), s.changedLines(undone, room)),
		titled("Ideas that did not work:", strings.Join(fitting(earlier, room), "\n")),
		s.guidance(),
		"What is the bug, then? Answer in one sentence.",
	)
	return model.Request{
		Messages:  []model.Message{{Role: model.System, Text: hypothesisRules}, {Role: model.User, Text: question}},
		MaxTokens: hypothesisTokens,
	}
}
