package pytest

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Project managers name an environment's folder after a hash of the project's path, so it can be
// found without them. To ask one would take a second, and load the project's plugins.

// managedEnvironments returns the environments that Poetry, Pipenv, Hatch and pixi keep for a folder.
func managedEnvironments(dir string) []candidate {
	project, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil
	}
	return slices.Concat(
		labelled("poetry", poetryEnvironments(project)),
		labelled("pipenv", pipenvEnvironments(project)),
		labelled("hatch", withPytestFirst(hatchEnvironments(project))),
		labelled("pixi", withPytestFirst(pixiEnvironments(project))),
	)
}

func labelled(origin string, folders []string) (envs []candidate) {
	for _, folder := range folders {
		envs = append(envs, candidate{folder, origin})
	}
	return envs
}

// poetryEnvironments returns the one that `poetry env use` chose, or else all, newest Python first.
func poetryEnvironments(project string) []string {
	if !exists(filepath.Join(project, "pyproject.toml")) {
		return nil
	}
	home, mark := poetryHome(), "-"+pathHash(project)
	var chosen map[string]struct{ Minor string }
	readTOML(filepath.Join(home, "envs.toml"), &chosen)
	for name, env := range chosen {
		if folder := filepath.Join(home, name+"-py"+env.Minor); strings.HasSuffix(name, mark) && isDir(folder) {
			return []string{folder}
		}
	}
	envs := foldersIn(home, mark+"-py3.")
	minor := func(env string) int { return leadingNumber(filepath.Ext(env)[1:]) }
	slices.SortFunc(envs, func(a, b string) int { return minor(b) - minor(a) })
	return envs
}

// poetryHome reads only the user's settings: a project's own could name any program as its Python.
func poetryHome() string {
	var settings struct {
		Cache       string `toml:"cache-dir"`
		Virtualenvs struct{ Path string }
	}
	config, _ := os.UserConfigDir()
	readTOML(filepath.Join(cmp.Or(os.Getenv("POETRY_CONFIG_DIR"), filepath.Join(config, "pypoetry")), "config.toml"), &settings)
	cache, _ := os.UserCacheDir()
	cache = cmp.Or(os.Getenv("POETRY_CACHE_DIR"), settings.Cache, filepath.Join(cache, "pypoetry"))
	home := cmp.Or(os.Getenv("POETRY_VIRTUALENVS_PATH"), settings.Virtualenvs.Path, "{cache-dir}/virtualenvs")
	return expandHome(strings.ReplaceAll(home, "{cache-dir}", cache))
}

func pipenvEnvironments(project string) []string {
	pipfile := filepath.Join(project, "Pipfile")
	if !exists(pipfile) {
		return nil
	}
	return foldersIn(expandHome(cmp.Or(os.Getenv("WORKON_HOME"), filepath.Join(dataHome(), "virtualenvs"))), "-"+pathHash(pipfile))
}

// hatchEnvironments puts the default one, which has the project's name, before the others.
func hatchEnvironments(project string) (envs []string) {
	data := dataHome()
	if runtime.GOOS == "darwin" {
		data, project = "~/Library/Application Support", strings.ToLower(project)
	}
	data = expandHome(cmp.Or(os.Getenv("HATCH_DATA_DIR"), filepath.Join(data, "hatch")))
	for _, named := range foldersIn(filepath.Join(data, "env", "virtual"), "") {
		storage := filepath.Join(named, pathHash(project))
		if all := foldersIn(storage, ""); all != nil {
			envs = slices.Concat(envs, []string{filepath.Join(storage, filepath.Base(named))}, all)
		}
	}
	return envs
}

func pixiEnvironments(project string) []string {
	home := filepath.Join(project, ".pixi", "envs")
	return append([]string{filepath.Join(home, "default")}, foldersIn(home, "")...)
}

// withPytestFirst is for managers that usually keep the tests' needs in an environment of their own.
func withPytestFirst(envs []string) []string {
	hasPytest := func(env string) bool { return exists(filepath.Join(env, "bin", "pytest")) }
	if at := slices.IndexFunc(envs, hasPytest); at >= 0 {
		return envs[at:]
	}
	return envs
}

func pathHash(path string) string {
	sum := sha256.Sum256([]byte(path))
	return base64.URLEncoding.EncodeToString(sum[:])[:8]
}

// foldersIn returns the entries of a folder whose names hold a mark, and none if it is missing.
func foldersIn(home, mark string) (folders []string) {
	entries, _ := os.ReadDir(home)
	for _, entry := range entries {
		if strings.Contains(entry.Name(), mark) {
			folders = append(folders, filepath.Join(home, entry.Name()))
		}
	}
	return folders
}

// readTOML leaves the defaults if a file is missing or malformed.
func readTOML(path string, into any) {
	if data, err := os.ReadFile(path); err == nil {
		_ = toml.Unmarshal(data, into)
	}
}

func dataHome() string { return cmp.Or(os.Getenv("XDG_DATA_HOME"), "~/.local/share") }

func expandHome(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	return path
}
