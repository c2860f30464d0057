package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adrg/xdg"
	"github.com/alecthomas/kong"
)

// pytestArgsKey is the one setting that is no flag: on the command line it is what follows "--".
const pytestArgsKey = "pytest-args"

// layer is one source of settings, by flag name.
type layer struct {
	origin  string
	project bool
	values  map[string]setting
}

// setting is one word, or a list of them.
type setting struct {
	words []string
	list  bool
}

// settings gives kong the value of each flag that the command line leaves out.
type settings struct {
	layers     []layer // the first that has a key wins
	used       map[string]layer
	pytestArgs []string
}

func loadSettings(parsed *kong.Context, line *commandLine) (*settings, error) {
	levels := settingLevels(parsed.Model)
	found := &settings{layers: []layer{environment(levels)}, used: map[string]layer{}}
	command := strings.Fields(parsed.Command())[0]
	if dir, ok := map[string]string{"fix": line.Fix.Dir, "verify": line.Verify.Dir, "doctor": line.Doctor.Dir, "watch": line.Watch.Dir, "mcp": line.MCP.Dir}[command]; ok {
		if err := found.addFile(filepath.Join(dir, "pyproject.toml"), true, levels); err != nil {
			return nil, err
		}
	}
	if err := found.addFile(userConfigPath(), false, levels); err != nil {
		return nil, err
	}
	// A person's usual mode is for their screen, and must not make a script fail.
	if output, ok := parsed.Selected().Target.Interface().(interface{ onScreen() bool }); ok && !output.onScreen() {
		for _, source := range found.layers {
			delete(source.values, "mode")
		}
	}
	if command == "mcp" {
		for _, source := range found.layers {
			maps.DeleteFunc(source.values, func(name string, _ setting) bool { return slices.Contains(grantSettings, name) })
		}
	}
	return found, nil
}

func userConfigPath() string { return filepath.Join(xdg.ConfigHome, "patchpilot", "config.toml") }

// settingLevels returns, for each setting, whether a "project" or only the "user" may set it.
func settingLevels(app *kong.Application) map[string]string {
	levels := map[string]string{pytestArgsKey: "project"}
	_ = kong.Visit(app, func(node kong.Visitable, next kong.Next) error {
		if flag, ok := node.(*kong.Flag); ok && flag.Tag.Has("setting") {
			levels[flag.Name] = flag.Tag.Get("setting")
		}
		return next(nil)
	})
	return levels
}

func environment(levels map[string]string) layer {
	values := map[string]setting{}
	for name := range levels {
		if value := os.Getenv("PATCHPILOT_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))); value != "" {
			values[name] = setting{words: []string{value}}
		}
	}
	return layer{origin: "the environment", values: values}
}

// Validate is part of kong.Resolver.
func (*settings) Validate(*kong.Application) error { return nil }

// Resolve is part of kong.Resolver.
func (s *settings) Resolve(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	var protected []any
	for _, source := range s.layers {
		value, given := source.values[flag.Name]
		if !given || !flag.Tag.Has("setting") {
			continue
		}
		s.used[flag.Name] = source
		switch {
		case flag.Name == "protect": // these add up, so that a project cannot lift the person's own
			protected = append(protected, value.items()...)
		case !value.list:
			return value.words[0], nil
		case flag.IsSlice():
			return value.items(), nil
		default:
			return nil, errors.New("takes one value, not a list")
		}
	}
	if protected == nil {
		return nil, nil
	}
	return protected, nil
}

// items gives the words in the form that kong takes for a list.
func (s setting) items() []any {
	items := make([]any, len(s.words))
	for i, word := range s.words {
		items[i] = word
	}
	return items
}

func (s *settings) fromProject(name string) bool { return s.used[name].project }

// blame says where a bad value came from, since it was not the command line.
func (s *settings) blame(err error) error {
	for name, source := range s.used {
		if strings.Contains(err.Error(), "--"+name+":") || strings.Contains(err.Error(), "--"+name+" ") {
			return fmt.Errorf("in %s: %w", source.origin, err)
		}
	}
	return err
}
