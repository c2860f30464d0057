package model

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
)

const (
	// stuckRepeats is a little under the run of one token after which Ollama ends a stream without a word.
	stuckRepeats = 28
	// maxReplyBytes bounds a server that ignores the limit on tokens.
	maxReplyBytes = 256 << 10
)

// errEnough stops a stream whose reply is wanted no further.
var errEnough = errors.New("enough was read")

// chunk is one piece of a stream, in either protocol.
type chunk struct {
	text, thinking            string
	calls                     []ToolCall
	done, cutOff              bool
	promptTokens, replyTokens int
}

// collector builds a Reply from chunks.
type collector struct {
	request Request
	onText  func(string)

	text, thinking strings.Builder
	reply          Reply
	done           bool
	looped         bool
	pieces         int
	last           string
	repeats        int
}

func (c *collector) add(piece chunk) error {
	c.text.WriteString(piece.text)
	c.thinking.WriteString(piece.thinking)
	c.reply.ToolCalls = append(c.reply.ToolCalls, piece.calls...)
	c.reply.PromptTokens = cmp.Or(piece.promptTokens, c.reply.PromptTokens)
	c.reply.ReplyTokens = cmp.Or(piece.replyTokens, c.reply.ReplyTokens)
	c.done, c.reply.CutOff = c.done || piece.done, c.reply.CutOff || piece.cutOff
	if piece.text == "" && piece.thinking == "" {
		return nil
	}
	c.count(piece.text + piece.thinking)

	thinking, answer := c.parts()
	if c.onText != nil {
		c.onText(cmp.Or(answer, thinking))
	}
	switch {
	case isLooping(answer):
		c.looped, c.reply.CutOff = true, true
		return errEnough
	case c.text.Len()+c.thinking.Len() > maxReplyBytes:
		c.reply.CutOff = true
		return errEnough
	case !c.done && c.request.Complete != nil && c.request.Complete(answer):
		return errEnough
	}
	return nil
}

// count relies on servers sending about one token a chunk.
func (c *collector) count(token string) {
	c.pieces++
	if token = strings.TrimSpace(token); token != c.last {
		c.last, c.repeats = token, 0
	}
	c.repeats++
}

// parts sets the answer apart from thinking, which some servers leave in the text between tags.
func (c *collector) parts() (thinking, answer string) {
	text := c.text.String()
	if inside, tagged := strings.CutPrefix(strings.TrimSpace(text), "<think>"); tagged {
		thinking, _, _ = strings.Cut(inside, "</think>")
		_, answer, _ = strings.Cut(text, "</think>")
	} else if thinking, answer, tagged = strings.Cut(text, "\n</think>\n"); !tagged { // the template opened the tag
		return c.thinking.String(), c.joined(text)
	}
	return c.thinking.String() + strings.TrimSpace(thinking), strings.TrimLeft(answer, "\n")
}

var opensFence = regexp.MustCompile("^\\s*```|^(?:[^`]|`[^`]|``[^`])*```\\w")

// joined puts the begun reply before a text that goes on from it. One that opens a fence of its own does not.
func (c *collector) joined(text string) string {
	if c.request.Begun == "" || text == "" || strings.HasPrefix(text, c.request.Begun) || opensFence.MatchString(text) {
		return text
	}
	return c.request.Begun + text
}

// isLooping reports whether a text ends in one passage said again and again.
func isLooping(text string) bool {
	const leastCopies, leastBytes, longest = 3, 240, 600
	for period := 1; period <= longest; period++ {
		span := max(leastCopies*period, leastBytes+period)
		if span <= len(text) && text[len(text)-span:len(text)-period] == text[len(text)-span+period:] {
			return true
		}
	}
	return false
}

// finish returns the reply, given how its stream ended.
func (c *collector) finish(err error) (Reply, error) {
	c.reply.Thinking, c.reply.Text = c.parts()
	c.reply.ReplyTokens = cmp.Or(c.reply.ReplyTokens, c.pieces)
	switch {
	case errors.Is(err, errEnough), c.done:
	case err == nil && c.repeats >= stuckRepeats:
		c.reply.CutOff = true
	default:
		c.reply.CutOff = true
		return c.reply, cmp.Or(err, errDropped)
	}
	c.reply.PromptTokens = cmp.Or(c.reply.PromptTokens, c.request.PromptTokens())
	return c.reply, nil
}

// crowdedOut reports whether thinking seems to have used up the tokens of a finished reply. Gemini
// hides its thinking, so the text is far short of the limit; Qwen3 may write it as plain prose.
func (c *collector) crowdedOut() bool {
	if !c.reply.CutOff || c.looped || c.reply.Thinking != "" {
		return c.reply.CutOff && !c.looped
	}
	const preamble = 400 // bytes before which an answer has begun its code or its call
	text := c.reply.Text
	isProse := len(text) >= preamble && !strings.Contains(text[:preamble], "```") && !strings.HasPrefix(text, "{")
	return c.done && (isProse || Tokens(text) < c.request.MaxTokens/2)
}
