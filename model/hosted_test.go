package model_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/samber/lo"

	"patchpilot/model"
	"patchpilot/model/modeltest"
)

// hosted returns a client of a service that lists no models for its key, and answers each chat in the same way.
func hosted(t *testing.T, status int, body string) (client model.Client, chats *atomic.Int32) {
	chats = new(atomic.Int32)
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		chats.Add(1)
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
	return checked(t, model.Config{URL: server.URL, Name: "any", APIKey: "a-key"}), chats
}

func stream(deltas ...string) (events string) {
	for _, delta := range deltas {
		events += `data: {"choices":[{"delta":` + delta + "}]}\n\n"
	}
	return events + "data: [DONE]\n\n"
}

func TestContentMayComeInParts(t *testing.T) {
	client, _ := hosted(t, http.StatusOK, stream(
		`{"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]}]}`, `{"content":[{"type":"text","text":"an"}]}`, `{"content":"swer"}`))
	if reply, err := client.Chat(t.Context(), question, nil); err != nil || reply.Text != "answer" || reply.Thinking != "hm" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestCallsWithOneIndexStayApart(t *testing.T) {
	client, _ := hosted(t, http.StatusOK, stream(
		`{"tool_calls":[{"index":0,"function":{"name":"read_file","arguments":"{\"path\":"}}]}`, `{"tool_calls":[{"function":{"arguments":"\"a\"}"}}]}`,
		`{"tool_calls":[{"index":0,"function":{"name":"run_tests","arguments":"{}"}}]}`))
	reply, err := client.Chat(t.Context(), question, nil)
	if got := fmt.Sprintf("%s", reply.ToolCalls); err != nil || got != `[{read_file {"path":"a"}} {run_tests {}}]` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestLastingRefusalsGiveTheirReasonAtOnce(t *testing.T) {
	for want, answer := range map[string]struct {
		status int
		body   string
	}{
		"check the API key": {http.StatusUnauthorized, ""},
		"add credit":        {http.StatusTooManyRequests, `{"error":{"message":"add credit","code":"insufficient_quota"}}`},
		"no such region":    {http.StatusBadRequest, `{"error":{"message":"Provider returned error","metadata":{"raw":"no such region"}}}`},
	} {
		client, chats := hosted(t, answer.status, answer.body)
		if _, err := client.Chat(t.Context(), question, nil); err == nil || !strings.Contains(err.Error(), want) || chats.Load() != 1 {
			t.Errorf("got %v after %d tries, want %q", err, chats.Load(), want)
		}
	}
}

func TestThinkingWithoutTagsIsGivenRoom(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, open connector) {
		for first, tries := range map[string]int{
			"```python\ndef": 2, "Let me think. " + fmt.Sprint(lo.Range(150)): 2, "```python\n" + fmt.Sprint(lo.Range(150)): 1,
		} {
			client, server := open(model.Config{}, modeltest.Turn{Text: first, CutOff: true}, modeltest.Turn{Text: "answer"})
			if _, err := client.Chat(t.Context(), question, nil); err != nil || len(server.Requests()) != tries {
				t.Errorf("%.20q: %d tries, %v", first, len(server.Requests()), err)
			}
		}
	})
}
