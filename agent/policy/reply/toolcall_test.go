package reply_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"patchpilot/agent/policy/reply"
	_ "patchpilot/tools/testkit/seeded"
)

var names = []string{"read_file", "run_tests"}

func decoded(raw []byte) map[string]any {
	args := map[string]any{}
	_ = json.Unmarshal(raw, &args) // no arguments read as none
	return args
}

func TestCallsAreFoundInEveryUsualSpelling(t *testing.T) {
	for _, text := range []string{
		`{"name": "read_file", "arguments": {"path": "a.py", "start": 3}}`,
		"I will look {first}.\n```json\n{\n \"tool\": \"read_file\",\n \"args\": {\"path\": \"a.py\", \"start\": 3}\n}\n```",
		"<tool_call>\n" + `{"name": "read_file", "parameters": {"path": "a.py", "start": 3}}` + "\n</tool_call>",
		`[{"function": {"name": "read_file", "arguments": "{\"path\": \"a.py\", \"start\": 3}"}}]`,
		"<tool_call>\n<function=read_file>\n<parameter=path>\na.py\n</parameter>\n<parameter=start>\n3\n</parameter>\n</function>",
		`<function=read_file>{"path": "a.py", "start": 3}</function>`,
		`read_file {"path": "a.py", "start": 3}`,
		`read_file({"path": "a.py", "start": 3})`,
		`Next, read_file: {"name": "read_file", "arguments": {"path": "a.py", "start": 3}}`,
		"```python\nread_file(path='a.py',\n  start=3,)\n```\nrun_tests()",
	} {
		call, _, found := reply.FindCall(text, names)
		if want := (map[string]any{"path": "a.py", "start": 3.0}); !found || call.Name != "read_file" || !reflect.DeepEqual(decoded(call.Args), want) {
			t.Errorf("%s\ngave %s %s", text, call.Name, call.Args)
		}
	}
}

func TestWhatCountsAsACall(t *testing.T) {
	for text, want := range map[string]string{
		`{"name": "run_tests"}`: "run_tests",
		`run_tests()`:           "run_tests",
		`{"name": "shell", "arguments": {"cmd": "ls"}}`: "shell",
		`the user is {"name": "Ann"}`:                   "",
		`I would use read_file next.`:                   "",
		`total(prices=[1])`:                             "",
		`read_file(the first one)`:                      "",
	} {
		if call, _, _ := reply.FindCall(text, names); call.Name != want {
			t.Errorf("%s gave %q, want %q", text, call.Name, want)
		}
	}
}

func TestAnyArgumentsSurviveAndNoPrefixIsACall(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		args := map[string]any{"path": rapid.String().Draw(t, "path")}
		encoded, _ := json.Marshal(args)
		written := `{"name": "read_file", "arguments": ` + string(encoded) + "}"
		prose := rapid.StringMatching(`[a-z {}(.'\n]{0,20}`).Draw(t, "prose") + "\n"
		if call, before, found := reply.FindCall(prose+written+" done", names); !found || before != prose || !reflect.DeepEqual(decoded(call.Args), args) {
			t.Errorf("got %s after %q", call.Args, before)
		}
		cut := written[:rapid.IntRange(0, len(written)-1).Draw(t, "cut")]
		if _, _, found := reply.FindCall(cut, names); found && !strings.Contains(args["path"].(string), "(") {
			t.Errorf("%s was taken for a call", cut)
		}
	})
}
