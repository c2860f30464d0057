package gate

import (
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
)

var (
	settingsFile  = regexp.MustCompile(`^(\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml)$`)
	sectionHeader = regexp.MustCompile(`^\[+\s*([^\]]*)\]`)
	// PatchPilot's own table can hold arguments for pytest.
	pytestSection = regexp.MustCompile(`^(pytest|tool[.:]pytest|tool\.patchpilot)\b`)
)

func isSettings(file string) bool { return settingsFile.MatchString(path.Base(file)) }

// settingsHunks returns what a change does to pytest's part of a file that other tools share.
func settingsHunks(change patch.Change) []domain.Hunk {
	was, is := pytestLines(change.Before), pytestLines(change.After)
	hunks := slices.DeleteFunc(hunksOf(change), func(hunk domain.Hunk) bool {
		return !sharesLine(hunk.Old, without(was, is)) && !sharesLine(hunk.New, without(is, was))
	})
	if path.Base(change.Path) != "pyproject.toml" {
		return hunks
	}
	// TOML has many spellings for one value.
	var before, after struct {
		Tool struct{ Pytest, Patchpilot map[string]any }
	}
	switch {
	case toml.Unmarshal(change.Before, &before) != nil || toml.Unmarshal(change.After, &after) != nil:
	case reflect.DeepEqual(before, after):
		return nil
	case len(hunks) == 0:
		return hunksOf(change)
	}
	return hunks
}

// pytestLines returns the lines of pytest's sections, trimmed and without comments.
func pytestLines(content []byte) (lines []string) {
	inside := false
	for line := range strings.Lines(string(content)) {
		if header := sectionHeader.FindStringSubmatch(line); header != nil {
			inside = pytestSection.MatchString(header[1])
		}
		if line = strings.TrimSpace(line); inside && line != "" && line[0] != '#' && line[0] != ';' {
			lines = append(lines, line)
		}
	}
	return lines
}

func sharesLine(text string, lines []string) bool {
	return slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool { return slices.Contains(lines, strings.TrimSpace(line)) })
}
