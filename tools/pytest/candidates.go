package pytest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/samber/lo"
)

// candidate is an executable that may be the project's Python.
type candidate struct{ path, origin string }

// candidates returns what to try, in order. An environment stands alone: if it lacks pytest, some
// other Python that has it would lack the project's dependencies.
func candidates(project, explicit string) ([]candidate, error) {
	if explicit != "" {
		return named(explicit)
	}
	if project != "" && !isDir(project) {
		return nil, fmt.Errorf("%s is not a folder: name the project's folder", project)
	}
	for _, env := range ownLast(environments(project)) {
		if python := pythonIn(env.path); python != "" {
			return []candidate{{python, env.origin}}, nil
		}
	}
	own, others := lo.FilterReject(filepath.SplitList(os.Getenv("PATH")), func(dir string, _ int) bool { return isOwn(filepath.Dir(dir)) })
	var found []candidate
	for _, name := range []string{"python3", "python"} {
		for _, dir := range append(others, own...) {
			if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) {
				found = append(found, candidate{path, name})
				break
			}
		}
	}
	if found == nil {
		return nil, errors.New("no Python was found in an environment or on PATH: install Python 3.9 or newer, or name one with --python")
	}
	return found, nil
}

// isOwn reports whether a virtual environment is there for PatchPilot, and not for any tests. An
// installer may have activated it, or put it first on PATH as uvx does.
func isOwn(env string) bool {
	program, _ := os.Executable() // without it, no environment is ours
	running, errRunning := os.Stat(program)
	installed, errInstalled := os.Stat(filepath.Join(env, "bin", filepath.Base(program)))
	return errRunning == nil && errInstalled == nil && os.SameFile(running, installed) &&
		exists(filepath.Join(env, "pyvenv.cfg")) && !exists(filepath.Join(env, "bin", "pytest"))
}

func ownLast(envs []candidate) []candidate {
	own, others := lo.FilterReject(envs, func(env candidate, _ int) bool { return isOwn(env.path) })
	// Conda's base is no sign of a choice, so it stays behind.
	return slices.Insert(others, max(len(others)-1, 0), own...)
}

func named(explicit string) ([]candidate, error) {
	if python := pythonIn(explicit); python != "" {
		return []candidate{{python, filepath.Base(filepath.Dir(filepath.Dir(python)))}}, nil
	}
	path, err := exec.LookPath(explicit)
	if err != nil {
		return nil, fmt.Errorf("there is no Python at %q: give --python an interpreter, a name on PATH or an environment's folder", explicit)
	}
	path, err = filepath.Abs(path)
	origin := "python"
	if env := filepath.Dir(filepath.Dir(path)); exists(filepath.Join(env, "pyvenv.cfg")) {
		origin = filepath.Base(env)
	}
	return []candidate{{path, origin}}, err
}

// pythonIn returns the interpreter of an environment's folder, or "".
func pythonIn(env string) string {
	python, err := filepath.Abs(filepath.Join(env, "bin", "python"))
	if env == "" || err != nil {
		return ""
	}
	if _, err := os.Lstat(python); err != nil { // a dangling link is a broken environment, to be reported
		return ""
	}
	return python
}

// environments lists the folders that may hold the project's environment, likeliest first.
func environments(project string) []candidate {
	active, conda := os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")
	envs := []candidate{{active, filepath.Base(active)}}
	// Conda activates its base in every shell, so that is no sign of a choice.
	if os.Getenv("CONDA_DEFAULT_ENV") != "base" {
		envs = append(envs, candidate{conda, "conda:" + filepath.Base(conda)})
	}
	for _, dir := range upToRepository(project) {
		if uv := os.Getenv("UV_PROJECT_ENVIRONMENT"); uv != "" {
			envs = append(envs, candidate{resolve(dir, uv), "uv"})
		}
		for _, name := range []string{".venv", "venv"} {
			envs = append(envs, candidate{filepath.Join(dir, name), name})
		}
		envs = append(envs, managedEnvironments(dir)...)
	}
	return append(envs, candidate{conda, "conda:base"})
}

// upToRepository returns the project and, if it is part of a larger repository or workspace, the
// folders above it as far as that one's root. Folders further up may belong to anyone.
func upToRepository(project string) []string {
	if project == "" {
		return nil
	}
	dirs, root := ancestors(project), 0
	for i, dir := range dirs {
		if exists(filepath.Join(dir, ".git")) || exists(filepath.Join(dir, ".hg")) {
			return dirs[:i+1]
		}
		if exists(filepath.Join(dir, "pyproject.toml")) {
			root = i
		}
	}
	return dirs[:root+1]
}

// ancestors returns a folder and all those above it, nearest first.
func ancestors(dir string) []string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	dirs := []string{dir}
	for ; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		dirs = append(dirs, filepath.Dir(dir))
	}
	return dirs
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
