package workspace

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"patchpilot/tools/sandbox"
)

const (
	mask     = "[redacted]"
	ellipsis = "..."
)

var (
	templateFiles = patterns{"*.example", "*.sample", "*.template", "*.dist"}

	assignment  = regexp.MustCompile(`([\w.-]+)["']?\s*[=:]\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(.*))`)
	bareValue   = regexp.MustCompile(`^([^=: ]+|[A-Za-z0-9+/]{16,}=+)$`) // a token, or a line of base64
	urlPassword = regexp.MustCompile(`://[^/\s:@]*:([^/\s]+)@`)
	// Masking a number or a plain word, such as a password of "postgres", would garble the code.
	ordinary = regexp.MustCompile(`^(.{0,5}|[\d.]{0,11}|[A-Za-z][a-z]{0,11}|\W+)$`)
)

// Redact masks the distinctive values of the project's secret files, and of credential-like
// variables and settings. Tests can read some of them, so they may surface in a failure or a recorded value.
func (w *Workspace) Redact(text string) string {
	secrets := w.secrets()
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, mask)
	}
	if len(secrets) == 0 || !strings.Contains(text, ellipsis) {
		return text
	}
	// pytest shortens a long value to its two ends.
	pieces := strings.Split(text, ellipsis)
	for i := 1; i < len(pieces); i++ {
		for _, secret := range secrets {
			pieces[i-1], pieces[i] = maskHead(pieces[i-1], secret), maskTail(pieces[i], secret)
		}
	}
	return strings.Join(pieces, ellipsis)
}

const shortestFragment = 6

// maskHead masks the start of a secret at the end of text.
func maskHead(text, secret string) string {
	for n := min(len(secret), len(text)); n >= shortestFragment; n-- {
		if rest, ok := strings.CutSuffix(text, secret[:n]); ok {
			return rest + mask
		}
	}
	return text
}

// maskTail masks the end of a secret at the start of text.
func maskTail(text, secret string) string {
	for n := min(len(secret), len(text)); n >= shortestFragment; n-- {
		if rest, ok := strings.CutPrefix(text, secret[len(secret)-n:]); ok {
			return mask + rest
		}
	}
	return text
}

// findSecrets returns the values to mask, longest first.
func (w *Workspace) findSecrets() []string {
	var secrets []string
	public := sync.OnceValue(w.publicText)
	add := func(name, value string) {
		for _, line := range strings.Split(strings.ReplaceAll(value, `\n`, "\n"), "\n") {
			if line = strings.TrimSpace(line); ordinary.MatchString(line) || isPath(line) {
				continue
			}
			// A mere setting that the source spells out too is no secret.
			if sandbox.IsCredential(name, line) || !strings.Contains(public(), line) {
				secrets = append(secrets, line)
			}
			if match := urlPassword.FindStringSubmatch(line); match != nil && !ordinary.MatchString(match[1]) {
				secrets = append(secrets, match[1])
			}
		}
	}
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); sandbox.IsCredential(name, value) {
			add(name, value)
		}
	}
	w.original.walk("", func(name string, n *node) {
		if isSecret(name) && !templateFiles.match(path.Base(name)) {
			eachValue(w.secretText(name, n), add)
		} else if isSettings(name) {
			eachCredential(w.secretText(name, n), pythonFiles.match(name), add)
		}
	})
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(secrets)
}

// secretText reads a secret file, through a symlink too, as tests can.
func (w *Workspace) secretText(name string, n *node) string {
	const largest = 64 << 10
	var content []byte
	if n.kind == file && n.size <= largest {
		content, _ = n.bytes()
	} else if info, err := os.Stat(path.Join(w.project, name)); err == nil && info.Mode().IsRegular() && info.Size() <= largest {
		content, _ = os.ReadFile(path.Join(w.project, name))
	}
	return string(content)
}

// eachValue reads dotenv, INI, TOML, YAML, JSON, netrc and PEM files well enough to find values.
func eachValue(text string, found func(name, value string)) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if _, password, ok := strings.Cut(" "+line, " password "); ok {
			found("password", password)
		}
		if bareValue.MatchString(line) {
			found("", line)
		}
		for _, match := range assignment.FindAllStringSubmatch(line, -1) {
			bare, _, _ := strings.Cut(match[4], " #")
			if strings.HasPrefix(bare, "//") {
				bare = match[0] // a URL alone on its line
			}
			if strings.HasPrefix(bare, "{") {
				eachValue(bare, found)
			}
			found(match[1], match[2]+match[3]+bare)
		}
	}
}

func isPath(value string) bool {
	_, err := os.Lstat(value)
	return path.IsAbs(value) && err == nil
}

// publicText is the names of the readable files and the text of the Python ones.
func (w *Workspace) publicText() string {
	var text []byte
	w.original.walk("", func(name string, n *node) {
		text = append(text, name+"\n"...)
		if n.kind == file && pythonFiles.match(name) && !isSecret(name) {
			content, _ := n.bytes()
			text = append(text, content...)
		}
	})
	return string(text)
}
