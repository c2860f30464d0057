package sandbox

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/sandbox/jail"
)

// Label says in a word or two what is in force.
func (s *Sandbox) Label() string {
	if s.grants.Off {
		return "NO SANDBOX"
	}
	label := "sandboxed"
	if variant := variant(s.base); variant != "" {
		label += " (" + variant + ")"
	}
	if s.grants.Network {
		label += " +network"
	}
	if len(s.grants.Write) > 0 {
		label += " +write"
	}
	if len(s.grants.Env) > 0 {
		label += " +env"
	}
	return label
}

// Describe says in a sentence what is in force.
func (s *Sandbox) Describe() string {
	variables := "credential-like variables are withheld"
	if len(s.grants.Env) > 0 {
		variables += ", except " + strings.Join(s.grants.Env, ", ")
	}
	if s.grants.Off {
		return "No sandbox: tests can write anywhere and reach the network; " + variables + "."
	}
	means, network := describe(s.base)
	if s.grants.Network {
		network = "can reach the network"
	}
	writable := strings.Join(append([]string{"their copy"}, s.grants.Write...), " and ")
	return fmt.Sprintf("%s: tests write only to %s and %s; %s.", means, writable, network, variables)
}

var (
	// Only the lines that state an exception count: a traceback also quotes the test's source.
	exceptionLine = lazily(`(?m)^(E +)?[\w.]*(Error|Exception|error|Failed)\w*:.*`)
	osError       = `\[Errno -?\d+\] `
	failedPath    = lazily(osError + `([\w -]+): (?:\w*Path\(|b)?['"]([^'"\n]+)['"]`)
	offline       = lazily(osError + `(Network is unreachable|Temporary failure in name resolution|Name or service not known|` +
		`nodename nor servname|Address family not supported)`)
	refused      = lazily(`(?m)` + osError + `(Connection refused|Connect call failed|(Operation not permitted|Permission denied)$)|failed: Connection refused`)
	connecting   = lazily(`(?i)connect`)
	serving      = lazily(`\b(listen|serve_forever|start_server|create_server)\b`)
	limitReached = lazily(jail.Prefix + `(stopped.*)`)
)

const readOnly = "Read-only file system"

// Explain returns the cause and the cure if the sandbox is the likely reason for a test's failure,
// and otherwise "". It does not claim a MemoryError, which is far more often a loop that never ends.
func (s *Sandbox) Explain(failure string) string {
	lines := slices.DeleteFunc(exceptionLine().FindAllString(failure, -1), func(line string) bool {
		return strings.Contains(line, "AssertionError")
	})
	raised := strings.Join(lines, "\n")
	if cause := s.explainVariable(failure, raised); cause != "" {
		return cause
	}
	for _, match := range failedPath().FindAllStringSubmatch(raised, -1) {
		if cause := s.explainPath(match[1], match[2]); cause != "" {
			return cause
		}
	}
	switch {
	case s.grants.Off:
		return ""
	case strings.Contains(raised, "] "+readOnly):
		return "the sandbox lets tests write only to their copy, where bulky data is read-only; allow more with --allow-write PATH"
	case strings.Contains(raised, "] Invalid cross-device link") && s.base.Namespaces:
		return "the sandbox mounts each folder that tests may write apart, so a file cannot be renamed between them; lift that with --no-sandbox"
	case strings.Contains(raised, "] File too large"):
		return fmt.Sprintf("the sandbox limits a file to %d MiB; lift its limits with --no-sandbox", s.base.Limits.FileSize>>20)
	case s.grants.Network:
	case offline().MatchString(raised),
		refused().MatchString(raised) && connecting().MatchString(failure) && !serving().MatchString(failure):
		return "the sandbox keeps tests from the network and from this machine's services; allow them with --allow-network"
	}
	if match := limitReached().FindStringSubmatch(failure); match != nil {
		return "the sandbox " + match[1] + "; lift its limits with --no-sandbox"
	}
	return ""
}

// explainVariable looks for a withheld variable that an exception names, or that the test reads.
func (s *Sandbox) explainVariable(failure, raised string) string {
	for _, name := range s.withheld {
		if isSession(name) {
			continue // too common a word in a failure
		}
		pattern := regexp.QuoteMeta(name)
		named := regexp.MustCompile(`\b` + pattern + `\b`).MatchString(raised)
		read := regexp.MustCompile(`(getenv\(|\.get\()['"]` + pattern + `['"]|['"]` + pattern + `['"] in (os\.)?environ`).MatchString(failure)
		faked := regexp.MustCompile(`(setenv|delenv)\(['"]` + pattern + `['"]`).MatchString(failure)
		if (named || read) && !faked {
			return withholds(name)
		}
	}
	return ""
}

func (s *Sandbox) explainPath(reason, path string) string {
	own, isOwn := s.ownFolder(path)
	if rest, inHome := strings.CutPrefix(path, filepath.Join(own, homeFolder)); isOwn && inHome && reason == "No such file or directory" {
		if shown, _ := inRealHome(rest); shown != "" {
			return emptyHome(shown)
		}
	}
	denied := reason == "Permission denied" || reason == "Operation not permitted"
	switch {
	case s.grants.Off || isOwn || !filepath.IsAbs(path) || jail.Within(path, s.grants.Write...):
	case denied && jail.Within(path, s.base.Hidden...):
		return hides(path)
	case reason == readOnly || denied && !s.base.Namespaces: // a read-only mount answers before Landlock does
		return refusesWrite(path)
	}
	return ""
}

// ownFolder finds the folder of a command's own that holds a path.
func (s *Sandbox) ownFolder(path string) (string, bool) {
	for folder := range s.own.Range {
		if jail.Within(path, folder.(string)) {
			return folder.(string), true
		}
	}
	return "", false
}
