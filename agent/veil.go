package agent

import (
	"encoding/json"
	"slices"
	"strings"

	"patchpilot/agent/event"
	"patchpilot/tools/domain"
)

// veil masks the secrets that the tools cannot: those in the parameters of a test's id. The tools
// need an id as it is, so it is masked only on its way into the trace, the stream and the prompts.
type veil struct {
	mask  func(string) string // nil until the project has been copied
	pairs []string            // each part of an id that holds a secret, and its mask
}

func (v *veil) redact(text string) string {
	if v.mask == nil {
		return text
	}
	return v.mask(text)
}

// learn looks for secrets in a run's ids.
func (v *veil) learn(tests *domain.Tests) {
	known := map[string]bool{}
	for pair := range slices.Chunk(v.pairs, 2) {
		known[pair[0]] = true
	}
	for _, test := range tests.Results {
		_, parameters, _ := strings.Cut(test.ID, "[")
		if masked := v.redact(parameters); masked != parameters && !known[parameters] {
			known[parameters] = true
			v.pairs = append(v.pairs, parameters, masked)
		}
	}
}

func (v *veil) hide(text string) string { return strings.NewReplacer(v.pairs...).Replace(text) }

// hideIn leaves stored files alone, since they must stay exact.
func (v *veil) hideIn(e event.Event) event.Event {
	if _, stored := e.Body.(event.Stored); stored || len(v.pairs) == 0 {
		return e
	}
	escaped := make([]string, len(v.pairs))
	for i, text := range v.pairs {
		quoted, _ := domain.JSON(text) // a string always encodes
		escaped[i] = string(quoted[1 : len(quoted)-1])
	}
	encoded, _ := domain.JSON(e) // if this fails, so does writing the trace, which ends the run
	_ = json.Unmarshal([]byte(strings.NewReplacer(escaped...).Replace(string(encoded))), &e)
	return e
}
