package model

import (
	"regexp"
	"strings"

	"github.com/ollama/ollama/api"
)

// laptopBytes is the largest download that answers in good time on a 16 GB laptop.
const laptopBytes = 10e9

var (
	coder = regexp.MustCompile(`(?i)code|devstral`)
	// These continue or embed text, and do not follow instructions.
	notForChat = regexp.MustCompile(`(?i)embed|starcoder|[:-](base|code|python)(-|$)`)
)

// choose returns the installed coding model that is likeliest to repair code, or else Default. It
// never chooses one that runs elsewhere.
func choose(installed []api.ListModelResponse) string {
	var best *api.ListModelResponse
	for _, candidate := range installed {
		name := candidate.Name
		if candidate.RemoteHost != "" || isCloud(name) || !coder.MatchString(name) || notForChat.MatchString(name) {
			continue
		}
		if name == Default {
			return name
		}
		if best == nil || suitsBetter(candidate.Size, best.Size) {
			best = &candidate
		}
	}
	if best == nil {
		return Default
	}
	return best.Name
}

// suitsBetter prefers the largest model that a laptop runs well, and failing that the smallest.
func suitsBetter(size, other int64) bool {
	if max(size, other) <= laptopBytes {
		return size > other
	}
	return size < other
}

// isCloud reads a name as Ollama does (internal/modelref): its last part, trimmed, in any case.
func isCloud(name string) bool {
	at := strings.LastIndex(name, ":")
	tag := strings.ToLower(strings.TrimSpace(name[at+1:]))
	return at >= 0 && tag == "cloud" || strings.HasSuffix(tag, "-cloud")
}
