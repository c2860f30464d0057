package model

import (
	"bytes"
	"cmp"
	"net/http"

	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"
)

// readEvents passes on the chunks of a stream of server-sent events.
func readEvents(response *http.Response, receive func(chunk) error) error {
	events, calls := ssestream.NewDecoder(response), &partialCalls{}
	for events.Next() {
		data := bytes.TrimSpace(events.Event().Data)
		if string(data) == "[DONE]" {
			return receive(chunk{done: true, calls: calls.take()})
		}
		if !gjson.ValidBytes(data) {
			return errDropped
		}
		event := gjson.ParseBytes(data)
		if event.Get("error").Type != gjson.Null {
			return refusalOf(http.StatusInternalServerError, data)
		}
		delta, ending := event.Get("choices.0.delta"), event.Get("choices.0.finish_reason").Str
		calls.add(delta.Get("tool_calls").Array())
		text, thinking := contentOf(delta.Get("content"))
		piece := chunk{
			text: text, thinking: cmp.Or(thinking, delta.Get("reasoning_content").Str, delta.Get("reasoning").Str),
			done: ending != "", cutOff: ending == "length" || ending == "content_filter",
			promptTokens: int(event.Get("usage.prompt_tokens").Int()), replyTokens: int(event.Get("usage.completion_tokens").Int()),
		}
		if piece.done {
			piece.calls = calls.take()
		}
		if err := receive(piece); err != nil {
			return err
		}
	}
	return events.Err()
}

// contentOf reads a string, or Mistral's array of parts.
func contentOf(content gjson.Result) (text, thinking string) {
	if !content.IsArray() {
		return content.Str, ""
	}
	for _, part := range content.Array() {
		thought, _ := contentOf(part.Get("thinking"))
		text, thinking = text+part.Get("text").Str, thinking+thought
	}
	return text, thinking
}

// partialCalls joins tool calls, which arrive in fragments, by their index.
type partialCalls struct {
	calls []ToolCall
	open  map[int64]int // into calls, by index
}

func (p *partialCalls) add(fragments []gjson.Result) {
	if p.open == nil {
		p.open = map[int64]int{}
	}
	for _, fragment := range fragments {
		index, name := fragment.Get("index").Int(), fragment.Get("function.name").Str
		// Gemini gives every call the same index, so a name after whole arguments starts the next.
		if at, known := p.open[index]; !known || name != "" && gjson.ValidBytes(p.calls[at].Args) {
			p.open[index], p.calls = len(p.calls), append(p.calls, ToolCall{})
		}
		call := &p.calls[p.open[index]]
		call.Name += name
		call.Args = append(call.Args, fragment.Get("function.arguments").String()...)
	}
}

func (p *partialCalls) take() (calls []ToolCall) {
	for _, call := range p.calls {
		// Arguments that are not JSON become a JSON string, which can be logged, and refused by a tool.
		if len(call.Args) > 0 && !gjson.ValidBytes(call.Args) {
			call.Args = gjson.AppendJSONString(nil, string(call.Args))
		}
		calls = append(calls, call)
	}
	*p = partialCalls{}
	return calls
}
