package model_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"patchpilot/model"
	"patchpilot/model/modeltest"
)

var question = model.Request{Messages: []model.Message{{Role: model.User, Text: "Fix it."}}, MaxTokens: 50}

// connector returns a checked client of a new server.
type connector func(config model.Config, turns ...modeltest.Turn) (model.Client, *modeltest.Server)

func connect(t *testing.T, config model.Config) model.Client {
	t.Helper()
	config.Backoff = cmp.Or(config.Backoff, time.Millisecond)
	client, err := model.Connect(config)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func checked(t *testing.T, config model.Config) model.Client {
	t.Helper()
	client := connect(t, config)
	if err := client.Check(t.Context()); err != nil {
		t.Fatal(err)
	}
	return client
}

func inBothProtocols(t *testing.T, test func(*testing.T, connector)) {
	for _, protocol := range []string{"ollama", "openai"} {
		t.Run(protocol, func(t *testing.T) {
			test(t, func(config model.Config, turns ...modeltest.Turn) (model.Client, *modeltest.Server) {
				server := modeltest.New(t, turns...)
				if t.Setenv("OLLAMA_HOST", server.URL); protocol == "openai" {
					config.URL = server.URL
				}
				return checked(t, config), server
			})
		})
	}
}

func TestAReplyIsStreamedAndCounted(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, open connector) {
		client, _ := open(model.Config{}, modeltest.Say("one two three")...)
		var seen []string
		reply, err := client.Chat(t.Context(), question, func(soFar string) { seen = append(seen, soFar) })
		if err != nil || reply.Text != "one two three" || reply.CutOff || reply.PromptTokens != modeltest.PromptTokens || reply.ReplyTokens != 3 {
			t.Errorf("got %+v, %v", reply, err)
		}
		if !slices.Equal(seen, []string{"one ", "one two ", "one two three"}) {
			t.Errorf("saw %q", seen)
		}
	})
}

func TestGenerationStopsOnceTheReplyIsComplete(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, open connector) {
		client, _ := open(model.Config{}, modeltest.Turn{Text: "one two three", Hang: true})
		request := question
		request.Complete = func(soFar string) bool { return strings.Contains(soFar, "two") }
		reply, err := client.Chat(t.Context(), request, nil)
		if err != nil || reply.Text != "one two " || reply.CutOff || reply.ReplyTokens != 2 || reply.PromptTokens == 0 {
			t.Errorf("got %+v, %v", reply, err)
		}
	})
}

func TestABegunReplyIsJoinedOnlyToATextThatGoesOnFromIt(t *testing.T) {
	const begun, whole = "```python\ndef f():\n", "```python\ndef f():\n    pass\n```"
	inBothProtocols(t, func(t *testing.T, open connector) {
		for said, want := range map[string]string{"    pass\n```": whole, whole: whole, "Use `pass`:\n" + whole: "Use `pass`:\n" + whole} {
			client, server := open(model.Config{}, modeltest.Say(said)...)
			request := question
			request.Begun = begun
			if reply, err := client.Chat(t.Context(), request, nil); err != nil || reply.Text != want || !strings.HasSuffix(server.Requests()[0].Prompt, begun) {
				t.Errorf("after %q: got %+v, %v", said, reply, err)
			}
		}
	})
}

func TestAServerThatRefusesABegunReplyIsNotSentAnother(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, open connector) {
		client, server := open(model.Config{}, modeltest.Turn{Status: 400, Error: "the last message must be the user's"}, modeltest.Turn{Text: "afresh"})
		request := question
		request.Begun = "```diff\n"
		for range 2 {
			if reply, err := client.Chat(t.Context(), request, nil); err != nil || reply.Text != "afresh" {
				t.Errorf("got %+v, %v", reply, err)
			}
		}
		if sent := server.Requests(); len(sent) != 3 || sent[2].Prompt != "Fix it." {
			t.Errorf("sent %+v", sent)
		}
	})
}

func TestAReplyThatRepeatsItselfIsStopped(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, open connector) {
		client, server := open(model.Config{}, modeltest.Turn{Text: strings.Repeat("total = total + price\n", 500), Hang: true})
		reply, err := client.Chat(t.Context(), question, nil)
		if err != nil || !reply.CutOff || len(reply.Text) > 300 || len(server.Requests()) != 1 {
			t.Errorf("got %+v, %v", reply, err)
		}
	})
}

func TestNativeToolCalls(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, open connector) {
		client, server := open(model.Config{}, modeltest.Turn{Tool: "read_file", Args: `{"path":"a.py"}`})
		request := question
		request.Tools = []model.Tool{{Name: "read_file", Schema: json.RawMessage(`{"type":"object","properties":{"path":{"type":["null","string"]}}}`)}}
		reply, err := client.Chat(t.Context(), request, nil)
		if err != nil || len(reply.ToolCalls) != 1 || reply.ToolCalls[0].Name != "read_file" || string(reply.ToolCalls[0].Args) != `{"path":"a.py"}` {
			t.Errorf("got %+v, %v", reply, err)
		}
		if server.Requests()[0].Body["tools"] == nil {
			t.Error("the tools were not offered")
		}
	})
}

func TestFaultsThatPassAreRetried(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, open connector) {
		for _, fault := range []modeltest.Turn{
			{Status: http.StatusTooManyRequests}, {Status: http.StatusServiceUnavailable}, {Status: http.StatusInternalServerError},
			{Text: "half a", Drop: true}, {Drop: true}, {Text: "half a", Error: "the runner died"},
		} {
			client, server := open(model.Config{}, fault, fault, modeltest.Turn{Text: "whole"})
			if reply, err := client.Chat(t.Context(), question, nil); err != nil || reply.Text != "whole" || len(server.Requests()) != 3 {
				t.Errorf("after %+v: got %+v, %v", fault, reply, err)
			}
		}
	})
}

func TestFaultsThatLastEndInOneClearLine(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, open connector) {
		for _, c := range []struct {
			turn     modeltest.Turn
			requests int
			says     string
			is       error
		}{
			{modeltest.Turn{Status: 503, Error: "busy\nnow"}, 5, "503 Service Unavailable: busy now", nil},
			{modeltest.Turn{Text: "half a", Drop: true}, 5, "stopped before its end", nil},
			{modeltest.Turn{Status: 400, Error: "the input length exceeds the context length"}, 1, "larger context window", model.ErrTooLong},
			{modeltest.Turn{Status: 404, Error: "model 'x' not found"}, 1, "has no model " + modeltest.Name, model.ErrMissing},
			{modeltest.Turn{Status: 401, Error: "bad key"}, 1, "check the API key", nil},
			{modeltest.Turn{Status: 400, Error: strings.Repeat("é", 9000)}, 1, "400 Bad Request", nil},
		} {
			client, server := open(model.Config{}, c.turn)
			reply, err := client.Chat(t.Context(), question, nil)
			if err == nil || !strings.Contains(err.Error(), c.says) || len(err.Error()) > 500 || c.is != nil && !errors.Is(err, c.is) {
				t.Errorf("want %q, got %v", c.says, err)
			}
			if len(server.Requests()) != c.requests || !reply.CutOff {
				t.Errorf("%s: %d requests gave %+v", c.says, len(server.Requests()), reply)
			}
		}
	})
}

func TestAnOverfullPromptIsNeverSent(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, open connector) {
		client, server := open(model.Config{Window: 100})
		_, err := client.Chat(t.Context(), model.Request{Messages: []model.Message{{Text: strings.Repeat("word ", 100)}}}, nil)
		if !errors.Is(err, model.ErrTooLong) || len(server.Requests()) > 0 {
			t.Errorf("got %v after %d requests", err, len(server.Requests()))
		}
	})
}

func TestRepliesThatAreNotWholeAreMarked(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, open connector) {
		for _, turn := range []modeltest.Turn{
			{Text: "```python\n" + strings.Repeat("total += price\n", 20), CutOff: true},
			{Text: strings.Repeat("0 ", 31), Drop: true},
			{Text: strings.Repeat(strings.Repeat("x", 9999)+" ", 30), Hang: true},
		} {
			client, server := open(model.Config{}, turn)
			if reply, err := client.Chat(t.Context(), question, nil); err != nil || !reply.CutOff || len(server.Requests()) != 1 {
				t.Errorf("%.20q: cut off %v, %v", turn.Text, reply.CutOff, err)
			}
		}
	})
}

func TestThinkingIsSetApartAndGivenRoom(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, open connector) {
		request := question
		request.Complete = func(soFar string) bool { return strings.Contains(soFar, "draft") }
		for _, turns := range [][]modeltest.Turn{
			{{Thinking: "a draft", Text: "answer"}},
			{{Text: "<think>\na draft\n</think>\n\nanswer"}},
			{{Thinking: "on and on", CutOff: true}, {Thinking: "a draft", Text: "answer"}},
		} {
			client, server := open(model.Config{}, turns...)
			if reply, err := client.Chat(t.Context(), request, nil); err != nil || reply.Text != "answer" || reply.Thinking != "a draft" {
				t.Errorf("got %+v, %v", reply, err)
			}
			if last, _ := json.Marshal(server.Requests()[len(turns)-1].Body); strings.Contains(string(last), ":4146") != (len(turns) == 2) {
				t.Errorf("the limit on tokens is wrong in %s", last)
			}
		}
	})
}

func TestSilenceIsWaitedForOnlySoLong(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, open connector) {
		client, _ := open(model.Config{Patience: 20 * time.Millisecond}, modeltest.Turn{Hang: true})
		if _, err := client.Chat(t.Context(), question, nil); err == nil || !strings.Contains(err.Error(), "sent nothing for 20ms") {
			t.Errorf("got %v", err)
		}
	})
}

func TestEveryWaitCanBeInterrupted(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, open connector) {
		for _, turn := range []modeltest.Turn{{Hang: true}, {Text: "half a", Hang: true}, {Status: http.StatusTooManyRequests}} {
			client, server := open(model.Config{Backoff: time.Hour}, turn)
			ctx, cancel := context.WithCancel(t.Context())
			go func() {
				for len(server.Requests()) == 0 && ctx.Err() == nil {
					time.Sleep(time.Millisecond)
				}
				cancel()
			}()
			if _, err := client.Chat(ctx, question, nil); !errors.Is(err, context.Canceled) {
				t.Errorf("%+v: got %v", turn, err)
			}
		}
	})
}
