package pytest

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"patchpilot/tools/workspace"
)

// layout is what a run must know of the project and of the folders above it.
type layout struct {
	packageRoots   []string // folders whose modules an installer would put in site-packages
	outerConfig    string   // pytest's configuration, if it lies above the project
	outerConftests []string // conftest files between that and the project, outermost first
	linksData      bool     // large files are links to the project
}

// configFiles lists pytest's configuration files in its order, with the text that makes each one count.
var configFiles = []struct{ name, section string }{
	{"pytest.toml", ""}, {".pytest.toml", ""}, {"pytest.ini", ""}, {".pytest.ini", ""},
	{"pyproject.toml", "[tool.pytest"}, {"tox.ini", "[pytest]"}, {"setup.cfg", "[tool:pytest]"},
}

var (
	packagingFiles = []string{"pyproject.toml", "setup.py", "setup.cfg"}
	// What is packaged in these is not what the project installs.
	sideFolder = regexp.MustCompile(`(^|/)(examples?|samples?|docs?|fixtures|templates?|_?vendor(ed)?|third_?party|build)/`)
)

func survey(w *workspace.Workspace) layout {
	found := layout{packageRoots: packageRoots(w), linksData: w.LinksData()}
	config := nearestConfig(w.Project())
	if config == "" || filepath.Dir(config) == w.Project() {
		return found
	}
	found.outerConfig = config
	for _, dir := range ancestors(filepath.Dir(w.Project())) {
		if conftest := filepath.Join(dir, "conftest.py"); exists(conftest) {
			found.outerConftests = slices.Insert(found.outerConftests, 0, conftest)
		}
		if dir == filepath.Dir(config) {
			break
		}
	}
	return found
}

func packageRoots(w *workspace.Workspace) []string {
	distributions := []string{"."}
	for _, file := range w.Base().Files() {
		dir := path.Dir(file)
		if !slices.Contains(packagingFiles, path.Base(file)) || slices.Contains(distributions, dir) {
			continue
		}
		if !sideFolder.MatchString(file) && !w.IsTest(path.Join(dir, "setup.py")) {
			distributions = append(distributions, dir)
		}
	}
	var roots []string
	for _, dir := range distributions {
		for _, name := range []string{"src", "lib", "python", "."} {
			root := filepath.Join(w.Project(), dir, name)
			if isDir(root) && !exists(filepath.Join(root, "__init__.py")) {
				roots = append(roots, path.Join(dir, name))
			}
		}
	}
	return roots
}

func nearestConfig(start string) string {
	for _, dir := range ancestors(start) {
		for _, config := range configFiles {
			file := filepath.Join(dir, config.name)
			if text, err := os.ReadFile(file); err == nil && bytes.Contains(text, []byte(config.section)) {
				return file
			}
		}
	}
	return ""
}

// fenceConfig stops pytest's search for a configuration from reaching one that merely lies above
// the copy, as in the temporary folder.
func fenceConfig(tree *workspace.Tree) error {
	above := filepath.Dir(tree.Top)
	if nearestConfig(filepath.Dir(above)) == "" {
		return nil
	}
	holder, err := os.OpenRoot(above) // tests may have left a symlink here
	if err != nil {
		return err
	}
	defer holder.Close()
	return holder.WriteFile("pytest.ini", nil, 0o600)
}
