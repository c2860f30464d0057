package model_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"patchpilot/model"
	"patchpilot/model/modeltest"
)

func ollamaWith(t *testing.T, models ...modeltest.Model) *modeltest.Server {
	server := modeltest.New(t)
	server.Install(models...)
	t.Setenv("OLLAMA_HOST", server.URL)
	return server
}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func TestNoServerIsToldFromNoModel(t *testing.T) {
	gone := serve(t, nil)
	gone.Close()
	website := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") })
	for _, address := range []string{gone.URL, website.URL, serve(t, http.NotFound).URL} {
		t.Setenv("OLLAMA_HOST", address)
		for _, config := range []model.Config{{}, {URL: address}} {
			if err := connect(t, config).Check(t.Context()); !errors.Is(err, model.ErrNoServer) || !strings.Contains(err.Error(), address) {
				t.Errorf("%+v: got %v", config, err)
			}
		}
	}
	server := ollamaWith(t, modeltest.Model{Name: "one"}, modeltest.Model{Name: "two"})
	for _, config := range []model.Config{{Name: "three"}, {Name: "three", URL: server.URL}} {
		if err := connect(t, config).Check(t.Context()); !errors.Is(err, model.ErrMissing) || !strings.Contains(err.Error(), "three") {
			t.Errorf("%+v: got %v", config, err)
		}
	}
}

func TestAMissingModelIsPulledOnlyWhenAsked(t *testing.T) {
	ollamaWith(t)
	client := connect(t, model.Config{})
	for range 2 {
		if err := client.Check(t.Context()); !errors.Is(err, model.ErrMissing) || client.Info().Name != model.Default || !client.Info().Pullable {
			t.Fatalf("got %v for %+v", err, client.Info())
		}
	}
	var done int64
	if err := client.Pull(t.Context(), func(d model.Download) { done = max(done, d.Done) }); err != nil || done != 100 {
		t.Fatalf("got %v after %d bytes", err, done)
	}
	if err := client.Check(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestAPullThatStopsShortIsAnError(t *testing.T) {
	t.Setenv("OLLAMA_HOST", serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, `{"status":"pulling"}`) }).URL)
	if err := connect(t, model.Config{}).Pull(t.Context(), func(model.Download) {}); err == nil || !strings.Contains(err.Error(), "pull again") {
		t.Errorf("got %v", err)
	}
}

func TestTheBestInstalledLocalCoderIsChosen(t *testing.T) {
	unfit := []modeltest.Model{
		{Name: "llama3:8b", Size: 5e9}, {Name: "qwen2.5-coder:7b-base", Size: 5e9}, {Name: "code-embed", Size: 5e9},
		{Name: "qwen3-coder:480b-cloud", Size: 9e9}, {Name: "my-coder", Size: 9e9, RemoteHost: "elsewhere"},
	}
	for want, installed := range map[string][]modeltest.Model{
		model.Default: {{Name: "coder:14b", Size: 9e9}, {Name: model.Default, Size: 4e9}},
		"coder:3b":    {{Name: "coder:1b", Size: 1e9}, {Name: "coder:3b", Size: 2e9}, {Name: "coder:32b", Size: 20e9}},
		"coder:32b":   {{Name: "coder:70b", Size: 40e9}, {Name: "coder:32b", Size: 20e9}},
	} {
		ollamaWith(t, append(installed, unfit...)...)
		if info := checked(t, model.Config{}).Info(); info.Name != want || info.Remote {
			t.Errorf("chose %+v, want %s", info, want)
		}
	}
	ollamaWith(t, unfit...)
	if err := connect(t, model.Config{}).Check(t.Context()); !errors.Is(err, model.ErrMissing) {
		t.Errorf("got %v", err)
	}
}

func TestACloudModelNeedsTheUsersOwnWord(t *testing.T) {
	ollamaWith(t, modeltest.Model{Name: "big:cloud"}, modeltest.Model{Name: "big: Cloud "}, modeltest.Model{Name: "big:8b-CLOUD"},
		modeltest.Model{Name: "alias", RemoteHost: "elsewhere"})
	for _, name := range []string{"big:cloud", "big: Cloud ", "big:8b-CLOUD", "alias"} {
		if !checked(t, model.Config{Name: name}).Info().Remote {
			t.Errorf("%s is not shown as remote", name)
		}
		if err := connect(t, model.Config{Name: name, NoCloud: true}).Check(t.Context()); err == nil || !strings.Contains(err.Error(), "--model") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOllamaIsLoadedOnceAndMayNotTruncate(t *testing.T) {
	server := ollamaWith(t, modeltest.Model{Name: "coder", Window: 2048, Capabilities: []string{"completion"}})
	client := checked(t, model.Config{})
	request := question
	request.Tools = []model.Tool{{Name: "read_file"}}
	loadErr := client.Load(t.Context())
	if _, err := client.Chat(t.Context(), request, nil); errors.Join(loadErr, err) != nil {
		t.Fatal(loadErr, err)
	}
	for _, sent := range []modeltest.Request{server.Loads()[0], server.Requests()[0]} {
		body := sent.Body
		if body["options"].(map[string]any)["num_ctx"] != 2048.0 || body["truncate"] != false || body["shift"] != false || body["think"] != false || body["tools"] != nil {
			t.Errorf("sent %v", body)
		}
	}
}

// Connect does no I/O, so these hosts are never reached.
func TestEndpointsAreDescribedWithoutCredentials(t *testing.T) {
	for address, want := range map[string]model.Info{
		"http://localhost:8080":                          {Endpoint: "http://localhost:8080/v1"},
		"http://[::1]:8080/v1/chat/completions/":         {Endpoint: "http://[::1]:8080/v1"},
		"https://me:secret@llm.invalid/api/v2?key=other": {Endpoint: "https://llm.invalid/api/v2", Remote: true},
	} {
		if got := connect(t, model.Config{URL: address}).Info(); got != want {
			t.Errorf("%s: got %+v", address, got)
		}
	}
	if _, err := model.Connect(model.Config{URL: "me:secret@llm.invalid"}); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}

func TestTheKeyIsSentButNeverRepeated(t *testing.T) {
	const key = "sk-0123456789"
	server := modeltest.New(t, modeltest.Turn{Status: http.StatusBadRequest, Error: "no credit on " + key})
	_, err := checked(t, model.Config{URL: server.URL, APIKey: key + "\n"}).Chat(t.Context(), question, nil)
	if got := server.Requests()[0].Authorization; got != "Bearer "+key {
		t.Errorf("sent %q", got)
	}
	if err == nil || !strings.Contains(err.Error(), "no credit") || strings.Contains(fmt.Sprintf("%#v", err), key) {
		t.Errorf("got %#v", err)
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	other := modeltest.New(t)
	front := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL+r.URL.Path, http.StatusTemporaryRedirect)
	})
	_, err := connect(t, model.Config{Name: modeltest.Name, URL: front.URL, Window: 4096}).Chat(t.Context(), question, nil)
	if checkErr := connect(t, model.Config{URL: front.URL}).Check(t.Context()); err == nil || checkErr == nil || !strings.Contains(checkErr.Error(), "redirects") {
		t.Errorf("got %v and %v", err, checkErr)
	}
	if len(other.Requests()) > 0 {
		t.Error("the prompt went to the other server")
	}
}

func TestParametersThatAServerRefusesAreDropped(t *testing.T) {
	server := modeltest.New(t,
		modeltest.Turn{Status: http.StatusBadRequest, Error: "Unsupported parameter: 'max_tokens'"},
		modeltest.Turn{Status: http.StatusBadRequest, Error: "'temperature' does not support 0"},
		modeltest.Turn{Text: "answer"})
	client := checked(t, model.Config{URL: server.URL})
	for range 2 {
		if reply, err := client.Chat(t.Context(), question, nil); err != nil || reply.Text != "answer" {
			t.Fatalf("got %+v, %v", reply, err)
		}
	}
	if sent := server.Requests(); len(sent) != 4 || sent[3].Body["temperature"] != nil || sent[3].Body["max_completion_tokens"] == nil {
		t.Errorf("sent %+v", sent)
	}
}
