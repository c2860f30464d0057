package gate

import (
	"path"
	"reflect"
	"regexp"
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
	was, oldNumbers := pytestLines(change.Before)
	is, numbers := pytestLines(change.After)
	if numbers == nil {
		numbers = oldNumbers
	}
	hunks := hunksFrom(domain.Place{Path: change.Path}, was, is)
	for i, hunk := range hunks {
		hunks[i].Line = numbers[min(hunk.Line, len(numbers)-1)]
	}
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

// pytestLines returns pytest's sections without their comments, and the number of each line.
func pytestLines(content []byte) (text string, numbers []int) {
	inside := false
	for i, line := range strings.Split(patch.Normalized(string(content)), "\n") {
		if header := sectionHeader.FindStringSubmatch(strings.TrimSpace(line)); header != nil && (!inside || line[0] == '[') {
			inside = pytestSection.MatchString(header[1])
		}
		if code := strings.TrimSpace(line); inside && code != "" && code[0] != '#' && code[0] != ';' {
			text, numbers = text+strings.TrimRight(line, " \t")+"\n", append(numbers, i+1)
		}
	}
	return text, numbers
}
