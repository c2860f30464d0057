package reply

import (
	"encoding/json"
	"regexp"
	"strings"

	"patchpilot/model"
)

var (
	functionTag  = regexp.MustCompile(`(?s)^<function=(\w+)>(.*?)</function>`)
	parameterTag = regexp.MustCompile(`(?s)<parameter=(\w+)>\n?(.*?)\n?</parameter>`)
)

// fromTags reads <function=name> around a JSON object, as Llama writes it, or around parameter tags, as Qwen does.
func fromTags(text string) (model.ToolCall, bool) {
	function := functionTag.FindStringSubmatch(text)
	if function == nil {
		return model.ToolCall{}, false
	}
	if object, whole := objectAt(strings.TrimSpace(function[2])); whole {
		return model.ToolCall{Name: function[1], Args: object}, true
	}
	args := map[string]any{}
	for _, parameter := range parameterTag.FindAllStringSubmatch(function[2], -1) {
		// The tags do not say which values are strings.
		var value any = parameter[2]
		if json.Valid([]byte(parameter[2])) {
			value = json.RawMessage(parameter[2])
		}
		args[parameter[1]] = value
	}
	encoded, err := json.Marshal(args)
	return model.ToolCall{Name: function[1], Args: encoded}, err == nil
}
