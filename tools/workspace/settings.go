package workspace

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/sandbox"
)

// Settings files are not secret as a whole, so only what they hold under a credential-like key is.

var (
	settingsData   = patterns{"*.yaml", "*.yml", "*.toml", "*.ini", "*.cfg", "*.conf", "*.json", "*.properties"}
	settingsModule = regexp.MustCompile(`(?i)(^|[/_.])(settings|config|configuration|conf|secrets?|credentials|creds|keys|env|local|constants)(_\w+)?(\.py$|/\w+\.py$)`)
	settingsEntry  = regexp.MustCompile(`([\w.-]+)["']?\]?\s*(?::\s*[\w\[\]|. ]+?\s+=|[=:])\s*`)
	quotedText     = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"|'([^']*)'`)
	wordBoundary   = regexp.MustCompile(`([a-z])([A-Z])`)
	plainlySecret  = regexp.MustCompile(`(?i)secret|pass|pwd|api|token|private|credential`)
	// These keys say something about a credential, as PASSWORD_HASHERS and token_url do.
	aboutCredential = regexp.MustCompile(`(?i)(model|names?|path|file|dir|header|type|backends?|class(es)?|hashers|validators|field|prefix|method|algorithm|domain|env|var|(auth\w*|token)_(url|uri|endpoint))$`)
	// A variable's name, a reference to one, or a version.
	reference = regexp.MustCompile(`^([A-Z]+(_[A-Z0-9]+)+|\$\{.*|\{\{.*|%\(.*\)s|[~^<>=]+[\d.]+)$`)
)

func isSettings(name string) bool {
	isModule := settingsModule.MatchString(name) && !testFiles.match(path.Base(name))
	return (isModule || settingsData.match(name)) && !cacheFolders.matchAny(name)
}

// HoldsCredentials reports whether a file is one of settings with a credential written in it.
func (w *Workspace) HoldsCredentials(name string) bool {
	content, _ := w.Original(name)
	return isSettings(name) && w.Redact(string(content)) != string(content)
}

// eachCredential reads YAML, TOML, INI, JSON and Python well enough to find the values of
// credential-like keys, on the key's line or indented below it, and passwords in URLs.
func eachCredential(text string, isPython bool, found func(name, value string)) {
	var owner string // the key whose value goes on below
	var ownerIndent int
	for line := range strings.Lines(text) {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		line = strings.TrimSpace(line)
		for _, match := range urlPassword.FindAllStringSubmatch(line, -1) {
			if !reference.MatchString(match[1]) {
				found("password", match[1])
			}
		}
		take := func(key, written string) {
			for _, value := range valuesIn(written, isPython) {
				if isCredentialSetting(key, value) {
					found("password", value)
				}
			}
		}
		item, isItem := strings.CutPrefix(line, "- ")
		if line != "" && (indent < ownerIndent || indent == ownerIndent && !isItem) {
			owner = ""
		}
		entries := entriesOf(line)
		if owner != "" && (len(entries) == 0 || bareValue.MatchString(item)) {
			take(owner, item)
		}
		for _, entry := range entries {
			take(entry.key, entry.value)
			if owner == "" && isCredentialKey(entry.key) {
				owner, ownerIndent = entry.key, indent
			}
		}
	}
}

type setting struct{ key, value string }

// entriesOf splits a line at its keys. Only within brackets can a line have more than one.
func entriesOf(line string) []setting {
	if !strings.ContainsAny(line, ":=") {
		return nil
	}
	quotes := quotedText.FindAllStringIndex(line, -1)
	keys := slices.DeleteFunc(settingsEntry.FindAllStringSubmatchIndex(line, -1), func(key []int) bool {
		return slices.ContainsFunc(quotes, func(quote []int) bool { return quote[0] < key[0] && key[1] < quote[1] })
	})
	if len(keys) > 1 && !strings.ContainsAny(line[:keys[1][0]], `{("`) {
		keys = keys[:1]
	}
	entries := make([]setting, len(keys))
	for i, key := range keys {
		value := line[key[1]:]
		if i+1 < len(keys) {
			value = strings.TrimRight(line[key[1]:keys[i+1][0]], " ")
		}
		entries[i] = setting{line[key[2]:key[3]], value}
	}
	return entries
}

// valuesIn returns the strings in what follows a key. In Python, what is not quoted is code.
func valuesIn(written string, isPython bool) (values []string) {
	for _, match := range quotedText.FindAllStringSubmatch(written, -1) {
		values = append(values, match[1]+match[2])
	}
	if !isPython && !strings.HasPrefix(written, `"`) && !strings.HasPrefix(written, "'") {
		bare, _, _ := strings.Cut(written, " #")
		values = append(values, strings.TrimLeft(strings.TrimRight(bare, ",}] "), "["))
	}
	return values
}

func isCredentialKey(key string) bool {
	key = wordBoundary.ReplaceAllString(key, "${1}_$2")
	return sandbox.IsCredential(key, "") && !aboutCredential.MatchString(key)
}

// isCredentialSetting wants more of a value whose key could mean anything, as sort_key could.
func isCredentialSetting(key, value string) bool {
	if value == "" || reference.MatchString(value) {
		return false
	}
	if !isCredentialKey(key) {
		return !strings.ContainsAny(value, "=:") && sandbox.IsCredential("", value) // a token of a known form
	}
	return plainlySecret.MatchString(key) || strings.ContainsAny(value, "0123456789/")
}
