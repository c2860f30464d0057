// Package prompt writes what a model reads. It does the looking for the model, fits the result to
// the window, and puts what changes least first, so that the server can reuse its work on the
// previous prompt. Start with Builder.Repair.
package prompt

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"patchpilot/agent/event"
	"patchpilot/model"
	"patchpilot/tools/python"
	"patchpilot/tools/source"
)

// usefulWindow caps what the workflow's prompts take of a window: a laptop reads tens of tokens a
// second, and a small model does worse with more to read.
const usefulWindow = 4800

// Builder writes prompts from the run and its code at one moment. It is not safe for concurrent use.
type Builder struct {
	state  *event.State
	code   source.Code
	window int
	file   func(path string) *python.Outline // nil for one that cannot be read
}

// New returns the builder for a model with a window of so many tokens. It reads files, when it needs
// them, under ctx.
func New(ctx context.Context, state *event.State, code source.Code, window int) *Builder {
	files := map[string]*python.Outline{}
	return &Builder{state: state, code: code, window: window, file: func(path string) *python.Outline {
		if _, seen := files[path]; !seen {
			files[path] = nil
			if text, err := code.Text(ctx, path); err == nil {
				files[path] = python.ParseOutline(path, text)
			}
		}
		return files[path]
	}}
}

// Shrink halves the window, after a server has found a prompt too long, and reports whether it could.
func (s *Builder) Shrink() bool {
	const smallest = 1024
	shrunk := *s
	shrunk.window = min(s.window, usefulWindow) / 2
	if shrunk.window < smallest || shrunk.HasSuspects() != s.HasSuspects() {
		return false
	}
	*s = shrunk
	return true
}

// share returns the tokens that one part of a prompt may take, as a percentage of the window.
func (s *Builder) share(percent int) int { return min(s.window, usefulWindow) * percent / 100 }

func (s *Builder) editable(path string) *python.Outline {
	if !strings.HasSuffix(path, ".py") || s.code.Workspace.CanEdit(path) != nil {
		return nil
	}
	return s.file(path)
}

func (s *Builder) goal() string {
	return "Goal: " + clip(cmp.Or(s.state.Goal, "Make the failing tests pass."), s.share(goalShare))
}

// paragraphs joins the parts that are not empty.
func paragraphs(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part = strings.TrimRight(part, "\n"); part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n\n")
}

// titled puts a title above a text, unless there is no text.
func titled(title, text string) string {
	if text == "" {
		return ""
	}
	return title + "\n" + text
}

// fenced uses more backticks than the code holds in a row.
func fenced(language, code string) string {
	if code == "" {
		return ""
	}
	marks := "```"
	for strings.Contains(code, marks) {
		marks += "`"
	}
	return fmt.Sprintf("%s%s\n%s\n%s", marks, language, strings.TrimRight(code, "\n"), marks)
}

// clip cuts a text to about so many tokens, and says so.
func clip(text string, tokens int) string {
	const mark = " [cut]"
	if have := model.Tokens(text); have > tokens {
		return strings.ToValidUTF8(text[:max(0, len(text)*tokens/have-len(mark))], "") + mark
	}
	return text
}

// fitting returns the parts, in order, that fit in so many tokens together.
func fitting(parts []string, tokens int) []string {
	var kept []string
	for _, part := range parts {
		if cost := model.Tokens(part + "\n\n"); cost <= tokens {
			kept, tokens = append(kept, part), tokens-cost
		}
	}
	return kept
}
