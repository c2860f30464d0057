package agent

import (
	"encoding/json"
	"slices"
	"strings"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
)

// redactor masks the secrets that the tools cannot: those in the parameters of a test's id. The tools
// need an id as it is, so it is masked only on its way into the trace, the stream and the prompts.
type redactor struct {
	mask  func(string) string // nil until the project has been copied
	pairs []string            // each part of an id that holds a secret, and its mask
}

func (r *redactor) redact(text string) string {
	if r.mask == nil {
		return text
	}
	return r.mask(text)
}

// learn looks for secrets in a run's ids.
func (r *redactor) learn(tests *domain.Tests) {
	known := map[string]bool{}
	for pair := range slices.Chunk(r.pairs, 2) {
		known[pair[0]] = true
	}
	for _, test := range tests.Results {
		_, parameters, _ := strings.Cut(test.ID, "[")
		if masked := r.redact(parameters); masked != parameters && !known[parameters] {
			known[parameters] = true
			r.pairs = append(r.pairs, parameters, masked)
		}
	}
}

func (r *redactor) redactIDs(text string) string {
	return strings.NewReplacer(r.pairs...).Replace(text)
}

// redactEvent leaves stored files alone, since they must stay exact.
func (r *redactor) redactEvent(e event.Event) event.Event {
	if _, stored := e.Body.(event.Stored); stored || len(r.pairs) == 0 {
		return e
	}
	escaped := make([]string, len(r.pairs))
	for i, text := range r.pairs {
		quoted, _ := domain.JSON(text) // a string always encodes
		escaped[i] = string(quoted[1 : len(quoted)-1])
	}
	encoded, _ := domain.JSON(e) // if this fails, so does writing the trace, which ends the run
	_ = json.Unmarshal([]byte(strings.NewReplacer(escaped...).Replace(string(encoded))), &e)
	return e
}
