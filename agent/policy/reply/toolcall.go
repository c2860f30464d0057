package reply

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchpilot/model"
	"patchpilot/tools/python"
)

// mostStarts bounds the work on a reply that is all braces.
const mostStarts = 64

// callStart is where a call may begin: a JSON object, or a name before its arguments.
var callStart = regexp.MustCompile(`\b(\w+)(\(|[ :\n]*\{)|\{`)

// FindCall returns the first whole call in a text, and the prose before it. Small models
// write calls as text even when their server offers native ones. A call is a JSON object
// with a name and arguments, or one of names followed by a JSON object or by Python's keyword arguments,
// or a function tag.
func FindCall(text string, names []string) (call model.ToolCall, before string, found bool) {
	opening := strings.Index(text, "<function=")
	if opening < 0 {
		return findPlain(text, names)
	}
	if call, before, found = findPlain(text[:opening], names); found {
		return call, before, true
	}
	if call, found = fromTags(text[opening:]); !found {
		return call, "", false
	}
	return call, text[:opening], true
}

func findPlain(text string, names []string) (call model.ToolCall, before string, found bool) {
	for _, at := range callStart.FindAllStringSubmatchIndex(text, mostStarts) {
		from, bracket := at[0], text[at[1]-1:]
		if at[2] >= 0 && slices.Contains(names, text[at[2]:at[3]]) {
			call.Name = text[at[2]:at[3]]
			if call.Args, found = argumentsAt(bracket); found && !gjson.GetBytes(call.Args, "arguments").Exists() {
				return call, text[:from], true
			}
		}
		if object, whole := objectAt(bracket); whole {
			if call, found = fromObject(gjson.ParseBytes(object), names); found {
				return call, text[:at[1]-1], true
			}
		}
	}
	return model.ToolCall{}, "", false
}

func objectAt(text string) (object json.RawMessage, whole bool) {
	if !strings.HasPrefix(text, "{") {
		return nil, false
	}
	err := json.NewDecoder(strings.NewReader(text)).Decode(&object)
	return object, err == nil
}

func first(object gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if value := object.Get(path); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

func fromObject(object gjson.Result, names []string) (model.ToolCall, bool) {
	name := first(object, "function.name", "name", "tool", "action", "function").Str
	args := first(object, "function.arguments", "arguments", "args", "parameters", "action_input")
	// An unknown name is still a call if it has arguments: the refusal teaches the model the tools.
	if name == "" || !args.Exists() && !slices.Contains(names, name) {
		return model.ToolCall{}, false
	}
	if args.Type == gjson.String && gjson.Valid(args.Str) {
		args = gjson.Parse(args.Str)
	}
	return model.ToolCall{Name: name, Args: json.RawMessage(args.Raw)}, true
}

// argumentsAt reads {...}, ({...}) or (name=value, ...).
func argumentsAt(text string) (json.RawMessage, bool) {
	if object, whole := objectAt(strings.TrimPrefix(text, "(")); whole || !strings.HasPrefix(text, "(") {
		return object, whole
	}
	tokens := python.ParseOutline("", text).Root.Body[0].Tokens
	var out strings.Builder
	depth := 0
	for i, token := range tokens {
		depth += python.Nesting(token)
		switch {
		case i == 0:
			out.WriteString("{")
		case depth == 0:
			object := strings.TrimSuffix(out.String(), ",") + "}"
			return json.RawMessage(object), json.Valid([]byte(object))
		case token == "=":
			out.WriteString(":")
		case i+1 < len(tokens) && tokens[i+1] == "=":
			out.WriteString(`"` + token + `"`)
		case len(token) > 1 && token[0] == '\'':
			out.WriteString(`"` + strings.NewReplacer(`\'`, `'`, `\"`, `\"`, `\\`, `\\`, `"`, `\"`).Replace(token[1:len(token)-1]) + `"`)
		default:
			out.WriteString(token)
		}
	}
	return nil, false
}
